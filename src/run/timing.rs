//! Samples the variants of one group against each other.

use anyhow::Result;

use super::bench::Bench;
use super::checker::Checker;
use super::entry::{Candidate, Entry};
use super::watch::Watch;
use super::{reference, search};
use crate::measure::sampler::{Sampler, Samples};
use crate::measure::stats::{Speed, Summary};
use crate::model::axes::Work;
use crate::model::timing::{Ceilings, Timing};
use crate::model::trial::Trial;
use crate::model::warning::Warning;
use crate::workload;

const MAX_TIME_S: f64 = 0.5;
/// A larger share of fixed cost, at a calibrated loop count, gets a warning.
const MAX_FIXED_SHARE: f64 = 0.15;

pub fn group(
    bench: &mut Bench,
    work: &Work,
    entries: &mut [Entry],
    ceilings: Option<&Ceilings>,
) -> Result<()> {
    let mut checker = Checker::default();
    search::prepare(bench, &mut checker, work, entries)?;
    // A kernel that breaks down is rejected, and the others start again on the fresh device,
    // so that no comparison mixes samples from before and after.
    loop {
        let trial = search::choose(bench, &mut checker, work, entries)?;
        let mut live: Vec<_> = entries.iter_mut().filter(|entry| entry.is_live()).collect();
        if live.is_empty() {
            return Ok(());
        }
        let kernels: Vec<_> = (0..live.len()).collect();
        let settings = bench.settings;
        let mut rng = bench.rng.fork();
        let mut watch = Watch::over(bench, work, live.iter().map(|entry| &entry.candidates[0]));
        let mut sampler = Sampler {
            watch: &mut watch,
            kernels: &kernels,
            loops: trial.loops,
            rng: &mut rng,
        };
        let all_samples = match sampler.sample(settings.max_time.unwrap_or(MAX_TIME_S)) {
            Ok(samples) => samples,
            Err(error) => {
                live[watch.culprit].reject(0, error.outcome()?);
                continue;
            }
        };
        let reading = watch.reading();
        let best = reference::best(bench);
        for (entry, samples) in live.iter_mut().zip(all_samples) {
            match samples.check_timestamps() {
                Ok(times) => {
                    let kernel = &mut entry.candidates[0];
                    warn(kernel, &times, settings.loops.is_none());
                    kernel.facts.timing = Some(Timing {
                        reference: reading,
                        clock: reading
                            .zip(best)
                            .map(|(reading, best)| reading.adds_per_second / best),
                        ..timing(kernel, &trial, samples, &times, ceilings)
                    });
                }
                Err(outcome) => entry.reject_all(outcome),
            }
        }
        return Ok(());
    }
}

fn warn(kernel: &mut Candidate, times: &Summary, is_calibrated: bool) {
    kernel.facts.warnings.extend(times.warnings());
    let share = (kernel.cost.fixed_ns / times.median).min(1.0);
    if is_calibrated && share > MAX_FIXED_SHARE {
        kernel.facts.warnings.push(Warning::FixedCost(share));
    }
}

fn timing(
    kernel: &Candidate,
    trial: &Trial,
    samples: Samples,
    times: &Summary,
    ceilings: Option<&Ceilings>,
) -> Timing {
    let workload = workload::of(&trial.work);
    let speed = Speed::of(
        f64::from(trial.work.elements) * f64::from(trial.loops),
        times,
    );
    let ceiling = ceilings.and_then(|ceilings| {
        let bound = workload.bound(trial, ceilings, Some(&kernel.module))?;
        if kernel.code.is_custom() && speed.value > bound.elements_per_second {
            // A user's kernel may branch around instructions that its module holds.
            return workload.bound(trial, ceilings, None);
        }
        Some(bound)
    });
    Timing {
        samples_ns: samples.ns,
        stop: samples.stop,
        warmups: samples.warmups,
        fixed_ns: kernel.cost.fixed_ns as u64,
        ceiling,
        reference: None,
        clock: None,
    }
}
