//! One workgroup: the turns that its subgroups take, and its barriers.

use std::collections::HashSet;

use super::built_ins::Standing;
use super::code::{Code, Construct, Reconvergence};
use super::races::Shared;
use super::reconvergence::{Arrivals, Instance};
use super::subgroup::{Pause, Subgroup};
use super::value::{Origin, Value, Who};
use super::{Dispatch, Halt, Options};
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
    options: &'a Options,
    pub dispatch: &'a mut Dispatch<'d>,
    learned: &'a mut Learned,
    id: [u32; 2],
    pub shared: Shared,
    /// By lane: where the load or store in hand goes.
    pub addresses: Vec<u32>,
    arrivals: Arrivals,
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
            arrivals: Arrivals::default(),
            work: 0,
            budget,
        }
    }

    fn assumes(&self, assumption: Assumption) -> bool {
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

    /// Workgroups take their subgroups backwards, shuffled and forwards in turn.
    pub fn run(&mut self, subgroups: &mut [Subgroup]) -> Result<(), Halt> {
        let number = self.dispatch.seed + u64::from(self.id[0]) + u64::from(self.id[1]);
        let mut rng = fastrand::Rng::with_seed(number);
        let indices = self.invocation_indices(rng.fork());
        for subgroup in subgroups.iter_mut() {
            self.start(subgroup, &indices)?;
        }
        for variable in self.code.zeroed.iter().map(|&it| &self.code.variables[it]) {
            self.shared
                .zero(variable.start..variable.start + variable.size);
        }
        let mut pauses = vec![Pause::Yielded; subgroups.len()];
        let mut order: Vec<_> = (0..subgroups.len()).collect();
        if number.is_multiple_of(3) {
            order.reverse();
        }
        while !pauses.iter().all(|&pause| pause == Pause::Ended) {
            if number % 3 == 1 {
                rng.shuffle(&mut order);
            }
            for &index in &order {
                if pauses[index] == Pause::Yielded {
                    pauses[index] = subgroups[index].take_turn(self)?;
                }
            }
            if !pauses.contains(&Pause::Yielded) {
                (self.learned.unpromised).extend(self.arrivals.take_unpromised());
                self.pass_barrier(subgroups, &mut pauses)?;
            }
        }
        self.check_time(Who::default(), None)
    }

    /// For each subgroup's lanes in turn. A last subgroup that isn't full keeps the last invocations.
    fn invocation_indices(&self, mut rng: fastrand::Rng) -> Vec<u32> {
        let mut indices: Vec<_> = (0..self.code.invocations).collect();
        if !self.assumes(Assumption::InvocationOrder) {
            let full = self.code.invocations / self.options.width * self.options.width;
            let (full, rest) = indices.split_at_mut(full as usize);
            rng.shuffle(full);
            rng.shuffle(rest);
        }
        indices
    }

    fn start(&self, subgroup: &mut Subgroup, indices: &[u32]) -> Result<(), Halt> {
        subgroup.restart();
        for lane in subgroup.lanes {
            let standing = Standing {
                groups: self.dispatch.groups,
                group: self.id,
                invocations: self.code.invocations,
                width: self.options.width,
                subgroup: subgroup.index,
                lane,
                index: indices[usize::from(subgroup.who(lane).invocation)],
            };
            for &(register, name, component) in &self.code.built_ins {
                let unknown = || Halt::GaveUp(GaveUp::Unknown(format!("the built-in {name:?}")));
                let word = standing.built_in(name, component).ok_or_else(unknown)?;
                (subgroup.registers).set(register, lane, Value::of(word.into()));
            }
        }
        for (register, place, stride) in &self.code.lengths {
            let words = self.words(self.code.variables[place.variable].space).len() as u32;
            let length = words.saturating_sub(place.offset) / stride.max(&1);
            (subgroup.registers).fill(*register, subgroup.lanes, Value::of(length.into()));
        }
        Ok(())
    }

    /// Every lane must wait at the barrier that the first to wait is at, if any does.
    fn pass_barrier(
        &mut self,
        subgroups: &mut [Subgroup],
        pauses: &mut [Pause],
    ) -> Result<(), Halt> {
        let Some(first) = pauses.iter().position(|&pause| pause == Pause::AtBarrier) else {
            return Ok(());
        };
        let first = &subgroups[first];
        for (subgroup, &pause) in subgroups.iter().zip(&*pauses) {
            let mut absent = subgroup.lanes;
            if pause == Pause::AtBarrier && subgroup.step == first.step {
                absent = absent.without(subgroup.active);
            }
            if let Some(who) = absent.next().map(|lane| subgroup.who(lane)) {
                return Err(Halt::from(Finding::Barrier {
                    waiting: self.site(first.first_active()),
                    absent: self.site(Who { line: 0, ..who }),
                }));
            }
        }
        self.shared.order.workgroup_barrier();
        for subgroup in subgroups {
            subgroup.tangles.join();
        }
        pauses.fill(Pause::Yielded);
        Ok(())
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
