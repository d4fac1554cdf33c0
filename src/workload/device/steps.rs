//! The dispatches of a scan, and the state that its workgroups share.

use crate::model::axes::Work;
use crate::model::device::Kind;
use crate::model::limits::Limits;
use crate::model::program::Step;
use crate::model::schedule::{Algorithm, Schedule};
use crate::model::trial::Trial;
use crate::model::values::{Op, Scan, Type};
use crate::workload::Kernel;
use crate::workload::harness::{self, HELPER_WORKGROUP, SUMS_BYTES};

/// The most scans in one submission.
pub const MAX_SCANS: u32 = 10_000;
/// The library's own default; see sgb_device_settings.h.
const PATIENCE: u32 = 256;
/// A CPU has few workgroups running, and lavapipe counts each poll against its limit on loops.
const CPU_PATIENCE: u32 = 2;
const PHASE_LANES: u32 = 2;
/// The state of a single pass: a header, and so much for each line of tiles.
pub const HEADER_BYTES: u64 = 128;
pub const LINE_TILES: u32 = 32;

/// The push constants of shaders/harness/device.hlsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Constants {
    pub count: u32,
    pub groups: u32,
    pub phase: u32,
    pub one: u32,
    pub patience: u32,
    pub withhold: u32,
}

impl Constants {
    fn dispatch(self, kernel: Kernel) -> Step {
        Step::Dispatch {
            pipeline: kernel.pipeline,
            constants: bytemuck::cast_slice(&[self]).to_vec(),
            groups: [self.groups, 1],
        }
    }
}

/// The word of the sums buffer at which a kernel's state starts. Word 0 is a compaction's count.
/// A single pass must find its state as the last one left it, so nothing else reaches that.
pub fn state_start(schedule: Schedule) -> u64 {
    match schedule.algorithm {
        Algorithm::TwoPass => 32,
        Algorithm::Direct | Algorithm::Pipelined => SUMS_BYTES / 4,
    }
}

/// For both banks; see sgb_device_state.h.
pub fn line_bytes(work: &Work) -> u64 {
    match work.ty {
        Type::U64 if work.op != Op::Compact => 512,
        _ => 256,
    }
}

/// What a kernel needs after the sums, for this many elements.
pub fn state_bytes(work: &Work, schedule: Schedule, elements: u32) -> u64 {
    let lines = schedule.tiles(elements).div_ceil(LINE_TILES);
    match schedule.algorithm {
        Algorithm::TwoPass => 0,
        _ => HEADER_BYTES + u64::from(lines) * line_bytes(work),
    }
}

/// The tiles whose state fits a buffer of this size.
pub fn tiles_that_fit(work: &Work, bytes: u64) -> u32 {
    let lines = bytes.saturating_sub(SUMS_BYTES + HEADER_BYTES) / line_bytes(work);
    u32::try_from(lines)
        .unwrap_or(u32::MAX)
        .saturating_mul(LINE_TILES)
}

/// Everything that `loops` scans in a row take.
pub fn scans(trial: &Trial, kernel: Kernel, limits: &Limits) -> Vec<Step> {
    let Some((schedule, groups)) = kernel.launch else {
        return Vec::new();
    };
    let work = &trial.work;
    let tiles = schedule.tiles(work.elements);
    let groups = match schedule.algorithm {
        Algorithm::Direct => tiles,
        _ => trial.groups.unwrap_or(groups.min(tiles)),
    };
    let last = Constants {
        count: work.elements,
        groups,
        phase: 1,
        one: 1,
        patience: match limits.kind {
            Kind::Cpu => CPU_PATIENCE,
            _ => PATIENCE,
        },
        withhold: trial.withhold.unwrap_or(0),
    };
    let needs_totals = groups > 1 || work.scan == Scan::Reduce;
    let mut steps = Vec::new();
    for _ in 0..trial.loops {
        if schedule.algorithm == Algorithm::TwoPass && needs_totals {
            steps.extend([
                Constants { phase: 0, ..last }.dispatch(kernel),
                Step::Barrier,
            ]);
        }
        steps.extend([last.dispatch(kernel), Step::Barrier]);
    }
    steps.pop();
    steps
}

pub fn lane_probe(kernel: Kernel) -> Step {
    let constants = Constants {
        groups: 1,
        phase: PHASE_LANES,
        ..Constants::default()
    };
    constants.dispatch(kernel)
}

pub fn fill(trial: &Trial) -> harness::Constants {
    let plain = harness::Constants {
        seed: trial.seed_word,
        groups: trial.work.elements.div_ceil(HELPER_WORKGROUP),
        // The fill kernel has no loops, and takes its element count here.
        loops: trial.work.elements,
        ..harness::Constants::default()
    };
    plain.with_values(trial.values)
}
