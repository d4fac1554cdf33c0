//! The schedules and forms that are worth trying, and what each needs.

use super::trials;
use crate::library::forms;
use crate::library::settings::{has_wide_totals, row_code, row_scan};
use crate::library::state::{MAX_GROUPS, State};
use crate::model::axes::Work;
use crate::model::axes::values::{Compiler, Input, Op, Scan, Scope};
use crate::model::case::code::Code;
use crate::model::case::form::{Form, Lanes, Order};
use crate::model::case::schedule::{Algorithm, Schedule};
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::device::{Feature, Kind};
use crate::workload::interface::Groups;

/// More tiles than this in turn would bring a workgroup near a watchdog.
const MAX_TURNS: u32 = 1 << 14;
/// Up to this many elements, a workgroup for each tile is the likeliest winner.
const SMALL: u32 = 1 << 22;
/// It is fastest with about this many tiles.
const DIRECT_TILES: u64 = 256;

/// Invocations and 32-bit items, with the likeliest winner first.
fn shapes(algorithm: Algorithm, work: &Work, limits: &Limits) -> Vec<(u32, u32)> {
    match algorithm {
        _ if limits.kind == Kind::Cpu => vec![(64, 16)],
        Algorithm::TwoPass => vec![(256, 16), (256, 32)],
        Algorithm::LastGroup => vec![(256, 16), (256, 32), (512, 16), (512, 32)],
        Algorithm::Direct => {
            let mut shapes = vec![
                (256, 64),
                (256, 32),
                (256, 16),
                (512, 8),
                (256, 8),
                (256, 4),
            ];
            let best_tile = (work.bytes() / 4 / DIRECT_TILES).max(1).ilog2();
            shapes.sort_by_key(|(workgroup, words): &(u32, u32)| {
                (workgroup * words).ilog2().abs_diff(best_tile)
            });
            shapes.truncate(4);
            shapes
        }
        Algorithm::Pipelined if work.op == Op::Compact => {
            vec![(256, 48), (256, 32), (256, 24), (256, 16)]
        }
        Algorithm::Pipelined if has_wide_totals(work) => {
            vec![(256, 32), (256, 40), (256, 48), (512, 32), (512, 16)]
        }
        Algorithm::Pipelined if work.ty.is_16_bit() => vec![(256, 32), (512, 16), (512, 32)],
        Algorithm::Pipelined => vec![(512, 16), (512, 32), (512, 24), (256, 32), (256, 16)],
    }
}

/// Those that can do the work, with the likeliest winner first.
fn algorithms(work: &Work) -> &'static [Algorithm] {
    use Algorithm::{Direct, LastGroup, Pipelined, TwoPass};
    match work.scan {
        // A result may need the last element, so there is no single pass.
        Scan::Reduce => &[TwoPass],
        // WGSL has no fence between workgroups.
        Scan::Total if !work.has_segments() && work.compiler == Compiler::Wgsl => &[TwoPass],
        Scan::Total if !work.has_segments() => &[LastGroup],
        _ if work.is_in_place() => &[TwoPass],
        _ if work.elements <= SMALL => &[Direct, Pipelined, TwoPass],
        _ => &[Pipelined, Direct, TwoPass],
    }
}

/// Whether they can run here or not.
pub fn all(work: &Work, limits: &Limits) -> Vec<Schedule> {
    let mut schedules = Vec::new();
    for &algorithm in algorithms(work) {
        for (workgroup, words) in shapes(algorithm, work, limits) {
            let workgroup = workgroup.min(limits.max_workgroup).max(work.subgroup);
            let schedule = Schedule::for_work(work, algorithm, workgroup, words);
            if !schedules.contains(&schedule) {
                schedules.push(schedule);
            }
        }
    }
    schedules
}

/// Each schedule with each way to scan a row. The first way is the likeliest winner.
pub fn forms(work: &Work, limits: &Limits) -> Vec<Form> {
    let mut found = Vec::new();
    for schedule in all(work, limits) {
        let row = row_scan(work, schedule);
        let mut ways = Vec::new();
        for form in forms::candidates(&row, limits) {
            // Memory hides the difference between those two, and between the orders of a row's items.
            let is_like_masked =
                form.lanes == Lanes::Masked && ways.contains(&(Lanes::Predicated, None));
            let packs = form
                .order
                .filter(|&it| it == Order::Packed && !work.scan.reduces());
            if !ways.contains(&(form.lanes, packs)) && !is_like_masked {
                ways.push((form.lanes, packs));
            }
        }
        found.extend(ways.into_iter().map(|(lanes, order)| Form {
            schedule: Some(schedule),
            lanes,
            order,
            across: None,
        }));
    }
    found
}

pub fn check_support(code: Code, work: &Work, limits: &Limits) -> Result<(), Unsupported> {
    let schedule = code.schedule().ok_or(Unsupported::KernelScope)?;
    if work.input == Input::Inline {
        return Err(Unsupported::InlineBuffer);
    }
    if work.is_in_place() && schedule.algorithm != Algorithm::TwoPass {
        return Err(Unsupported::SinglePassInPlace);
    }
    if !algorithms(work).contains(&schedule.algorithm) {
        return Err(Unsupported::NoSuchForm);
    }
    limits.required_size(work.subgroup, schedule.workgroup)?;
    limits.require(&[Feature::Ballot, Feature::Shuffle])?;
    // Totals cross subgroups, as they do in a workgroup scan.
    let row = Work {
        scope: Scope::Workgroup,
        ..row_scan(work, schedule)
    };
    forms::check_support(row_code(code), &row, limits)?;

    // The short trials may be longer than the work.
    let tiles = schedule.tiles(work.elements.max(trials::longest(schedule)));
    let limit = most_tiles(work, schedule, limits);
    if tiles > limit {
        return Err(Unsupported::TooManyTiles { tiles, limit });
    }
    Ok(())
}

/// The tiles that one workgroup can go through, or look back over.
fn tiles_for_a_group(work: &Work, schedule: Schedule, limits: &Limits) -> u32 {
    // At worst, each tile's total is worked out again, a row at a time.
    let rows = schedule.items / row_scan(work, schedule).items;
    let passes = 3 * rows + 3 * schedule.workgroup.div_ceil(work.subgroup.pow(2)) + 24;
    // A native scan may take a pass for each segment.
    let each = if work.has_segments() {
        work.subgroup / 2 + 1
    } else {
        1
    };
    limits.max_turns(passes * each)
}

fn most_groups(schedule: Schedule) -> u32 {
    match schedule.algorithm {
        // Each tile reads about a total for each workgroup, which mustn't dwarf its own elements.
        Algorithm::Pipelined => MAX_GROUPS.min(4 * schedule.tile_size()),
        _ => MAX_GROUPS,
    }
}

fn most_tiles(work: &Work, schedule: Schedule, limits: &Limits) -> u32 {
    let each = tiles_for_a_group(work, schedule, limits);
    let most = match schedule.algorithm {
        Algorithm::TwoPass | Algorithm::LastGroup => each.saturating_mul(MAX_GROUPS),
        Algorithm::Direct => each.min(MAX_GROUPS),
        Algorithm::Pipelined => each.min(MAX_TURNS * most_groups(schedule)),
    };
    // Each kind of state has half of the buffer.
    let room = limits.max_buffer_bytes / 2;
    most.min(State::of(work, schedule, MAX_GROUPS).tiles_that_fit(room))
}

pub fn groups(work: &Work, schedule: Schedule, limits: &Limits) -> Groups {
    let turns = MAX_TURNS.min(tiles_for_a_group(work, schedule, limits));
    Groups::for_tiles(work, schedule, most_groups(schedule), turns, limits)
}
