//! Finds the winner among the candidates of one case.

use anyhow::Result;

use super::pairs::{self, Pair};
use crate::contest::Contest;
use crate::contest::candidate::Candidate;
use crate::contest::entry::Entry;
use crate::context::timeline::Purpose;
use crate::measure::calibrate::Cost;
use crate::measure::sampler::{Sampler, within};
use crate::measure::stats;
use crate::timing::measurer::Measurer;
use crate::timing::situations::{Blame, Situations};

/// With rounds, a form whose estimate is this far behind the best one's is not worth a race.
const HOPELESS: f64 = 1.2;
/// Without them, a candidate has been timed whole, and must be this near.
pub const PROMISING: f64 = 1.1;
/// Latencies tie if the longer is within this factor.
const LATENCY_TIE: f64 = 1.025;
/// The seconds that candidates without rounds are sampled for in each situation, and again if the leader is in doubt.
const HEAT_S: f64 = 0.06;
const RUN_OFF_S: f64 = 0.25;

/// A candidate that breaks down is rejected, and the others race again.
pub fn give_winners(measurer: &mut Measurer, contest: &mut Contest) -> Result<()> {
    for entry in &mut contest.entries {
        while entry.is_live() && !entry.has_winner {
            let places = shortlist(measurer, entry);
            match winner(measurer, &mut entry.candidates, &places) {
                Ok(index) => entry.put_first(places[index]),
                Err(Blame(index, error)) => entry.reject(places[index], error.outcome()?),
            }
        }
    }
    Ok(())
}

/// The places of the candidates that could win.
fn shortlist(measurer: &Measurer, Entry { candidates, .. }: &Entry) -> Vec<usize> {
    let (margin, loops) = match measurer.outline().has_rounds() {
        true => (HOPELESS, measurer.loops_for(candidates.iter())),
        false => (PROMISING, 1),
    };
    let all = (0..candidates.len()).collect();
    within(margin, all, |place| candidates[place].cost.at(loops))
}

/// Its index among the places, as is that of any blame.
fn winner(
    measurer: &mut Measurer,
    candidates: &mut [Candidate],
    places: &[usize],
) -> Result<usize, Blame> {
    if places.len() < 2 {
        return Ok(0);
    }
    let racing: Vec<_> = places.iter().map(|&place| &candidates[place]).collect();
    if measurer.outline().has_rounds() {
        let loops = measurer.loops_for(candidates.iter());
        let tied = fastest(measurer, &racing, loops)?;
        let tied = best_in_latency(measurer, &racing, tied)?;
        let intricacy = |&index: &usize| racing[index].code.form().map(|it| it.intricacy());
        return Ok(tied.into_iter().min_by_key(intricacy).unwrap_or(0));
    }
    let times = warm_and_cold(measurer, &racing, HEAT_S)?;
    let winner = match pairs::run_off(&times) {
        Some(close) => {
            let racing: Vec<_> = close.iter().map(|&index| racing[index]).collect();
            let times = warm_and_cold(measurer, &racing, RUN_OFF_S)
                .map_err(|Blame(index, error)| Blame(close[index], error))?;
            close[pairs::best(&times)]
        }
        None => pairs::best(&times),
    };
    for (&place, pair) in places.iter().zip(&times) {
        candidates[place].cost = Cost::of_each_loop(pair.warm);
    }
    Ok(winner)
}

/// The fastest, and those that tie with it.
fn fastest(
    measurer: &mut Measurer,
    racing: &[&Candidate],
    loops: u32,
) -> Result<Vec<usize>, Blame> {
    let mut rng = measurer.fork_rng();
    let work = measurer.work;
    let mut watch = measurer.watch(&work, racing.iter().map(|it| it.kernel()).collect());
    // Unlike a figure, a winner may be had from fewer loops than the user gave.
    watch.may_shorten = loops > 1;
    let mut sampler = Sampler {
        watch: &mut watch,
        kernels: &Vec::from_iter(0..racing.len()),
        loops,
        rng: &mut rng,
    };
    (sampler.fastest()).map_err(|error| Blame(watch.culprit, error))
}

/// Those among the tied that have the best latency, or tie with it.
fn best_in_latency(
    measurer: &mut Measurer,
    racing: &[&Candidate],
    tied: Vec<usize>,
) -> Result<Vec<usize>, Blame> {
    if tied.len() < 2 {
        return Ok(tied);
    }
    let mut situations = Situations {
        measurer,
        kernels: &Vec::from_iter(tied.iter().map(|&index| racing[index])),
        is_search: true,
    };
    let latency = situations.latency();
    let Some(latency) = latency.map_err(|Blame(index, error)| Blame(tied[index], error))? else {
        return Ok(tied);
    };
    let ns = |index| latency.figure(index).map_or(f64::MAX, |it| it.median_ns);
    let best = within(LATENCY_TIE, (0..tied.len()).collect(), ns);
    Ok(best.into_iter().map(|index| tied[index]).collect())
}

/// Each one's time in the caches and out of them. Short scans vary by more than their schedules
/// differ, so this takes more samples than a race of rounds does.
fn warm_and_cold(
    measurer: &mut Measurer,
    kernels: &[&Candidate],
    seconds: f64,
) -> Result<Vec<Pair>, Blame> {
    let trial = measurer.trial(1);
    let mut situations = Situations {
        measurer,
        kernels,
        is_search: true,
    };
    let warm = situations.sample(&trial, Purpose::Sample, seconds)?;
    let cold = situations.cold(seconds)?;
    let pairs = (warm.samples.iter()).zip(&cold.as_ref().unwrap_or(&warm).samples);
    let medians = pairs.map(|(warm, cold)| Pair {
        warm: stats::median(&warm.ns),
        cold: stats::median(&cold.ns),
    });
    Ok(medians.collect())
}
