//! Times the variants of one comparison against each other, in each of its situations.

use super::measurer::Measurer;
use super::situations::{Blame, Situations};
use crate::contest::candidate::Candidate;
use crate::measure::stats::Summary;
use crate::model::outcome::Outcome;
use crate::model::outcome::timing::{Situation, Timing};
use crate::model::outcome::warning::Warning;
use crate::model::trial::Trial;

/// A larger share of fixed cost, at a calibrated loop count, gets a warning.
const MAX_FIXED_SHARE: f64 = 0.15;

/// Cold samples get this share of `--max-time`.
const COLD_SHARE: f64 = 0.5;

/// For each kernel, its figures or else why it gets none.
pub fn measure(
    measurer: &mut Measurer,
    kernels: &[&Candidate],
    trial: &Trial,
) -> Result<Vec<Result<Timing, Outcome>>, Blame> {
    let outline = measurer.outline();
    let mut situations = Situations {
        measurer,
        kernels,
        is_search: false,
    };
    let repeated = situations.repeated(trial)?;
    let latency = situations.latency()?;
    let once = match outline.is_timed_in(Situation::Once) {
        true => Some(situations.once(trial)?),
        false => None,
    };
    let once = once.as_ref().map(|once| once.as_ref().unwrap_or(&repeated));
    let cold = situations.cold(situations.limit_s() * COLD_SHARE)?;

    let alone = latency.as_ref().map(|latency| &latency.sampled);
    let each = [Some(&repeated), alone, once, cold.as_ref()];
    let readings = each.iter().flatten().filter_map(|sampled| sampled.reading);
    let speeds = readings.map(|reading| reading.adds_per_second);
    let clock = measurer.timer.share_of_best(speeds.reduce(f64::min));
    let is_calibrated = measurer.loops.is_none() && outline.has_rounds();

    let tile = measurer.checker.expected(trial).outputs[0].elements.tile;

    let mut all = Vec::new();
    for (index, kernel) in kernels.iter().enumerate() {
        let samples = &repeated.samples[index];
        all.push(samples.check_timestamps().map(|times| {
            let mut warnings = warnings(kernel, &times, is_calibrated);
            if each.iter().flatten().any(|sampled| sampled.spoiled[index]) {
                warnings.push(Warning::SharedDevice);
            }
            if alone.is_some_and(|alone| alone.trial.work.elements > tile) {
                warnings.push(Warning::SharedLatency);
            }
            if latency
                .as_ref()
                .is_some_and(|latency| latency.is_rough(index))
            {
                warnings.push(Warning::RoughLatency);
            }
            Timing {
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
                warnings,
            }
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
