//! Gathers checked kernels into the frame that a profiler captures.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::contest::Contest;
use crate::contest::candidate::Candidate;
use crate::context::device::Context;
use crate::error::bad_input;
use crate::measure::calibrate::WATCHDOG_NS;
use crate::model::axes::Axis;
use crate::model::device::Kind;
use crate::model::outcome::notice::{NARROW_THE_FRAME, Notice};
use crate::model::program::{Frame, Program, Step};
use crate::workload;
use crate::workload::contents::InputBuffer;
use crate::workload::interface::Pass;

/// Nsight Graphics cuts a trace at 1 s, and slows the clocks to their base.
const BUDGET_NS: f64 = 250e6;

/// None if no case passed. Loop counts that were calibrated are cut until the frame is short.
pub fn gather(context: &mut Context, contests: &mut [Contest]) -> Result<Option<Frame>> {
    let mut kernels: Vec<_> = contests.iter_mut().flat_map(Contest::leaders_mut).collect();
    if kernels.is_empty() {
        return Ok(None);
    }
    let is_calibrated =
        context.plan.settings.loops.is_none() && context.plan.settings.from.is_none();
    while is_calibrated
        && length_ns(&kernels) > BUDGET_NS
        && kernels.iter().any(|kernel| kernel.checked.loops > 1)
    {
        for kernel in &mut kernels {
            kernel.checked.loops = (kernel.checked.loops / 2).max(1);
            kernel.checked.checksum = None;
        }
    }

    let ns = length_ns(&kernels);
    // A frame is one submission, so a watchdog may count it whole.
    if ns > WATCHDOG_NS && context.limits.kind != Kind::Cpu {
        return Err(bad_input(format!(
            "a frame would take {:.1} s, and a watchdog may reset the GPU at 2 s. \
             {NARROW_THE_FRAME}",
            ns / 1e9
        )));
    }
    let cases = kernels.len();
    context.notify(Notice::FrameLength {
        cases,
        ms: ns / 1e6,
    });
    if ns > 2.0 * BUDGET_NS {
        context.notify(Notice::LongFrame);
    }
    let program = program(context, contests)?;
    Ok(Some(Frame {
        cases,
        pipelines: context.dispatcher.specs(&program.pipelines()),
        program,
    }))
}

fn length_ns(kernels: &[&mut Candidate]) -> f64 {
    kernels
        .iter()
        .map(|kernel| kernel.cost.at(kernel.checked.loops))
        .sum()
}

fn program(context: &mut Context, contests: &[Contest]) -> Result<Program> {
    let mut comparisons = Vec::new();
    // The longest input of each name serves every case, so that the frame needs no fill between them. But
    // a sort's time depends on its keys, so in a frame with one, each comparison starts by loading its own.
    let live = || contests.iter().filter(|it| it.is_live());
    let has_keys = |contest: &Contest| workload::of(&contest.work).outline().has(Axis::Keys);
    let loads_each = live().count() > 1 && live().any(has_keys);
    let mut inputs = BTreeMap::<_, InputBuffer>::new();
    for contest in live() {
        let work = &contest.work;
        let mut own_inputs = workload::of(work).inputs(&context.plan.trial(work, 1));
        if loads_each {
            let mut steps = context.loading_steps(&std::mem::take(&mut own_inputs))?;
            steps.push(Step::Barrier);
            let name = "load input".into();
            comparisons.push(Step::Labelled { name, steps });
        }
        let mut steps = Vec::new();
        for kernel in contest.leaders() {
            let trial = context.plan.trial(work, kernel.checked.loops);
            let mut program = context.program_of(&kernel.kernel(), &trial, Pass::Captured);
            if !program.setup.is_empty() {
                steps.extend(program.setup.into_iter().chain([Step::Barrier]));
            }
            // Without a barrier inside it, Nsight Systems ends a label as its dispatch starts.
            program.timed.push(Step::Barrier);
            steps.push(Step::Labelled {
                name: kernel.label.clone(),
                steps: program.timed,
            });
        }
        let name = work.id("").trim_end_matches('-').to_owned();
        comparisons.push(Step::Labelled { name, steps });
        for input in own_inputs {
            let known = inputs.get(&input.elements.buffer);
            if input.is_loaded()
                && known.is_none_or(|it| input.elements.bytes() >= it.elements.bytes())
            {
                inputs.insert(input.elements.buffer.clone(), input);
            }
        }
    }
    let mut program = context.program(vec![Step::Labelled {
        name: "subgroup-bench".into(),
        steps: comparisons,
    }]);
    program.setup = context.loading_steps(&Vec::from_iter(inputs.into_values()))?;
    program.setup.extend(context.zeroing_steps());
    Ok(program)
}
