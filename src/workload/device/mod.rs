//! One scan over a whole buffer, or a compaction of one.

mod blocks;
mod cpu;
mod input;
mod job;
mod schedules;
mod steps;
#[cfg(test)]
mod tests;
mod trials;

use super::contents::{InputBuffer, Loading};
use super::expected::{Expected, GUARD};
use super::harness::{INPUT, OUTPUT};
use super::interface::{Design, Kernel, Pass, Recipe, Venue, Workload};
use super::outline::Outline;
use super::scan::common;
use crate::library::settings;
use crate::model::axes::values::{Compiler, Layout, Op, Scan, Scope, Variant};
use crate::model::axes::{Axis, Work};
use crate::model::case::code::Code;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::timing::{Bound, Ceilings, Situation};
use crate::model::program::Program;
use crate::model::program::buffers::Buffers;
use crate::model::program::build::Module;
use crate::model::trial::Trial;

pub struct DeviceScans;

static OUTLINE: Outline = Outline {
    name: "whole buffers",
    scopes: &[Scope::Device],
    op: None,
    axes: &[Axis::Values, Axis::InPlace, Axis::Segments, Axis::Size],
    shapes: None,
    layout: Some(Layout::Ordered),
    situations: &[Situation::Buffer, Situation::Cold],
    describe: |work| common::describe(work, "the whole buffer"),
    needs: |_| vec!["A whole buffer is scanned in memory order; its export has the recipe."],
};

impl Workload for DeviceScans {
    fn outline(&self) -> &'static Outline {
        &OUTLINE
    }

    fn candidates(&self, variant: Variant, work: &Work, limits: &Limits) -> Vec<Code> {
        let forms = schedules::forms(work, limits);
        if variant == Variant::Tuned && !forms.is_empty() {
            return forms.into_iter().map(Code::Tuned).collect();
        }
        // Tuned has no form only where the emulated scan can't run, and for its reason.
        let all = schedules::all(work, limits).into_iter();
        all.map(|it| Code::Scheduled(variant, it)).collect()
    }

    fn check_support(&self, code: Code, work: &Work, limits: &Limits) -> Result<(), Unsupported> {
        common::check_axes(work)?;
        schedules::check_support(code, work, limits)
    }

    fn design(&self, code: Code, work: &Work, recipe: &Recipe) -> Design {
        let schedule = code.schedule();
        let shader = schedule.map(|schedule| job::scan(recipe, work, code, schedule));
        Design {
            shaders: Vec::from_iter(shader),
            defines: settings::of(work, code, settings::has_shuffle_up(recipe.limits)),
            groups: schedule.map(|schedule| schedules::groups(work, schedule, recipe.limits)),
        }
    }

    fn buffers(&self, code: Code, work: &Work, limits: &Limits) -> Buffers {
        let Some(schedule) = code.schedule() else {
            return Buffers::default();
        };
        let elements = work.elements.max(trials::longest(schedule));
        // WGSL reaches single elements through vectors of 16 bytes.
        let unit = if work.compiler == Compiler::Wgsl {
            16
        } else {
            1
        };
        let bytes_of = |elements: u64| (elements * work.ty.bytes()).next_multiple_of(unit);
        let bytes = bytes_of(elements.into());
        let guarded = bytes_of(u64::from(elements) + u64::from(GUARD));
        steps::state(work, schedule, elements)
            .with(INPUT, bytes)
            .with(OUTPUT, guarded.min(limits.max_buffer_bytes))
    }

    fn trials(&self, code: Code, plain: &Trial, venue: Venue) -> Vec<Trial> {
        code.schedule().map_or(Vec::new(), |schedule| {
            let short = trials::short(plain, schedule);
            common::trials_for(venue, short, trials::simulated(plain, schedule))
        })
    }

    fn inputs(&self, trial: &Trial) -> Vec<InputBuffer> {
        let fill = Loading::ByKernel(job::fill(&trial.work), steps::fill(trial));
        common::inputs(trial, cpu::input(trial), fill)
    }

    fn program(&self, kernel: &Kernel, trial: &Trial, pass: Pass, _: &Limits) -> Program {
        let schedule = kernel.code.schedule();
        schedule.map_or(Program::default(), |schedule| {
            steps::program(kernel, schedule, trial, pass)
        })
    }

    fn expected(&self, trial: &Trial, edited: Option<&[u8]>) -> Expected {
        cpu::expected(trial, edited)
    }

    /// A copy of as many bytes. A compaction stores half of what it loads, and a total one element
    /// for each segment. Heads are left out.
    fn bound(&self, trial: &Trial, ceilings: &Ceilings, _: Option<&Module>) -> Option<Bound> {
        let work = &trial.work;
        let share = match (work.op, work.scan) {
            (Op::Compact, _) => 0.5,
            (_, Scan::Total) if work.has_segments() => 1.0 / f64::from(work.segments),
            (_, Scan::Total) => 0.0,
            _ => 1.0,
        };
        let bytes = (work.ty.bytes() as f64 + work.output_type().bytes() as f64 * share) / 2.0;
        Some(Bound {
            name: "copy".into(),
            elements_per_second: ceilings.copy_bytes_per_second? / bytes,
        })
    }
}
