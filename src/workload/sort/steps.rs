//! The dispatches of a sort, and the buffers that its keys go through.

use super::schedules;
use crate::library::sort::{self, COUNTING_GROUPS};
use crate::model::axes::Work;
use crate::model::case::schedule::{Algorithm, Schedule};
use crate::model::device::limits::Limits;
use crate::model::program::buffers::{BufferName, Buffers};
use crate::model::program::{Program, Step};
use crate::model::trial::Trial;
use crate::workload::expected::GUARD;
use crate::workload::harness::{INPUT, OUTPUT, VALUES};
use crate::workload::hooks;
use crate::workload::interface::{Kernel, Pass};

pub const INPUT_VALUES: BufferName = BufferName::const_new("input_values");
const SPARE: BufferName = BufferName::const_new("spare");
const SPARE_VALUES: BufferName = BufferName::const_new("spare_values");
const COUNTS: BufferName = BufferName::const_new("counts");

/// A buffer of keys, and that of their values.
type Side = [BufferName; 2];
static UNSORTED: Side = [INPUT, INPUT_VALUES];
/// The last pass writes the first of these, and those before it each in turn.
static SIDES: [Side; 2] = [[OUTPUT, VALUES], [SPARE, SPARE_VALUES]];

/// The push constants of shaders/harness/sort.hlsl.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Constants {
    count: u32,
    groups: u32,
    phase: u32,
    one: u32,
    pass_index: u32,
    first_bit: u32,
    bits: u32,
    flags: u32,
}

fn with_side(
    buffers: Buffers,
    [keys, values]: &Side,
    work: &Work,
    guard: u32,
    most: u64,
) -> Buffers {
    let elements = u64::from(work.elements + guard);
    let buffers = buffers.with(keys.clone(), most.min(elements * work.ty.bytes()));
    match work.has_values() {
        true => buffers.with(values.clone(), most.min(elements * 4)),
        false => buffers,
    }
}

/// Those that are neither inputs nor outputs.
fn own_buffers(work: &Work, schedule: Schedule) -> Buffers {
    let tiles = schedule.tiles(work.elements);
    let state = sort::state(work, schedule, schedules::most_groups(schedule).min(tiles));
    let counts = Buffers::default().with(COUNTS, state.bytes(tiles));
    with_side(counts, &SIDES[1], work, 0, u64::MAX)
}

pub fn all_buffers(work: &Work, schedule: Schedule, limits: &Limits) -> Buffers {
    let most = limits.max_buffer_bytes;
    let buffers = with_side(own_buffers(work, schedule), &UNSORTED, work, 0, most);
    with_side(buffers, &SIDES[0], work, GUARD, most)
}

/// A sort leaves its input as it was, so each of the trial's loops starts from unsorted keys.
pub fn program(kernel: &Kernel, schedule: Schedule, trial: &Trial, pass: Pass) -> Program {
    let work = &trial.work;
    let mut steps = Vec::new();
    let parts = (0..trial.loops).flat_map(|_| parts(kernel, schedule, trial));
    match pass {
        Pass::Lanes(_) => {
            let probe = Constants {
                groups: 1,
                phase: hooks::PHASE_LANES,
                ..Constants::default()
            };
            steps.push(dispatch(kernel, work, probe, [&UNSORTED, &SIDES[0]]));
        }
        Pass::Captured => steps.extend(parts.map(|(name, steps)| Step::Labelled { name, steps })),
        Pass::Timed | Pass::Checked => {
            steps.extend(parts.flat_map(|(_, steps)| steps));
            steps.pop();
        }
    }
    Program::new(own_buffers(work, schedule), steps)
}

fn dispatch(kernel: &Kernel, work: &Work, constants: Constants, [from, to]: [&Side; 2]) -> Step {
    let mut bindings = vec![from[0].clone(), to[0].clone(), COUNTS];
    if work.has_values() {
        bindings.extend([from[1].clone(), to[1].clone()]);
    }
    Step::Dispatch {
        pipeline: kernel.pipelines[0],
        bindings,
        constants: bytemuck::cast_slice(&[constants]).to_vec(),
        addresses: Vec::new(),
        groups: [constants.groups, 1, 1],
    }
}

/// The steps of one sort, under the names that a profiler shows.
fn parts(kernel: &Kernel, schedule: Schedule, trial: &Trial) -> Vec<(String, Vec<Step>)> {
    let work = &trial.work;
    let tiles = schedule.tiles(work.elements).max(1);
    let resident = trial.groups.unwrap_or(kernel.groups.min(tiles));
    let [counting_groups, groups] = match schedule.algorithm {
        Algorithm::Direct => [tiles.min(COUNTING_GROUPS), tiles],
        _ => [resident; 2],
    };
    let passes = sort::passes(work);
    let mut parts = Vec::new();
    let mut from = &UNSORTED;
    for pass_index in 0..passes {
        let to = &SIDES[(passes - 1 - pass_index) as usize % 2];
        let moving = Constants {
            count: work.elements,
            groups,
            phase: hooks::working_phase(trial),
            one: 1,
            pass_index,
            bits: work.sorted_bits(),
            ..Constants::default()
        };
        let counting = Constants {
            groups: counting_groups,
            phase: 0,
            ..moving
        };
        let count = dispatch(kernel, work, counting, [from, to]);
        let mut steps = Vec::new();
        if schedule.algorithm == Algorithm::TwoPass {
            steps.extend([count, Step::ShaderBarrier]);
        } else if pass_index == 0 {
            let clear = Step::fill(&COUNTS, sort::state(work, schedule, groups).fixed, 0);
            parts.push((
                "count digits".into(),
                vec![clear, Step::ShaderBarrier, count, Step::ShaderBarrier],
            ));
        }
        steps.push(dispatch(kernel, work, moving, [from, to]));
        steps.push(match pass_index + 1 < passes {
            true => Step::ShaderBarrier,
            // Another sort starts by filling the state.
            false => Step::Barrier,
        });
        parts.push((format!("pass {} of {passes}", pass_index + 1), steps));
        from = to;
    }
    parts
}
