//! The defines that make the harness and the library into one case's kernel.

use std::sync::Arc;

use crate::library::settings::{self, constant};
use crate::library::state::total_words;
use crate::model::axes::Work;
use crate::model::axes::values::{Active, Input, Layout, Op, Scan, Scope};
use crate::model::case::code::Code;
use crate::model::device::Feature;
use crate::model::device::limits::Limits;
use crate::model::program::build::Shader;
use crate::shader::front_end;
use crate::shader::job::{Finish, Job, Promise, Source, define};
use crate::shader::sources::{self, BUILT_IN};
use crate::workload::harness::Helper;
use crate::workload::interface::{Design, Recipe};

pub fn scan(recipe: &Recipe, work: &Work, code: Code) -> Design {
    let user = match code {
        Code::Custom(index) => recipe.kernels.get(index),
        _ => None,
    };
    let shuffle_up = settings::has_shuffle_up(recipe.limits);
    let counts_lanes = uses_lane_count(work, code) && recipe.limits.has(Feature::Ballot);
    let mut defines = vec![
        define("ITEMS", work.items),
        define("SUBGROUP_SIZE", work.subgroup),
    ];
    if work.scope == Scope::Workgroup || user.is_some() {
        defines.push(define("WORKGROUP_SIZE", work.workgroup));
    }
    if !counts_lanes {
        defines.push(define("SGB_LANE_COUNT", work.subgroup));
    }
    // A user's kernel has the library only for its loads and stores.
    if user.is_none() || work.layout == Layout::Ordered {
        defines.extend(settings::of(work, code, shuffle_up));
    }
    defines.extend([
        define("BENCH_OP", constant("SGB", work.op)),
        define("BENCH_KIND", constant("SGB", work.scan)),
        define("BENCH_TYPE", constant("SGB", work.ty)),
        define("BENCH_SEGMENTS", u8::from(work.has_segments())),
        define("BENCH_ACTIVE", constant("BENCH", work.active)),
        define("BENCH_LAYOUT", constant("BENCH", work.layout)),
        define("BENCH_INLINE", u8::from(work.input == Input::Inline)),
        define(
            "BENCH_WORKGROUP_SCOPE",
            u8::from(work.scope == Scope::Workgroup),
        ),
        define("BENCH_CUSTOM", u8::from(user.is_some())),
        define("BENCH_UNROLL", work.unroll()),
        define("BENCH_UNROLLED", constant("BENCH_TIMES", work.unroll())),
    ]);
    defines.extend(front_end::defines(work.compiler, recipe.limits));
    if let Some(kernel) = user {
        for (name, value) in &mut defines {
            *name = sources::for_harness(name);
            *value = sources::for_harness(value);
        }
        defines.extend([
            define("SCAN_OP", constant("SCAN", work.op)),
            define("SCAN_KIND", constant("SCAN", work.scan)),
            define("SCAN_TYPE", constant("SCAN", work.ty)),
            define("SCAN_SEGMENTS", u8::from(work.has_segments())),
            define("SCAN_SHUFFLE_UP", u8::from(shuffle_up)),
            // The kernel can't change the sizes by mistake; see bench_after_kernel.hlsli.
            define("BENCH_ITEMS", work.items),
            define("BENCH_SUBGROUP_SIZE", work.subgroup),
            define("BENCH_WORKGROUP_SIZE", work.workgroup),
        ]);
        defines.extend(kernel.defines.iter().cloned());
    }
    let (op, ty) = (settings::native_op(work), work.ty);
    let kind = settings::native_kind(work);
    let job = Job {
        label: String::new(),
        source: Source {
            compiler: work.compiler,
            entry: "bench.hlsl".into(),
            defines,
            dialect: user
                .map(|kernel| kernel.dialect.clone())
                .unwrap_or_default(),
            debug_info: recipe.debug_info.into(),
            sources: Arc::clone(user.map_or(&BUILT_IN, |kernel| &kernel.sources)),
            kernel: user.map(|kernel| kernel.folders.clone()),
        },
        finish: Finish {
            optimize: work.is_optimized(),
            debug_info: recipe.debug_info,
            workgroup: Some(work.workgroup),
            ..Finish::default()
        },
        promise: match code {
            // The count of lanes is a ballot's total.
            Code::Native if counts_lanes && op == Op::Ballot => {
                Promise::NativeAndTotals { op, ty, kind }
            }
            Code::Native => Promise::Native { op, ty, kind },
            Code::Emulated
                if work.active == Active::All && !counts_lanes && !work.has_segments() =>
            {
                Promise::ShufflesOnly
            }
            Code::Emulated => Promise::ShufflesAndBallots,
            _ => Promise::Nothing,
        },
        weight: (work.items + 4) * total_words(work, ty.words()),
    };
    Design {
        shaders: vec![job.into_shader(work.workgroup)],
        defines: match user {
            Some(_) => Vec::new(),
            None => settings::of(work, code, shuffle_up),
        },
        groups: None,
    }
}

/// Whether the kernel's speed could depend on counting its lanes, as an export does. The others
/// are told, and so need no ballot.
fn uses_lane_count(work: &Work, code: Code) -> bool {
    let spans_lanes = work.scope == Scope::Workgroup || work.scan == Scan::Reduce;
    work.layout == Layout::Ordered
        || work.has_partial_subgroup()
        || spans_lanes && !code.is_custom()
}

pub fn harness(work: &Work, limits: &Limits) -> Option<Shader<Job>> {
    let recipe = Recipe {
        kernels: &[],
        limits,
        debug_info: false,
    };
    let mut shader = scan(&recipe, work, Code::Emulated).shaders.pop()?;
    shader.body.label = "harness".into();
    shader.body.source.defines.push(define("BENCH_NO_SCAN", 1));
    Some(shader)
}

pub fn fill(work: &Work) -> Helper {
    let defines = vec![
        ("BENCH_OP", constant("SGB", work.op)),
        ("BENCH_TYPE", constant("SGB", work.ty)),
    ];
    Helper("fill", defines)
}
