//! The kinds of work that can be checked and timed. The planner and the runner know a kind
//! only through [`Workload`].

pub mod device;
mod edges;
pub mod elements;
pub mod harness;
mod input;
pub mod library;
mod operator;
pub mod patterns;
mod tile;

use crate::model::axes::Work;
use crate::model::axes::values::{Compiler, Scope};
use crate::model::case::Group;
use crate::model::case::code::Code;
use crate::model::case::form::Form;
use crate::model::case::schedule::Schedule;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::Hint;
use crate::model::outcome::timing::{Bound, Ceilings};
use crate::model::program::build::Module;
use crate::model::program::{PipelineId, Step};
use crate::model::settings::Mode;
use crate::model::trial::{Mismatch, Trial};
use crate::shader::job::{Defines, Job};
use crate::shader::user::UserKernel;
use harness::Room;

/// What the kernels of one run have in common.
pub struct Recipe<'a> {
    pub kernels: &'a [UserKernel],
    pub limits: &'a Limits,
    pub debug_info: bool,
}

/// A pipeline, and what it takes to dispatch it.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    pub pipeline: PipelineId,
    /// At device scope: its schedule, and its count of workgroups.
    pub launch: Option<(Schedule, u32)>,
}

impl From<PipelineId> for Kernel {
    fn from(pipeline: PipelineId) -> Self {
        Self {
            pipeline,
            launch: None,
        }
    }
}

/// The right output of one trial.
pub trait Expected {
    /// Whole tiles, as they lie in memory.
    fn bytes(&self, first_tile: u32, tiles: u32) -> Vec<u8>;

    /// The count that a compaction gives, at which its output ends.
    fn kept(&self) -> Option<u32> {
        None
    }
}

/// An output is checked in tiles, a few at a time.
pub trait Workload: Sync {
    /// Whether this code can be built for this work, and run on this device.
    fn check_support(&self, code: Code, work: &Work, limits: &Limits) -> Result<(), Unsupported>;

    /// The tuned forms that are worth listing, with the likeliest winner first.
    fn forms(&self, work: &Work, limits: &Limits) -> Vec<Form>;

    fn job(&self, recipe: &Recipe, work: &Work, code: Code, label: String) -> Job;

    /// The settings of sgb_scan.h that the kernel of a built-in code is compiled with.
    fn settings(&self, work: &Work, code: Code, shuffle_up: bool) -> Defines;

    /// What the cases of a group need of the buffers.
    fn room(&self, group: &Group, mode: Mode, limits: &Limits) -> Room;

    /// The tiles after the output that are checked to be untouched.
    fn guard(&self) -> u32 {
        0
    }

    /// The kernel of this work with no scan in it, if that means anything.
    fn harness_job(&self, work: &Work, limits: &Limits) -> Option<Job>;

    /// The least of this work that all these kernels can run by itself. Work that has none is
    /// timed only as it is.
    fn alone(&self, work: &Work, modules: &[&Module]) -> Option<Work>;

    /// Whether this work is timed over a buffer that stays in the caches. Its room then has
    /// [`Limits::uncached_bytes`] in the input and the output, to move it about and to evict it.
    fn is_cached(&self, _work: &Work, _limits: &Limits) -> bool {
        false
    }

    /// The kernel that fills the input buffer.
    fn input_job(&self, work: &Work, compiler: Compiler) -> Job;

    /// Fills the input buffer for a trial, with the pipeline of [`Self::input_job`].
    fn input_steps(&self, trial: &Trial, fill: PipelineId, limits: &Limits) -> Vec<Step>;

    /// What one sample times.
    fn steps(&self, trial: &Trial, kernel: Kernel, limits: &Limits) -> Vec<Step>;

    /// What a check runs, once the input buffer is filled.
    fn check_steps(&self, trial: &Trial, kernel: Kernel, limits: &Limits) -> Vec<Step> {
        self.steps(trial, kernel, limits)
    }

    /// Has each invocation of one workgroup store its lane index, in up to four words.
    fn lane_probe(&self, trial: &Trial, kernel: Kernel, limits: &Limits) -> Vec<Step>;

    /// Small trials that find most faults, those that explain a fault best coming first.
    fn short_trials(&self, trial: &Trial, kernel: Kernel, code: Code) -> Vec<Trial>;

    /// Fewer and smaller ones, which a CPU can run lane by lane.
    fn simulated_trials(&self, trial: &Trial, kernel: Kernel) -> Vec<Trial>;

    /// The input of whole tiles, as it lies in memory.
    fn input(&self, trial: &Trial, first_tile: u32, tiles: u32) -> Vec<u8>;

    /// One byte for each element of whole tiles: 1 if its lane takes part.
    fn active(&self, trial: &Trial, first_tile: u32, tiles: u32) -> Vec<u8>;

    /// The output of one round over any input of the trial's length, and a compaction's count.
    fn scanned(&self, trial: &Trial, input: &[u8]) -> (Vec<u8>, Option<u32>);

    fn expected(&self, trial: &Trial) -> Box<dyn Expected>;

    /// The first wrong element, with the count of all that are.
    fn first_mismatch(
        &self,
        trial: &Trial,
        first_tile: u32,
        expected: &[u8],
        actual: &[u8],
    ) -> Option<Mismatch>;

    /// Likely causes of a mismatch in this trial.
    fn hints(&self, trial: &Trial, code: Code, module: &Module, limits: &Limits) -> Vec<Hint>;

    /// The lowest ceiling over a kernel. Without its module, its instructions set none.
    fn bound(&self, trial: &Trial, ceilings: &Ceilings, module: Option<&Module>) -> Option<Bound>;
}

pub fn of(work: &Work) -> &'static dyn Workload {
    match work.scope {
        Scope::Subgroup | Scope::Workgroup => &tile::TileScans,
        Scope::Device => &device::DeviceScans,
    }
}
