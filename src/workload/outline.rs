//! What is true of all a workload's cases.

use crate::model::axes::values::{Layout, Op, Scope};
use crate::model::axes::{Axis, Point, Work};
use crate::model::device::limits::Limits;
use crate::model::outcome::timing::Situation;

pub struct Outline {
    pub name: &'static str,
    pub scopes: &'static [Scope],
    /// None for every operator.
    pub op: Option<Op>,
    /// Those that it has of the axes that some workloads lack. Without [`Axis::Size`], its length is
    /// a whole number of workgroups, which don't depend on each other.
    pub axes: &'static [Axis],
    /// Its items and its workgroup where a run doesn't give them. None if they are searched for.
    pub shapes: Option<(&'static [u32], u32)>,
    /// The only one that it has, if it has no choice.
    pub layout: Option<Layout>,
    /// The first is that of a case's samples and ceiling.
    pub situations: &'static [Situation],
    /// A sentence for a bug report, on what a kernel does.
    pub describe: fn(&Work) -> String,
    /// Sentences for the verdict, on what it needs of the shader that it goes into.
    pub needs: fn(&Point) -> Vec<&'static str>,
}

impl Outline {
    pub(super) fn takes(&self, scope: Option<Scope>, op: Option<Op>) -> bool {
        scope.is_some_and(|scope| self.scopes.contains(&scope))
            && (self.op.is_none() || self.op == op)
    }

    pub fn has(&self, axis: Axis) -> bool {
        self.axes.contains(&axis)
    }

    pub fn is_timed_in(&self, situation: Situation) -> bool {
        self.situations.contains(&situation)
    }

    /// Whether its loops are rounds inside a kernel, which are calibrated. If not, each loop is all of
    /// its dispatches again, and their launch is part of what a user pays.
    pub fn has_rounds(&self) -> bool {
        self.is_timed_in(Situation::Repeated)
    }

    /// Whether this work is timed in a buffer that stays in the caches, and so cold too.
    pub fn is_cached(&self, work: &Work, limits: &Limits) -> bool {
        self.is_timed_in(Situation::Cold) && work.bytes() < limits.uncached_bytes()
    }

    /// The work's length in a run of so many elements.
    pub fn length(&self, work: &Work, elements: u32) -> u32 {
        if self.has(Axis::Size) {
            work.size
        } else {
            elements.next_multiple_of(work.group_size())
        }
    }
}
