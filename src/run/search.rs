//! Takes a group from its candidates to one right kernel for each case, at one loop count.

use anyhow::Result;

use super::bench::Bench;
use super::checker::Checker;
use super::entry::{Candidate, Entry};
use super::watch::{self, Watch};
use crate::measure::calibrate::common_loops;
use crate::measure::sampler::Sampler;
use crate::model::axes::Work;
use crate::model::trial::Trial;

/// A form whose estimate is this far behind the best one's is not worth a race.
const HOPELESS: f64 = 1.2;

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
            kernel.check_suspicion()
        })?;
    }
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
                race(bench, work, entry)?;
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
fn race(bench: &mut Bench, work: &Work, entry: &mut Entry) -> Result<()> {
    let loops = loops_for(bench, work, entry.candidates.iter());
    let estimates: Vec<_> = entry
        .candidates
        .iter()
        .map(|kernel| kernel.cost.at(loops))
        .collect();
    let best = estimates.iter().copied().fold(f64::INFINITY, f64::min);
    let hopeful: Vec<_> = (0..estimates.len())
        .filter(|&index| estimates[index] <= best * HOPELESS)
        .collect();

    let mut winner = hopeful.first().copied().unwrap_or(0);
    if hopeful.len() > 1 {
        let mut rng = bench.rng.fork();
        let mut watch = Watch::over(bench, work, &entry.candidates);
        let mut sampler = Sampler {
            watch: &mut watch,
            kernels: &hopeful,
            loops,
            rng: &mut rng,
        };
        match sampler.fastest() {
            Ok(place) => winner = hopeful[place],
            Err(error) => {
                entry.reject(watch.culprit, error.outcome()?);
                return Ok(());
            }
        }
    }
    // The others keep their order, which breaks ties if there is another race.
    entry.candidates[..=winner].rotate_right(1);
    entry.has_winner = true;
    Ok(())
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
