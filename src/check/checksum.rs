//! Takes an output's checksum on the device, which would sit idle while the host read it back.

use crate::context::device::Context;
use crate::context::error::StepResult;
use crate::context::timeline::Purpose;
use crate::model::outcome::notice::Notice;
use crate::model::program::buffers::BufferName;
use crate::model::program::checksum::Checksum;
use crate::model::program::readback::{Readback, Wanted};
use crate::workload::expected::OutputBuffer;
use crate::workload::harness::{self, Constants, HELPER_WORKGROUP, Helper, SUMS, SUMS_BYTES};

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

impl Trust {
    /// The checksum of what the last trial left, with its guard. None if the kernel broke down, and took
    /// that with it.
    pub fn take(
        &mut self,
        context: &mut Context,
        output: &OutputBuffer,
    ) -> StepResult<Option<Checksum>> {
        let buffer = &output.elements.buffer;
        let guarded = output.elements.bytes_of(context.guarded_length(output));
        let bytes = guarded / VECTOR_BYTES * VECTOR_BYTES;
        if *self != Self::Wrong {
            let is_lost = match self.if_trusted(context, buffer, bytes) {
                Ok(Some(checksum)) => return Ok(Some(checksum)),
                Ok(None) => false,
                Err(error) => error.outcome().map(|_| true)?,
            };
            *self = Self::Wrong;
            context.notify(Notice::HostChecksums);
            if is_lost {
                return Ok(None);
            }
        }
        on_host(context, buffer, bytes).map(Some)
    }

    /// None if the kernel disagrees with the host.
    fn if_trusted(
        &mut self,
        context: &mut Context,
        buffer: &BufferName,
        bytes: u64,
    ) -> StepResult<Option<Checksum>> {
        if *self == Self::Untried {
            let part = bytes.min(PROOF_BYTES);
            if on_host(context, buffer, part)? != on_device(context, buffer, part)? {
                return Ok(None);
            }
            *self = Self::Right;
        }
        on_device(context, buffer, bytes).map(Some)
    }
}

fn on_host(context: &mut Context, buffer: &BufferName, bytes: u64) -> StepResult<Checksum> {
    let readback = Readback::new(buffer, 0..bytes, Wanted::Checksum);
    Ok(context.read(readback)?.checksum)
}

/// Of a buffer's first bytes. They are a whole number of vectors.
fn on_device(context: &mut Context, buffer: &BufferName, bytes: u64) -> StepResult<Checksum> {
    let pipeline = context.helper(&Helper("checksum", Vec::new()))?;
    let vectors = bytes / VECTOR_BYTES;
    let invocations = vectors
        .next_multiple_of(HELPER_WORKGROUP.into())
        .min(SUMS_BYTES / SUM_BYTES);
    let constants = Constants {
        groups: invocations as u32 / HELPER_WORKGROUP,
        loops: vectors as u32,
        ..Constants::default()
    };
    let mut bindings = harness::BINDINGS;
    bindings[1].clone_from(buffer);
    let dispatch = constants.dispatch_on(bindings, pipeline, context.limits);
    let mut program = context.program(vec![dispatch]);
    program.readback = Some(Readback::new(
        &SUMS,
        0..invocations * SUM_BYTES,
        Wanted::Bytes,
    ));
    let sums = context.dispatcher.run(program, Purpose::Check)?.contents;
    Ok(Checksum::from_partial_sums(&sums.bytes, bytes))
}
