//! Asks pipelines for the width that they run at.

use super::device::Context;
use super::error::{StepError, StepResult};
use super::timeline::Purpose;
use crate::model::axes::Work;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::CaseError;
use crate::model::program::Step;
use crate::model::program::buffers::POISON;
use crate::model::program::readback::{Readback, Wanted};
use crate::workload::harness::OUTPUT;
use crate::workload::interface::{Kernel, Pass};

/// A pipeline that doesn't run at the width that it was compiled for would write outside
/// its tiles, so this comes before any scan.
pub fn check_width(context: &mut Context, work: &Work, kernel: &Kernel) -> StepResult<()> {
    let trial = context.plan.trial(work, 1);
    for (place, spec) in context
        .dispatcher
        .specs(&kernel.pipelines)
        .iter()
        .enumerate()
    {
        let mut program = context.program_of(kernel, &trial, Pass::Lanes(place));
        if program.timed.is_empty() {
            continue;
        }
        let bytes = u64::from(spec.workgroup) * 16;
        program.setup.push(Step::fill(&OUTPUT, bytes, POISON));
        program.readback = Some(Readback::new(&OUTPUT, 0..bytes, Wanted::Bytes));
        let ran = context.dispatcher.run(program, Purpose::Probe)?;
        check_lanes(&ran.contents.bytes, work)?;
    }
    Ok(())
}

fn check_lanes(stored: &[u8], work: &Work) -> StepResult<()> {
    let mut lanes: Vec<u32> = bytemuck::pod_collect_to_vec(stored);
    lanes.retain(|&word| word != POISON);
    lanes.sort_unstable();
    let counts: Vec<_> = lanes.chunk_by(u32::eq).map(<[u32]>::len).collect();
    // A kernel that does nothing right must not pass for one of another width.
    if lanes.last().map(|&last| last as usize + 1) != Some(counts.len()) {
        return Err(StepError::kernel(CaseError::NoLanes));
    }
    if counts.len() != work.subgroup as usize {
        return Err(StepError::kernel(Unsupported::OtherWidth {
            runs: counts.len(),
            wanted: work.subgroup,
        }));
    }
    if counts.iter().any(|&count| count != counts[0]) {
        return Err(StepError::kernel(Unsupported::PartlyEmptySubgroups));
    }
    Ok(())
}
