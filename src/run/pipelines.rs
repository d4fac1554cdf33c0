//! From built modules to entries whose candidates have pipelines.

use anyhow::Result;

use super::bench::Bench;
use super::build::Built;
use super::entry::{Candidate, Entry};
use crate::measure::calibrate::Cost;
use crate::model::axes::Work;
use crate::model::case::{Case, Group};
use crate::model::program::PipelineId;

/// The entries of each group in a batch. The pipelines are created together, on all cores.
pub fn create(
    bench: &mut Bench,
    groups: &[Group],
    built: Vec<Vec<Vec<Built>>>,
) -> Result<Vec<Vec<Entry>>> {
    let mut all = Vec::new();
    for (group, built) in groups.iter().zip(built) {
        let entries = group
            .cases
            .iter()
            .zip(built)
            .map(|(case, built)| register(bench, &group.work, case, built));
        all.push(entries.collect::<Vec<_>>());
    }

    let ids: Vec<_> = all.iter().flat_map(|entries| ids(entries)).collect();
    let mut created = bench.dispatcher.create(&ids)?.into_iter();
    let mut refused = Vec::new();
    for entry in all.iter_mut().flatten() {
        for (mut candidate, created) in std::mem::take(&mut entry.candidates)
            .into_iter()
            .zip(&mut created)
        {
            match created {
                Ok(report) => {
                    candidate.facts.pipeline = Some(report);
                    entry.candidates.push(candidate);
                }
                Err(outcome) => {
                    refused.push(candidate.pipeline);
                    entry.add_rejected(outcome, candidate.facts);
                }
            }
        }
    }
    bench.dispatcher.release(&refused);
    Ok(all)
}

/// The pipelines of the candidates in play.
pub fn ids(entries: &[Entry]) -> Vec<PipelineId> {
    let candidates = entries.iter().flat_map(|entry| &entry.candidates);
    candidates.map(|candidate| candidate.pipeline).collect()
}

fn register(bench: &mut Bench, work: &Work, case: &Case, built: Vec<Built>) -> Entry {
    let mut entry = Entry::new(case.name.clone());
    let label = work.id(&case.name);
    let size = bench
        .limits
        .required_size(work.subgroup, work.workgroup)
        .unwrap_or_default();
    for Built {
        code,
        module,
        facts,
    } in built
    {
        match module {
            Ok(module) => entry.candidates.push(Candidate {
                code,
                pipeline: bench
                    .dispatcher
                    .register(&label, &module, work.workgroup, size),
                label: label.clone(),
                module,
                cost: Cost::default(),
                facts,
            }),
            Err(outcome) => entry.add_rejected(outcome, facts),
        }
    }
    entry
}
