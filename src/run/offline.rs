//! The runs that dispatch no scan: `compile` and `simulate`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::driver::Driver;
use super::recorder::{FinishedRun, Observer, Recorder};
use super::stages;
use crate::files;
use crate::model::case::Comparison;
use crate::model::outcome::Outcome;
use crate::model::outcome::finished::FinishedCase;
use crate::model::program::build::Shader;
use crate::output::saver::Saver;
use crate::plan::Plan;
use crate::repro::rerun;
use crate::shader::builder::Build;

const ISA: &str = "isa.txt";

pub struct Offline<'a> {
    pub builder: &'a dyn Build,
    pub plan: &'a Plan,
    /// Creates the pipelines.
    pub driver: Option<Driver>,
    /// Gets the modules, and their ISA.
    pub folder: Option<&'a Path>,
}

impl Offline<'_> {
    pub fn run<'a>(mut self, saver: &'a mut Saver, observe: Observer<'a>) -> FinishedRun {
        let device = self.driver.as_ref().map(|driver| &driver.device);
        let mut recorder = Recorder::new(self.plan, device, self.builder.tools(), saver, observe);
        let mut batches = self.plan.batches(32).into_iter();
        let ran = batches.try_for_each(|batch| self.run_batch(batch, &mut recorder));
        recorder.tally.layer_errors = self.driver.map_or(0, Driver::close);
        recorder.results.about.build = self.builder.finish_run();
        recorder.finish(ran.map(|()| None))
    }

    fn run_batch(&mut self, batch: &[Comparison], recorder: &mut Recorder) -> Result<()> {
        recorder.progress("building kernels");
        let contests = stages::prepare(self.builder, self.plan, batch);
        recorder.add_reads(self.builder.take_reads())?;
        let contests = contests?.into_iter();
        let mut cases: Vec<_> = contests.flat_map(|it| it.finish(self.plan.mode)).collect();
        for case in cases.iter().filter(|case| case.outcome == Outcome::Pass) {
            self.write_modules(case)?;
        }
        if let Some(driver) = &mut self.driver {
            driver.create(&mut cases)?;
        }
        for case in &mut cases {
            let isa = case.pipeline.as_ref().and_then(|it| it.isa.as_ref());
            if let Some((path, isa)) = self.path(case, ISA).zip(isa) {
                files::write(&path, isa.as_bytes())?;
            }
            case.rerun = rerun::arguments(self.plan, case);
        }
        recorder.advance(cases.len());
        for comparison in cases.chunk_by(|a, b| a.work == b.work) {
            recorder.add(comparison);
        }
        Ok(())
    }

    fn path(&self, case: &FinishedCase, extension: &str) -> Option<PathBuf> {
        Some(self.folder?.join(format!("{}.{extension}", case.id())))
    }

    /// The ISA of the module that one replaces goes with that module.
    fn write_modules(&self, case: &FinishedCase) -> Result<()> {
        for (place, Shader { body: module, .. }) in case.built.shaders.iter().enumerate() {
            let Some(path) = self.path(case, &files::numbered(place, "spv")) else {
                continue;
            };
            let is_new = fs::read(&path).ok().as_deref() != Some(module.bytes());
            let outdated = self.path(case, ISA).filter(|isa| is_new && isa.is_file());
            outdated.as_deref().map(files::remove).transpose()?;
            files::write(&path, module.bytes())?;
        }
        Ok(())
    }
}
