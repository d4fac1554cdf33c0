//! Builds the cases' SPIR-V into a folder, with no device.

use std::path::Path;

use anyhow::Result;

use super::outputs::{Outputs, Saver};
use super::{Agenda, Event, Observer, Outcome, kernels};
use crate::files;
use crate::model::limits::Limits;
use crate::model::settings::Mode;
use crate::model::settings::Settings;
use crate::report::results::Status;
use crate::shader::builder::Builder;

pub fn run(
    builder: &Builder,
    limits: &Limits,
    settings: &Settings,
    folder: &Path,
    outputs: &Outputs,
    observe: Observer,
) -> Result<Outcome> {
    let agenda = Agenda::new(settings, Mode::Compile, limits, &builder.tools)?;
    let mut results = agenda.blank_results(None, &builder.tools);
    let mut saver = Saver::new(outputs);
    let total = agenda.total();
    let ran = agenda.batches(32).try_for_each(|batch| {
        observe(Event::Progress {
            done: results.cases.len(),
            total,
            doing: "building kernels",
        });
        for (mut record, candidates) in kernels::build(builder, limits, &agenda, batch)? {
            if let Some(built) = candidates.first() {
                files::write(
                    &folder.join(format!("{}.spv", record.id)),
                    built.module.bytes(),
                )?;
                built.describe(&mut record);
                record.status = Status::Pass;
            }
            results.cases.push(record);
        }
        saver.checkpoint(&results)
    });
    results.about.build = builder.take_totals();
    let (_, error) = saver.finish(&mut results, ran);
    Ok(Outcome {
        results,
        error,
        frame: None,
    })
}
