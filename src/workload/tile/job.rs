//! The defines that make the harness and the library into one case's kernel.

use std::sync::Arc;

use crate::model::axes::Work;
use crate::model::case::Code;
use crate::model::device::{Feature, Quirk};
use crate::model::limits::Limits;
use crate::model::values::{Compiler, Input, Optimize, Scan, Scope};
use crate::shader::front_end;
use crate::shader::job::{Defines, Finish, Job, Promise, Source, define};
use crate::shader::sources::BUILT_IN;
use crate::workload::Recipe;

/// `SCAN_PLUS` from `SCAN` and `plus`.
fn constant(prefix: &str, value: impl ToString) -> String {
    format!("{prefix}_{}", value.to_string().to_uppercase())
}

/// The defines that select a scan from the library, as an engine would set them.
pub fn library_defines(work: &Work, code: Code, limits: &Limits) -> Defines {
    let mut defines = vec![
        define("SCAN_OP", constant("SCAN", work.op)),
        define("SCAN_KIND", constant("SCAN", work.scan)),
        define("SCAN_TYPE", constant("SCAN", work.ty)),
        define("ITEMS", work.items),
        define("SUBGROUP_SIZE", work.subgroup),
    ];
    if work.scope == Scope::Workgroup || code.variant().is_none() {
        defines.push(define("WORKGROUP_SIZE", work.workgroup));
    }
    defines.extend(
        code.variant()
            .map(|variant| define("SCAN_VARIANT", constant("SCAN", variant))),
    );
    if let Code::Tuned(form) = code {
        let parameter = |name, value: String| define(name, constant(name, value));
        defines.push(parameter("SCAN_LANES", form.lanes.to_string()));
        defines.extend(
            form.order
                .map(|order| parameter("SCAN_ORDER", order.to_string())),
        );
        defines.extend(
            form.across
                .map(|across| parameter("SCAN_ACROSS", across.to_string())),
        );
    }
    if !limits.has(Feature::ShuffleRelative) || limits.has_quirk(Quirk::ShuffleUpCrashes) {
        defines.push(define("SCAN_SHUFFLE_UP", 0));
    }
    defines
}

/// The kind of scan that runs across lanes; `SCAN_CARRY` in scan_items.hlsli.
fn carry_kind(work: &Work) -> Scan {
    if work.scan == Scan::Inclusive && work.items > 1 {
        Scan::Exclusive
    } else {
        work.scan
    }
}

pub fn scan(recipe: &Recipe, work: &Work, code: Code, label: String) -> Job {
    let user = match code {
        Code::Custom(index) => recipe.kernels.get(index),
        _ => None,
    };
    let mut defines = library_defines(work, code, recipe.limits);
    defines.extend([
        define("BENCH_LAYOUT", constant("BENCH", work.layout)),
        define("BENCH_INLINE", u8::from(work.input == Input::Inline)),
        define(
            "BENCH_WORKGROUP_SCOPE",
            u8::from(work.scope == Scope::Workgroup),
        ),
        define("BENCH_CUSTOM", u8::from(user.is_some())),
        define("BENCH_UNROLL", work.unroll()),
        define("BENCH_UNROLLED", constant("SCAN_TIMES", work.unroll())),
    ]);
    let kind = carry_kind(work);
    let pin = user
        .is_none()
        .then(|| front_end::of(work.compiler).pin_scans(kind, &mut defines))
        .flatten();
    Job {
        label,
        source: Source {
            compiler: work.compiler,
            entry: "bench.hlsl".into(),
            defines,
            debug_info: recipe.debug_info,
            sources: Arc::clone(user.map_or(&BUILT_IN, |kernel| &kernel.sources)),
        },
        finish: Finish {
            optimize: work.optimize == Optimize::On,
            debug_info: recipe.debug_info,
            workgroup: Some(work.workgroup),
            pin,
        },
        promise: match code {
            Code::Native => Promise::Native {
                op: work.op,
                ty: work.ty,
                kind,
            },
            Code::Emulated => Promise::ShufflesOnly,
            Code::Tuned(_) | Code::Custom(_) => Promise::Nothing,
        },
        weight: work.items,
    }
}

pub fn harness(work: &Work, limits: &Limits) -> Job {
    let recipe = Recipe {
        kernels: &[],
        limits,
        debug_info: false,
    };
    let mut job = scan(&recipe, work, Code::Emulated, "harness".into());
    job.source.defines.push(define("BENCH_NO_SCAN", 1));
    job
}

pub fn fill(work: &Work, compiler: Compiler) -> Job {
    let defines = [
        ("SCAN_OP", constant("SCAN", work.op)),
        ("SCAN_TYPE", constant("SCAN", work.ty)),
        // The library insists on one. The kernel takes the real size at run time.
        ("SUBGROUP_SIZE", "4".into()),
    ];
    Job::helper(compiler, "fill", &defines)
}
