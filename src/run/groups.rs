//! Takes each group of a run through the steps of its mode.

use std::thread;

use anyhow::{Context, Result, anyhow};

use super::agenda::Agenda;
use super::bench::Bench;
use super::bounds::{self, Harnesses};
use super::build::{self, Built};
use super::checker::Checker;
use super::entry::Entry;
use super::outputs::Outputs;
use super::recorder::Recorder;
use super::{
    dump, frame, neighbour, pipelines, reference, reproduce, rerun, schedules, search, timing,
    validate,
};
use crate::model::axes::values::{Scope, Tune};
use crate::model::axes::{Axis, Point, Work};
use crate::model::case::Group;
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::finished::FinishedCase;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::program::Frame;
use crate::model::settings::Mode;
use crate::model::trial::Trial;

pub struct Groups<'a, 'r> {
    pub bench: Bench<'a>,
    pub agenda: &'a Agenda,
    pub device: &'a DeviceInfo,
    pub outputs: &'a Outputs,
    pub notices: &'a Notices,
    pub recorder: &'a mut Recorder<'r>,
}

impl Groups<'_, '_> {
    pub fn run(mut self) -> Result<Option<Frame>> {
        // A capture's cases are finished only once the frame has fixed their loops.
        let mut held = Vec::new();
        let frame = self
            .run_batches(&mut held)
            .and_then(|()| frame::gather(&mut self.bench, &mut held, self.notices));
        let mut kept = Ok(());
        for (work, entries) in held {
            let cases = self.record(&work, entries);
            if frame.is_ok() {
                kept = kept.and_then(|()| self.keep_failures(&cases));
            }
        }
        kept.and(frame)
    }

    /// While nothing is timed, each batch is built as the one before it is checked.
    fn run_batches(&mut self, held: &mut Vec<(Work, Vec<Entry>)>) -> Result<()> {
        let (builder, agenda) = (self.bench.builder, self.agenda);
        let mut batches = agenda.batches(8).into_iter().peekable();
        // In a pool of its own, a build doesn't hold up the CPU reference.
        let overlaps = agenda.mode == Mode::Validate && batches.len() > 1;
        let pool = overlaps.then(|| rayon::ThreadPoolBuilder::new().build());
        let pool = pool.transpose().context("can't start threads")?;
        let mut ahead = None;
        while let Some(groups) = batches.next() {
            self.recorder.progress("building kernels");
            let built = ahead
                .take()
                .unwrap_or_else(|| build::batch(builder, agenda, groups));
            self.recorder.add_reads(builder.take_reads())?;
            let built = built?;
            let Some((pool, next)) = pool.as_ref().zip(batches.peek()) else {
                self.run_built(groups, built, held)?;
                continue;
            };
            ahead = Some(thread::scope(|scope| {
                let build = || pool.install(|| build::batch(builder, agenda, next));
                let building = thread::Builder::new().spawn_scoped(scope, build)?;
                self.run_built(groups, built, held)?;
                building
                    .join()
                    .map_err(|_| anyhow!("a build crashed; this is a bug"))
            })?);
        }
        Ok(())
    }

    fn run_built(
        &mut self,
        groups: &[Group],
        built: Vec<Vec<Vec<Built>>>,
        held: &mut Vec<(Work, Vec<Entry>)>,
    ) -> Result<()> {
        let mut batch = Vec::new();
        for (group, built) in groups.iter().zip(built) {
            batch.push((
                group.work,
                pipelines::entries(&mut self.bench, group, built),
            ));
        }
        let ran = self.run_batch(groups, &mut batch, held);
        for (work, entries) in batch {
            self.record_problems(&work, entries);
        }
        ran
    }

    /// Takes each group out of the batch as it finishes.
    fn run_batch(
        &mut self,
        groups: &[Group],
        batch: &mut Vec<(Work, Vec<Entry>)>,
        held: &mut Vec<(Work, Vec<Entry>)>,
    ) -> Result<()> {
        pipelines::create(&mut self.bench, batch)?;
        let harnesses = self.harnesses(batch)?;
        for group in groups {
            let entries = &mut batch[0].1;
            self.bench.pipelines = pipelines::ids(entries);
            let ran = self.run_group(group, entries, &harnesses);
            self.recorder.tally.clock_fault = self.bench.reference.fault.clone();
            self.recorder.raise_best_speed(reference::best(&self.bench));
            ran?;
            let (work, entries) = batch.remove(0);
            self.recorder.advance(entries.len());
            if self.agenda.mode == Mode::Capture {
                held.push((work, entries));
            } else {
                self.bench.dispatcher.release(&self.bench.pipelines);
                let cases = self.record(&work, entries);
                self.keep_failures(&cases)?;
            }
        }
        harnesses.release(&mut self.bench);
        Ok(())
    }

    fn harnesses(&mut self, batch: &[(Work, Vec<Entry>)]) -> Result<Harnesses> {
        if self.agenda.mode != Mode::Time {
            return Ok(Harnesses::default());
        }
        let live = batch
            .iter()
            .filter(|(_, entries)| entries.iter().any(Entry::is_live));
        let works: Vec<_> = live.map(|&(work, _)| work).collect();
        Harnesses::create(&mut self.bench, &works)
    }

    fn run_group(
        &mut self,
        group: &Group,
        entries: &mut [Entry],
        harnesses: &Harnesses,
    ) -> Result<()> {
        let (work, bench) = (&group.work, &mut self.bench);
        bench.loops = group.loops;
        let has_followers = group.cases.iter().any(|case| case.early == 0);
        if !has_followers && !entries.iter().any(Entry::is_live) {
            return Ok(());
        }
        let point = Point::of(work);
        let mut words = point.values(&[Axis::Scope, Axis::Type, Axis::Op, Axis::Scan]);
        words.retain(|word| !word.is_empty());
        let doing = format!(
            "{}, {}",
            words.join(" "),
            point.describe(&[point.swept_axis()])
        );
        self.recorder.progress(&doing);
        let _span = tracing::info_span!("run", case = work.id("all")).entered();

        pipelines::check_widths(bench, work, entries)?;
        if !has_followers && !entries.iter().any(Entry::is_live) {
            return Ok(());
        }
        // Once for a comparison, so that all its samples are in one unit.
        bench.dispatcher.read_timestamp_period();
        if self.agenda.mode == Mode::Validate {
            return validate::group(bench, work, entries, self.outputs.dump.as_deref());
        }
        reference::start(bench)?;
        let checker = &mut Checker::default();
        search::prepare(bench, checker, work, entries)?;
        let searches = matches!(self.agenda.settings.tune, Some(Tune::Search | Tune::All));
        if work.scope == Scope::Device && searches {
            let mut best = schedules::search(bench, checker, work, entries)?;
            if neighbour::has_arrived(bench)? {
                best = schedules::search(bench, checker, work, entries)?;
            }
            let followers = schedules::Followers {
                agenda: self.agenda,
                group,
                best,
            };
            followers.add(bench, checker, entries)?;
        }
        if self.agenda.mode != Mode::Time {
            return search::choose(bench, checker, work, entries).map(drop);
        }
        let trial = timing::group(bench, checker, work, entries)?;
        self.set_bounds(&trial, entries, harnesses)
    }

    /// If the ceilings' kernels break down, the rest of the run goes without them.
    fn set_bounds(
        &mut self,
        trial: &Trial,
        entries: &mut [Entry],
        harnesses: &Harnesses,
    ) -> Result<()> {
        if self.recorder.tally.ceilings_fault.is_some() || !entries.iter().any(Entry::is_live) {
            return Ok(());
        }
        let known = &mut self.recorder.results.about.ceilings;
        if let Err(error) = bounds::set(&mut self.bench, trial, entries, harnesses, known) {
            let outcome = error.outcome()?;
            self.notices.send(Notice::NoCeilings(outcome.clone()));
            self.recorder.tally.ceilings_fault = Some(outcome);
        }
        Ok(())
    }

    fn record(&mut self, work: &Work, entries: Vec<Entry>) -> Vec<FinishedCase> {
        let cases = entries
            .into_iter()
            .flat_map(|entry| entry.finish(work, self.agenda.mode));
        self.add(cases.collect())
    }

    /// Of a group that didn't finish, keeps what is known to have gone wrong.
    fn record_problems(&mut self, work: &Work, entries: Vec<Entry>) {
        let cases = entries
            .into_iter()
            .filter(Entry::has_problem)
            .filter_map(|entry| entry.into_worst(work));
        self.add(cases.collect());
    }

    fn add(&mut self, mut cases: Vec<FinishedCase>) -> Vec<FinishedCase> {
        for case in &mut cases {
            case.facts.rerun = rerun::arguments(self.agenda, case);
        }
        self.recorder.add(&cases);
        cases
    }

    /// Writes the dumps and the reproducers that were asked for.
    fn keep_failures(&mut self, cases: &[FinishedCase]) -> Result<()> {
        for case in cases {
            if let Some(folder) = &self.outputs.dump {
                dump::unseen_failure(&self.bench, folder, case)?;
            }
            if let Some(folder) = &self.outputs.repro {
                reproduce::write(&mut self.bench, self.device, folder, case)?;
            }
        }
        Ok(())
    }
}
