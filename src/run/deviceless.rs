//! The runs that need no device: `compile` and `simulate`.

use std::path::Path;

use anyhow::Result;

use super::agenda::Agenda;
use super::recorder::{FinishedRun, Observer, Recorder};
use super::saver::Saver;
use super::{build, rerun};
use crate::files;
use crate::model::finished::FinishedCase;
use crate::model::outcome::Outcome;
use crate::shader::builder::Build;

/// `folder` gets the modules.
pub fn run<'a>(
    builder: &dyn Build,
    agenda: &Agenda,
    folder: Option<&Path>,
    saver: &'a mut Saver,
    observe: Observer<'a>,
) -> FinishedRun {
    let about = agenda.about(None, builder.tools());
    let mut recorder = Recorder::new(about, agenda.count_cases(), saver, observe);
    let ran = run_batches(builder, agenda, folder, &mut recorder);
    recorder.results.about.build = builder.finish_run();
    recorder.finish(ran.map(|()| None))
}

fn run_batches(
    builder: &dyn Build,
    agenda: &Agenda,
    folder: Option<&Path>,
    recorder: &mut Recorder,
) -> Result<()> {
    for batch in agenda.batches(32) {
        recorder.progress("building kernels");
        let built = build::batch(builder, agenda, batch);
        recorder.add_reads(builder.take_reads())?;
        for (group, built) in batch.iter().zip(built?) {
            let mut finished = Vec::new();
            for (case, built) in group.cases.iter().zip(built) {
                // A case vouches for all its forms: the first, among the worst.
                let cause = |built: &build::Built| built.module.as_ref().err()?.cause();
                let Some(built) = built.into_iter().rev().max_by_key(cause) else {
                    continue;
                };
                if let (Some(folder), Ok(module)) = (folder, &built.module) {
                    let name = format!("{}.spv", group.work.id(&case.name));
                    files::write(&folder.join(name), module.bytes())?;
                }
                let mut case = FinishedCase {
                    work: group.work,
                    variant: case.name.clone(),
                    outcome: built.module.err().unwrap_or(Outcome::Pass),
                    facts: built.facts,
                };
                case.facts.rerun = rerun::arguments(agenda, &case);
                finished.push(case);
            }
            recorder.advance(finished.len());
            recorder.add(&finished);
        }
    }
    Ok(())
}
