//! One workgroup: its built-ins, the turns that its subgroups take, and its barriers.

use rspirv::spirv::BuiltIn;

use super::code::Code;
use super::lanes::Lanes;
use super::races::Shared;
use super::subgroup::{Pause, Subgroup};
use super::value::{Origin, Value, Who};
use super::{Dispatch, Halt, Options};
use crate::model::finding::{Effect, Finding, GaveUp, Site};

pub struct Workgroup<'a, 'd> {
    pub code: &'a Code,
    pub options: &'a Options,
    pub dispatch: &'a mut Dispatch<'d>,
    id: [u32; 2],
    pub shared: Shared,
    /// In steps of one lane.
    pub work: u64,
    /// The most passes that each loop has ended with.
    longest: &'a mut [u32],
}

impl<'a, 'd> Workgroup<'a, 'd> {
    pub fn new(
        code: &'a Code,
        options: &'a Options,
        dispatch: &'a mut Dispatch<'d>,
        id: [u32; 2],
        longest: &'a mut [u32],
    ) -> Self {
        let subgroups = code.invocations.div_ceil(options.width);
        Self {
            code,
            options,
            dispatch,
            id,
            shared: Shared::new(code.shared_cells, subgroups, options.width),
            work: 0,
            longest,
        }
    }

    pub fn run(&mut self, subgroups: &mut [Subgroup], rng: &mut fastrand::Rng) -> Result<(), Halt> {
        for subgroup in subgroups.iter_mut() {
            self.start(subgroup)?;
        }
        let mut pauses = vec![Pause::Yielded; subgroups.len()];
        let mut order: Vec<_> = (0..subgroups.len()).collect();
        while !pauses.iter().all(|&pause| pause == Pause::Ended) {
            if !pauses.contains(&Pause::Yielded) {
                self.check_barrier(subgroups, &pauses)?;
                self.shared.workgroup_barrier();
                pauses.fill(Pause::Yielded);
            }
            // Never the order that a device is likeliest to have.
            rng.shuffle(&mut order);
            if order.is_sorted() {
                order.reverse();
            }
            for &index in &order {
                if pauses[index] == Pause::Yielded {
                    pauses[index] = subgroups[index].take_turn(self)?;
                }
            }
        }
        self.check_time(Who::default(), &[])
    }

    fn start(&self, subgroup: &mut Subgroup) -> Result<(), Halt> {
        subgroup.restart();
        for &(register, built_in, component) in &self.code.built_ins {
            for lane in subgroup.active {
                let word = self.built_in(built_in, component, subgroup.index, lane);
                let unknown =
                    || Halt::GaveUp(GaveUp::Unknown(format!("the built-in {built_in:?}")));
                subgroup.set(register, lane, Value::of(word.ok_or_else(unknown)?.into()));
            }
        }
        for (register, place, stride) in &self.code.lengths {
            let words = self.words(self.code.variables[place.variable].space).len() as u32;
            let length = words.saturating_sub(place.offset) / stride.max(&1);
            for lane in subgroup.active {
                subgroup.set(*register, lane, Value::of(length.into()));
            }
        }
        Ok(())
    }

    fn built_in(&self, name: BuiltIn, component: u32, subgroup: u32, lane: u32) -> Option<u32> {
        let (width, invocations) = (self.options.width, self.code.invocations);
        let subgroups = invocations.div_ceil(width);
        let index = if self.options.strict && invocations.is_multiple_of(width) {
            (width - 1 - lane) * subgroups + (subgroups - 1 - subgroup)
        } else {
            subgroup * width + lane
        };
        let of = |vector: [u32; 3]| vector.get(component as usize).copied();
        let ([x, y], [columns, rows]) = (self.id, self.dispatch.groups);
        let (all, below, through) = (
            Lanes::first(width),
            Lanes::first(lane),
            Lanes::first(lane + 1),
        );
        Some(match name {
            BuiltIn::LocalInvocationIndex => index,
            BuiltIn::LocalInvocationId => of([index, 0, 0])?,
            BuiltIn::GlobalInvocationId => of([x * invocations + index, y, 0])?,
            BuiltIn::WorkgroupId => of([x, y, 0])?,
            BuiltIn::NumWorkgroups => of([columns, rows, 1])?,
            BuiltIn::SubgroupSize => width,
            BuiltIn::NumSubgroups => subgroups,
            BuiltIn::SubgroupId => subgroup,
            BuiltIn::SubgroupLocalInvocationId => lane,
            BuiltIn::SubgroupEqMask => Lanes::only(lane).word(component),
            BuiltIn::SubgroupLtMask => below.word(component),
            BuiltIn::SubgroupLeMask => through.word(component),
            BuiltIn::SubgroupGeMask => all.without(below).word(component),
            BuiltIn::SubgroupGtMask => all.without(through).word(component),
            _ => return None,
        })
    }

    /// Every lane must wait at the barrier that the first to wait is at.
    fn check_barrier(&self, subgroups: &[Subgroup], pauses: &[Pause]) -> Result<(), Halt> {
        let mut paused = subgroups.iter().zip(pauses);
        let Some((first, _)) = paused
            .clone()
            .find(|(_, pause)| **pause == Pause::AtBarrier)
        else {
            return Ok(());
        };
        let absent = paused.find_map(|(subgroup, &pause)| {
            let mut absent = subgroup.lanes;
            if pause == Pause::AtBarrier && subgroup.step == first.step {
                absent = absent.without(subgroup.active);
            }
            absent.next().map(|lane| subgroup.who(lane))
        });
        match absent {
            None => Ok(()),
            Some(who) => Err(Halt::from(Finding::Barrier {
                waiting: self.site(first.first_active()),
                absent: self.site(Who { line: 0, ..who }),
            })),
        }
    }

    pub fn end_loop(&mut self, index: usize, passes: u32) {
        self.longest[index] = self.longest[index].max(passes);
    }

    /// `passes` are those that an invocation has made so far in each loop.
    pub fn check_time(&self, who: Who, passes: &[u32]) -> Result<(), Halt> {
        if self.work > self.options.patience.min(self.options.budget) {
            let is_endless = |&(&passes, &longest): &(&u32, &u32)| {
                passes > self.options.longest_loop.max(longest.saturating_mul(2))
            };
            if let Some((&passes, _)) = passes.iter().zip(&*self.longest).find(is_endless) {
                let site = self.site(who);
                return Err(Finding::Endless { site, passes }.into());
            }
        }
        if self.work > self.options.budget {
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
