//! Scans over one subgroup or one workgroup, each of which covers a tile of its own.

mod active;
mod ceiling;
mod cpu;
mod job;
mod steps;
#[cfg(test)]
mod tests;
mod trials;
mod words;

use super::contents::{InputBuffer, Loading};
use super::expected::Expected;
use super::harness::{BINDINGS, INPUT, OUTPUT};
use super::interface::{Design, Kernel, Pass, Recipe, Venue, Workload};
use super::outline::Outline;
use super::scan::{common, heads};
use crate::library::forms;
use crate::model::axes::values::{Active, Compiler, Input, Scan, Scope, Variant};
use crate::model::axes::{Axis, Work};
use crate::model::case::code::Code;
use crate::model::device::Quirk;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::Hint;
use crate::model::outcome::finished::Built;
use crate::model::outcome::timing::{Bound, Ceilings, Situation};
use crate::model::program::Program;
use crate::model::program::buffers::Buffers;
use crate::model::program::build::{Module, Shader};
use crate::model::trial::Trial;
use crate::shader::job::Job;
use crate::shader::{inspect, spirv};

pub struct TileScans;

static OUTLINE: Outline = Outline {
    name: "tiles",
    scopes: &[Scope::Subgroup, Scope::Workgroup],
    op: None,
    axes: &[Axis::Active, Axis::Segments],
    shapes: Some((&[1, 4, 16], 256)),
    layout: None,
    situations: &[Situation::Repeated, Situation::Latency, Situation::Once],
    describe: words::describe,
    needs: words::needs,
};

impl Workload for TileScans {
    fn outline(&self) -> &'static Outline {
        &OUTLINE
    }

    fn candidates(&self, variant: Variant, work: &Work, limits: &Limits) -> Vec<Code> {
        match variant {
            Variant::Native => vec![Code::Native],
            Variant::Emulated => vec![Code::Emulated],
            Variant::Tuned => {
                let codes = forms::candidates(work, limits).into_iter().map(Code::Tuned);
                let runs = |code| forms::check_support(code, work, limits).is_ok();
                // No form runs only where the emulated scan can't, and for its reason.
                match codes.clone().any(runs) {
                    true => codes.collect(),
                    false => vec![Code::Emulated],
                }
            }
        }
    }

    fn check_support(&self, code: Code, work: &Work, limits: &Limits) -> Result<(), Unsupported> {
        common::check_axes(work)?;
        limits.required_size(work.subgroup, work.workgroup)?;
        if limits.grid(work.groups())[1] > limits.max_groups[1] {
            return Err(Unsupported::TooManyWorkgroups(work.groups()));
        }
        if code.schedule().is_some() {
            return Err(Unsupported::NoSuchForm);
        }
        forms::check_support(code, work, limits)
    }

    fn design(&self, code: Code, work: &Work, recipe: &Recipe) -> Design {
        job::scan(recipe, work, code)
    }

    fn buffers(&self, _: Code, work: &Work, _: &Limits) -> Buffers {
        let patterns = trials::pattern_work(work);
        heads::buffers(work, work.elements.max(patterns.elements))
            .with(INPUT, patterns.bytes())
            .with(OUTPUT, patterns.bytes())
    }

    fn trials(&self, code: Code, plain: &Trial, venue: Venue) -> Vec<Trial> {
        common::trials_for(venue, trials::short(plain, code), trials::simulated(plain))
    }

    fn inputs(&self, trial: &Trial) -> Vec<InputBuffer> {
        let fill = match trial.work.input {
            Input::Buffer => Loading::ByKernel(job::fill(&trial.work), steps::fill(trial)),
            Input::Inline => Loading::Never,
        };
        let mut inputs = common::inputs(trial, cpu::input(trial), fill);
        if trial.work.active != Active::All {
            inputs.push(InputBuffer {
                elements: cpu::active(trial),
                loading: Loading::Never,
                plainest: Vec::new(),
            });
        }
        inputs
    }

    fn program(&self, kernel: &Kernel, trial: &Trial, pass: Pass, limits: &Limits) -> Program {
        let constants = match pass {
            Pass::Timed | Pass::Captured | Pass::Checked => steps::scan(trial),
            Pass::Lanes(_) => steps::lane_probe(trial),
        };
        let mut bindings = BINDINGS;
        if trial.work.has_segments() {
            bindings[2] = heads::HEAD_BITS;
        }
        let dispatch = constants.dispatch_on(bindings, kernel.pipelines[0], limits);
        Program::new(Buffers::default(), vec![dispatch])
    }

    fn expected(&self, trial: &Trial, edited: Option<&[u8]>) -> Expected {
        Expected {
            trial: *trial,
            outputs: vec![cpu::output(trial, edited)],
            kept: None,
        }
    }

    /// One tile, unless a kernel would wait at a barrier for the subgroups that have left.
    fn alone(&self, work: &Work, modules: &[&Module]) -> Option<Work> {
        let has_barriers = |module: &&Module| inspect::has_own_barriers(&module.words);
        if modules.iter().any(has_barriers) {
            return Some(work.prefix(1));
        }
        Some(Work {
            elements: work.tile_size(),
            ..*work
        })
    }

    fn harness(&self, work: &Work, limits: &Limits) -> Option<Shader<Job>> {
        job::harness(work, limits)
    }

    fn bound(&self, trial: &Trial, ceilings: &Ceilings, module: Option<&Module>) -> Option<Bound> {
        let work = &trial.work;
        let shuffles = module.map_or(0, |module| inspect::count_shuffles(&module.words));
        let shuffles = ceiling::shuffles_each_round(work, shuffles);
        ceiling::bound(ceilings, work, trial.loops, shuffles)
    }

    fn hints(&self, trial: &Trial, built: &Built, limits: &Limits) -> Vec<Hint> {
        let mut hints = Vec::new();
        // The short trials pass before a longer one is blamed, so its length is the suspect.
        if limits.has_quirk(Quirk::LoopsAreCutShort) && trial.loops > trial.work.round_copies() {
            hints.push(Hint::LoopsCutShort);
        }
        let (Some(Code::Custom(_)), Some(module)) = (built.code, built.main_module()) else {
            return hints;
        };
        // One round is tried first, so it was right.
        if trial.loops > 1 {
            hints.push(Hint::LaterRound);
        }
        let has_inclusive_scan = spirv::instructions(&module.words)
            .any(|instruction| instruction.scan_kind() == Some(Scan::Inclusive));
        if trial.work.compiler == Compiler::Shaderc && has_inclusive_scan {
            hints.push(Hint::ShadercPrefix);
        }
        hints
    }
}
