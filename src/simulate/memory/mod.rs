//! Loads, stores and atomics, each checked against the bounds of every array on its way.

use super::code::{Place, Register, Scope, Space, Variable};
use super::dispatch::Halt;
use super::formula::Formula;
use super::races::{Race, Touch};
use super::subgroup::Subgroup;
use super::value::{Cause, Value, Who, signed};
use super::workgroup::Workgroup;
use crate::model::program::finding::{Access, Effect, Finding, Forbidden};

impl Workgroup<'_, '_> {
    pub fn declare(&self, subgroup: &mut Subgroup, index: usize) {
        let variable = &self.code.variables[index];
        let unwritten = Value::garbage(Who::default(), Cause::Unwritten(index as u16));
        for register in variable.start..variable.start + variable.size {
            (subgroup.registers).fill(register, subgroup.active, unwritten);
        }
    }

    pub fn load(
        &mut self,
        subgroup: &mut Subgroup,
        to: Register,
        place: &Place,
    ) -> Result<(), Halt> {
        self.locate(subgroup, place)?;
        let space = self.code.variables[place.variable].space;
        if space == Space::PushConstants && place.indices.is_empty() {
            let lane = subgroup.active.lowest();
            let value = self.read(subgroup, lane, place, None)?;
            subgroup.registers.fill(to, subgroup.active, value);
            return Ok(());
        }
        for lane in subgroup.active {
            let value = self.read(subgroup, lane, place, None)?;
            subgroup.registers.set(to, lane, value);
        }
        Ok(())
    }

    pub fn store(
        &mut self,
        subgroup: &mut Subgroup,
        from: Register,
        place: &Place,
    ) -> Result<(), Halt> {
        self.locate(subgroup, place)?;
        for lane in subgroup.active {
            let value = subgroup.registers.get(from, lane);
            self.write(subgroup, lane, place, None, value)?;
        }
        Ok(())
    }

    /// Lanes take their turns in the workgroup's order for them, since nothing promises the one that devices have.
    pub fn update(
        &mut self,
        subgroup: &mut Subgroup,
        to: Register,
        place: &Place,
        (formula, operands): (Option<&Formula>, [Register; 2]),
        scope: Scope,
    ) -> Result<(), Halt> {
        self.locate(subgroup, place)?;
        for turn in 0..self.atomic_order.len() {
            let lane = self.atomic_order[turn];
            if !subgroup.active.has(lane) {
                continue;
            }
            let old = self.read(subgroup, lane, place, Some(scope))?;
            if let Some(formula) = formula {
                let [first, second] = operands.map(|it| subgroup.registers.get(it, lane));
                let new = formula.apply([old, first, second], subgroup.who(lane));
                self.write(subgroup, lane, place, Some(scope), new)?;
            }
            subgroup.registers.set(to, lane, old);
        }
        Ok(())
    }

    /// Sets `addresses` to the register, shared cell or word that each lane reaches.
    pub fn locate(&mut self, subgroup: &Subgroup, place: &Place) -> Result<(), Halt> {
        let variable = &self.code.variables[place.variable];
        let start = if place.base.is_some() {
            0
        } else {
            variable.start
        };
        self.addresses.fill(start + place.offset);
        for index in &place.indices {
            let values = subgroup.defined(index.register, Effect::Index, self)?;
            let words = || self.words(variable.space).len() as u32;
            let length = index.length.unwrap_or_else(|| words() / index.stride);
            for lane in subgroup.active {
                let value = values[lane as usize];
                if value >= length.into() {
                    return Err(Halt::from(Finding::Overrun {
                        variable: variable.title(),
                        site: self.site(subgroup.who(lane)),
                        index: signed(value, index.width),
                        length,
                    }));
                }
                self.addresses[lane as usize] += value as u32 * index.stride;
            }
        }
        place
            .base
            .map_or(Ok(()), |base| self.add_pointers(subgroup, base))
    }

    fn add_pointers(&mut self, subgroup: &Subgroup, base: Register) -> Result<(), Halt> {
        let pointers = subgroup.defined(base, Effect::Index, self)?;
        for lane in subgroup.active {
            let (pointer, site) = (pointers[lane as usize], || self.site(subgroup.who(lane)));
            let Some(variable) = ((pointer >> 32) as usize)
                .checked_sub(1)
                .and_then(|it| self.code.variables.get(it))
            else {
                return Err(Finding::Forbidden(site(), Forbidden::NullPointer).into());
            };
            let index = i64::from(pointer as i32) + i64::from(self.addresses[lane as usize]);
            if !(0..variable.size.into()).contains(&index) {
                return Err(Halt::from(Finding::Overrun {
                    variable: variable.title(),
                    site: site(),
                    index,
                    length: variable.size,
                }));
            }
            self.addresses[lane as usize] = variable.start + index as u32;
        }
        Ok(())
    }

    /// The index of the shared variable that a cell is in.
    fn holder_of(&self, at: u32) -> usize {
        let holds = |it: &Variable| {
            it.space == Space::Shared && (it.start..it.start + it.size).contains(&at)
        };
        self.code.variables.iter().position(holds).unwrap_or(0)
    }

    #[inline]
    pub fn words(&self, space: Space) -> &[u32] {
        match space {
            Space::Buffer(binding) => self
                .dispatch
                .buffers
                .get(self.dispatch.place_of(binding))
                .map_or(&[], Vec::as_slice),
            _ => self.dispatch.constants,
        }
    }

    /// An atomic has a scope.
    #[inline(always)]
    fn read(
        &mut self,
        subgroup: &Subgroup,
        lane: u32,
        place: &Place,
        scope: Option<Scope>,
    ) -> Result<Value, Halt> {
        let (who, at) = (subgroup.who(lane), self.addresses[lane as usize]);
        let unwritten = |variable| Value::garbage(who, Cause::Unwritten(variable as u16));
        Ok(match self.code.variables[place.variable].space {
            Space::Registers => subgroup.registers.get(at, lane),
            Space::Shared => {
                let access = scope.map_or(Access::Read, |_| Access::AtomicRead);
                let touch = Touch { who, access, scope };
                let read = self.shared.read(at, touch);
                let value = read.map_err(|race| self.race(at, race, touch))?;
                value.unwrap_or_else(|| unwritten(self.holder_of(at)))
            }
            space => match (self.words(space).get(at as usize..), place.width) {
                (Some(&[word, ..]), 32) => Value::of(word.into()),
                (Some(&[low, high, ..]), 64) => Value::of(u64::from(high) << 32 | u64::from(low)),
                _ => unwritten(place.variable),
            },
        })
    }

    #[inline(always)]
    fn write(
        &mut self,
        subgroup: &mut Subgroup,
        lane: u32,
        place: &Place,
        scope: Option<Scope>,
        value: Value,
    ) -> Result<(), Halt> {
        let (who, at) = (subgroup.who(lane), self.addresses[lane as usize]);
        match (self.code.variables[place.variable].space, value.undefined) {
            (Space::Registers, _) => subgroup.registers.set(at, lane, value),
            (Space::Shared, _) => {
                let access = scope.map_or(Access::Write, |_| Access::AtomicWrite);
                let touch = Touch { who, access, scope };
                let written = self.shared.write(at, touch, value);
                written.map_err(|race| self.race(at, race, touch))?;
            }
            (_, Some(origin)) => return Err(self.undefined(origin.used_by(who), Effect::Output)),
            (Space::Buffer(binding), _) => {
                let bound = self.dispatch.place_of(binding);
                let buffer = self.dispatch.buffers.get_mut(bound);
                match (buffer.and_then(|it| it.get_mut(at as usize..)), place.width) {
                    (Some([word, ..]), 32) => *word = value.bits as u32,
                    (Some([low, high, ..]), 64) => {
                        (*low, *high) = (value.bits as u32, (value.bits >> 32) as u32);
                    }
                    _ => {}
                }
            }
            (Space::PushConstants, _) => {}
        }
        Ok(())
    }

    fn race(&self, at: u32, (earlier, gap): Race, touch: Touch) -> Halt {
        let variable = &self.code.variables[self.holder_of(at)];
        Halt::from(Finding::Race {
            place: variable.title_at(at - variable.start),
            first: (self.site(earlier.who), earlier.access),
            second: (self.site(touch.who), touch.access),
            gap,
        })
    }
}
