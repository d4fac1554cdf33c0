//! What the simulator is asked to run, and why it may stop.

use super::watched::Watched;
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
    /// After this much work in which no workgroup ends, counted in steps of one lane, a loop is taken for
    /// endless if it has had more than `longest_loop` passes, and twice as many as it ever ended with.
    pub patience: u64,
    pub longest_loop: u32,
    /// It must also have had more than it would take its lanes to go over so many elements.
    pub elements: u32,
    pub stop: StopFlag,
}

/// The order in which workgroups, their subgroups and the lanes of an atomic run.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Interleaving {
    Forward,
    Reversed,
    /// Several workgroups at once, which change places at each atomic.
    #[default]
    Shuffled,
    /// Some workgroups stop after an atomic, while many later ones run to their ends.
    Starved,
}

#[derive(Default)]
pub struct Dispatch<'a> {
    pub groups: [u32; 3],
    pub constants: &'a [u32],
    pub buffers: &'a mut [Vec<u32>],
    /// For each buffer, or for none.
    pub watched: &'a mut [Watched],
    /// For each binding, its place among the buffers.
    pub bindings: &'a [usize],
    /// These hold. For each of the others, the simulator goes the other way.
    pub assumed: &'a [Assumption],
    pub interleaving: Interleaving,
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

    pub fn assumes(&self, assumption: Assumption) -> bool {
        self.assumed.contains(&assumption)
    }

    /// The id of a workgroup, from its number.
    pub fn workgroup(&self, number: u32) -> [u32; 3] {
        position(number, self.groups)
    }
}

/// Where something lies in a grid, whose X runs fastest.
pub fn position(number: u32, [columns, rows, _]: [u32; 3]) -> [u32; 3] {
    [
        number % columns,
        number / columns % rows,
        number / columns / rows,
    ]
}
