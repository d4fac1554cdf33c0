//! Builds the cases' SPIR-V into a folder, with no device.

use std::path::Path;

use anyhow::Result;

use super::agenda::Agenda;
use super::build;
use super::recorder::{FinishedRun, Observer, Recorder};
use super::saver::Saver;
use crate::files;
use crate::model::finished::FinishedCase;
use crate::model::limits::Limits;
use crate::model::outcome::Outcome;
use crate::model::settings::{Mode, Settings};
use crate::shader::builder::Build;

pub fn run<'a>(
    builder: &dyn Build,
    limits: &Limits,
    settings: &Settings,
    folder: &Path,
    saver: &'a mut Saver,
    observe: Observer<'a>,
) -> Result<FinishedRun> {
    let agenda = Agenda::new(settings, Mode::Compile, limits, builder.tools())?;
    let about = agenda.about(None, builder.tools());
    let mut recorder = Recorder::new(about, agenda.count_cases(), saver, observe);
    let ran = write_modules(builder, &agenda, folder, &mut recorder);
    recorder.results.about.build = builder.take_totals();
    Ok(recorder.finish(ran.map(|()| None)))
}

fn write_modules(
    builder: &dyn Build,
    agenda: &Agenda,
    folder: &Path,
    recorder: &mut Recorder,
) -> Result<()> {
    for batch in agenda.batches(32) {
        recorder.progress("building kernels");
        for (group, built) in batch.iter().zip(build::batch(builder, agenda, batch)?) {
            let mut finished = Vec::new();
            // With nothing to race, each case has one candidate.
            for (case, built) in group.cases.iter().zip(built.into_iter().flatten()) {
                if let Ok(module) = &built.module {
                    let name = format!("{}.spv", group.work.id(&case.name));
                    files::write(&folder.join(name), module.bytes())?;
                }
                finished.push(FinishedCase {
                    work: group.work,
                    variant: case.name.clone(),
                    outcome: built.module.err().unwrap_or(Outcome::Pass),
                    facts: built.facts,
                });
            }
            recorder.advance(finished.len());
            recorder.add(&finished);
        }
    }
    Ok(())
}
