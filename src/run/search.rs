//! Takes a group from its candidates to one right kernel for each case, at one loop count.

use anyhow::Result;

use super::bench::Bench;
use super::checker::Checker;
use super::entry::{Candidate, Entry};
use super::situations::{Blame, Situations};
use super::watch::{self, Watch};
use super::{neighbour, watchdog};
use crate::measure::calibrate::common_loops;
use crate::measure::sampler::{Sampler, within};
use crate::model::axes::Work;
use crate::model::trial::Trial;

/// A form whose estimate is this far behind the best one's is not worth a race.
const HOPELESS: f64 = 1.2;
/// Latencies tie if the longer is within this factor.
const LATENCY_TIE: f64 = 1.025;

/// Checks every candidate before any race, since a miscompiled form may well be the fastest.
pub fn prepare(
    bench: &mut Bench,
    checker: &mut Checker,
    work: &Work,
    entries: &mut [Entry],
) -> Result<()> {
    for entry in entries.iter_mut() {
        entry.try_each(|kernel| {
            checker.short(bench, kernel, work)?;
            kernel.check_suspicion()?;
            watchdog::check_length(bench, kernel, &bench.trial(work, 1))
        })?;
    }
    neighbour::look_first(bench)?;
    watch::calibrate(bench, work, entries)
}

/// Puts each entry's fastest right candidate first. Returns the trial that they have passed.
pub fn choose(
    bench: &mut Bench,
    checker: &mut Checker,
    work: &Work,
    entries: &mut [Entry],
) -> Result<Trial> {
    // Each pass but the last rejects a candidate.
    loop {
        for entry in entries.iter_mut() {
            while entry.is_live() && !entry.has_winner {
                race(bench, checker, work, entry)?;
            }
        }
        let winners = entries.iter().filter_map(|entry| entry.candidates.first());
        let trial = bench.trial(work, loops_for(bench, work, winners));
        if check_winners(bench, checker, &trial, entries)?
            && check_disagreement(bench, checker, &trial, entries)?
        {
            return Ok(trial);
        }
    }
}

fn loops_for<'a>(bench: &Bench, work: &Work, kernels: impl Iterator<Item = &'a Candidate>) -> u32 {
    let costs: Vec<_> = kernels.map(|kernel| kernel.cost).collect();
    bench
        .loops
        .unwrap_or_else(|| common_loops(&costs, bench.max_loops_of(work)))
}

/// Gives the entry a winner, or else rejects a candidate that broke down in the race.
fn race(bench: &mut Bench, checker: &mut Checker, work: &Work, entry: &mut Entry) -> Result<()> {
    let candidates = &entry.candidates;
    let tied = fastest(bench, work, candidates)
        .and_then(|tied| best_in_latency(bench, checker, work, candidates, tied));
    match tied {
        Ok(tied) => {
            let intricacy = |&place: &usize| candidates[place].code.form().map(|it| it.intricacy());
            entry.put_first(tied.into_iter().min_by_key(intricacy).unwrap_or(0));
        }
        Err(Blame(place, error)) => entry.reject(place, error.outcome()?),
    }
    Ok(())
}

/// The places of the fastest candidate and those that tie with it.
fn fastest(bench: &mut Bench, work: &Work, candidates: &[Candidate]) -> Result<Vec<usize>, Blame> {
    let loops = loops_for(bench, work, candidates.iter());
    let all = (0..candidates.len()).collect();
    let hopeful = within(HOPELESS, all, |place| candidates[place].cost.at(loops));
    if hopeful.len() < 2 {
        return Ok(hopeful);
    }
    let mut rng = bench.rng.fork();
    let mut watch = Watch::over(bench, work, candidates);
    // Unlike a figure, a winner may be had from fewer loops than the user gave.
    watch.may_shorten = loops > 1;
    let mut sampler = Sampler {
        watch: &mut watch,
        kernels: &hopeful,
        loops,
        rng: &mut rng,
    };
    match sampler.fastest() {
        Ok(tied) => Ok(tied.into_iter().map(|place| hopeful[place]).collect()),
        Err(error) => Err(Blame(watch.culprit, error)),
    }
}

/// Those of the candidates at these places that have the best latency, or tie with it.
fn best_in_latency(
    bench: &mut Bench,
    checker: &mut Checker,
    work: &Work,
    candidates: &[Candidate],
    places: Vec<usize>,
) -> Result<Vec<usize>, Blame> {
    if places.len() < 2 {
        return Ok(places);
    }
    let kernels: Vec<_> = places.iter().map(|&place| &candidates[place]).collect();
    let mut situations = Situations {
        bench,
        checker,
        kernels: &kernels,
        is_search: true,
    };
    let latency = situations.latency(work);
    let Some(latency) = latency.map_err(|Blame(index, error)| Blame(places[index], error))? else {
        return Ok(places);
    };
    let ns = |index| latency.figure(index).map_or(f64::MAX, |it| it.median_ns);
    let best = within(LATENCY_TIE, (0..places.len()).collect(), ns);
    Ok(best.into_iter().map(|index| places[index]).collect())
}

/// Checks a sample of tiles at the real size and loop count. Returns whether all passed.
fn check_winners(
    bench: &mut Bench,
    checker: &mut Checker,
    trial: &Trial,
    entries: &mut [Entry],
) -> Result<bool> {
    let mut all_passed = true;
    for entry in entries.iter_mut().filter(|entry| entry.is_live()) {
        all_passed &= entry.try_one(0, |kernel| {
            if kernel.facts.checksum.is_none() || kernel.facts.loops != trial.loops {
                (kernel.facts.loops, kernel.facts.checksum) = (trial.loops, None);
                kernel.facts.checksum = Some(checker.sampled(bench, kernel, trial)?);
                kernel.facts.kept = checker.kept(trial);
            }
            Ok(())
        })?;
    }
    Ok(all_passed)
}

/// The sampled tiles agree with the CPU. If whole outputs differ, some kernel is wrong
/// elsewhere, and every element is checked. Returns whether all passed.
fn check_disagreement(
    bench: &mut Bench,
    checker: &mut Checker,
    trial: &Trial,
    entries: &mut [Entry],
) -> Result<bool> {
    let winners = entries.iter().filter_map(|entry| entry.candidates.first());
    let checksums: Vec<_> = winners.map(|kernel| kernel.facts.checksum).collect();
    let mut all_passed = true;
    if checksums.windows(2).any(|pair| pair[0] != pair[1]) {
        for entry in entries.iter_mut().filter(|entry| entry.is_live()) {
            all_passed &= entry.try_one(0, |kernel| checker.whole(bench, kernel, trial))?;
        }
    }
    Ok(all_passed)
}
