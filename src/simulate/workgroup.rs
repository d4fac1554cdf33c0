//! One workgroup: the turns that its subgroups take, and its barriers.

use std::collections::HashSet;

use super::code::{Code, Construct, Reconvergence};
use super::dispatch::{Dispatch, Halt, Options};
use super::races::Shared;
use super::reconvergence::{Arrivals, Instance};
use super::value::{Origin, Who};
use crate::model::program::assumption::Assumption;
use crate::model::program::finding::{Effect, Finding, GaveUp, Site};

/// What one workgroup passes on to the next.
pub struct Learned {
    /// The most passes that each loop has ended with.
    longest: Vec<u32>,
    /// The constructs that a subgroup has gone through without the others.
    pub unpromised: HashSet<Construct>,
    pub first_split: Option<Site>,
}

impl Learned {
    pub fn new(code: &Code) -> Self {
        Self {
            longest: vec![0; code.constructs],
            unpromised: HashSet::new(),
            first_split: None,
        }
    }
}

pub struct Workgroup<'a, 'd> {
    pub code: &'a Code,
    pub options: &'a Options,
    pub dispatch: &'a mut Dispatch<'d>,
    pub learned: &'a mut Learned,
    pub id: [u32; 2],
    pub shared: Shared,
    /// By lane: where the load or store in hand goes.
    pub addresses: Vec<u32>,
    /// The lanes, in the order that they get their turns at an atomic.
    pub atomic_order: Vec<u32>,
    pub arrivals: Arrivals,
    /// In steps of one lane.
    pub work: u64,
    budget: u64,
}

impl<'a, 'd> Workgroup<'a, 'd> {
    pub fn new(
        code: &'a Code,
        options: &'a Options,
        dispatch: &'a mut Dispatch<'d>,
        learned: &'a mut Learned,
        id: [u32; 2],
        budget: u64,
    ) -> Self {
        Self {
            code,
            options,
            dispatch,
            learned,
            id,
            shared: Shared::new(code.shared_cells, code.invocations, options.width),
            addresses: vec![0; options.width as usize],
            atomic_order: (0..options.width).collect(),
            arrivals: Arrivals::default(),
            work: 0,
            budget,
        }
    }

    pub fn assumes(&self, assumption: Assumption) -> bool {
        self.dispatch.assumed.contains(&assumption)
    }

    /// Whether other subgroups get to run while one is in a long loop.
    pub fn takes_turns(&self) -> bool {
        self.assumes(Assumption::ForwardProgress)
    }

    pub fn keeps_lanes_apart(&self) -> bool {
        !self.assumes(Assumption::Reconvergence)
            && self.code.reconvergence != Reconvergence::Maximal
    }

    /// Whether a subgroup that has gone through a construct whole is together after it.
    pub fn joins_lanes(&mut self, instance: Instance, are_apart: bool) -> bool {
        let subgroups = self.code.invocations.div_ceil(self.options.width);
        if !self.keeps_lanes_apart() || self.code.reconvergence == Reconvergence::OfSubgroups {
            return true;
        }
        if self.learned.unpromised.contains(&instance.0) {
            return false;
        }
        self.arrivals.add(instance, are_apart, subgroups);
        true
    }

    pub fn note_split(&mut self, who: Who) {
        if self.learned.first_split.is_none() {
            self.learned.first_split = Some(self.site(who));
        }
    }

    pub fn end_loop(&mut self, construct: Construct, passes: u32) {
        let longest = &mut self.learned.longest[construct];
        *longest = passes.max(*longest);
    }

    /// `in_loop` is the loop that an invocation is at the top of, and its passes so far.
    pub fn check_time(&self, who: Who, in_loop: Option<(Construct, u32)>) -> Result<(), Halt> {
        if let Some((construct, passes)) = in_loop
            && self.work > self.options.patience
            && passes > self.options.longest_loop
            && passes / 2 > self.learned.longest[construct]
        {
            let site = self.site(who);
            return Err(Finding::Endless { site, passes }.into());
        }
        if self.work > self.budget {
            return Err(Halt::GaveUp(GaveUp::TooLong));
        }
        if self.options.stop.is_raised() {
            return Err(Halt::Stopped);
        }
        Ok(())
    }

    pub fn site(&self, who: Who) -> Site {
        let line = usize::from(who.line).checked_sub(1);
        Site {
            subgroup: u32::from(who.invocation) / self.options.width,
            lane: u32::from(who.invocation) % self.options.width,
            line: line.map(|line| self.code.lines[line].clone()),
        }
    }

    pub fn undefined(&self, origin: Origin, effect: Effect) -> Halt {
        let name_of = |variable: usize| self.code.variables[variable].title();
        Halt::from(Finding::Undefined {
            effect,
            site: self.site(origin.who),
            source_of_it: origin.cause.source(name_of),
        })
    }
}
