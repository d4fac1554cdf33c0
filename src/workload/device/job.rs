//! The defines that make the harness and the library into one case's kernel.

use std::sync::Arc;

use crate::model::axes::Work;
use crate::model::axes::values::{Compiler, Op, Optimize, Scope, Type, Variant};
use crate::model::case::code::Code;
use crate::model::case::schedule::Schedule;
use crate::model::device::Kind;
use crate::shader::job::{Defines, Finish, Job, Promise, Source, define};
use crate::shader::sources::BUILT_IN;
use crate::workload::Recipe;
use crate::workload::library::{self, constant, parameter};

/// A CPU has few workgroups running, and lavapipe counts each poll against its limit on loops.
const CPU_PATIENCE: u32 = 2;

/// The subgroup scan over one row of a tile: 16 bytes for each lane, where the items allow.
/// A compaction's scan counts the elements that are kept.
pub fn row_scan(work: &Work, schedule: Schedule) -> Work {
    let widest = 16 / work.ty.bytes() as u32;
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

/// The settings of sgb_scan.h. The kernel that is measured and an export both get these.
pub fn settings(work: &Work, code: Code, shuffle_up: bool) -> Defines {
    let Some(schedule) = code.schedule() else {
        return Defines::new();
    };
    let row = row_scan(work, schedule);
    let mut settings = library::settings(&row, row_code(code), shuffle_up);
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

pub fn scan(recipe: &Recipe, work: &Work, code: Code, label: String) -> Job {
    let mut defines = settings(work, code, library::has_shuffle_up(recipe.limits));
    let (mut promise, mut weight) = (Promise::Nothing, 0);
    if let Some(schedule) = code.schedule() {
        defines.extend([
            define("BenchValue", work.ty.in_shaders()),
            define("BenchOutput", work.output_type().in_shaders()),
            define("BENCH_IN_PLACE", u8::from(work.is_in_place())),
            define("BENCH_INVOCATIONS", schedule.workgroup),
        ]);
        if recipe.limits.kind == Kind::Cpu {
            defines.push(define("SGB_PATIENCE", CPU_PATIENCE));
        }
        let row = row_scan(work, schedule);
        promise = match row_code(code) {
            Code::Native => Promise::NativeAndTotals {
                op: row.op,
                ty: row.ty,
                kind: library::native_kind(&row),
            },
            Code::Emulated => Promise::ShufflesAndBallots,
            _ => Promise::Nothing,
        };
        weight = schedule.items;
    }
    Job {
        label,
        source: Source {
            compiler: work.compiler,
            entry: "device.hlsl".into(),
            defines,
            dialect: Default::default(),
            debug_info: recipe.debug_info.into(),
            sources: Arc::clone(&BUILT_IN),
            kernel: None,
        },
        finish: Finish {
            optimize: work.optimize == Optimize::On,
            debug_info: recipe.debug_info,
            workgroup: None,
            ..Finish::default()
        },
        promise,
        weight,
    }
}

pub fn fill(work: &Work, compiler: Compiler) -> Job {
    let compacts = work.op == Op::Compact;
    let defines = [
        (
            "BENCH_OP",
            constant("SGB", if compacts { Op::Plus } else { work.op }),
        ),
        ("BENCH_TYPE", constant("SGB", work.ty)),
        ("BENCH_COMPACTS", u8::from(compacts).to_string()),
    ];
    Job::helper(compiler, "device_fill", &defines)
}
