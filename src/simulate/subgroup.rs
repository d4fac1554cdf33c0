//! A subgroup's registers, and where its lanes are in the code.

use std::cmp::Reverse;

use super::Halt;
use super::code::{Branch, Code, Edge, EdgeId, Register, Step};
use super::formula::Formula;
use super::lanes::{self, Lanes};
use super::value::{Origin, Value, Who};
use super::workgroup::Workgroup;
use crate::model::finding::{Effect, Finding, GaveUp};

/// A subgroup lets the others run after so many passes of a loop, in case it waits for one of them.
const PASSES_IN_A_TURN: u32 = 256;

pub struct Subgroup {
    pub index: u32,
    pub width: u32,
    /// Fewer than its width, if it is the last of a workgroup that it doesn't divide.
    pub lanes: Lanes,
    /// Each register's lanes lie side by side.
    registers: Vec<Value>,
    pub step: usize,
    pub active: Lanes,
    /// The other lanes that haven't ended, each at its step; the earliest last.
    waiting: Vec<(usize, Lanes)>,
    /// Those that have met others again since the whole subgroup was last together.
    rejoined: Lanes,
    doubts: Vec<Doubt>,
    line: u16,
    /// Of each loop, since it was entered.
    passes: Vec<u32>,
    copied: Vec<Value>,
}

/// A lane that branched on an undefined value, and so goes every way. Where its ways meet, what they
/// disagree on is undefined. That is harmless if it is thrown away.
struct Doubt {
    lane: u32,
    /// The step after the branch.
    step: usize,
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
        let lanes = Lanes::first(width.min(code.invocations - index * width));
        let mut subgroup = Self {
            index,
            width,
            lanes,
            registers: vec![Value::default(); code.registers as usize * width as usize],
            step: 0,
            active: lanes,
            rejoined: Lanes::default(),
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
        (self.step, self.line, self.active) = (0, 0, self.lanes);
        self.rejoined = Lanes::default();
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
        let doubt = self.doubts.iter().find(|doubt| doubt.lane == lane)?;
        Some(doubt.origin)
    }

    /// For a step that other invocations would see.
    pub fn must_be_sure(&self, group: &Workgroup) -> Result<(), Halt> {
        let mut doubts = self.doubts.iter();
        match doubts.find(|doubt| self.active.has(doubt.lane)) {
            Some(doubt) => Err(group.undefined(doubt.origin, Effect::Branch)),
            None => Ok(()),
        }
    }

    /// For a step that passes values between lanes.
    fn must_be_together(&self, group: &Workgroup) -> Result<(), Halt> {
        if group.options.strict && self.active.without(self.rejoined) != self.active {
            return Err(Finding::Reconvergence(group.site(self.first_active())).into());
        }
        self.must_be_sure(group)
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
            } => self.compute(*to, formula, *operands),
            &Step::Shuffle {
                to,
                value,
                source,
                width,
            } => {
                self.must_be_together(group)?;
                lanes::shuffle(self, to, value, source, width);
            }
            &Step::Fold {
                to,
                value,
                ref formula,
                identity,
                span,
            } => {
                self.must_be_together(group)?;
                lanes::fold(self, [to, value], formula, identity, span);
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
            Step::SubgroupBarrier => group.shared.subgroup_barrier(self.index, self.active),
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
                self.follow(*edge, self.active, group)?;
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

    /// Most of the time goes here. A result's register is always after its operands'.
    fn compute(&mut self, to: Register, formula: &Formula, operands: [Register; 3]) {
        let (width, first) = (self.width as usize, self.who(0));
        let is_full = self.active == Lanes::first(self.width);
        let (before, results) = self.registers.split_at_mut(to as usize * width);
        let [a, b, c] = operands.map(|register| &before[register as usize * width..][..width]);
        for (lane, result) in results[..width].iter_mut().enumerate() {
            if is_full || self.active.has(lane as u32) {
                let invocation = first.invocation + lane as u16;
                *result = formula.apply(
                    [&a[lane], &b[lane], &c[lane]],
                    Who {
                        invocation,
                        ..first
                    },
                );
            }
        }
    }

    fn branch(&mut self, branch: &Branch, group: &Workgroup) -> Result<(), Halt> {
        let mut doubtful = Lanes::default();
        for lane in self.active {
            let selector = self.get(branch.selector, lane);
            if !selector.is_defined() {
                let (step, origin) = (self.step, selector.origin.used_by(self.who(lane)));
                if group.options.strict {
                    return Err(group.undefined(origin, Effect::Branch));
                }
                self.doubts.push(Doubt { lane, step, origin });
                doubtful = doubtful.with(Lanes::only(lane));
            }
        }
        let mut rest = self.active.without(doubtful);
        for &(value, edge) in &branch.cases {
            let is_taken = |&lane: &u32| self.get(branch.selector, lane).bits == value;
            let taken = rest.filter(is_taken).collect();
            rest = rest.without(taken);
            self.follow(edge, taken.with(doubtful), group)?;
        }
        self.follow(branch.default, rest.with(doubtful), group)?;
        self.go_on();
        Ok(())
    }

    /// Leaves these lanes waiting at the end of an edge.
    fn follow(&mut self, edge: EdgeId, lanes: Lanes, group: &Workgroup) -> Result<(), Halt> {
        let edge = &group.code.edges[edge];
        if lanes.is_empty() {
            return Ok(());
        }
        // No lane can both leave a loop and go round it.
        let goes_back = |doubt: &&Doubt| edge.step < doubt.step && lanes.has(doubt.lane);
        if let Some(doubt) = self.doubts.iter().find(goes_back) {
            return Err(group.undefined(doubt.origin, Effect::Branch));
        }
        let place = self
            .waiting
            .binary_search_by_key(&Reverse(edge.step), |&(step, _)| Reverse(step));
        let place = place.unwrap_or_else(|place| {
            self.waiting.insert(place, (edge.step, Lanes::default()));
            place
        });
        let earlier = self.waiting[place].1;
        self.waiting[place].1 = earlier.with(lanes);
        if !earlier.is_empty() {
            self.rejoined = self.rejoined.with(earlier).with(lanes);
        }
        if !edge.copies.is_empty() {
            lanes.for_each(|lane| self.copy(edge, lane, earlier.has(lane)));
        }
        Ok(())
    }

    fn copy(&mut self, edge: &Edge, lane: u32, came_another_way: bool) {
        let doubt = self.doubt_of(lane).filter(|_| came_another_way);
        let mut copied = std::mem::take(&mut self.copied);
        copied.extend(edge.copies.iter().map(|&(_, from)| *self.get(from, lane)));
        for (&(to, _), value) in edge.copies.iter().zip(copied.drain(..)) {
            let either = |doubt| value.or(self.get(to, lane), doubt);
            self.set(to, lane, doubt.map_or(value, either));
        }
        self.copied = copied;
    }

    fn go_on(&mut self) {
        (self.step, self.active) = self.waiting.pop().unwrap_or_default();
        if self.active == self.lanes {
            self.rejoined = Lanes::default();
        }
        let (active, waiting) = (self.active, &self.waiting);
        self.doubts.retain(|&Doubt { lane, .. }| {
            !active.has(lane) || waiting.iter().any(|(_, lanes)| lanes.has(lane))
        });
    }
}
