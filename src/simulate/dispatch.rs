//! What the simulator is asked to run, and why it may stop.

use crate::model::program::assumption::Assumption;
use crate::model::program::finding::{Finding, GaveUp};
use crate::stop::StopFlag;

/// Why a dispatch didn't come to its end.
#[derive(Debug)]
pub enum Halt {
    Found(Box<Finding>),
    GaveUp(GaveUp),
    Stopped,
}

impl From<Finding> for Halt {
    fn from(finding: Finding) -> Self {
        Self::Found(Box::new(finding))
    }
}

pub struct Options {
    pub width: u32,
    /// After this much work in one workgroup, counted in steps of one lane, a loop is taken for
    /// endless if it has had more than `longest_loop` passes, and twice as many as it ever ended with.
    pub patience: u64,
    pub longest_loop: u32,
    pub stop: StopFlag,
}

pub struct Dispatch<'a> {
    pub groups: [u32; 2],
    pub constants: &'a [u32],
    pub buffers: &'a mut [Vec<u32>],
    /// For each binding, its place among the buffers.
    pub bindings: &'a [usize],
    /// These hold. For each of the others, the simulator goes the other way.
    pub assumed: &'a [Assumption],
    /// Of the orders that it shuffles.
    pub seed: u64,
    /// The most work that it may take.
    pub budget: u64,
}

impl Dispatch<'_> {
    /// Past the buffers, for a binding that has none.
    #[inline]
    pub fn place_of(&self, binding: usize) -> usize {
        self.bindings.get(binding).copied().unwrap_or(usize::MAX)
    }
}
