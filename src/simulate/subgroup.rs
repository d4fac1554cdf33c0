//! A subgroup's registers, and where its lanes are in the code.

use std::cmp::Reverse;

use super::Halt;
use super::code::{Branch, Code, Edge, Register, Step};
use super::lanes::{self, Lanes};
use super::value::{Origin, Value, Who};
use super::workgroup::Workgroup;
use crate::model::finding::{Effect, Finding, GaveUp};

/// A subgroup lets the others run after so many passes of a loop, in case it waits for one of them.
const PASSES_IN_A_TURN: u32 = 256;

pub struct Subgroup {
    pub index: u32,
    pub width: u32,
    /// Each register's lanes lie side by side.
    registers: Vec<Value>,
    pub step: usize,
    pub active: Lanes,
    /// The other lanes that haven't ended, each at its step; the earliest last.
    waiting: Vec<(usize, Lanes)>,
    doubts: Vec<Doubt>,
    line: u16,
    /// Of each loop, since it was entered.
    passes: Vec<u32>,
    copied: Vec<Value>,
}

/// Lanes that branched on an undefined value. What they work out before they come to the merge is
/// undefined too, which is harmless if it is thrown away.
struct Doubt {
    lanes: Lanes,
    merge: usize,
    origin: Origin,
}

/// Why a subgroup's turn is over.
#[derive(Clone, Copy, PartialEq)]
pub enum Pause {
    Yielded,
    AtBarrier,
    Ended,
}

impl Subgroup {
    pub fn new(code: &Code, index: u32, width: u32) -> Self {
        let mut subgroup = Self {
            index,
            width,
            registers: vec![Value::default(); code.registers as usize * width as usize],
            step: 0,
            active: Lanes::first(width),
            waiting: Vec::new(),
            doubts: Vec::new(),
            line: 0,
            passes: vec![0; code.loops],
            copied: Vec::new(),
        };
        for &(register, value) in &code.constants {
            for lane in 0..width {
                let mut value = value;
                value.origin.who = subgroup.who(lane);
                subgroup.set(register, lane, value);
            }
        }
        subgroup
    }

    pub fn restart(&mut self) {
        (self.step, self.line, self.active) = (0, 0, Lanes::first(self.width));
        self.waiting.clear();
        self.doubts.clear();
        self.passes.fill(0);
    }

    #[inline]
    pub fn get(&self, register: Register, lane: u32) -> &Value {
        &self.registers[(register * self.width + lane) as usize]
    }

    #[inline]
    pub fn set(&mut self, register: Register, lane: u32, value: Value) {
        self.registers[(register * self.width + lane) as usize] = value;
    }

    #[inline]
    pub fn who(&self, lane: u32) -> Who {
        Who {
            invocation: (self.index * self.width + lane) as u16,
            line: self.line,
        }
    }

    pub fn first_active(&self) -> Who {
        self.who(self.active.lowest())
    }

    /// What made it doubtful that this lane should be here.
    pub fn doubt_of(&self, lane: u32) -> Option<Origin> {
        let doubt = self.doubts.iter().find(|doubt| doubt.lanes.has(lane))?;
        Some(doubt.origin)
    }

    /// For a step that other invocations would see.
    pub fn must_be_sure(&self, group: &Workgroup) -> Result<(), Halt> {
        let mut doubts = self.doubts.iter();
        match doubts.find(|doubt| doubt.lanes.overlaps(self.active)) {
            Some(doubt) => Err(group.undefined(doubt.origin, Effect::Branch)),
            None => Ok(()),
        }
    }

    pub fn take_turn(&mut self, group: &mut Workgroup) -> Result<Pause, Halt> {
        let code = group.code;
        while !self.active.is_empty() {
            let step = &code.steps[self.step];
            self.step += 1;
            // A step costs about as much to start as to do for a few lanes.
            group.work += u64::from(self.width) + 4;
            if let Some(pause) = self.take(step, group)? {
                return Ok(pause);
            }
        }
        Ok(Pause::Ended)
    }

    fn take(&mut self, step: &Step, group: &mut Workgroup) -> Result<Option<Pause>, Halt> {
        match step {
            Step::Compute {
                to,
                formula,
                operands,
            } => {
                for lane in self.active {
                    let operands = operands.map(|register| self.get(register, lane));
                    self.set(*to, lane, formula.apply(operands, self.who(lane)));
                }
            }
            Step::Shuffle { .. } | Step::Fold { .. } => {
                self.must_be_sure(group)?;
                lanes::exchange(self, step);
            }
            Step::Load(to, place) => group.load(self, *to, place)?,
            Step::Store(from, place) => group.store(self, *from, place)?,
            Step::Atomic {
                to,
                place,
                formula,
                operands,
            } => group.update(self, *to, place, formula.as_ref(), *operands)?,
            Step::Declare(variable) => group.declare(self, *variable),
            Step::Fence => group.shared.fence(self.index),
            Step::SubgroupBarrier => group.shared.subgroup_barrier(self.index),
            Step::WorkgroupBarrier => {
                self.must_be_sure(group)?;
                return Ok(Some(Pause::AtBarrier));
            }
            Step::Pass(index) => {
                self.passes[*index] += 1;
                group.check_time(self.first_active(), &self.passes)?;
                if self.passes[*index].is_multiple_of(PASSES_IN_A_TURN) {
                    return Ok(Some(Pause::Yielded));
                }
            }
            Step::LeaveLoop(index) => {
                group.end_loop(*index, std::mem::take(&mut self.passes[*index]));
            }
            Step::Line(line) => self.line = *line,
            Step::Jump(edge) => {
                self.follow(&group.code.edges[*edge], self.active);
                self.go_on();
            }
            Step::Branch(branch) => self.branch(branch, group)?,
            Step::End => {
                self.must_be_sure(group)?;
                self.go_on();
            }
            Step::Unreachable => {
                return Err(Finding::Unreachable(group.site(self.first_active())).into());
            }
            Step::Unknown(what) => return Err(Halt::GaveUp(GaveUp::Unknown(what.clone()))),
        }
        Ok(None)
    }

    fn branch(&mut self, branch: &Branch, group: &Workgroup) -> Result<(), Halt> {
        let edges = &group.code.edges;
        for lane in self.active {
            let selector = *self.get(branch.selector, lane);
            if !selector.is_defined() {
                let merge = branch
                    .merge
                    .ok_or_else(|| group.undefined(selector.origin, Effect::Branch))?;
                self.doubts.push(Doubt {
                    lanes: Lanes::only(lane),
                    merge: edges[merge].step,
                    origin: selector.origin,
                });
            }
        }
        let mut rest = self.active;
        for &(value, edge) in &branch.cases {
            let is_taken = |&lane: &u32| self.get(branch.selector, lane).bits == value;
            let taken = rest.filter(is_taken).collect();
            self.follow(&edges[edge], taken);
            rest = rest.without(taken);
        }
        self.follow(&edges[branch.default], rest);
        self.go_on();
        Ok(())
    }

    /// Leaves these lanes waiting at the end of an edge.
    fn follow(&mut self, edge: &Edge, lanes: Lanes) {
        if lanes.is_empty() {
            return;
        }
        let mut copied = std::mem::take(&mut self.copied);
        for lane in lanes {
            let doubt = self.doubt_of(lane);
            copied.clear();
            copied.extend(edge.copies.iter().map(|&(_, from)| *self.get(from, lane)));
            for (&(to, _), &value) in edge.copies.iter().zip(&copied) {
                self.set(to, lane, doubt.map_or(value, |doubt| value.tainted(doubt)));
            }
        }
        self.copied = copied;
        self.doubts
            .retain(|doubt| edge.step < doubt.merge || !doubt.lanes.overlaps(lanes));
        let place = self
            .waiting
            .binary_search_by_key(&Reverse(edge.step), |&(step, _)| Reverse(step));
        match place {
            Ok(index) => self.waiting[index].1 = self.waiting[index].1.with(lanes),
            Err(index) => self.waiting.insert(index, (edge.step, lanes)),
        }
    }

    fn go_on(&mut self) {
        (self.step, self.active) = self.waiting.pop().unwrap_or_default();
    }
}
