//! `--validate` for one group.

use std::path::Path;

use anyhow::Result;

use super::bench::Bench;
use super::checker::{self, Checker};
use super::dispatcher::{StepError, StepResult};
use super::entry::{Candidate, Entry};
use super::{checksum, dump, watch, watchdog};
use crate::model::axes::Work;
use crate::model::axes::values::Scope;
use crate::model::trial::Trial;

/// Every candidate is checked, since a timed run may pick any.
pub fn group(
    bench: &mut Bench,
    work: &Work,
    entries: &mut [Entry],
    dump: Option<&Path>,
) -> Result<()> {
    let loops = bench.loops.unwrap_or(1);
    let trial = match work.scope {
        Scope::Device => Trial {
            withhold: bench.settings.withhold,
            ..bench.trial(work, 1)
        },
        _ => bench.trial(work, loops),
    };
    let mut checker = Checker::default();
    for entry in entries.iter_mut() {
        entry.try_each(|candidate| watchdog::check_length(bench, candidate, &trial))?;
    }
    if trial.loops > 1 {
        watch::calibrate(bench, work, entries)?;
    }
    for entry in entries.iter_mut().filter(|entry| entry.is_live()) {
        // From the last, so that the dump ends up with the first candidate's output, or else
        // with that of the one that failed.
        for index in (0..entry.candidates.len()).rev() {
            if !entry.try_one(index, |kernel| {
                check(bench, &mut checker, kernel, &trial, dump)
            })? && entry.has_failed()
            {
                break;
            }
        }
    }
    Ok(())
}

fn check(
    bench: &mut Bench,
    checker: &mut Checker,
    kernel: &mut Candidate,
    trial: &Trial,
    dump: Option<&Path>,
) -> StepResult<()> {
    let (checksum, mismatch) = checker.find_mismatch(bench, kernel, trial)?;
    if let Some(folder) = dump {
        dump::pass(bench, folder, &kernel.label, trial)?;
    }
    kernel.facts.checksum = Some(checksum);
    kernel.facts.kept = checker.kept(trial);
    if mismatch.is_some() {
        bench.distrust_state();
    }
    // A short trial's mismatch explains a fault better, so it comes first.
    let mut checked = checker.short(bench, kernel, &trial.work);
    if checked.is_ok() && mismatch.is_none() && trial.work.scope == Scope::Device {
        checked = check_again(bench, checker, kernel, trial);
    }
    if let (Some(folder), Err(StepError::Kernel(outcome))) = (dump, &checked)
        && let Some(failed) = outcome.trial()
    {
        dump::pass(bench, folder, &kernel.label, failed)?;
    }
    checked?;
    match mismatch {
        Some(mismatch) => Err(checker::wrong(bench, kernel, mismatch)),
        None => kernel.check_suspicion(),
    }
}

/// A race between workgroups may show once in many runs. So each of a whole buffer's loops is a
/// run by itself, and any whose checksum is new has every element checked.
///
/// A total that is left over from the same input is right. So half as many runs follow on three
/// inputs in turn, which keep out of step with the state's two banks.
fn check_again(
    bench: &mut Bench,
    checker: &mut Checker,
    kernel: &Candidate,
    trial: &Trial,
) -> StepResult<()> {
    let Some(launched) = kernel.kernel_for(trial) else {
        return Ok(());
    };
    let runs = bench.loops.filter(|&loops| loops > 1).unwrap_or(0) as usize;
    let mut right = [None; 3];
    let in_turn = (0..right.len()).cycle().take(runs / 2);
    for input in std::iter::repeat_n(0, runs).chain(in_turn) {
        let trial = Trial {
            seed_word: trial.seed_word.wrapping_add(input as u32),
            ..*trial
        };
        bench.execute(launched, &trial, None)?;
        let mut mismatch = checker.wrong_count(bench, &trial)?;
        let checksum = Some(checksum::of_output(bench, &trial.work)?);
        if mismatch.is_none() && checksum != right[input] {
            mismatch = checker.first_wrong_element(bench, &trial)?;
            right[input] = checksum;
        }
        if let Some(mismatch) = mismatch {
            return Err(checker::wrong(bench, kernel, mismatch));
        }
    }
    Ok(())
}
