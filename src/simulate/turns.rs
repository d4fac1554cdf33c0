//! Starts a workgroup's subgroups, and gives them turns from barrier to barrier.

use super::built_ins::Standing;
use super::dispatch::Halt;
use super::subgroup::{Pause, Subgroup};
use super::value::{Value, Who};
use super::workgroup::Workgroup;
use crate::model::program::assumption::Assumption;
use crate::model::program::finding::{Finding, GaveUp};

impl Workgroup<'_, '_> {
    /// Workgroups take their subgroups, and the lanes of an atomic, backwards, shuffled and forwards in turn.
    pub fn run(&mut self, subgroups: &mut [Subgroup]) -> Result<(), Halt> {
        let number = self.dispatch.seed + u64::from(self.id[0]) + u64::from(self.id[1]);
        let mut rng = fastrand::Rng::with_seed(number);
        let mut lanes_rng = rng.clone();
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
            self.atomic_order.reverse();
        }
        while !pauses.iter().all(|&pause| pause == Pause::Ended) {
            if number % 3 == 1 {
                rng.shuffle(&mut order);
                lanes_rng.shuffle(&mut self.atomic_order);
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
}
