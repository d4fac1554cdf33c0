//! The defines that select a case's scan from the library.

use super::forms::counts_by_ballots;
use crate::model::axes::Work;
use crate::model::axes::values::{Active, Compiler, Op, Scan, Scope, Type, Variant};
use crate::model::case::code::Code;
use crate::model::case::form::Order;
use crate::model::case::schedule::Schedule;
use crate::model::device::limits::Limits;
use crate::model::device::{Feature, Quirk};
use crate::shader::job::{Defines, define};

/// `SGB_PLUS` from `SGB` and `plus`.
pub fn constant(prefix: &str, value: impl ToString) -> String {
    format!("{prefix}_{}", value.to_string().to_uppercase())
}

/// `SGB_LANES` as `SGB_LANES_MASKED`, from `masked`.
pub fn parameter(name: &str, value: impl ToString) -> (String, String) {
    define(name, constant(name, value))
}

pub fn has_shuffle_up(limits: &Limits) -> bool {
    limits.has(Feature::ShuffleRelative) && !limits.has_quirk(Quirk::ShuffleUpCrashes)
}

/// The settings of sgb_scan.h. The kernel that is measured and an export both get these.
pub fn of(work: &Work, code: Code, shuffle_up: bool) -> Defines {
    let Some(schedule) = code.schedule() else {
        return of_tile(work, code, shuffle_up);
    };
    let row = row_scan(work, schedule);
    let mut settings = of_tile(&row, row_code(code), shuffle_up);
    settings.extend([
        define("SGB_WORKGROUP_SIZE", schedule.workgroup),
        parameter("SGB_DEVICE", schedule.algorithm),
        define("SGB_DEVICE_ROWS", schedule.items / row.items),
    ]);
    if work.op == Op::Compact {
        settings.push(define("SGB_COMPACT", constant("SGB", work.ty)));
    }
    if work.writes_indices() {
        settings.push(define("SGB_INDICES", 1));
    }
    settings
}

fn of_tile(work: &Work, code: Code, shuffle_up: bool) -> Defines {
    let every_lane = work.active == Active::All;
    let lanes = match code {
        Code::Tuned(form) => form.lanes.to_string(),
        Code::Native if counts_by_ballots(work) => "ballot_each".into(),
        Code::Native => "native".into(),
        _ if every_lane => "textbook".into(),
        _ => "sparse".into(),
    };
    let (order, across) = match code {
        Code::Tuned(form) => (form.order, form.across.map(|across| across.to_string())),
        _ if work.has_segments() => (None, Some("serial".into())),
        _ => (Some(Order::ScanFirst), Some("textbook".into())),
    };
    let mut settings = vec![
        define("SGB_OP", constant("SGB", work.op)),
        define("SGB_KIND", constant("SGB", work.scan)),
        define("SGB_TYPE", constant("SGB", work.ty)),
        define("SGB_ITEMS", work.items),
        parameter("SGB_ACTIVE", if every_lane { "all" } else { "any" }),
        define("SGB_SUBGROUP_SIZE", work.subgroup),
        parameter("SGB_LANES", lanes),
    ];
    settings.extend(order.map(|order| parameter("SGB_ORDER", order)));
    if work.scope == Scope::Workgroup {
        settings.push(define("SGB_WORKGROUP_SIZE", work.workgroup));
        settings.extend(across.map(|across| parameter("SGB_ACROSS", across)));
    }
    if work.has_segments() {
        settings.push(define("SGB_SEGMENTS", 1));
    }
    if !shuffle_up {
        settings.push(define("SGB_SHUFFLE_UP", 0));
    }
    settings
}

/// The operator of the native instruction that runs across lanes.
pub fn native_op(work: &Work) -> Op {
    match work.op {
        Op::Ballot if !counts_by_ballots(work) => Op::Plus,
        op => op,
    }
}

/// The kind of that instruction; see sgb_subgroup.h.
pub fn native_kind(work: &Work) -> Scan {
    match work.scan {
        _ if work.has_segments() => Scan::Inclusive,
        Scan::Reduce | Scan::Total => Scan::Reduce,
        // shaderc has one kind for each operator, from which the library derives the other.
        _ if work.compiler == Compiler::Shaderc && work.op == Op::Ballot => Scan::Exclusive,
        _ if work.compiler == Compiler::Shaderc => Scan::Inclusive,
        _ if work.items > 1 => Scan::Exclusive,
        kind => kind,
    }
}

/// Whether a subgroup scan of a whole buffer's row takes much more than one of words.
pub fn has_wide_totals(work: &Work) -> bool {
    work.has_segments() || work.ty.is_vector()
}

/// The subgroup scan over one row of a tile: 16 bytes for each lane, or more for wide totals, where the items allow.
/// A compaction's scan counts the elements that are kept.
pub fn row_scan(work: &Work, schedule: Schedule) -> Work {
    let widest = match work.ty {
        Type::F32x3 => 4,
        ty if has_wide_totals(work) => (32 / ty.bytes() as u32).min(8),
        ty => 16 / ty.bytes() as u32,
    };
    let (op, ty) = match work.op {
        Op::Compact => (Op::Plus, Type::U32),
        op => (op, work.ty),
    };
    Work {
        scope: Scope::Subgroup,
        op,
        ty,
        items: widest.min(1 << schedule.items.trailing_zeros()),
        workgroup: schedule.workgroup,
        ..*work
    }
}

/// The code of that scan.
pub fn row_code(code: Code) -> Code {
    match code {
        Code::Scheduled(Variant::Native, _) => Code::Native,
        Code::Scheduled(..) => Code::Emulated,
        other => other,
    }
}
