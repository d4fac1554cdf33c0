//! Takes an output's checksum on the device, which would sit idle while the host read it back.

use super::bench::{self, Bench};
use super::dispatcher::StepResult;
use super::timeline::Purpose;
use crate::model::axes::Work;
use crate::model::outcome::notice::Notice;
use crate::model::program::checksum::Checksum;
use crate::model::program::readback::{Readback, Wanted};
use crate::model::trial::Trial;
use crate::shader::job::Job;
use crate::workload::Kernel;
use crate::workload::harness::{Constants, HELPER_WORKGROUP, SUMS, SUMS_BYTES};

/// What an invocation of shaders/harness/checksum.hlsl reads at a time, and what it stores.
const VECTOR_BYTES: u64 = 16;
const SUM_BYTES: u64 = 8;
/// The host checks the kernel on this much of a run's first output.
const PROOF_BYTES: u64 = 1 << 20;

/// What a run knows of the checksum kernel. The driver that compiles it is under test too.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Trust {
    #[default]
    Untried,
    Right,
    Wrong,
}

/// Runs a trial, and returns the checksum of its whole output.
pub fn of_trial(bench: &mut Bench, kernel: Kernel, trial: &Trial) -> StepResult<Checksum> {
    bench.execute(kernel, trial, None)?;
    match of_output(bench, &trial.work) {
        // The checksum kernel broke down, and took the output with it.
        Err(error) if bench.checksum_kernel != Trust::Wrong => {
            error.outcome()?;
            distrust(bench);
            of_trial(bench, kernel, trial)
        }
        other => other,
    }
}

/// Of the output that the last trial left, with its guard if it has one.
pub fn of_output(bench: &mut Bench, work: &Work) -> StepResult<Checksum> {
    let guarded = u64::from(bench.guarded_tiles(work)) * work.tile_bytes();
    let bytes = guarded / VECTOR_BYTES * VECTOR_BYTES;
    if bench.checksum_kernel != Trust::Wrong {
        if let Some(checksum) = if_trusted(bench, bytes)? {
            return Ok(checksum);
        }
        distrust(bench);
    }
    Ok(bench
        .read(bench::output(Wanted::Checksum, 0..bytes))?
        .checksum)
}

fn distrust(bench: &mut Bench) {
    bench.checksum_kernel = Trust::Wrong;
    bench.dispatcher.notices.send(Notice::HostChecksums);
}

/// None if the kernel disagrees with the host.
fn if_trusted(bench: &mut Bench, bytes: u64) -> StepResult<Option<Checksum>> {
    if bench.checksum_kernel == Trust::Untried {
        let part = bytes.min(PROOF_BYTES);
        let on_host = bench.read(bench::output(Wanted::Checksum, 0..part))?;
        if on_device(bench, part)? != on_host.checksum {
            return Ok(None);
        }
        bench.checksum_kernel = Trust::Right;
    }
    on_device(bench, bytes).map(Some)
}

/// Of the output's first bytes. They are a whole number of vectors.
fn on_device(bench: &mut Bench, bytes: u64) -> StepResult<Checksum> {
    let job = Job::helper(bench.builder.tools().preferred(), "checksum", &[]);
    let pipeline = bench.helper(&job)?;
    let vectors = bytes / VECTOR_BYTES;
    let invocations = vectors
        .next_multiple_of(HELPER_WORKGROUP.into())
        .min(SUMS_BYTES / SUM_BYTES);
    let constants = Constants {
        groups: invocations as u32 / HELPER_WORKGROUP,
        loops: vectors as u32,
        ..Constants::default()
    };
    let mut program = bench.program(Vec::new(), vec![constants.dispatch(pipeline, bench.limits)]);
    program.readback = Some(Readback {
        buffer: SUMS,
        range: 0..invocations * SUM_BYTES,
        wanted: Wanted::Bytes,
    });
    let sums = bench.dispatcher.run(program, Purpose::Check)?.contents;
    Ok(Checksum::from_partial_sums(&sums.bytes, bytes))
}
