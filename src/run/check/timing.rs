//! `check --time`: each dispatch, and the whole job.

use crate::context::device::Context;
use crate::context::error::{StepError, StepResult};
use crate::context::timeline::Purpose;
use crate::job::asked::keys::Fill;
use crate::job::buffer::Buffer;
use crate::job::{Job, program};
use crate::measure::stats::Summary;
use crate::model::device::unsupported::Unsupported;
use crate::model::program::buffers::{BufferName, Buffers};
use crate::model::program::{PipelineId, Program, Step};
use crate::results::check::Time;
use crate::timing::programs;
use crate::timing::timer::Timer;

/// Holds what a buffer starts as, between samples.
fn copy_of(buffer: &Buffer) -> Option<BufferName> {
    (buffer.is_written() && buffer.fill != Fill::Zero)
        .then(|| format!("start.{}", buffer.name).into())
}

/// Those that timing takes beside the job's own.
pub fn buffers(job: &Job) -> Buffers {
    let copies = job
        .buffers
        .iter()
        .filter_map(|it| Some((copy_of(it)?, it.bytes())));
    copies.fold(Buffers::default(), |all, (name, bytes)| {
        all.with(name, bytes)
    })
}

/// Every sample starts from the buffers as the job has them at that point, so that none sorts what
/// is sorted already.
pub fn time(
    context: &mut Context,
    timer: &mut Timer,
    job: &Job,
    (width, pipelines): (u32, &[PipelineId]),
    limit_s: f64,
) -> StepResult<Vec<Time>> {
    let (mut keep, mut restore) = (context.program(Vec::new()), Vec::new());
    for buffer in job.buffers.iter().filter(|it| it.is_written()) {
        let to = buffer.name_in_program();
        restore.push(match copy_of(buffer) {
            Some(from) => {
                keep.setup.push(program::load(buffer, from.clone()));
                Step::Copy {
                    from,
                    to,
                    bytes: buffer.bytes(),
                }
            }
            None => program::load(buffer, to),
        });
    }
    context.run(None, keep, Purpose::Input)?;
    restore.push(Step::Barrier);

    let program = |earlier: &[PipelineId], timed| Program {
        setup: [restore.clone(), job.steps(earlier)].concat(),
        timed,
        ..Program::default()
    };
    let alone = pipelines.iter().enumerate();
    let mut all: Vec<_> = alone
        .map(|(place, &it)| program(&pipelines[..place], vec![job.step(place, it)]))
        .collect();
    if pipelines.len() > 1 {
        all.push(program(&[], job.steps(pipelines)));
    }
    let timed = programs::time(context, timer, &all, limit_s * all.len().min(8) as f64)?;
    // The last has the least set-up, which the host's clock includes.
    if let Some(whole) = timed.last() {
        whole
            .samples
            .check_timestamps()
            .map_err(StepError::Kernel)?;
    }
    let mut times = Vec::new();
    for (it, number) in timed.into_iter().zip(1..) {
        let summary = Summary::of(&it.samples.ns).filter(|it| it.median > 0.0);
        let summary = summary.ok_or(StepError::kernel(Unsupported::TooShortToTime))?;
        let warnings = summary.warnings().into_iter().chain(it.warnings);
        times.push(Time {
            width,
            dispatch: (number <= pipelines.len()).then_some(number),
            median_ns: summary.median,
            interval_ns: [summary.low, summary.high],
            samples_ns: it.samples.ns,
            warnings: warnings.map(|it| it.to_string()).collect(),
        });
    }
    Ok(times)
}
