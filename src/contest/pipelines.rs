//! Gives candidates their pipelines.

use std::collections::HashMap;

use anyhow::Result;

use super::Contest;
use crate::context::device::Context;
use crate::context::error::StepError;
use crate::context::probe;
use crate::context::twin::{Twin, Twins};
use crate::model::device::Feature;
use crate::model::outcome::Outcome;
use crate::model::trial::Trial;
use crate::workload;
use crate::workload::interface::Venue;

/// Creates those of a batch together, on all cores. Even after an error, the entries hold the faults
/// that were seen.
pub fn create(context: &mut Context, contests: &mut [Contest]) -> Result<()> {
    let (mut ids, mut untimed) = (Vec::new(), Vec::new());
    for contest in contests.iter_mut() {
        let plain = context.plan.trial(&contest.work, 1);
        for candidate in contest.entries.iter_mut().flat_map(|it| &mut it.candidates) {
            let trials = workload::of(&plain.work).trials(candidate.code, &plain, Venue::Device);
            let preserves =
                context.limits.has(Feature::Infinities) && trials.iter().any(Trial::has_infinities);
            let shaders = &candidate.built.shaders;
            candidate.twins = Twins::register(
                context,
                &candidate.label,
                shaders,
                plain.work.subgroup,
                preserves,
            );
            ids.extend(&candidate.twins.plain);
            untimed.extend(candidate.twins.untimed());
        }
    }
    // If one of these can't be created, its trial says so.
    ids.extend(untimed);
    let mut created = Vec::new();
    let ran = context.dispatcher.create(&ids, &mut created);
    let mut created: HashMap<_, _> = ids.into_iter().zip(created).collect();
    for contest in contests {
        contest.try_each(|candidate| {
            for creation in candidate
                .twins
                .plain
                .iter()
                .filter_map(|id| created.remove(id))
            {
                let release = |_: &Outcome| {
                    context
                        .dispatcher
                        .release(&Vec::from_iter(candidate.twins.all()))
                };
                let report = creation.inspect_err(release).map_err(StepError::Kernel)?;
                candidate.pipeline.get_or_insert(report);
            }
            Ok(())
        })?;
    }
    ran
}

/// Drops the candidates that don't run at the width that they were compiled for.
pub fn check_widths(context: &mut Context, contest: &mut Contest) -> Result<()> {
    let work = contest.work;
    contest.try_each(|candidate| {
        probe::check_width(context, &work, &candidate.twin(Twin::Hooked))?;
        match probe::check_width(context, &work, &candidate.twin(Twin::Preserving)) {
            Err(StepError::Kernel(Outcome::Unsupported(_))) => candidate.twins.preserving.clear(),
            other => other?,
        }
        Ok(())
    })
}
