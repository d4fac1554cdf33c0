//! Asks a pipeline for the width that it runs at.

use super::bench::{self, Bench};
use super::dispatcher::{StepError, StepResult};
use super::timeline::Purpose;
use crate::model::axes::Work;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::CaseError;
use crate::model::program::readback::Wanted;
use crate::model::trial::POISON;
use crate::workload::harness::OUTPUT;
use crate::workload::{self, Kernel};

/// A pipeline that doesn't run at the width that it was compiled for would write outside
/// its tiles, so this comes before any scan.
pub fn check_width(bench: &mut Bench, work: &Work, kernel: Kernel) -> StepResult<()> {
    let schedule = kernel.launch.map(|(schedule, _)| schedule);
    let workgroup = work.scheduled(schedule).workgroup;
    let bytes = u64::from(workgroup) * 16;
    let probe = workload::of(work).lane_probe(&bench.trial(work, 1), kernel, bench.limits);
    let mut program = bench.program(vec![bench::poison(OUTPUT, bytes)], probe);
    program.readback = Some(bench::output(Wanted::Bytes, 0..bytes));
    let ran = bench.dispatcher.run(program, Purpose::Probe)?;

    let mut lanes: Vec<u32> = bytemuck::pod_collect_to_vec(&ran.contents.bytes);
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
