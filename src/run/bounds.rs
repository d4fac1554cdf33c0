//! Gives each timed case its lowest ceiling: one of the device's, or the harness with no scan.

use std::collections::HashMap;

use anyhow::Result;

use super::bench::Bench;
use super::dispatcher::{StepError, StepResult};
use super::entry::Entry;
use super::watch::Watch;
use super::{ceilings, neighbour, probe, reference};
use crate::measure::stats;
use crate::model::axes::Work;
use crate::model::outcome::timing::{Bound, Ceilings, if_low};
use crate::model::outcome::{CaseError, Outcome};
use crate::model::program::PipelineId;
use crate::model::trial::Trial;
use crate::workload;

/// The harness's time is the best of this many runs.
const HARNESS_RUNS: usize = 5;

/// For each piece of work in a batch, its kernel without the scan.
#[derive(Default)]
pub struct Harnesses(HashMap<Work, Result<PipelineId, Outcome>>);

impl Harnesses {
    /// Builds them and creates their pipelines, on all cores.
    pub fn create(bench: &mut Bench, works: &[Work]) -> Result<Self> {
        let limits = bench.limits;
        let (works, jobs): (Vec<&Work>, Vec<_>) = works
            .iter()
            .filter_map(|work| Some((work, workload::of(work).harness_job(work, limits)?)))
            .unzip();
        let (mut all, mut built, mut ids) = (HashMap::new(), Vec::new(), Vec::new());
        for (work, module) in works.into_iter().zip(bench.builder.build_helpers(&jobs)?) {
            match module {
                Ok(module) => {
                    built.push(*work);
                    ids.push(bench.register("harness", &module, work));
                }
                Err(error) => drop(all.insert(*work, Err(CaseError::Build(error).into()))),
            }
        }
        let mut created = Vec::new();
        bench.dispatcher.create(&ids, &mut created)?;
        for ((work, id), created) in built.into_iter().zip(ids).zip(created) {
            all.insert(work, created.map(|_| id));
        }
        Ok(Self(all))
    }

    pub fn release(self, bench: &mut Bench) {
        let ids: Vec<_> = self.0.into_values().flatten().collect();
        bench.dispatcher.release(&ids);
    }

    /// Elements a second. None where the driver runs it at another width than the scans.
    fn rate(&self, bench: &mut Bench, trial: Trial) -> StepResult<Option<f64>> {
        let Some(pipeline) = self.0.get(&trial.work).cloned() else {
            return Ok(None);
        };
        let pipeline = pipeline.map_err(StepError::Kernel)?;
        match probe::check_width(bench, &trial.work, pipeline.into()) {
            Err(StepError::Kernel(Outcome::Unsupported(_))) => return Ok(None),
            other => other?,
        }
        let mut watch = Watch::of(bench, &trial.work, vec![pipeline.into()]);
        ceilings::best_rate(&mut watch, trial.element_loops(), trial.loops, HARNESS_RUNS)
    }
}

/// `known` holds the device's ceilings, as far as the run has measured them.
pub fn set(
    bench: &mut Bench,
    trial: &Trial,
    entries: &mut [Entry],
    harnesses: &Harnesses,
    known: &mut Vec<Ceilings>,
) -> StepResult<()> {
    let before = known.clone();
    let mut ceilings = ceilings::for_work(bench, &trial.work, known)?;
    // New ones serve the rest of the run.
    if *known != before && neighbour::has_arrived(bench)? {
        *known = before;
        ceilings = ceilings::for_work(bench, &trial.work, known)?;
    }
    let Some(ceilings) = ceilings else {
        return Ok(());
    };
    let harness = harnesses.rate(bench, *trial)?;
    // A harness that was timed at a low clock marks the figures that it is set against.
    let speed = reference::take_ceilings_speed(bench);
    let low_clock = if_low(reference::share_of_best(bench, speed));
    let workload = workload::of(&trial.work);
    let kernels = entries
        .iter_mut()
        .filter_map(|entry| entry.candidates.first_mut());
    for kernel in kernels {
        let Some(timing) = &mut kernel.facts.timing else {
            continue;
        };
        let rate = trial.element_loops() * 1e9 / stats::median(&timing.samples_ns);
        let mut bound = workload.bound(trial, &ceilings, Some(&kernel.module));
        let limit = bound.as_ref().map(|bound| bound.elements_per_second);
        if kernel.code.is_custom() && limit.is_some_and(|limit| rate > limit) {
            // A user's kernel may branch around instructions that its module holds.
            bound = workload.bound(trial, &ceilings, None);
        }
        // Around a scan, a compiler can sometimes do less of the harness's work than without.
        let by_harness = harness
            .filter(|&harness| harness >= rate)
            .map(|elements_per_second| Bound {
                name: "harness".into(),
                elements_per_second,
            });
        timing.clock = timing.clock.into_iter().chain(low_clock).reduce(f64::min);
        timing.harness_elements_per_second = harness;
        timing.ceiling = [bound, by_harness]
            .into_iter()
            .flatten()
            .min_by(|a, b| a.elements_per_second.total_cmp(&b.elements_per_second));
    }
    Ok(())
}
