//! What the kernels over a whole buffer share: their job, and the hooks of shaders/harness/bench_hooks.hlsli.

use std::sync::Arc;

use super::interface::Recipe;
use crate::library::settings::{native_kind, native_op, row_code};
use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::case::schedule::Schedule;
use crate::model::device::Kind;
use crate::model::program::build::Shader;
use crate::model::trial::Trial;
use crate::shader::front_end;
use crate::shader::job::{Defines, Finish, Job, Promise, Source, define};
use crate::shader::sources::BUILT_IN;

pub const PHASE_LANES: u32 = 2;
/// `--withhold` shares a word with the phases.
const PHASES: u32 = 4;
/// A CPU has few workgroups running, and lavapipe counts each poll against its limit on loops.
const CPU_PATIENCE: u32 = 2;

/// Phase 1, with the share of tiles that withhold their totals, out of 2^32.
pub fn working_phase(trial: &Trial) -> u32 {
    let share = |tiles: u32| {
        let share = (1u64 << 32).div_ceil(tiles.max(1).into());
        let rounded = share.next_multiple_of(PHASES.into());
        u32::try_from(rounded).unwrap_or(PHASES.wrapping_neg())
    };
    1 + trial.withhold.map_or(0, share)
}

/// `row` is the subgroup scan that the kernel is built on.
pub fn shader(
    entry: &str,
    mut defines: Defines,
    recipe: &Recipe,
    row: &Work,
    code: Code,
    schedule: Schedule,
) -> Shader<Job> {
    defines.push(define("BENCH_INVOCATIONS", schedule.workgroup));
    defines.extend(front_end::defines(row.compiler, recipe.limits));
    if recipe.limits.kind == Kind::Cpu {
        defines.push(define("SGB_PATIENCE", CPU_PATIENCE));
    }
    let job = Job {
        label: String::new(),
        source: Source {
            compiler: row.compiler,
            entry: entry.into(),
            defines,
            dialect: Default::default(),
            debug_info: recipe.debug_info.into(),
            sources: Arc::clone(&BUILT_IN),
            kernel: None,
        },
        finish: Finish {
            optimize: row.is_optimized(),
            debug_info: recipe.debug_info,
            ..Finish::default()
        },
        promise: match row_code(code) {
            Code::Native => Promise::NativeAndTotals {
                op: native_op(row),
                ty: row.ty,
                kind: native_kind(row),
            },
            Code::Emulated => Promise::ShufflesAndBallots,
            _ => Promise::Nothing,
        },
        weight: schedule.items,
    };
    Shader {
        has_hooks: true,
        ..job.into_shader(schedule.workgroup)
    }
}
