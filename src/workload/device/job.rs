//! The defines that make the harness and the library into one case's kernel.

use std::sync::Arc;

use crate::library::settings::{self, constant, row_code, row_scan};
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Optimize};
use crate::model::case::code::Code;
use crate::model::case::schedule::Schedule;
use crate::model::device::Kind;
use crate::model::program::build::Shader;
use crate::shader::job::{Finish, Job, Promise, Source, define};
use crate::shader::sources::BUILT_IN;
use crate::workload::harness::Helper;
use crate::workload::interface::Recipe;

/// A CPU has few workgroups running, and lavapipe counts each poll against its limit on loops.
const CPU_PATIENCE: u32 = 2;

pub fn scan(recipe: &Recipe, work: &Work, code: Code, schedule: Schedule) -> Shader<Job> {
    let mut defines = settings::of(work, code, settings::has_shuffle_up(recipe.limits));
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
    let job = Job {
        label: String::new(),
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
            ..Finish::default()
        },
        promise: match row_code(code) {
            Code::Native => Promise::NativeAndTotals {
                op: row.op,
                ty: row.ty,
                kind: settings::native_kind(&row),
            },
            Code::Emulated => Promise::ShufflesAndBallots,
            _ => Promise::Nothing,
        },
        weight: schedule.items,
    };
    Shader {
        has_hooks: true,
        ..Shader::new(job, schedule.workgroup)
    }
}

pub fn fill(work: &Work) -> Helper {
    let compacts = work.op == Op::Compact;
    let op = if compacts { Op::Plus } else { work.op };
    let defines = vec![
        ("BENCH_OP", constant("SGB", op)),
        ("BENCH_TYPE", constant("SGB", work.ty)),
        ("BENCH_COMPACTS", u8::from(compacts).to_string()),
    ];
    Helper("device_fill", defines)
}
