//! Finds each candidate's best count of workgroups.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::race;
use crate::contest::Contest;
use crate::contest::candidate::Candidate;
use crate::context::error::StepResult;
use crate::measure::Stopwatch;
use crate::measure::calibrate::Cost;
use crate::timing::measurer::Measurer;
use crate::workload::interface::Kernel;

/// Each count of workgroups is timed so often at least and at most, until the device has spent these
/// seconds. The finer search's counts differ by no more than their runs do.
const RUNS: RangeInclusive<usize> = 3..=45;
const COARSE_S: f64 = 0.005;
const FINE_S: f64 = 0.03;
/// The finer search has this many steps to a doubling, either side of the best so far.
const FINE_STEPS: i32 = 4;

/// Vulkan doesn't tell how many workgroups a device runs at once, so the counts double first.
pub fn search(measurer: &mut Measurer, contest: &mut Contest) -> Result<()> {
    let counts = (0..u32::BITS).map(|power| 1 << power);
    contest.try_each(|candidate| try_counts(measurer, candidate, counts.clone(), COARSE_S))?;
    refine(measurer, contest)
}

/// The same for candidates whose counts are about right already.
pub fn search_nearby(measurer: &mut Measurer, contest: &mut Contest) -> Result<()> {
    contest.try_each(|candidate| {
        let count = [candidate.groups].into_iter();
        try_counts(measurer, candidate, count, COARSE_S)
    })?;
    refine(measurer, contest)
}

/// Tries counts either side of the best so far, for each candidate that could win and has a choice.
fn refine(measurer: &mut Measurer, contest: &mut Contest) -> Result<()> {
    for entry in contest.live_entries() {
        // From the last, since one that breaks down leaves the list.
        for place in race::shortlist(measurer, entry).into_iter().rev() {
            entry.try_one(place, |candidate| {
                let counts = candidate.group_counts.as_ref();
                if counts.is_none_or(|it| it.allowed.start() == it.allowed.end()) {
                    return Ok(());
                }
                let best = f64::from(candidate.groups);
                let counts = (1 - FINE_STEPS..FINE_STEPS).map(|step| {
                    let factor = (f64::from(step) / f64::from(FINE_STEPS)).exp2();
                    (best * factor).round() as u32
                });
                try_counts(measurer, candidate, counts, FINE_S)
            })?;
        }
    }
    Ok(())
}

/// Sets a candidate's count of workgroups to the fastest of these, and its cost to that time.
/// A time is a lower quartile, since the runs after another program's turn find the caches cold.
fn try_counts(
    measurer: &mut Measurer,
    candidate: &mut Candidate,
    counts: impl Iterator<Item = u32>,
    seconds: f64,
) -> StepResult<()> {
    let Some(allowed) = &candidate.group_counts else {
        return Ok(());
    };
    let mut counts: Vec<_> = counts.map(|count| allowed.nearest(count)).collect();
    counts.dedup();
    let kernels = counts.iter().map(|&groups| Kernel {
        groups,
        ..candidate.kernel()
    });
    let work = measurer.work;
    let mut watch = measurer.watch(&work, kernels.collect());
    let places: Vec<_> = (0..counts.len()).collect();
    let mut times = vec![Vec::new(); counts.len()];
    let mut spent_s = 0.0;
    for run in 0..*RUNS.end() {
        if run >= *RUNS.start() && spent_s >= seconds {
            break;
        }
        for (times, elapsed) in times.iter_mut().zip(watch.time_each(&places, 1)?) {
            times.push(elapsed.ns);
            spent_s += elapsed.ns as f64 / 1e9;
        }
    }
    let quartiles = times.into_iter().map(|mut ns| {
        ns.sort_unstable();
        ns[ns.len() / 4]
    });
    if let Some((ns, count)) = quartiles.zip(counts).min() {
        candidate.cost = Cost::of_each_loop(ns as f64);
        candidate.groups = count;
    }
    Ok(())
}
