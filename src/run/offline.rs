//! The runs that dispatch no scan: `compile` and `simulate`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::agenda::Agenda;
use super::build::{self, Built};
use super::driver::Driver;
use super::recorder::{FinishedRun, Observer, Recorder};
use super::rerun;
use super::saver::Saver;
use crate::files;
use crate::model::case::Group;
use crate::model::outcome::Outcome;
use crate::model::outcome::finished::FinishedCase;
use crate::shader::builder::Build;

const ISA: &str = "isa.txt";

pub struct Offline<'a> {
    pub builder: &'a dyn Build,
    pub agenda: &'a Agenda,
    /// Creates the pipelines.
    pub driver: Option<Driver>,
    /// Gets the modules, and their ISA.
    pub folder: Option<&'a Path>,
}

impl Offline<'_> {
    pub fn run<'a>(mut self, saver: &'a mut Saver, observe: Observer<'a>) -> FinishedRun {
        let device = self.driver.as_ref().map(|driver| &driver.device);
        let about = self.agenda.about(device, self.builder.tools());
        let mut recorder = Recorder::new(about, self.agenda.count_cases(), saver, observe);
        let mut batches = self.agenda.batches(32).into_iter();
        let ran = batches.try_for_each(|batch| self.run_batch(batch, &mut recorder));
        recorder.tally.layer_errors = self.driver.map_or(0, Driver::close);
        recorder.results.about.build = self.builder.finish_run();
        recorder.finish(ran.map(|()| None))
    }

    fn run_batch(&mut self, batch: &[Group], recorder: &mut Recorder) -> Result<()> {
        recorder.progress("building kernels");
        let built = build::batch(self.builder, self.agenda, batch);
        recorder.add_reads(self.builder.take_reads())?;
        let groups = batch.iter().zip(built?);
        let mut cases: Vec<_> = groups
            .flat_map(|(group, built)| cases_of(group, built))
            .collect();
        for case in cases.iter().filter(|case| case.outcome == Outcome::Pass) {
            self.write_module(case)?;
        }
        if let Some(driver) = &mut self.driver {
            driver.create(&mut cases)?;
        }
        for case in &mut cases {
            let isa = case.facts.pipeline.as_ref().and_then(|it| it.isa.as_ref());
            if let Some((path, isa)) = self.path(case, ISA).zip(isa) {
                files::write(&path, isa.as_bytes())?;
            }
            case.facts.rerun = rerun::arguments(self.agenda, case);
        }
        recorder.advance(cases.len());
        for comparison in cases.chunk_by(|a, b| a.work == b.work) {
            recorder.add(comparison);
        }
        Ok(())
    }

    fn path(&self, case: &FinishedCase, extension: &str) -> Option<PathBuf> {
        let id = case.work.id(&case.variant);
        Some(self.folder?.join(format!("{id}.{extension}")))
    }

    /// The ISA of the module that it replaces goes with that module.
    fn write_module(&self, case: &FinishedCase) -> Result<()> {
        let Some((path, module)) = self.path(case, "spv").zip(case.facts.module.as_ref()) else {
            return Ok(());
        };
        let is_new = fs::read(&path).ok().as_deref() != Some(module.bytes());
        let outdated = self.path(case, ISA).filter(|isa| is_new && isa.is_file());
        outdated.as_deref().map(files::remove).transpose()?;
        files::write(&path, module.bytes())
    }
}

fn cases_of(group: &Group, built: Vec<Vec<Built>>) -> impl Iterator<Item = FinishedCase> {
    group.cases.iter().zip(built).filter_map(|(case, built)| {
        // A case vouches for all its forms: the first, among the worst.
        let cause = |built: &Built| built.module.as_ref().err()?.cause();
        let built = built.into_iter().rev().max_by_key(cause)?;
        Some(FinishedCase {
            work: group.work,
            variant: case.name.clone(),
            outcome: built.module.err().unwrap_or(Outcome::Pass),
            facts: built.facts,
        })
    })
}
