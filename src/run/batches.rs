//! Takes a run's comparisons through their stages, a batch at a time.

use std::thread;

use anyhow::{Context, Result, anyhow};

use super::frame;
use super::stages::{self, Stages};
use crate::contest::Contest;
use crate::model::case::Comparison;
use crate::model::program::Frame;
use crate::model::settings::Mode;

pub fn run(mut stages: Stages) -> Result<Option<Frame>> {
    let mut held = Vec::new();
    let frame = run_all(&mut stages, &mut held)
        .and_then(|()| frame::gather(&mut stages.context, &mut held));
    let mut kept = Ok(());
    for contest in held {
        let cases = stages.record(contest.finish(Mode::Capture));
        if frame.is_ok() {
            kept = kept.and_then(|()| stages.keep_failures(&cases));
        }
    }
    kept.and(frame)
}

/// While nothing is timed, each batch is built as the one before it is checked.
fn run_all(stages: &mut Stages, held: &mut Vec<Contest>) -> Result<()> {
    let (builder, plan) = (stages.context.builder, stages.context.plan);
    // A batch waits for its slowest build, and validation has little else to do.
    let kernels_per_core = if plan.mode == Mode::Validate { 24 } else { 8 };
    let mut batches = plan.batches(kernels_per_core).into_iter().peekable();
    // In a pool of its own, a build doesn't hold up the CPU's answers.
    let overlaps = plan.mode == Mode::Validate && batches.len() > 1;
    let pool = overlaps.then(|| rayon::ThreadPoolBuilder::new().build());
    let pool = pool.transpose().context("can't start threads")?;
    let mut ahead = None;
    while let Some(planned) = batches.next() {
        stages.recorder.progress("building kernels");
        let batch = (ahead.take()).unwrap_or_else(|| stages::prepare(builder, plan, planned));
        stages.recorder.add_reads(builder.take_reads())?;
        let batch = batch?;
        let Some((pool, next)) = pool.as_ref().zip(batches.peek()) else {
            run_one(stages, planned, batch, held)?;
            continue;
        };
        ahead = Some(thread::scope(|scope| {
            let build = || pool.install(|| stages::prepare(builder, plan, next));
            let building = thread::Builder::new().spawn_scoped(scope, build)?;
            run_one(stages, planned, batch, held)?;
            building
                .join()
                .map_err(|_| anyhow!("a build crashed; this is a bug"))
        })?);
    }
    Ok(())
}

fn run_one(
    stages: &mut Stages,
    planned: &[Comparison],
    mut batch: Vec<Contest>,
    held: &mut Vec<Contest>,
) -> Result<()> {
    let ran = stages.run_batch(planned, &mut batch, held);
    for unfinished in batch {
        stages.record(unfinished.into_problems());
    }
    ran
}
