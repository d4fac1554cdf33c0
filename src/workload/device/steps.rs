//! The dispatches of a scan, and the state that its workgroups share.

use crate::library::state::{MAX_GROUPS, State};
use crate::model::axes::Work;
use crate::model::case::schedule::{Algorithm, Schedule};
use crate::model::program::buffers::{BufferName, Buffers};
use crate::model::program::{Program, Step};
use crate::model::trial::Trial;
use crate::workload::harness::{self, INPUT, OUTPUT, STATE, SUMS};
use crate::workload::hooks;
use crate::workload::interface::{Kernel, Pass};
use crate::workload::scan::heads;

/// What two passes keep. A single pass must find its state as the last one left it, so they can't share.
const SCRATCH: BufferName = BufferName::const_new("scratch");
/// The same for the total of a whole buffer, whose workgroups count themselves there.
const TOTALS: BufferName = BufferName::const_new("totals");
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
}

fn state_buffer(schedule: Schedule) -> BufferName {
    match schedule.algorithm {
        Algorithm::TwoPass => SCRATCH,
        Algorithm::Direct | Algorithm::Pipelined => STATE,
        Algorithm::LastGroup => TOTALS,
    }
}

/// What a kernel needs beside its input and its output, for this many elements.
pub fn state(work: &Work, schedule: Schedule, elements: u32) -> Buffers {
    let bytes = State::of(work, schedule, MAX_GROUPS).bytes(schedule.tiles(elements));
    let heads = heads::buffers(work, elements);
    match schedule.algorithm {
        Algorithm::TwoPass => heads.with(SCRATCH, bytes),
        _ => heads.with_zeroed(state_buffer(schedule), bytes),
    }
}

pub fn program(kernel: &Kernel, schedule: Schedule, trial: &Trial, pass: Pass) -> Program {
    let work = &trial.work;
    let all = match pass {
        Pass::Lanes(_) => vec![lane_probe()],
        // One scan, of a fresh copy of the input.
        Pass::Checked if work.is_in_place() => {
            [vec![copy(work)], scan(trial, schedule, kernel.groups)].concat()
        }
        Pass::Checked | Pass::Timed | Pass::Captured => {
            scan(trial, schedule, kernel.groups).repeat(trial.loops as usize)
        }
    };
    let mut bindings = vec![INPUT, OUTPUT, state_buffer(schedule), SUMS];
    bindings.extend(work.has_segments().then_some(heads::HEAD_BITS));
    let mut steps = Vec::new();
    for constants in all {
        let dispatch = Step::Dispatch {
            pipeline: kernel.pipelines[0],
            bindings: bindings.clone(),
            constants: bytemuck::cast_slice(&[constants]).to_vec(),
            addresses: Vec::new(),
            groups: [constants.groups, 1, 1],
        };
        steps.extend([dispatch, Step::ShaderBarrier]);
    }
    steps.pop();
    Program::new(state(work, schedule, work.elements), steps)
}

/// The dispatches of one.
fn scan(trial: &Trial, schedule: Schedule, groups: u32) -> Vec<Constants> {
    let work = &trial.work;
    let tiles = schedule.tiles(work.elements);
    let groups = match schedule.algorithm {
        Algorithm::Direct => tiles,
        _ => trial.groups.unwrap_or(groups.min(tiles)),
    };
    let last = Constants {
        count: work.elements,
        groups,
        phase: hooks::working_phase(trial),
        one: 1,
    };
    let needs_totals = groups > 1 || work.reduces_lanes();
    if schedule.algorithm == Algorithm::TwoPass && needs_totals {
        return vec![Constants { phase: 0, ..last }, last];
    }
    vec![last]
}

fn copy(work: &Work) -> Constants {
    Constants {
        count: work.elements,
        groups: work.elements.div_ceil(1 << 12).min(COPY_GROUPS),
        phase: PHASE_COPY,
        ..Constants::default()
    }
}

fn lane_probe() -> Constants {
    Constants {
        groups: 1,
        phase: hooks::PHASE_LANES,
        ..Constants::default()
    }
}

pub fn fill(trial: &Trial) -> harness::Constants {
    harness::Constants::of_fill(trial).with_values(trial.values)
}
