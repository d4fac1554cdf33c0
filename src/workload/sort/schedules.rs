//! The schedules and the ways of ranking that are worth trying, and what each needs.

use super::trials;
use crate::library::forms;
use crate::library::settings::row_code;
use crate::library::sort;
use crate::library::state::MAX_GROUPS;
use crate::model::axes::Work;
use crate::model::axes::values::{Compiler, Input};
use crate::model::case::code::Code;
use crate::model::case::form::{Form, Lanes};
use crate::model::case::schedule::{Algorithm, Schedule};
use crate::model::device::extension::PARTITION;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::device::{Feature, Kind};
use crate::workload::interface::Groups;

/// What a sort with values binds. Vulkan promises only four.
const PAIR_BUFFERS: u32 = 5;
/// With fewer, an invocation has too many digits to look after.
const MIN_WORKGROUP: u32 = 32;
/// A key's place in its tile has 16 bits.
const MAX_TILE: u32 = 1 << 15;
/// Up to this many keys, a workgroup for each tile is the likeliest winner.
const SMALL: u32 = 1 << 20;
/// It is then likely to be fastest with about this many tiles.
const DIRECT_TILES: u64 = 128;
/// What every device dispatches in one row.
const MAX_DIRECT_TILES: u32 = 65_535;
/// Each of two passes' workgroups reads the counts of all the others.
const MAX_TWO_PASS_GROUPS: u32 = 1024;

/// Invocations and words of keys for each, with the likeliest winner first. The largest fill 48 KiB of shared
/// memory, 512 x 15 fills 32, and 256 x 21 fills 24. The words are odd, so that lanes check their order in different banks.
fn shapes(algorithm: Algorithm, work: &Work, limits: &Limits) -> Vec<(u32, u32)> {
    let mut shapes = match algorithm {
        _ if limits.kind == Kind::Cpu => Vec::new(),
        Algorithm::TwoPass | Algorithm::LastGroup => vec![(512, 23)],
        Algorithm::Pipelined => vec![(512, 23), (512, 15), (256, 21)],
        Algorithm::Direct => {
            let mut shapes = vec![(512, 23), (512, 17), (256, 21), (256, 7)];
            let best_tile = (work.bytes() / 4 / DIRECT_TILES) as u32;
            shapes.sort_by_key(|(workgroup, words)| best_tile.abs_diff(workgroup * words));
            shapes
        }
    };
    // This one fits the 16 KiB that every device has.
    let workgroup = (8 * work.subgroup).min(256).min(limits.max_workgroup);
    shapes.push((workgroup, 13));
    shapes
}

/// Whether they can run here or not.
pub fn all(work: &Work, limits: &Limits) -> Vec<Schedule> {
    use Algorithm::{Direct, Pipelined, TwoPass};
    let algorithms = match work.elements {
        ..=SMALL => [Direct, Pipelined, TwoPass],
        _ => [Pipelined, Direct, TwoPass],
    };
    let mut schedules = Vec::new();
    for algorithm in algorithms {
        for (workgroup, words) in shapes(algorithm, work, limits) {
            let schedule = Schedule::for_work(work, algorithm, workgroup, words);
            if !schedules.contains(&schedule) {
                schedules.push(schedule);
            }
        }
    }
    schedules
}

/// Each way of ranking that there is here. The first is the likeliest winner.
pub fn forms(schedule: Schedule, work: &Work, limits: &Limits) -> Vec<Form> {
    let mut ways = vec![Lanes::Atomics, Lanes::Ballots];
    ways.extend(check_partition(work, limits).map(|()| Lanes::Partition));
    let form = |lanes| Form {
        schedule: Some(schedule),
        lanes,
        order: None,
        across: None,
    };
    ways.into_iter().map(form).collect()
}

pub fn check_partition(work: &Work, limits: &Limits) -> Result<(), Unsupported> {
    match work.compiler {
        Compiler::Shaderc => Err(Unsupported::ShadercPartition),
        Compiler::Wgsl => Err(Unsupported::WgslPartition),
        _ => limits.require_extension(PARTITION),
    }
}

pub fn check_support(code: Code, work: &Work, limits: &Limits) -> Result<(), Unsupported> {
    let schedule = code.schedule().ok_or(Unsupported::KernelScope)?;
    if work.input == Input::Inline {
        return Err(Unsupported::InlineBuffer);
    }
    let bits = work.sorted_bits();
    if bits > work.element_bits() {
        let limit = work.element_bits();
        return Err(Unsupported::TooManyBits { bits, limit });
    }
    if work.has_values() && limits.max_buffers < PAIR_BUFFERS {
        return Err(Unsupported::TooManyBuffers {
            buffers: PAIR_BUFFERS,
            limit: limits.max_buffers,
        });
    }
    if schedule.algorithm == Algorithm::LastGroup {
        return Err(Unsupported::NoSuchForm);
    }
    limits.require(&[Feature::Ballot, Feature::Shuffle])?;
    match code {
        Code::Tuned(form) if form.lanes == Lanes::Partition => check_partition(work, limits)?,
        Code::Tuned(form) if forms(schedule, work, limits).contains(&form) => {}
        Code::Tuned(_) => return Err(Unsupported::NoSuchForm),
        _ => forms::check_support(row_code(code), &sort::digit_scan(work), limits)?,
    }
    check_shape(work, schedule, limits)
}

fn check_shape(work: &Work, schedule: Schedule, limits: &Limits) -> Result<(), Unsupported> {
    limits.required_size(work.subgroup, schedule.workgroup)?;
    if schedule.workgroup < MIN_WORKGROUP {
        return Err(Unsupported::SortWorkgroup(MIN_WORKGROUP));
    }
    if schedule.tile_size() > MAX_TILE {
        return Err(Unsupported::SortTile {
            keys: schedule.tile_size(),
            limit: MAX_TILE,
        });
    }
    let bytes = sort::shared_bytes(work, schedule);
    if bytes > limits.max_shared_bytes {
        let limit = limits.max_shared_bytes;
        return Err(Unsupported::SharedMemory { bytes, limit });
    }
    // The short trials may be longer than the work.
    let tiles = schedule.tiles(work.elements.max(trials::longest(schedule)));
    let each = tiles_for_a_group(work, schedule, limits);
    let most = match schedule.algorithm {
        Algorithm::TwoPass | Algorithm::LastGroup => each.saturating_mul(MAX_TWO_PASS_GROUPS),
        Algorithm::Direct => each.min(MAX_DIRECT_TILES),
        Algorithm::Pipelined => each,
    };
    let state = sort::state(work, schedule, most_groups(schedule));
    let limit = most.min(state.tiles_that_fit(limits.max_buffer_bytes));
    if tiles > limit {
        return Err(Unsupported::TooManyTiles { tiles, limit });
    }
    Ok(())
}

/// The tiles that one workgroup can go through, or look back over.
fn tiles_for_a_group(work: &Work, schedule: Schedule, limits: &Limits) -> u32 {
    let digits = 256u32.div_ceil(schedule.workgroup);
    // At worst a tile is late and is counted again, and it is ranked in turns.
    let late = schedule.items + 6 * digits + 8;
    let in_turns = (schedule.items + 1) * (schedule.workgroup / work.subgroup + 2);
    limits.max_turns(match schedule.algorithm {
        Algorithm::Direct => late + 8,
        Algorithm::Pipelined => late + in_turns,
        Algorithm::TwoPass | Algorithm::LastGroup => 2 * in_turns,
    })
}

pub fn most_groups(schedule: Schedule) -> u32 {
    match schedule.algorithm {
        Algorithm::TwoPass | Algorithm::LastGroup => MAX_TWO_PASS_GROUPS,
        Algorithm::Direct => MAX_DIRECT_TILES,
        Algorithm::Pipelined => MAX_GROUPS,
    }
}

pub fn groups(work: &Work, schedule: Schedule, limits: &Limits) -> Groups {
    let turns = tiles_for_a_group(work, schedule, limits);
    // Workgroups count equal shares of the digits, so a few more than are resident double that time.
    let filling = |each| Some(limits.multiprocessors?.get().saturating_mul(each));
    Groups {
        likely: (1..=4).filter_map(filling).collect(),
        ..Groups::for_tiles(work, schedule, most_groups(schedule), turns, limits)
    }
}
