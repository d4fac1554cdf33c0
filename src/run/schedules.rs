//! Searches the schedules of a scan over a whole buffer, and builds the variants that take the best.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::agenda::Agenda;
use super::bench::Bench;
use super::checker::Checker;
use super::dispatcher::StepResult;
use super::entry::{Candidate, Entry};
use super::situations::{Blame, Situations};
use super::timeline::Purpose;
use super::watch::Watch;
use super::{build, pipelines, search};
use crate::measure::calibrate::Cost;
use crate::measure::sampler::{best_warm_and_cold, within};
use crate::measure::{Stopwatch, stats};
use crate::model::axes::Work;
use crate::model::case::Group;
use crate::model::case::schedule::{Algorithm, Schedule};
use crate::workload::Kernel;
use crate::workload::device::forms;

/// Each count of workgroups is timed so often at least and at most, until the device has spent these
/// seconds. The finer search's counts differ by no more than their runs do.
const RUNS: RangeInclusive<usize> = 3..=45;
const COARSE_S: f64 = 0.005;
const FINE_S: f64 = 0.03;
/// A candidate gets a finer search if it is this near the fastest.
const PROMISING: f64 = 1.1;
/// The finer search has this many steps to a doubling, either side of the best so far.
const FINE_STEPS: i32 = 4;
/// The seconds that the promising candidates are then sampled for.
const FINAL_S: f64 = 0.06;
/// The other variants try each schedule that is this near the fastest. Schedules that tie for one
/// variant can be 20% apart for another.
const CLOSE: f64 = 1.04;

/// A schedule, and its count of workgroups.
type Launch = (Schedule, u32);

/// Gives each candidate its best count of workgroups. Returns the winner's launch, and then those
/// that are close to it.
///
/// Vulkan doesn't tell how many workgroups a device runs at once, so the counts double first.
pub fn search(
    bench: &mut Bench,
    checker: &mut Checker,
    work: &Work,
    entries: &mut [Entry],
) -> Result<Vec<Launch>> {
    for entry in entries.iter_mut() {
        entry.has_winner = false;
        let counts = (0..u32::BITS).map(|power| 1 << power);
        entry.try_each(|candidate| try_counts(bench, work, candidate, counts.clone(), COARSE_S))?;
    }
    refine_counts(bench, work, entries)?;
    run_finals(bench, checker, work, entries)?;

    let winners = entries.iter().filter_map(|entry| entry.candidates.first());
    let Some(winner) = winners.min_by(|a, b| a.cost.at(1).total_cmp(&b.cost.at(1))) else {
        return Ok(Vec::new());
    };
    let all = entries.iter().flat_map(|entry| &entry.candidates);
    let close = all.filter(|candidate| candidate.cost.at(1) <= winner.cost.at(1) * CLOSE);
    let launches = [winner].into_iter().chain(close);
    Ok(launches.filter_map(|it| it.facts.launch()).collect())
}

fn promising(entry: &Entry) -> Vec<usize> {
    let all = (0..entry.candidates.len()).collect();
    within(PROMISING, all, |place| entry.candidates[place].cost.at(1))
}

/// Tries counts either side of each promising candidate's, unless it has a workgroup for each tile.
fn refine_counts(bench: &mut Bench, work: &Work, entries: &mut [Entry]) -> Result<()> {
    for entry in entries {
        // From the last, since one that breaks down leaves the list.
        for place in promising(entry).into_iter().rev() {
            entry.try_one(place, |candidate| {
                if candidate.facts.schedule.map(|it| it.algorithm) == Some(Algorithm::Direct) {
                    return Ok(());
                }
                let best = f64::from(candidate.facts.groups);
                let counts = (1 - FINE_STEPS..FINE_STEPS).map(|step| {
                    let factor = (f64::from(step) / f64::from(FINE_STEPS)).exp2();
                    (best * factor).round() as u32
                });
                try_counts(bench, work, candidate, counts, FINE_S)
            })?;
        }
    }
    Ok(())
}

fn run_finals(
    bench: &mut Bench,
    checker: &mut Checker,
    work: &Work,
    entries: &mut [Entry],
) -> Result<()> {
    for entry in entries {
        while entry.candidates.len() > 1 && !entry.has_winner {
            run_final(bench, checker, work, entry)?;
        }
    }
    Ok(())
}

/// Puts the fastest candidate first, or else rejects one that broke down.
fn run_final(
    bench: &mut Bench,
    checker: &mut Checker,
    work: &Work,
    entry: &mut Entry,
) -> Result<()> {
    let finalists = promising(entry);
    if let [only] = finalists[..] {
        entry.put_first(only);
        return Ok(());
    }
    let kernels: Vec<_> = finalists.iter().map(|&it| &entry.candidates[it]).collect();
    let situations = Situations {
        bench,
        checker,
        kernels: &kernels,
        is_search: true,
    };
    match warm_and_cold(situations, work) {
        Ok(times) => {
            for (&place, [warm, _]) in finalists.iter().zip(&times) {
                entry.candidates[place].cost = Cost::of_each_loop(*warm);
            }
            entry.put_first(finalists[best_warm_and_cold(&times)]);
        }
        Err(Blame(index, error)) => entry.reject(finalists[index], error.outcome()?),
    }
    Ok(())
}

/// Each kernel's time in the caches and out of them. Short scans vary by more than their schedules
/// differ, so this takes more samples than a race does.
fn warm_and_cold(mut situations: Situations, work: &Work) -> Result<Vec<[f64; 2]>, Blame> {
    let trial = situations.bench.trial(work, 1);
    let warm = situations.sample(&trial, Purpose::Sample, FINAL_S)?;
    let cold = situations.cold(work, FINAL_S)?;
    let pairs = warm
        .samples
        .iter()
        .zip(&cold.as_ref().unwrap_or(&warm).samples);
    let medians = pairs.map(|(warm, cold)| [warm, cold].map(|it| stats::median(&it.ns)));
    Ok(medians.collect())
}

/// Sets a candidate's count of workgroups to the fastest of these, and its cost to that time.
/// A time is a lower quartile, since the runs after another program's turn find the caches cold.
fn try_counts(
    bench: &mut Bench,
    work: &Work,
    candidate: &mut Candidate,
    counts: impl Iterator<Item = u32>,
    seconds: f64,
) -> StepResult<()> {
    let Some(schedule) = candidate.facts.schedule else {
        return Ok(());
    };
    let allowed = forms::group_counts(work, schedule, bench.limits);
    let mut counts: Vec<_> = counts
        .map(|count| count.clamp(*allowed.start(), *allowed.end()))
        .collect();
    counts.dedup();
    let kernels = counts.iter().map(|&count| Kernel {
        pipeline: candidate.pipeline,
        launch: Some((schedule, count)),
    });
    let mut watch = Watch::of(bench, work, kernels.collect());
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
        (candidate.cost, candidate.facts.groups) = (Cost::of_each_loop(ns as f64), count);
    }
    Ok(())
}

/// Gives followers a cost as good as the searchers', and then their own counts of workgroups.
fn time_counts(bench: &mut Bench, work: &Work, entries: &mut [Entry]) -> Result<()> {
    for entry in entries.iter_mut() {
        entry.try_each(|candidate| {
            let count = [candidate.facts.groups].into_iter();
            try_counts(bench, work, candidate, count, COARSE_S)
        })?;
    }
    refine_counts(bench, work, entries)
}

/// The candidates of a group that waited for a schedule to win.
pub struct Followers<'a> {
    pub agenda: &'a Agenda,
    pub group: &'a Group,
    /// What the search returned: nothing if no searcher got through.
    pub best: Vec<Launch>,
}

impl Followers<'_> {
    /// Builds and checks them, and adds them to their entries.
    pub fn add(
        &self,
        bench: &mut Bench,
        checker: &mut Checker,
        entries: &mut [Entry],
    ) -> Result<()> {
        let work = self.group.work;
        let (mut cases, mut waiting) = (Vec::new(), Vec::new());
        for (case, entry) in self.group.cases.iter().zip(entries.iter_mut()) {
            let won = self.best.first().map(|&(schedule, _)| schedule);
            let has_won = |candidate: &Candidate| candidate.facts.schedule == won;
            if entry.candidates.iter().any(has_won) {
                entry.candidates.retain(has_won);
            }
            let schedules: Vec<_> = match (case.early, won) {
                // Without a winner, a case that has no candidate yet takes its likeliest.
                (0, None) => case.codes[0].schedule().into_iter().collect(),
                (0, _) => self.best.iter().map(|&(schedule, _)| schedule).collect(),
                _ => won.into_iter().collect(),
            };
            if let Some(case) = case.following(&schedules) {
                cases.push(case);
                waiting.push(entry);
            }
        }

        let groups = [Group {
            work,
            loops: self.group.loops,
            cases,
        }];
        let built = build::batch(bench.builder, self.agenda, &groups)?.remove(0);
        let mut batch = [(work, pipelines::entries(bench, &groups[0], built))];
        pipelines::create(bench, &mut batch)?;
        let [(_, mut followers)] = batch;
        bench.pipelines.extend(pipelines::ids(&followers));
        for candidate in followers.iter_mut().flat_map(|entry| &mut entry.candidates) {
            let mut best = self.best.iter();
            if let Some(&(_, count)) = best.find(|it| Some(it.0) == candidate.facts.schedule) {
                candidate.facts.groups = count;
            }
        }
        let checked = pipelines::check_widths(bench, &work, &mut followers)
            .and_then(|()| search::prepare(bench, checker, &work, &mut followers))
            .and_then(|()| time_counts(bench, &work, &mut followers));
        for (entry, follower) in waiting.into_iter().zip(followers) {
            entry.append(follower);
        }
        checked?;
        run_finals(bench, checker, &work, entries)
    }
}
