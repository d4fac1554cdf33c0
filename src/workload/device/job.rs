//! The defines that make the harness and the library into one case's kernel.

use crate::library::settings::{self, constant, row_scan};
use crate::model::axes::Work;
use crate::model::axes::values::Op;
use crate::model::case::code::Code;
use crate::model::case::schedule::Schedule;
use crate::model::program::build::Shader;
use crate::shader::job::{Job, define};
use crate::workload::harness::Helper;
use crate::workload::hooks;
use crate::workload::interface::Recipe;

pub fn scan(recipe: &Recipe, work: &Work, code: Code, schedule: Schedule) -> Shader<Job> {
    let row = row_scan(work, schedule);
    let mut defines = settings::of(work, code, settings::has_shuffle_up(recipe.limits));
    defines.extend([
        define("BENCH_OP", constant("SGB", row.op)),
        define("BENCH_KIND", constant("SGB", row.scan)),
        define("BENCH_TYPE", constant("SGB", work.ty)),
        define("BENCH_IN_PLACE", u8::from(work.is_in_place())),
    ]);
    hooks::shader("device.hlsl", defines, recipe, &row, code, schedule)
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
