//! Takes each group of a run through the steps of its mode.

use std::path::Path;

use anyhow::Result;

use super::agenda::Agenda;
use super::bench::Bench;
use super::bounds::{self, Harnesses};
use super::checker::Checker;
use super::entry::Entry;
use super::recorder::Recorder;
use super::{build, frame, pipelines, reference, search, timing, validate};
use crate::model::axes::Work;
use crate::model::notice::{Notice, Notices};
use crate::model::program::Frame;
use crate::model::settings::Mode;
use crate::model::trial::Trial;
use crate::report::text::counted;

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
            let ran = self.run_batch(&mut batch, held);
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
        batch: &mut Vec<(Work, Vec<Entry>)>,
        held: &mut Vec<(Work, Vec<Entry>)>,
    ) -> Result<()> {
        pipelines::create(&mut self.bench, batch)?;
        let harnesses = self.harnesses(batch)?;
        while let Some((work, entries)) = batch.first_mut() {
            let pipelines = pipelines::ids(entries);
            let ran = self.run_group(work, entries, &harnesses);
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

    fn run_group(
        &mut self,
        work: &Work,
        entries: &mut [Entry],
        harnesses: &Harnesses,
    ) -> Result<()> {
        if !entries.iter().any(Entry::is_live) {
            return Ok(());
        }
        let items = counted(work.items as usize, "item");
        let doing = format!(
            "{} {} {} {}, {items}",
            work.scope, work.ty, work.op, work.scan
        );
        self.recorder.progress(&doing);
        let _span = tracing::info_span!("run", case = work.id("all")).entered();

        for entry in entries.iter_mut() {
            entry.try_each(|kernel| self.bench.check_width(work, kernel.pipeline))?;
        }
        if !entries.iter().any(Entry::is_live) {
            return Ok(());
        }
        match self.agenda.mode {
            Mode::Validate => validate::group(&mut self.bench, work, entries, self.dump),
            Mode::Time => {
                reference::start(&mut self.bench)?;
                let trial = timing::group(&mut self.bench, work, entries)?;
                self.set_bounds(&trial, entries, harnesses)
            }
            Mode::Capture | Mode::Compile => {
                reference::start(&mut self.bench)?;
                let mut checker = Checker::default();
                search::prepare(&mut self.bench, &mut checker, work, entries)?;
                search::choose(&mut self.bench, &mut checker, work, entries).map(drop)
            }
        }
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
