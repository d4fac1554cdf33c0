//! Where a subgroup's lanes are in the code, and the steps that they take.

use std::cmp::Reverse;

use super::code::{Branch, Code, Construct, EdgeId, Exchange, Register, Space, Step};
use super::dispatch::Halt;
use super::lanes::Lanes;
use super::reconvergence::Tangles;
use super::registers::Registers;
use super::value::Who;
use super::workgroup::Workgroup;
use crate::model::program::finding::{Effect, Finding, Forbidden, GaveUp, Storage};

/// A subgroup lets the others run after so many passes of a loop, and after each with a poll, in case
/// it waits for one of them.
const PASSES_IN_A_TURN: u32 = 256;
/// From this many passes on, a loop is looked at for whether it gets anywhere.
const SUSPECT_PASSES: u32 = 1024;
/// A loop that still polls after so many passes, with no other subgroup running, waits for one.
const LONGEST_WAIT: u32 = 1 << 17;

pub struct Subgroup {
    pub index: u32,
    pub width: u32,
    /// Fewer than its width, if it is the last of a workgroup that it doesn't divide.
    pub lanes: Lanes,
    pub registers: Registers,
    pub step: usize,
    pub active: Lanes,
    pub tangles: Tangles,
    pub pause: Pause,
    /// The other lanes that haven't ended, each at its step; the earliest last.
    waiting: Vec<(usize, Lanes)>,
    line: u16,
    /// A poll is an atomic that changes nothing.
    has_polled: bool,
    /// Of each loop, since it was entered.
    passes: Vec<u32>,
    /// The step and the registers when a long loop was last looked at.
    last_look: Option<(usize, u64)>,
}

/// Why a subgroup's turn is over.
#[derive(Clone, Copy, PartialEq)]
pub enum Pause {
    Yielded,
    AfterAtomic(Storage),
    AtBarrier,
    Ended,
}

impl Subgroup {
    pub fn new(code: &Code, index: u32, width: u32) -> Self {
        let lanes = Lanes::first(width.min(code.invocations - index * width));
        let mut registers = Registers::new(code.registers, width);
        for &(register, value) in &code.constants {
            registers.fill(register, Lanes::first(width), value);
        }
        Self {
            index,
            width,
            lanes,
            registers,
            step: 0,
            active: lanes,
            tangles: Tangles::new(lanes, code.constructs),
            pause: Pause::Yielded,
            waiting: Vec::new(),
            line: 0,
            has_polled: false,
            passes: vec![0; code.constructs],
            last_look: None,
        }
    }

    pub fn restart(&mut self) {
        (self.step, self.line, self.active) = (0, 0, self.lanes);
        self.has_polled = false;
        self.pause = Pause::Yielded;
        self.last_look = None;
        self.tangles.restart();
        self.waiting.clear();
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

    /// The register's lanes, if all the active ones are defined.
    #[inline]
    pub fn defined(
        &self,
        register: Register,
        effect: Effect,
        group: &Workgroup,
    ) -> Result<&[u64], Halt> {
        for lane in self.registers.undefined(register).among(self.active) {
            if let Some(origin) = self.registers.get(register, lane).undefined {
                return Err(group.undefined(origin.used_by(self.who(lane)), effect));
            }
        }
        Ok(self.registers.bits(register))
    }

    pub fn take_turn(&mut self, group: &mut Workgroup) -> Result<Pause, Halt> {
        let code = group.code;
        while !self.active.is_empty() {
            let step = &code.steps[self.step];
            self.step += 1;
            // A step costs about as much to start as to do for so many lanes.
            group.run.work += u64::from(self.width) + 16;
            if let Some(pause) = self.take(step, group)? {
                return Ok(pause);
            }
        }
        Ok(Pause::Ended)
    }

    #[inline]
    fn take(&mut self, step: &Step, group: &mut Workgroup) -> Result<Option<Pause>, Halt> {
        let (active, first) = (self.active, self.who(0));
        match step {
            Step::Compute {
                to,
                formula,
                operands,
            } => (self.registers).compute(*to, formula, *operands, active, first),
            &Step::Copy(to, from) => self.registers.copy(to, from, active, first),
            Step::Exchange(exchange) => self.exchange(exchange, group),
            &Step::Require(condition, what) => self.require(condition, what, group)?,
            Step::Load(to, place) => group.load(self, *to, place)?,
            Step::UnusedLoad(place) => group.locate(self, place)?,
            Step::Store(from, place) => group.store(self, *from, place)?,
            Step::Atomic(atomic) => {
                self.has_polled |= !group.update(self, atomic)?;
                return Ok(Some(Pause::AfterAtomic(
                    match group.code.variables[atomic.place.variable].space {
                        Space::Shared => Storage::Shared,
                        _ => Storage::Buffers,
                    },
                )));
            }
            Step::Declare(variable) => group.declare(self, *variable),
            &Step::Release(storage, scope) => {
                group.own.orders[storage as usize].release(self.index, active, scope)
            }
            &Step::Acquire(storage, scope) => {
                group.own.orders[storage as usize].acquire(self.index, active, scope)
            }
            Step::WorkgroupBarrier => return Ok(Some(Pause::AtBarrier)),
            &Step::Enter(construct) => {
                self.passes[construct] = 0;
                self.tangles.enter(construct);
            }
            &Step::Pass(construct) => return self.start_pass(construct, group),
            &Step::Merge(construct) => {
                group.end_loop(construct, self.passes[construct]);
                if let Some(instance) = self.tangles.leave(construct, active)
                    && group.joins_lanes(instance, self.tangles.are_apart())
                {
                    self.tangles.join();
                }
            }
            Step::Line(line) => self.line = *line,
            Step::Jump(edge) => {
                self.follow(*edge, active, group.code);
                self.go_on();
            }
            Step::Branch(branch) => self.branch(branch, group)?,
            Step::End => self.go_on(),
            Step::Unknown(what) => return Err(Halt::GaveUp(GaveUp::Unknown(what.clone()))),
        }
        Ok(None)
    }

    /// Lanes that have stayed apart take the step apart.
    fn exchange(&mut self, exchange: &Exchange, group: &mut Workgroup) {
        for index in 0..self.tangles.sets.len() {
            let lanes = self.tangles.sets[index].among(self.active);
            if lanes.is_empty() {
                continue;
            }
            if lanes != self.active {
                group.note_split(self.who(lanes.lowest()));
            }
            match *exchange {
                Exchange::Shuffle { to, value, source } => self.shuffle(lanes, [to, value, source]),
                Exchange::Fold {
                    to,
                    value,
                    ref formula,
                    identity,
                    span,
                    sets,
                } => self.fold(lanes, [to, value], (formula, identity), span, sets),
                Exchange::Match {
                    to,
                    value,
                    ref equal,
                } => self.match_lanes(lanes, to, value, equal),
                Exchange::Barrier => {
                    for order in &mut group.own.orders {
                        order.subgroup_barrier(self.index, lanes);
                    }
                }
            }
        }
    }

    fn require(&self, condition: Register, what: Forbidden, group: &Workgroup) -> Result<(), Halt> {
        let effect = match what {
            Forbidden::DivisionByZero => Effect::Divisor,
            _ => Effect::Operand,
        };
        let holds = self.defined(condition, effect, group)?;
        match self
            .active
            .into_iter()
            .find(|&lane| holds[lane as usize] == 0)
        {
            Some(lane) => Err(Finding::Forbidden(group.site(self.who(lane)), what).into()),
            None => Ok(()),
        }
    }

    fn start_pass(
        &mut self,
        construct: Construct,
        group: &Workgroup,
    ) -> Result<Option<Pause>, Halt> {
        self.passes[construct] += 1;
        let passes = self.passes[construct];
        self.tangles.start_pass(construct, passes);
        group.check_loop(self.first_active(), construct, passes, self.active)?;
        let has_polled = std::mem::take(&mut self.has_polled);
        if group.takes_turns() {
            let has_had_its_turn = has_polled || passes.is_multiple_of(PASSES_IN_A_TURN);
            return Ok(has_had_its_turn.then_some(Pause::Yielded));
        }
        let mut is_stuck = has_polled && passes > LONGEST_WAIT;
        // With no other subgroup running, a loop that has changed no register never will.
        if passes >= SUSPECT_PASSES && passes.is_power_of_two() {
            let look = Some((self.step, self.registers.fingerprint()));
            is_stuck |=
                std::mem::replace(&mut self.last_look, look) == look && passes > SUSPECT_PASSES;
        }
        if is_stuck {
            let site = group.site(self.first_active());
            return Err(Finding::Endless { site, passes }.into());
        }
        Ok(None)
    }

    fn branch(&mut self, branch: &Branch, group: &Workgroup) -> Result<(), Halt> {
        self.defined(branch.selector, Effect::Branch, group)?;
        let mut rest = self.active;
        while !rest.is_empty() {
            let selector = self.registers.bits(branch.selector);
            let way_of = |lane: u32| branch.edge_for(selector[lane as usize]);
            let edge = way_of(rest.lowest());
            let taken: Lanes = rest.filter(|&lane| way_of(lane) == edge).collect();
            rest = rest.without(taken);
            if !rest.is_empty() && group.keeps_lanes_apart() {
                self.tangles.part(taken);
            }
            self.follow(edge, taken, group.code);
        }
        self.go_on();
        Ok(())
    }

    /// Leaves these lanes waiting at the end of an edge.
    fn follow(&mut self, edge: EdgeId, lanes: Lanes, code: &Code) {
        let (edge, first) = (&code.edges[edge], self.who(0));
        for &(to, from) in &edge.copies {
            self.registers.copy(to, from, lanes, first);
        }
        let by_step = |&(step, _): &(usize, Lanes)| Reverse(step);
        match self
            .waiting
            .binary_search_by_key(&Reverse(edge.step), by_step)
        {
            Ok(place) => self.waiting[place].1 = self.waiting[place].1.with(lanes),
            Err(place) => self.waiting.insert(place, (edge.step, lanes)),
        }
    }

    fn go_on(&mut self) {
        (self.step, self.active) = self.waiting.pop().unwrap_or_default();
    }
}
