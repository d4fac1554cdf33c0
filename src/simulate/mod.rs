//! Runs SPIR-V on the CPU at any subgroup width, and finds what a device would hide. It knows
//! nothing of scans.
//!
//! A module is decoded into [`code::Code`]: one function of scalar steps. Each subgroup takes them
//! in lockstep. Subgroups take turns, and so do workgroups.

mod access;
mod built_ins;
mod code;
mod decode;
pub mod dispatch;
mod exchange;
mod formula;
pub mod interface;
mod lanes;
mod memory;
mod reconvergence;
mod registers;
mod rules;
mod scheduler;
mod subgroup;
mod turns;
mod value;
pub mod watched;
mod workgroup;

use crate::model::program::assumption::Assumption;
use crate::model::program::finding::{Finding, Gap, GaveUp, Site};
use code::Code;
pub use decode::interface;
use dispatch::{Dispatch, Halt, Options};
use memory::order::Numbering;
use scheduler::Scheduler;
use subgroup::Subgroup;
use workgroup::{Learned, Run, SharedCell};

/// The most bytes for the registers and the shared memory of the workgroups that have started.
const MAX_BYTES: usize = 1 << 30;

/// About as many workgroups as the largest GPUs hold.
const MAX_AT_ONCE: usize = 1024;

pub struct Simulator {
    code: Code,
    options: Options,
    /// The most workgroups that there is memory for.
    most_at_once: usize,
    /// Those of workgroups that have ended.
    spare: Vec<Vec<Subgroup>>,
    learned: Learned,
}

impl Simulator {
    /// The module must be valid. Its descriptor sets don't count: a binding's number stands for it.
    pub fn new(module: &[u32], options: Options) -> Result<Self, GaveUp> {
        let code = decode::module(module, options.width)?;
        let registers = code.registers as usize * code.invocations.max(options.width) as usize;
        let bytes = registers * size_of::<value::Value>()
            + code.shared_cells as usize * size_of::<SharedCell>();
        if bytes > MAX_BYTES {
            return Err(GaveUp::TooLarge);
        }
        Ok(Self {
            learned: Learned::new(&code),
            code,
            options,
            most_at_once: MAX_AT_ONCE.min(MAX_BYTES / bytes),
            spare: Vec::new(),
        })
    }

    /// Returns the work that it took.
    ///
    /// Some things show only once others have run, so a dispatch starts again whenever they are news:
    /// that a subgroup isn't sure to meet again at a merge, and that workgroups share words.
    pub fn dispatch(&mut self, mut dispatch: Dispatch) -> Result<u64, Halt> {
        let releases = self.code.releases_to_workgroups();
        if dispatch.assumes(Assumption::Reconvergence)
            && (self.learned.spans_workgroups || !releases)
        {
            return self.run_workgroups(&mut dispatch);
        }
        let before = (dispatch.buffers.to_vec(), dispatch.watched.to_vec());
        loop {
            let known = self.learned.unpromised.len();
            match self.run_workgroups(&mut dispatch) {
                Ok(_) if self.learned.unpromised.len() > known => {}
                Err(Halt::Found(finding))
                    if releases
                        && !self.learned.spans_workgroups
                        && matches!(
                            *finding,
                            Finding::Race {
                                gap: Gap::Workgroups,
                                ..
                            }
                        ) =>
                {
                    self.learned.spans_workgroups = true;
                }
                ended => return ended,
            }
            dispatch.buffers.clone_from_slice(&before.0);
            dispatch.watched.clone_from_slice(&before.1);
        }
    }

    /// Whether a workgroup has waited for one that hadn't started, which hangs a device that can't hold both.
    pub fn waits_for_later(&self) -> bool {
        self.learned.waits_for_later
    }

    /// Where the last dispatch first ran a subgroup operation for lanes that had stayed apart.
    pub fn first_split(&self) -> Option<Site> {
        self.learned.first_split.clone()
    }

    fn run_workgroups(&mut self, dispatch: &mut Dispatch) -> Result<u64, Halt> {
        let workgroups = dispatch.groups.into_iter().try_fold(1, u32::checked_mul);
        let numbering = Numbering {
            invocations: self.code.invocations,
            width: self.options.width,
            workgroups: workgroups.unwrap_or(u32::MAX),
        };
        if numbering
            .workgroups
            .checked_mul(numbering.stride())
            .is_none()
        {
            return Err(Halt::GaveUp(GaveUp::TooLong));
        }
        self.learned.first_split = None;
        let run = Run::new(&self.code, numbering, dispatch, &mut self.learned);
        let (code, options) = (&self.code, &self.options);
        Scheduler::new(code, options, run, &mut self.spare, self.most_at_once).run()
    }
}
