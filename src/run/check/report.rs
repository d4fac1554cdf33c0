//! What a check has to report before any device has run.

use crate::check::job::Simulated;
use crate::check::job::findings::expectation;
use crate::check::job::outputs::{self, Contents};
use crate::job::Job;
use crate::job::asked::keys::Fill;
use crate::job::asked::request::Request;
use crate::job::buffer::Buffer;
use crate::model::settings::Settings;
use crate::results::check::{BufferRecord, COMMAND, DispatchRecord, Report};

pub fn of_simulation(
    request: &Request,
    settings: &Settings,
    job: &Job,
    simulated: &Simulated,
) -> Report {
    let dispatches = job.dispatches.iter().map(|it| DispatchRecord {
        shader: it.shader.path.display().to_string(),
        entry: it.shader.whole.entry_point.clone(),
        compiler: it.shader.whole.origin.to_string(),
        groups: it.groups,
        workgroup: it.shader.interface.size,
    });
    let mut notes = [&job.notes[..], &simulated.notes].concat();
    let mut buffers = Vec::new();
    for (place, buffer) in job.buffers.iter().enumerate() {
        let ended = simulated
            .reference
            .as_ref()
            .filter(|_| buffer.is_written())
            .map(|it| &it[place]);
        let record = record_of(buffer, ended);
        // A lock, or a counter that is put back, rightly ends as it started.
        let is_tried = match buffer.used.usage.has_atomics {
            true => record.written != Some(0),
            false => buffer.random_start.is_some() && simulated.is_clean_when_randomized,
        };
        if buffer.used.usage.writes()
            && !is_tried
            && ended.is_some_and(|it| it.words == buffer.start)
        {
            notes.push(format!(
                "`{}` ends as it started, so these inputs and constants may leave the code that writes it untried. A job can give each buffer a fill.",
                buffer.name
            ));
        }
        buffers.push(record);
    }
    notes.dedup();
    Report {
        command: COMMAND.into(),
        version: env!("CARGO_PKG_VERSION").into(),
        file: request.file.display().to_string(),
        widths: simulated.widths.clone(),
        runs: simulated.runs,
        seed: settings.seed(),
        assumed: settings.assume.iter().map(ToString::to_string).collect(),
        dispatches: dispatches.collect(),
        buffers,
        findings: simulated.findings.clone(),
        notes,
        ..Report::default()
    }
}

fn record_of(buffer: &Buffer, ended: Option<&Contents>) -> BufferRecord {
    let has_end = buffer.is_written() || buffer.expect.is_some();
    BufferRecord {
        name: buffer.name.clone(),
        elements: buffer.elements,
        element_bytes: buffer.view.stride,
        fill: match &buffer.fill {
            Fill::Zero => "zeros".into(),
            Fill::Random => match buffer.random_bound() {
                Some(bound) => format!("random, 0 to {bound}"),
                None => "random".into(),
            },
            Fill::Index => "indices".into(),
            Fill::Value(value) => value.to_string(),
            Fill::File(path) => path.display().to_string(),
        },
        expect: has_end.then(|| expectation(buffer.expect.as_ref())),
        written: ended.map(|it| outputs::written(buffer, &it.marks).at_all),
    }
}
