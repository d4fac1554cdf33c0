//! Gathers checked kernels into the frame that a profiler captures.

use anyhow::Result;

use super::bench::Bench;
use super::entry::{Candidate, Entry};
use crate::error::bad_input;
use crate::measure::calibrate::WATCHDOG_NS;
use crate::model::axes::Work;
use crate::model::axes::values::Input;
use crate::model::device::Kind;
use crate::model::outcome::notice::{NARROW_THE_FRAME, Notice, Notices};
use crate::model::program::{Frame, Program, Step};
use crate::workload;

/// Nsight Graphics cuts a trace at 1 s, and slows the clocks to their base.
const BUDGET_NS: f64 = 250e6;

/// None if no case passed. Loop counts that were calibrated are cut until the frame is short.
pub fn gather(
    bench: &mut Bench,
    groups: &mut [(Work, Vec<Entry>)],
    notices: &Notices,
) -> Result<Option<Frame>> {
    let entries = groups.iter_mut().flat_map(|(_, entries)| entries);
    let mut kernels: Vec<_> = entries
        .filter_map(|entry| entry.candidates.first_mut())
        .collect();
    if kernels.is_empty() {
        return Ok(None);
    }
    let is_calibrated = bench.settings.loops.is_none() && bench.settings.from.is_none();
    while is_calibrated
        && length_ns(&kernels) > BUDGET_NS
        && kernels.iter().any(|kernel| kernel.facts.loops > 1)
    {
        for kernel in &mut kernels {
            kernel.facts.loops = (kernel.facts.loops / 2).max(1);
            kernel.facts.checksum = None;
        }
    }

    let ns = length_ns(&kernels);
    // A frame is one submission, so a watchdog may count it whole.
    if ns > WATCHDOG_NS && bench.limits.kind != Kind::Cpu {
        return Err(bad_input(format!(
            "a frame would take {:.1} s, and a watchdog may reset the GPU at 2 s. \
             {NARROW_THE_FRAME}",
            ns / 1e9
        )));
    }
    let cases = kernels.len();
    notices.send(Notice::FrameLength {
        cases,
        ms: ns / 1e6,
    });
    if ns > 2.0 * BUDGET_NS {
        notices.send(Notice::LongFrame);
    }
    let program = program(bench, groups)?;
    Ok(Some(Frame {
        cases,
        pipelines: bench.dispatcher.specs(&program.pipelines()),
        program,
    }))
}

fn length_ns(kernels: &[&mut Candidate]) -> f64 {
    kernels
        .iter()
        .map(|kernel| kernel.cost.at(kernel.facts.loops))
        .sum()
}

fn program(bench: &mut Bench, groups: &[(Work, Vec<Entry>)]) -> Result<Program> {
    let mut comparisons = Vec::new();
    // One input serves every case, so that the frame needs no fill between them.
    let mut largest_input: Option<&Work> = None;
    for (work, entries) in groups {
        let mut steps = Vec::new();
        for kernel in entries.iter().filter_map(|entry| entry.candidates.first()) {
            let trial = bench.trial(work, kernel.facts.loops);
            let mut scan = workload::of(work).steps(&trial, kernel.kernel(), bench.limits);
            // Without a barrier inside it, Nsight Systems ends a label as its dispatch starts.
            scan.push(Step::Barrier);
            steps.push(Step::Labelled {
                name: kernel.label.clone(),
                steps: scan,
            });
        }
        if steps.is_empty() {
            continue;
        }
        let name = work.id("").trim_end_matches('-').to_owned();
        comparisons.push(Step::Labelled { name, steps });
        if work.input == Input::Buffer
            && largest_input.is_none_or(|largest| work.bytes() >= largest.bytes())
        {
            largest_input = Some(work);
        }
    }
    let mut setup = match largest_input {
        Some(work) => bench.input_steps(&bench.trial(work, 1))?,
        None => Vec::new(),
    };
    setup.extend(bench.clear_state());
    let all = Step::Labelled {
        name: "subgroup-bench".into(),
        steps: comparisons,
    };
    Ok(bench.program(setup, vec![all]))
}
