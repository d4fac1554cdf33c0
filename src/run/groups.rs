//! Takes each group of a run through the steps of its mode.

use std::path::Path;

use anyhow::Result;

use super::agenda::Agenda;
use super::bench::Bench;
use super::bounds::{self, Harnesses};
use super::checker::Checker;
use super::entry::Entry;
use super::recorder::Recorder;
use super::{build, frame, pipelines, reference, schedules, search, timing, validate};
use crate::model::axes::{Axis, Point, Work};
use crate::model::case::Group;
use crate::model::notice::{Notice, Notices};
use crate::model::program::{Frame, PipelineId};
use crate::model::settings::Mode;
use crate::model::trial::Trial;
use crate::model::values::{Scope, Tune};

pub struct Groups<'a, 'r> {
    pub bench: Bench<'a>,
    pub agenda: &'a Agenda,
    pub dump: Option<&'a Path>,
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
        for (work, entries) in held {
            self.record(&work, entries);
        }
        frame
    }

    fn run_batches(&mut self, held: &mut Vec<(Work, Vec<Entry>)>) -> Result<()> {
        for groups in self.agenda.batches(8) {
            self.recorder.progress("building kernels");
            let built = build::batch(self.bench.builder, self.agenda, groups)?;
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
            ran?;
        }
        Ok(())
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
            let mut pipelines = pipelines::ids(entries);
            let ran = self.run_group(group, entries, &harnesses, &mut pipelines);
            self.recorder.tally.clock_fault = self.bench.reference.fault.clone();
            self.recorder.raise_best_speed(reference::best(&self.bench));
            ran?;
            let (work, entries) = batch.remove(0);
            self.recorder.advance(entries.len());
            if self.agenda.mode == Mode::Capture {
                held.push((work, entries));
            } else {
                self.bench.dispatcher.release(&pipelines);
                self.record(&work, entries);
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

    /// Adds to `created` the pipelines that it makes.
    fn run_group(
        &mut self,
        group: &Group,
        entries: &mut [Entry],
        harnesses: &Harnesses,
        created: &mut Vec<PipelineId>,
    ) -> Result<()> {
        let (work, bench) = (&group.work, &mut self.bench);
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
        if self.agenda.mode == Mode::Validate {
            return validate::group(bench, work, entries, self.dump);
        }
        reference::start(bench)?;
        let checker = &mut Checker::default();
        search::prepare(bench, checker, work, entries)?;
        if work.scope == Scope::Device && self.agenda.settings.tune != Some(Tune::Off) {
            let winner = schedules::search(bench, work, entries)?;
            let followers = schedules::Followers {
                agenda: self.agenda,
                group,
                winner,
            };
            followers.add(bench, checker, entries, created)?;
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

    fn record(&mut self, work: &Work, entries: Vec<Entry>) {
        let cases = entries
            .into_iter()
            .flat_map(|entry| entry.finish(work, self.agenda.mode));
        self.recorder.add(&cases.collect::<Vec<_>>());
    }

    /// Of a group that didn't finish, keeps what is known to have gone wrong.
    fn record_problems(&mut self, work: &Work, entries: Vec<Entry>) {
        let cases = entries
            .into_iter()
            .filter(Entry::has_problem)
            .filter_map(|entry| entry.into_worst(work));
        self.recorder.add(&cases.collect::<Vec<_>>());
    }
}
