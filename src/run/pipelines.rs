//! From built modules to entries whose candidates have pipelines.

use anyhow::Result;

use super::bench::Bench;
use super::build::Built;
use super::dispatcher::StepError;
use super::entry::{Candidate, Entry};
use super::probe;
use super::twin::{self, Twin};
use crate::measure::calibrate::Cost;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Type};
use crate::model::case::{Case, Group};
use crate::model::device::Feature;
use crate::model::outcome::Outcome;
use crate::model::program::PipelineId;
use crate::workload::Kernel;

/// The entries of a group, whose pipelines have yet to be created.
pub fn entries(bench: &mut Bench, group: &Group, built: Vec<Vec<Built>>) -> Vec<Entry> {
    let cases = group.cases.iter().zip(built);
    cases
        .map(|(case, built)| register(bench, &group.work, case, built))
        .collect()
}

/// Creates the pipelines of a batch together, on all cores. Even after an error, the entries
/// hold the faults that were seen.
pub fn create(bench: &mut Bench, batch: &mut [(Work, Vec<Entry>)]) -> Result<()> {
    let all = || batch.iter().flat_map(|(_, entries)| candidates(entries));
    let mut ids: Vec<_> = all().map(|candidate| candidate.pipeline).collect();
    // If one of these can't be created, its trial says so.
    ids.extend(all().flat_map(Candidate::twins));
    let mut created = Vec::new();
    let ran = bench.dispatcher.create(&ids, &mut created);
    let mut created = created.into_iter();
    let mut refused = Vec::new();
    for entry in batch.iter_mut().flat_map(|(_, entries)| entries) {
        let candidates = std::mem::take(&mut entry.candidates);
        for (mut candidate, created) in candidates.into_iter().zip(&mut created) {
            match created {
                Ok(report) => {
                    candidate.facts.pipeline = Some(report);
                    entry.candidates.push(candidate);
                }
                Err(outcome) => {
                    refused.push(candidate.pipeline);
                    refused.extend(candidate.twins());
                    entry.add_rejected(outcome, candidate.facts);
                }
            }
        }
    }
    bench.dispatcher.release(&refused);
    ran
}

/// Drops the candidates that don't run at the width that they were compiled for.
pub fn check_widths(bench: &mut Bench, work: &Work, entries: &mut [Entry]) -> Result<()> {
    for entry in entries {
        entry.try_each(|candidate| {
            let kernel = Kernel {
                pipeline: candidate.hooked,
                ..candidate.kernel()
            };
            probe::check_width(bench, work, kernel)?;
            let Some(pipeline) = candidate.preserving else {
                return Ok(());
            };
            match probe::check_width(bench, work, Kernel { pipeline, ..kernel }) {
                Err(StepError::Kernel(Outcome::Unsupported(_))) => candidate.preserving = None,
                other => other?,
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// The pipelines of the candidates in play.
pub fn ids(entries: &[Entry]) -> Vec<PipelineId> {
    let all = candidates(entries).flat_map(|it| it.twins().chain([it.pipeline]));
    all.collect()
}

fn candidates(entries: &[Entry]) -> impl Iterator<Item = &Candidate> {
    entries.iter().flat_map(|entry| &entry.candidates)
}

fn register(bench: &mut Bench, work: &Work, case: &Case, built: Vec<Built>) -> Entry {
    let mut entry = Entry::new(case.name.clone());
    let label = work.id(&case.name);
    let can_preserve =
        work.ty == Type::F32 && work.op != Op::Compact && bench.limits.has(Feature::Infinities);
    for Built {
        code,
        module,
        suspicion,
        facts,
    } in built
    {
        let module = match module {
            Ok(module) => module,
            Err(outcome) => {
                entry.add_rejected(outcome, facts);
                continue;
            }
        };
        let drops_hooks = twin::drops_hooks(work, code.schedule(), bench.limits);
        let mut register = |twin| bench.register_scan(&label, &module, work, code.schedule(), twin);
        let pipeline = register(Twin::Plain);
        entry.candidates.push(Candidate {
            code,
            pipeline,
            hooked: if drops_hooks {
                register(Twin::Hooked)
            } else {
                pipeline
            },
            preserving: can_preserve.then(|| register(Twin::Preserving)),
            suspicion,
            label: label.clone(),
            module,
            cost: Cost::default(),
            facts,
        });
    }
    entry
}
