//! The host's side of the sort: its settings, and the sizes of its shared memory and its state.

use super::settings::{constant, parameter};
use super::state::State;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Scan, Scope, Type, Variant};
use crate::model::case::code::Code;
use crate::model::case::form::Lanes;
use crate::model::case::schedule::{Algorithm, Schedule};
use crate::shader::job::{Defines, define};

pub const DIGIT_BITS: u32 = 8;
const DIGITS: u64 = 1 << DIGIT_BITS;
/// The most workgroups that count the digits for `direct`. Each adds to every count at its end.
pub const COUNTING_GROUPS: u32 = 512;

/// What a case's device had, of the instructions that a sort can do without.
#[derive(Clone, Copy)]
pub struct Offered {
    pub shuffle_up: bool,
    pub partition: bool,
}

pub fn passes(work: &Work) -> u32 {
    work.sorted_bits().div_ceil(DIGIT_BITS)
}

/// The subgroup scan that adds up the counts of digits.
pub fn digit_scan(work: &Work) -> Work {
    Work {
        scope: Scope::Subgroup,
        op: Op::Plus,
        scan: Scan::Inclusive,
        ty: Type::U32,
        items: 1,
        ..*work
    }
}

/// The settings of sgb_scan.h. The kernel that is measured and an export both get these.
pub fn settings(work: &Work, code: Code, schedule: Schedule, offered: Offered) -> Defines {
    let (lanes, rank) = match code {
        Code::Tuned(form) => ("select", form.lanes),
        Code::Scheduled(Variant::Native, _) if offered.partition => ("native", Lanes::Partition),
        Code::Scheduled(Variant::Native, _) => ("native", Lanes::Ballots),
        _ => ("textbook", Lanes::Ballots),
    };
    let mut settings = vec![
        define("SGB_SORT", constant("SGB", work.ty)),
        define("SGB_VALUES", u8::from(work.has_values())),
        parameter("SGB_RANK", rank),
        parameter("SGB_LANES", lanes),
        define("SGB_SUBGROUP_SIZE", work.subgroup),
        define("SGB_WORKGROUP_SIZE", schedule.workgroup),
        parameter("SGB_DEVICE", schedule.algorithm),
        define("SGB_DEVICE_ROWS", schedule.items),
    ];
    settings.extend((!offered.shuffle_up).then(|| define("SGB_SHUFFLE_UP", 0)));
    settings
}

/// As sgb_sort_shared.h lays it out, with a few words to spare for flags and tickets.
pub fn shared_bytes(work: &Work, schedule: Schedule) -> u64 {
    let tile = u64::from(schedule.tile_size()) * work.ty.bytes() / 4;
    let bin_sets = u64::from(schedule.workgroup.div_ceil(2 * work.subgroup));
    let room = tile.max(DIGITS * bin_sets.max(work.ty.bytes()));
    4 * (room + DIGITS + 64 + 8)
}

/// For at most so many workgroups. A single pass needs its fixed part zeroed before each sort.
pub fn state(work: &Work, schedule: Schedule, groups: u32) -> State {
    let counts = 4 * DIGITS;
    match schedule.algorithm {
        Algorithm::TwoPass => State {
            fixed: u64::from(groups) * counts,
            each: 0,
            tiles: 1,
        },
        _ => State {
            fixed: 128 + work.ty.bytes() * counts,
            each: 2 * counts,
            tiles: 1,
        },
    }
}
