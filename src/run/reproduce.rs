//! `--repro`: gathers what a failed case's folder holds.

use std::path::Path;

use anyhow::Result;

use crate::check::shrink::{self, Sample};
use crate::context::device::Context;
use crate::context::twin::Twin;
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::Outcome;
use crate::model::outcome::finished::FinishedCase;
use crate::model::outcome::notice::{Notice, WhyKept};
use crate::model::trial::Trial;
use crate::repro::reproducer::Reproducer;
use crate::workload::interface::{Kernel, Pass};
use crate::{repro, workload};

/// The inputs and both sets of outputs are held in memory.
const MAX_BYTES: u64 = 1 << 30;

/// `trial` is the one that it failed.
pub fn write(
    context: &mut Context,
    device: &DeviceInfo,
    folder: &Path,
    case: &FinishedCase,
    trial: &Trial,
) -> Result<()> {
    let (id, shaders) = (case.id(), &case.built.shaders);
    let Some(code) = case.built.code.filter(|_| !shaders.is_empty()) else {
        return Ok(());
    };
    if trial.work.bytes() > MAX_BYTES {
        context.notify(Notice::TooLargeToReproduce(id));
        return Ok(());
    }
    let register = |it| Twin::for_trial(trial).register(context, &id, it, case.work.subgroup);
    let kernel = Kernel {
        code,
        pipelines: shaders.iter().map(register).collect(),
        groups: case.groups,
    };
    // A kernel that may bring the device down is never run again.
    let sample = match &case.outcome {
        Outcome::Wrong { mismatch, .. } if case.outcome.was_seen_on_device() => {
            shrink::shrink(context, &kernel, mismatch)?
        }
        _ => Sample::unseen(trial),
    };
    let trial = &sample.expected.trial;
    let reproducer = Reproducer {
        case,
        device,
        tools: context.builder.tools().versions(),
        pipelines: context.dispatcher.specs(&kernel.pipelines),
        program: workload::of(&case.work).program(&kernel, trial, Pass::Checked, context.limits),
        sample,
    };
    context.dispatcher.release(&kernel.pipelines);
    let path = folder.join(id);
    if let Some(copy) = repro::write(&reproducer, &path)? {
        context.notify(Notice::PreviousKept {
            why: WhyKept::OtherReproducer,
            path: path.clone(),
            copy,
        });
    }
    context.notify(Notice::Reproducer(path));
    Ok(())
}
