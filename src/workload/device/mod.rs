//! One scan over a whole buffer, or a compaction of one.

pub mod forms;
mod input;
mod job;
mod reference;
pub mod state;
pub mod steps;
#[cfg(test)]
mod tests;
mod trials;

use super::harness::Room;
use super::{Expected, Kernel, Recipe, Workload};
use crate::model::axes::Work;
use crate::model::axes::values::{Compiler, Op};
use crate::model::case::Group;
use crate::model::case::code::Code;
use crate::model::case::form::Form;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::Hint;
use crate::model::outcome::timing::{Bound, Ceilings};
use crate::model::program::build::Module;
use crate::model::program::{PipelineId, Step};
use crate::model::settings::Mode;
use crate::model::trial::{Mismatch, Trial};
use crate::shader::job::{Defines, Job};

/// The elements after the output that must stay untouched.
const GUARD: u32 = 64;

pub struct DeviceScans;

impl Workload for DeviceScans {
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
        job::settings(work, code, shuffle_up)
    }

    fn room(&self, group: &Group, mode: Mode, limits: &Limits) -> Room {
        let work = &group.work;
        let codes = group.cases.iter().flat_map(|case| &case.codes);
        let runnable = codes.filter(|&&code| forms::check_support(code, work, limits).is_ok());
        let rooms = runnable.filter_map(|code| code.schedule()).map(|schedule| {
            let elements = work.elements.max(trials::longest(schedule));
            let bytes = u64::from(elements) * work.ty.bytes();
            Room {
                input: bytes,
                output: limits
                    .max_buffer_bytes
                    .min(bytes + u64::from(GUARD) * work.ty.bytes()),
                ..steps::room(work, schedule, elements)
            }
        });
        let mut least = Room::default();
        if mode != Mode::Validate && self.is_cached(work, limits) {
            least.input = limits.uncached_bytes();
            least.output = least.input;
        }
        rooms.fold(least, Room::max)
    }

    fn guard(&self) -> u32 {
        GUARD
    }

    fn harness_job(&self, _: &Work, _: &Limits) -> Option<Job> {
        None
    }

    fn alone(&self, _: &Work, _: &[&Module]) -> Option<Work> {
        None
    }

    fn is_cached(&self, work: &Work, limits: &Limits) -> bool {
        work.bytes() < limits.uncached_bytes()
    }

    fn input_job(&self, work: &Work, compiler: Compiler) -> Job {
        job::fill(work, compiler)
    }

    fn input_steps(&self, trial: &Trial, fill: PipelineId, limits: &Limits) -> Vec<Step> {
        vec![steps::fill(trial).dispatch(fill, limits)]
    }

    fn steps(&self, trial: &Trial, kernel: Kernel, _: &Limits) -> Vec<Step> {
        steps::scans(trial, kernel)
    }

    fn check_steps(&self, trial: &Trial, kernel: Kernel, _: &Limits) -> Vec<Step> {
        if trial.work.is_in_place() {
            steps::copy_and_scan(trial, kernel)
        } else {
            steps::scans(trial, kernel)
        }
    }

    fn lane_probe(&self, _: &Trial, kernel: Kernel, _: &Limits) -> Vec<Step> {
        vec![steps::lane_probe(kernel)]
    }

    fn short_trials(&self, trial: &Trial, kernel: Kernel, _: Code) -> Vec<Trial> {
        let schedule = kernel.launch.map(|(schedule, _)| schedule);
        schedule.map_or(Vec::new(), |schedule| trials::short(trial, schedule))
    }

    fn simulated_trials(&self, trial: &Trial, kernel: Kernel) -> Vec<Trial> {
        let schedule = kernel.launch.map(|(schedule, _)| schedule);
        schedule.map_or(Vec::new(), |schedule| trials::simulated(trial, schedule))
    }

    fn input(&self, trial: &Trial, first: u32, elements: u32) -> Vec<u8> {
        reference::input(trial, first, elements)
    }

    fn active(&self, _: &Trial, _: u32, elements: u32) -> Vec<u8> {
        vec![1; elements as usize]
    }

    fn scanned(&self, trial: &Trial, input: &[u8]) -> (Vec<u8>, Option<u32>) {
        reference::scanned(trial, input)
    }

    fn expected(&self, trial: &Trial) -> Box<dyn Expected> {
        Box::new(reference::Output::of(trial))
    }

    fn first_mismatch(
        &self,
        trial: &Trial,
        first: u32,
        expected: &[u8],
        actual: &[u8],
    ) -> Option<Mismatch> {
        reference::first_mismatch(trial, first, expected, actual)
    }

    fn hints(&self, _: &Trial, _: Code, _: &Module, _: &Limits) -> Vec<Hint> {
        Vec::new()
    }

    /// A copy of as many bytes. A compaction stores half of what it loads.
    fn bound(&self, trial: &Trial, ceilings: &Ceilings, _: Option<&Module>) -> Option<Bound> {
        let work = &trial.work;
        let share = if work.op == Op::Compact { 0.5 } else { 1.0 };
        let bytes = (work.ty.bytes() as f64 + work.output_type().bytes() as f64 * share) / 2.0;
        Some(Bound {
            name: "copy".into(),
            elements_per_second: ceilings.copy_bytes_per_second? / bytes,
        })
    }
}
