//! The dispatches of a scan, and the state that its workgroups share.

use super::forms::MAX_GROUPS;
use super::state::State;
use crate::model::axes::Work;
use crate::model::axes::values::Scan;
use crate::model::case::schedule::{Algorithm, Schedule};
use crate::model::program::Step;
use crate::model::trial::Trial;
use crate::workload::Kernel;
use crate::workload::harness::{self, HELPER_WORKGROUP, Room};

/// The most scans in one submission.
pub const MAX_SCANS: u32 = 10_000;
const PHASE_LANES: u32 = 2;
const PHASE_COPY: u32 = 3;
/// `--withhold` shares a word with the phases.
const PHASES: u32 = 4;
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

/// What a kernel needs of the state, for this many elements.
pub fn room(work: &Work, schedule: Schedule, elements: u32) -> Room {
    let bytes = State::of(work, schedule, MAX_GROUPS).bytes(schedule.tiles(elements));
    let mut room = Room::default();
    match schedule.algorithm {
        Algorithm::TwoPass => room.scratch = bytes,
        Algorithm::Direct | Algorithm::Pipelined => room.state = bytes,
    }
    room
}

/// One in `tiles`, out of 2^32, with room for a phase.
fn withheld_share(tiles: u32) -> u32 {
    let share = (1u64 << 32).div_ceil(tiles.max(1).into());
    let rounded = share.next_multiple_of(PHASES.into());
    u32::try_from(rounded).unwrap_or(PHASES.wrapping_neg())
}

/// Everything that `loops` scans in a row take.
pub fn scans(trial: &Trial, kernel: Kernel) -> Vec<Step> {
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
        phase: 1 + trial.withhold.map_or(0, withheld_share),
        one: 1,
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
pub fn copy_and_scan(trial: &Trial, kernel: Kernel) -> Vec<Step> {
    let count = trial.work.elements;
    let copy = Constants {
        count,
        groups: count.div_ceil(1 << 12).min(COPY_GROUPS),
        phase: PHASE_COPY,
        ..Constants::default()
    };
    let mut steps = vec![copy.dispatch(kernel), Step::Barrier];
    steps.extend(scans(&Trial { loops: 1, ..*trial }, kernel));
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
