//! `--repro`: gathers what a failed case's folder holds.

use std::path::Path;

use anyhow::Result;

use super::bench::Bench;
use super::shrink;
use super::twin::Twin;
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::finished::FinishedCase;
use crate::model::outcome::notice::{Notice, WhyKept};
use crate::model::outcome::{Outcome, Status};
use crate::repro::Reproducer;
use crate::workload::{self, Kernel};

/// The input and both outputs are held in memory.
const MAX_BYTES: u64 = 1 << 30;

pub fn write(
    bench: &mut Bench,
    device: &DeviceInfo,
    folder: &Path,
    case: &FinishedCase,
) -> Result<()> {
    let (facts, id) = (&case.facts, case.work.id(&case.variant));
    let (Status::Fail, Some(module)) = (case.outcome.status(), &facts.module) else {
        return Ok(());
    };
    let trial = bench.failed_trial(case);
    if trial.work.bytes() > MAX_BYTES {
        bench
            .dispatcher
            .notices
            .send(Notice::TooLargeToReproduce(id));
        return Ok(());
    }
    let pipeline = bench.register_scan(
        &id,
        module,
        &case.work,
        facts.schedule,
        Twin::for_trial(&trial),
    );
    let kernel = Kernel {
        pipeline,
        launch: facts.launch(),
    };
    // A kernel that may bring the device down is never run again.
    let sample = match &case.outcome {
        Outcome::Wrong { mismatch, .. } if case.outcome.was_seen_on_device() => {
            shrink::shrink(bench, kernel, mismatch)?
        }
        _ => shrink::unseen(&trial),
    };
    let Some(spec) = bench.dispatcher.specs(&[pipeline]).pop() else {
        return Ok(());
    };
    bench.dispatcher.release(&[pipeline]);
    let reproducer = Reproducer {
        case,
        device,
        tools: bench.builder.tools().versions(),
        pipeline: spec,
        steps: workload::of(&case.work).check_steps(&sample.trial, kernel, bench.limits),
        state_bytes: bench.state_bytes(),
        sample,
    };
    let path = folder.join(id);
    let notices = bench.dispatcher.notices;
    if let Some(copy) = reproducer.write(&path)? {
        let (why, path) = (WhyKept::OtherReproducer, path.clone());
        notices.send(Notice::PreviousKept { why, path, copy });
    }
    notices.send(Notice::Reproducer(path));
    Ok(())
}
