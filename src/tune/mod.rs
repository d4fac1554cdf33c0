//! The search: from the candidates that a workload lists to one right kernel for each case.
//!
//! Each candidate that has a choice gets its count of workgroups, and those near the fastest race. Where
//! candidates were put off, those with the best schedules then join, and go the same way.

pub mod groups;
mod pairs;
mod race;

use anyhow::Result;

use crate::contest::Contest;
use crate::contest::candidate::Candidate;
use crate::model::case::Comparison;
use crate::model::case::schedule::Schedule;
use crate::model::outcome::finished::Checked;
use crate::model::trial::Trial;
use crate::timing::measurer::Measurer;

/// Returns the schedule of the fastest candidate, and then those of the others that raced. Schedules that tie
/// for one variant can be 20% apart for another.
pub fn best_schedules(measurer: &mut Measurer, contest: &mut Contest) -> Result<Vec<Schedule>> {
    contest.start_races_again();
    groups::search(measurer, contest)?;
    race::give_winners(measurer, contest)?;
    let time = |candidate: &Candidate| candidate.cost.at(1);
    let Some(winner) = contest.leaders().min_by(|a, b| time(a).total_cmp(&time(b))) else {
        return Ok(Vec::new());
    };
    let close = contest
        .candidates()
        .filter(|it| time(it) <= time(winner) * race::PROMISING);
    let all = [winner].into_iter().chain(close);
    Ok(all.filter_map(|it| it.code.schedule()).collect())
}

/// Leaves the searchers their winning schedule alone. Returns the candidates that now join.
pub fn narrow(contest: &mut Contest, planned: &Comparison, best: &[Schedule]) -> Comparison {
    let won = best.first().copied();
    let has_won = |candidate: &Candidate| candidate.code.schedule() == won;
    for entry in &mut contest.entries {
        if entry.candidates.iter().any(has_won) {
            entry.candidates.retain(has_won);
        }
    }
    let later = planned.cases.iter().map(|case| {
        let schedules: Vec<_> = match (case.early, won) {
            // Without a winner, a case that has no candidate yet takes its likeliest.
            (0, None) => case.codes[0].schedule().into_iter().collect(),
            (0, _) => best.to_vec(),
            _ => won.into_iter().collect(),
        };
        case.later(&schedules)
    });
    Comparison {
        cases: later.collect(),
        ..*planned
    }
}

/// Puts each entry's fastest right candidate first. Returns the trial that they have passed.
pub fn choose(measurer: &mut Measurer, contest: &mut Contest) -> Result<Trial> {
    // Each pass but the last rejects a candidate.
    loop {
        race::give_winners(measurer, contest)?;
        let trial = measurer.trial(measurer.loops_for(contest.leaders()));
        if check_winners(measurer, contest, &trial)?
            && check_disagreement(measurer, contest, &trial)?
        {
            return Ok(trial);
        }
    }
}

/// Checks a sample of tiles at the real size and loop count. Returns whether all passed.
fn check_winners(measurer: &mut Measurer, contest: &mut Contest, trial: &Trial) -> Result<bool> {
    let mut all_passed = true;
    for entry in contest.live_entries() {
        all_passed &= entry.try_one(0, |winner| {
            if winner.checked.checksum.is_none() || winner.checked.loops != trial.loops {
                winner.checked = Checked::not_yet(trial.loops);
                winner.checked = measurer.checker.sampled(measurer.context, winner, trial)?;
            }
            Ok(())
        })?;
    }
    Ok(all_passed)
}

/// The sampled tiles agree with the CPU. If whole outputs differ, some kernel is wrong
/// elsewhere, and every element is checked. Returns whether all passed.
fn check_disagreement(
    measurer: &mut Measurer,
    contest: &mut Contest,
    trial: &Trial,
) -> Result<bool> {
    let checksums: Vec<_> = contest.leaders().map(|it| it.checked.checksum).collect();
    let mut all_passed = true;
    if checksums.windows(2).any(|pair| pair[0] != pair[1]) {
        for entry in contest.live_entries() {
            all_passed &= entry.try_one(0, |winner| {
                measurer
                    .checker
                    .whole(measurer.context, winner, trial)
                    .map(drop)
            })?;
        }
    }
    Ok(all_passed)
}
