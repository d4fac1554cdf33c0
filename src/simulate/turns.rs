//! Starts a workgroup's subgroups, and gives them turns from barrier to barrier.

use super::built_ins::Standing;
use super::dispatch::{Halt, Interleaving};
use super::subgroup::{Pause, Subgroup};
use super::value::{Value, Who};
use super::workgroup::Workgroup;
use crate::model::program::assumption::Assumption;
use crate::model::program::finding::{Finding, GaveUp, Storage};

/// What joining one branch of two clocks counts as, in steps of one lane.
const STEPS_OF_A_BRANCH: u64 = 8;

/// Why a workgroup's turn is over.
pub enum Turn {
    Ended,
    /// One on a buffer.
    AfterAtomic,
    Waiting,
}

impl Workgroup<'_, '_, '_> {
    pub fn start(&mut self, subgroups: &mut [Subgroup]) -> Result<(), Halt> {
        let indices = self.invocation_indices();
        for subgroup in subgroups.iter_mut() {
            self.start_subgroup(subgroup, &indices)?;
        }
        for variable in self.code.zeroed.iter().map(|&it| &self.code.variables[it]) {
            let cells = &mut self.own.shared[variable.start as usize..][..variable.size as usize];
            cells.iter_mut().for_each(|it| it.0 = Some(Value::of(0)));
        }
        if self.own.interleaving == Interleaving::Reversed {
            self.own.atomic_order.reverse();
        }
        self.start_round(subgroups);
        Ok(())
    }

    pub fn take_turn(&mut self, subgroups: &mut [Subgroup]) -> Result<Turn, Halt> {
        let turn = self.take_rounds(subgroups);
        match &turn {
            Ok(Turn::AfterAtomic | Turn::Waiting) => turn,
            Err(Halt::Found(finding)) if matches!(**finding, Finding::Race { .. }) => turn,
            _ => self.own.suspected.take().map_or(turn, Err),
        }
    }

    fn take_rounds(&mut self, subgroups: &mut [Subgroup]) -> Result<Turn, Halt> {
        loop {
            while let Some(index) = self.own.round.pop() {
                let subgroup = &mut subgroups[index];
                subgroup.pause = subgroup.take_turn(self)?;
                for order in &self.own.orders {
                    self.run.work += order.visited.take() * STEPS_OF_A_BRANCH;
                }
                if let Pause::AfterAtomic(storage) = subgroup.pause {
                    self.put_back(index);
                    if storage == Storage::Buffers {
                        return Ok(Turn::AfterAtomic);
                    }
                }
            }
            if subgroups.iter().any(|it| it.pause == Pause::Yielded) {
                self.start_round(subgroups);
                return Ok(Turn::Waiting);
            }
            (self.run.learned.unpromised).extend(self.own.arrivals.take_unpromised());
            if subgroups.iter().all(|it| it.pause == Pause::Ended) {
                self.check_limits()?;
                return Ok(Turn::Ended);
            }
            self.pass_barrier(subgroups)?;
            self.start_round(subgroups);
        }
    }

    /// For one whose turn ended in a wait.
    pub fn deadlock(&self, subgroups: &[Subgroup], passes: u32) -> Halt {
        let waiting = subgroups.iter().find(|it| it.pause == Pause::Yielded);
        let site = self.site(waiting.map(Subgroup::first_active).unwrap_or_default());
        Finding::Endless { site, passes }.into()
    }

    fn start_round(&mut self, subgroups: &[Subgroup]) {
        let own = &mut *self.own;
        let ready = subgroups.iter().filter(|it| it.pause == Pause::Yielded);
        own.round.extend(ready.map(|it| it.index as usize));
        match own.interleaving {
            Interleaving::Reversed => {}
            Interleaving::Forward => own.round.reverse(),
            _ => {
                own.rng.shuffle(&mut own.round);
                own.rng.shuffle(&mut own.atomic_order);
            }
        }
    }

    /// Where subgroups are shuffled, another may get in between two atomics of one.
    fn put_back(&mut self, index: usize) {
        let own = &mut *self.own;
        let last = own.round.len();
        own.round.push(index);
        if own.interleaving == Interleaving::Shuffled {
            own.round.swap(last, own.rng.usize(..=last));
        }
    }

    /// For each subgroup's lanes in turn. A last subgroup that isn't full keeps the last invocations.
    fn invocation_indices(&mut self) -> Vec<u32> {
        let mut rng = self.own.rng.fork();
        let mut indices: Vec<_> = (0..self.code.invocations).collect();
        if !self.run.dispatch.assumes(Assumption::InvocationOrder) {
            let full = self.code.invocations / self.options.width * self.options.width;
            let (full, rest) = indices.split_at_mut(full as usize);
            rng.shuffle(full);
            rng.shuffle(rest);
        }
        indices
    }

    fn start_subgroup(&self, subgroup: &mut Subgroup, indices: &[u32]) -> Result<(), Halt> {
        subgroup.restart();
        let group = self.run.dispatch.workgroup(self.own.number);
        for lane in subgroup.lanes {
            let standing = Standing {
                groups: self.run.dispatch.groups,
                group,
                size: self.code.size,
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
            let space = self.code.variables[place.variable].space;
            let length = self.length_from(space, place.offset, *stride);
            (subgroup.registers).fill(*register, subgroup.lanes, Value::of(length.into()));
        }
        Ok(())
    }

    /// Every lane must wait at the barrier that the first to wait is at.
    fn pass_barrier(&mut self, subgroups: &mut [Subgroup]) -> Result<(), Halt> {
        let Some(first) = subgroups.iter().find(|it| it.pause == Pause::AtBarrier) else {
            return Ok(());
        };
        for subgroup in subgroups.iter() {
            let mut absent = subgroup.lanes;
            if subgroup.pause == Pause::AtBarrier && subgroup.step == first.step {
                absent = absent.without(subgroup.active);
            }
            if let Some(who) = absent.next().map(|lane| subgroup.who(lane)) {
                return Err(Halt::from(Finding::Barrier {
                    waiting: self.site(first.first_active()),
                    absent: self.site(Who { line: 0, ..who }),
                }));
            }
        }
        for order in &mut self.own.orders {
            order.workgroup_barrier();
        }
        for subgroup in subgroups {
            subgroup.tangles.join();
            subgroup.pause = Pause::Yielded;
        }
        Ok(())
    }
}
