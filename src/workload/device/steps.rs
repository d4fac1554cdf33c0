//! The dispatches of a scan, and the state that its workgroups share.

use super::forms::MAX_GROUPS;
use super::state::State;
use crate::model::axes::Work;
use crate::model::device::Kind;
use crate::model::limits::Limits;
use crate::model::program::Step;
use crate::model::schedule::{Algorithm, Schedule};
use crate::model::trial::Trial;
use crate::model::values::Scan;
use crate::workload::Kernel;
use crate::workload::harness::{self, HELPER_WORKGROUP, Room, SUMS_BYTES};

/// The most scans in one submission.
pub const MAX_SCANS: u32 = 10_000;
/// The library's own default; see sgb_device_lookback.h.
const PATIENCE: u32 = 256;
/// A CPU has few workgroups running, and lavapipe counts each poll against its limit on loops.
const CPU_PATIENCE: u32 = 2;
const PHASE_LANES: u32 = 2;
const PHASE_COPY: u32 = 3;
/// The workgroups that copy an input for a scan in place.
const COPY_GROUPS: u32 = 1 << 14;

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

/// The word of the sums buffer at which a single pass's state starts.
pub const STATE_START: u64 = SUMS_BYTES / 4;

/// What a kernel needs after the sums, for this many elements.
pub fn room(work: &Work, schedule: Schedule, elements: u32) -> Room {
    let bytes = State::of(work, schedule, MAX_GROUPS).bytes(schedule.tiles(elements));
    let mut room = Room::default();
    match schedule.algorithm {
        Algorithm::TwoPass => room.scratch = bytes,
        Algorithm::Direct | Algorithm::Pipelined => room.state = bytes,
    }
    room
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

/// One scan in place, of a fresh copy of the input.
pub fn copy_and_scan(trial: &Trial, kernel: Kernel, limits: &Limits) -> Vec<Step> {
    let count = trial.work.elements;
    let copy = Constants {
        count,
        groups: count.div_ceil(1 << 12).min(COPY_GROUPS),
        phase: PHASE_COPY,
        ..Constants::default()
    };
    let mut steps = vec![copy.dispatch(kernel), Step::Barrier];
    steps.extend(scans(&Trial { loops: 1, ..*trial }, kernel, limits));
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
