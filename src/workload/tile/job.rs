//! The defines that make the harness and the library into one case's kernel.

use std::sync::Arc;

use crate::model::axes::Work;
use crate::model::case::Code;
use crate::model::limits::Limits;
use crate::model::values::{Active, Compiler, Input, Layout, Optimize, Scope};
use crate::shader::job::{Finish, Job, Promise, Source, define};
use crate::shader::sources::BUILT_IN;
use crate::workload::Recipe;
use crate::workload::library::{self, constant};

pub fn scan(recipe: &Recipe, work: &Work, code: Code, label: String) -> Job {
    let user = match code {
        Code::Custom(index) => recipe.kernels.get(index),
        _ => None,
    };
    let mut defines = library::defines(work, code, recipe.limits);
    // A user's kernel has the library only for its loads and stores.
    if user.is_none() || work.layout == Layout::Ordered {
        let shuffle_up = library::has_shuffle_up(recipe.limits);
        defines.extend(library::settings(work, code, shuffle_up));
    }
    defines.extend([
        define("BENCH_ACTIVE", constant("BENCH", work.active)),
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
    if let Some(kernel) = user {
        // The kernel can't change these by mistake; see bench_after_kernel.hlsli.
        defines.extend([
            define("BENCH_OP", constant("SCAN", work.op)),
            define("BENCH_KIND", constant("SCAN", work.scan)),
            define("BENCH_TYPE", constant("SCAN", work.ty)),
            define("BENCH_ITEMS", work.items),
            define("BENCH_SUBGROUP_SIZE", work.subgroup),
            define("BENCH_WORKGROUP_SIZE", work.workgroup),
        ]);
        defines.extend(kernel.defines.iter().cloned());
    }
    Job {
        label,
        source: Source {
            compiler: work.compiler,
            entry: "bench.hlsl".into(),
            defines,
            debug_info: recipe.debug_info.into(),
            sources: Arc::clone(user.map_or(&BUILT_IN, |kernel| &kernel.sources)),
            kernel: user.map(|kernel| kernel.folders.clone()),
        },
        finish: Finish {
            optimize: work.optimize == Optimize::On,
            debug_info: recipe.debug_info,
            workgroup: Some(work.workgroup),
        },
        promise: match code {
            Code::Native => Promise::Native {
                op: work.op,
                ty: work.ty,
                kind: library::native_kind(work),
            },
            Code::Emulated if work.active == Active::All => Promise::ShufflesOnly,
            Code::Emulated => Promise::ShufflesAndBallots,
            _ => Promise::Nothing,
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
