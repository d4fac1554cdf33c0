//! Scans over one subgroup or one workgroup, each of which covers a tile of its own.

mod active;
mod ceiling;
pub(super) mod forms;
mod job;
mod reference;
mod steps;
#[cfg(test)]
mod tests;
mod trials;

use super::harness::Room;
use super::{Expected, Kernel, Recipe, Workload, library};
use crate::model::axes::Work;
use crate::model::axes::values::{Compiler, Input, Scan};
use crate::model::case::Group;
use crate::model::case::code::Code;
use crate::model::case::form::Form;
use crate::model::device::Quirk;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::Hint;
use crate::model::outcome::timing::{Bound, Ceilings};
use crate::model::program::build::Module;
use crate::model::program::{PipelineId, Step};
use crate::model::settings::Mode;
use crate::model::trial::{Mismatch, Trial};
use crate::shader::job::{Defines, Job};
use crate::shader::{inspect, spirv};

pub struct TileScans;

impl Workload for TileScans {
    fn check_support(&self, code: Code, work: &Work, limits: &Limits) -> Result<(), Unsupported> {
        forms::check_support(code, work, limits)
    }

    fn forms(&self, work: &Work, limits: &Limits) -> Vec<Form> {
        forms::candidates(work, limits)
    }

    fn job(&self, recipe: &Recipe, work: &Work, code: Code, label: String) -> Job {
        job::scan(recipe, work, code, label)
    }

    fn settings(&self, work: &Work, code: Code, shuffle_up: bool) -> Defines {
        library::settings(work, code, shuffle_up)
    }

    fn room(&self, group: &Group, mode: Mode, limits: &Limits) -> Room {
        let work = match mode {
            Mode::Time => group.work.filling(limits.uncached_bytes()),
            _ => group.work,
        };
        let patterns = trials::pattern_work(&work).bytes();
        let output = work.bytes().max(patterns);
        Room {
            input: match work.input {
                Input::Buffer => output,
                Input::Inline => patterns,
            },
            output,
            ..Room::default()
        }
    }

    fn harness_job(&self, work: &Work, limits: &Limits) -> Option<Job> {
        Some(job::harness(work, limits))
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

    fn input_job(&self, work: &Work, compiler: Compiler) -> Job {
        job::fill(work, compiler)
    }

    fn input_steps(&self, trial: &Trial, fill: PipelineId, limits: &Limits) -> Vec<Step> {
        vec![steps::fill(trial).dispatch(fill, limits)]
    }

    fn steps(&self, trial: &Trial, kernel: Kernel, limits: &Limits) -> Vec<Step> {
        vec![steps::scan(trial).dispatch(kernel.pipeline, limits)]
    }

    fn lane_probe(&self, trial: &Trial, kernel: Kernel, limits: &Limits) -> Vec<Step> {
        vec![steps::lane_probe(trial).dispatch(kernel.pipeline, limits)]
    }

    fn short_trials(&self, trial: &Trial, _: Kernel, code: Code) -> Vec<Trial> {
        trials::short(trial, code)
    }

    fn simulated_trials(&self, trial: &Trial, _: Kernel) -> Vec<Trial> {
        trials::simulated(trial)
    }

    fn input(&self, trial: &Trial, first_tile: u32, tiles: u32) -> Vec<u8> {
        reference::input(trial, first_tile, tiles)
    }

    fn active(&self, trial: &Trial, first_tile: u32, tiles: u32) -> Vec<u8> {
        reference::active(trial, first_tile, tiles)
    }

    fn scanned(&self, trial: &Trial, input: &[u8]) -> (Vec<u8>, Option<u32>) {
        (reference::scanned(trial, input), None)
    }

    fn expected(&self, trial: &Trial) -> Box<dyn Expected> {
        Box::new(*trial)
    }

    fn first_mismatch(
        &self,
        trial: &Trial,
        first_tile: u32,
        expected: &[u8],
        actual: &[u8],
    ) -> Option<Mismatch> {
        reference::first_mismatch(trial, first_tile, expected, actual)
    }

    fn hints(&self, trial: &Trial, code: Code, module: &Module, limits: &Limits) -> Vec<Hint> {
        let mut hints = Vec::new();
        // The short trials pass before a longer one is blamed, so its length is the suspect.
        if limits.has_quirk(Quirk::LoopsAreCutShort) && trial.loops > trial.work.round_copies() {
            hints.push(Hint::LoopsCutShort);
        }
        // One round is tried first, so it was right.
        if code.is_custom() && trial.loops > 1 {
            hints.push(Hint::LaterRound);
        }
        let has_inclusive_scan = spirv::instructions(&module.words)
            .any(|instruction| instruction.scan_kind() == Some(Scan::Inclusive));
        if trial.work.compiler == Compiler::Shaderc && code.is_custom() && has_inclusive_scan {
            hints.push(Hint::ShadercPrefix);
        }
        hints
    }

    fn bound(&self, trial: &Trial, ceilings: &Ceilings, module: Option<&Module>) -> Option<Bound> {
        let work = &trial.work;
        let shuffles = module.map_or(0, |module| inspect::count_shuffles(&module.words));
        let shuffles = ceiling::shuffles_each_round(work, shuffles);
        ceiling::bound(ceilings, work, trial.loops, shuffles)
    }
}
