//! Times the variants of one group against each other.

use anyhow::Result;

use super::bench::Bench;
use super::checker::Checker;
use super::entry::{Candidate, Entry};
use super::situations::{Blame, Situations};
use super::{neighbour, reference, search, watch};
use crate::measure::stats::Summary;
use crate::model::axes::Work;
use crate::model::axes::values::Scope;
use crate::model::outcome::Outcome;
use crate::model::outcome::timing::Timing;
use crate::model::outcome::warning::Warning;
use crate::model::trial::Trial;

/// A larger share of fixed cost, at a calibrated loop count, gets a warning.
const MAX_FIXED_SHARE: f64 = 0.15;

/// Cold samples get this share of `--max-time`.
const COLD_SHARE: f64 = 0.5;

/// A kernel's figures and the warnings about them, or else why it gets none.
type Measured = Result<(Timing, Vec<Warning>), Outcome>;

/// Gives each live entry's first candidate its timing. Returns the trial that was repeated.
pub fn group(
    bench: &mut Bench,
    checker: &mut Checker,
    work: &Work,
    entries: &mut [Entry],
) -> Result<Trial> {
    // A kernel that breaks down is rejected, and the others start again on the fresh device,
    // so that no comparison mixes samples from before and after.
    loop {
        let trial = search::choose(bench, checker, work, entries)?;
        let mut live: Vec<_> = entries.iter_mut().filter(|entry| entry.is_live()).collect();
        if live.is_empty() {
            return Ok(trial);
        }
        let kernels: Vec<_> = live.iter().map(|entry| &entry.candidates[0]).collect();
        let situations = Situations {
            bench,
            checker,
            kernels: &kernels,
            is_search: false,
        };
        let all = match measure(situations, &trial) {
            Ok(all) => all,
            Err(Blame(index, error)) => {
                live[index].reject(0, error.outcome()?);
                continue;
            }
        };
        if neighbour::has_arrived(bench)? {
            start_again(bench, work, entries)?;
            continue;
        }
        for (entry, measured) in live.into_iter().zip(all) {
            record(entry, measured);
        }
        return Ok(trial);
    }
}

/// A whole buffer's search has had a look of its own.
fn start_again(bench: &mut Bench, work: &Work, entries: &mut [Entry]) -> Result<()> {
    if work.scope != Scope::Device {
        watch::calibrate(bench, work, entries)?;
        for entry in entries {
            entry.has_winner = false;
        }
    }
    Ok(())
}

fn record(entry: &mut Entry, measured: Measured) {
    match measured {
        Ok((timing, warnings)) => {
            let facts = &mut entry.candidates[0].facts;
            facts.timing = Some(timing);
            facts.warnings.extend(warnings);
        }
        Err(outcome) => entry.reject_all(outcome),
    }
}

fn measure(mut situations: Situations, trial: &Trial) -> Result<Vec<Measured>, Blame> {
    let repeated = situations.repeated(trial)?;
    let latency = situations.latency(&trial.work)?;
    let once = match latency {
        Some(_) => Some(situations.once(trial)?),
        None => None,
    };
    let once = once.as_ref().map(|once| once.as_ref().unwrap_or(&repeated));
    let cold = situations.cold(&trial.work, situations.limit_s() * COLD_SHARE)?;

    let alone = latency.as_ref().map(|latency| &latency.sampled);
    let each = [Some(&repeated), alone, once, cold.as_ref()];
    let readings = each.iter().flatten().filter_map(|sampled| sampled.reading);
    let speeds = readings.map(|reading| reading.adds_per_second);
    let clock = reference::share_of_best(situations.bench, speeds.reduce(f64::min));
    let is_calibrated = situations.bench.loops.is_none() && latency.is_some();

    let mut all = Vec::new();
    for (index, kernel) in situations.kernels.iter().enumerate() {
        let samples = &repeated.samples[index];
        all.push(samples.check_timestamps().map(|times| {
            let timing = Timing {
                samples_ns: samples.ns.clone(),
                estimated: repeated.estimated[index],
                stop: samples.stop,
                warmups: samples.warmups,
                fixed_ns: kernel.cost.fixed_ns as u64,
                latency: latency.as_ref().and_then(|latency| latency.figure(index)),
                once: once.and_then(|once| once.whole(index)),
                cold: cold.as_ref().and_then(|cold| cold.whole(index)),
                reference: repeated.reading,
                clock,
                ceiling: None,
                harness_elements_per_second: None,
            };
            let mut warnings = warnings(kernel, &times, is_calibrated);
            if each.iter().flatten().any(|sampled| sampled.spoiled[index]) {
                warnings.push(Warning::SharedDevice);
            }
            if alone.is_some_and(|alone| alone.trial.work.tiles() > 1) {
                warnings.push(Warning::SharedLatency);
            }
            if latency
                .as_ref()
                .is_some_and(|latency| latency.is_rough(index))
            {
                warnings.push(Warning::RoughLatency);
            }
            (timing, warnings)
        }));
    }
    Ok(all)
}

fn warnings(kernel: &Candidate, times: &Summary, is_calibrated: bool) -> Vec<Warning> {
    let mut warnings = times.warnings();
    let share = (kernel.cost.fixed_ns / times.median).min(1.0);
    if is_calibrated && share > MAX_FIXED_SHARE {
        warnings.push(Warning::FixedCost(share));
    }
    warnings
}
