//! Loads, stores and atomics, each checked against the bounds of every array on its way.

use super::Halt;
use super::arithmetic::signed;
use super::code::{Place, Register, Space};
use super::formula::Formula;
use super::races::Touch;
use super::subgroup::Subgroup;
use super::value::{Cause, Value, Who, ones};
use super::workgroup::Workgroup;
use crate::model::finding::{Access, Effect, Finding};

impl Workgroup<'_, '_> {
    pub fn declare(&self, subgroup: &mut Subgroup, index: usize) {
        let variable = &self.code.variables[index];
        for lane in subgroup.active {
            let unwritten = Value::garbage(64, subgroup.who(lane), Cause::Unwritten(index as u16));
            for register in variable.start..variable.start + variable.size {
                subgroup.set(register, lane, unwritten);
            }
        }
    }

    pub fn load(
        &mut self,
        subgroup: &mut Subgroup,
        to: Register,
        place: &Place,
    ) -> Result<(), Halt> {
        for lane in subgroup.active {
            let at = self.address(subgroup, lane, place)?;
            let value = self.read(subgroup, lane, place, at, Access::Read)?;
            subgroup.set(to, lane, value);
        }
        Ok(())
    }

    pub fn store(
        &mut self,
        subgroup: &mut Subgroup,
        from: Register,
        place: &Place,
    ) -> Result<(), Halt> {
        for lane in subgroup.active {
            let at = self.address(subgroup, lane, place)?;
            let value = *subgroup.get(from, lane);
            self.write(subgroup, lane, place, at, Access::Write, value)?;
        }
        Ok(())
    }

    /// Lanes take their turns from the last, since nothing promises the order that devices have.
    pub fn update(
        &mut self,
        subgroup: &mut Subgroup,
        to: Register,
        place: &Place,
        formula: Option<&Formula>,
        [first, second]: [Register; 2],
    ) -> Result<(), Halt> {
        let active = subgroup.active;
        for lane in (0..subgroup.width).rev().filter(|&lane| active.has(lane)) {
            let at = self.address(subgroup, lane, place)?;
            let old = self.read(subgroup, lane, place, at, Access::AtomicRead)?;
            if let Some(formula) = formula {
                let operands = [&old, subgroup.get(first, lane), subgroup.get(second, lane)];
                let new = formula.apply(operands, subgroup.who(lane));
                self.write(subgroup, lane, place, at, Access::AtomicWrite, new)?;
            }
            subgroup.set(to, lane, old);
        }
        Ok(())
    }

    /// The register, shared cell or word that a lane reaches.
    fn address(&self, subgroup: &Subgroup, lane: u32, place: &Place) -> Result<u32, Halt> {
        let variable = &self.code.variables[place.variable];
        let mut at = variable.start + place.offset;
        for index in &place.indices {
            let value = subgroup.get(index.register, lane);
            if !value.is_defined() {
                return Err(self.undefined(value.origin.used_by(subgroup.who(lane)), Effect::Index));
            }
            let words = || self.words(variable.space).len() as u32;
            let length = index.length.unwrap_or_else(|| words() / index.stride);
            if value.bits >= length.into() {
                return Err(Halt::from(Finding::Overrun {
                    variable: variable.title(),
                    site: self.site(subgroup.who(lane)),
                    index: signed(value.bits, index.width),
                    length,
                }));
            }
            at += value.bits as u32 * index.stride;
        }
        Ok(at)
    }

    pub fn words(&self, space: Space) -> &[u32] {
        match space {
            Space::Buffer(binding) => self
                .dispatch
                .buffers
                .get(binding)
                .map_or(&[], Vec::as_slice),
            _ => self.dispatch.constants,
        }
    }

    fn read(
        &mut self,
        subgroup: &Subgroup,
        lane: u32,
        place: &Place,
        at: u32,
        access: Access,
    ) -> Result<Value, Halt> {
        let who = subgroup.who(lane);
        let unwritten = Value::garbage(place.width, who, Cause::Unwritten(place.variable as u16));
        Ok(match self.code.variables[place.variable].space {
            Space::Registers => match *subgroup.get(at, lane) {
                // Only `declare` makes a value wider than its type.
                value if value.bits > ones(place.width) => unwritten,
                value => value,
            },
            Space::Shared => (self.shared.read(at, who, access))
                .map_err(|earlier| self.race(place, at, earlier, who, access))?
                .unwrap_or(unwritten),
            space => {
                let range = at as usize..(at + place.width / 32) as usize;
                self.words(space).get(range).map_or(unwritten, |words| {
                    let high_first = words.iter().rev();
                    Value::of(high_first.fold(0, |bits, &word| bits << 32 | u64::from(word)))
                })
            }
        })
    }

    fn write(
        &mut self,
        subgroup: &mut Subgroup,
        lane: u32,
        place: &Place,
        at: u32,
        access: Access,
        value: Value,
    ) -> Result<(), Halt> {
        let (who, doubt) = (subgroup.who(lane), subgroup.doubt_of(lane));
        match (self.code.variables[place.variable].space, doubt) {
            (Space::Registers, Some(doubt)) => {
                let old = self.read(subgroup, lane, place, at, Access::Read)?;
                subgroup.set(at, lane, value.or(&old, doubt));
            }
            (Space::Registers, None) => subgroup.set(at, lane, value),
            (_, Some(doubt)) => return Err(self.undefined(doubt, Effect::Branch)),
            (Space::Shared, _) => (self.shared.write(at, who, access, value))
                .map_err(|earlier| self.race(place, at, earlier, who, access))?,
            _ if !value.is_defined() => return Err(self.undefined(value.origin, Effect::Output)),
            (Space::Buffer(binding), _) => {
                let buffer = self.dispatch.buffers.get_mut(binding).into_iter();
                let words = buffer.flat_map(|buffer| buffer.iter_mut().skip(at as usize));
                for (word, shift) in words.zip((0..place.width).step_by(32)) {
                    *word = (value.bits >> shift) as u32;
                }
            }
            (Space::PushConstants, _) => {}
        }
        Ok(())
    }

    fn race(&self, place: &Place, at: u32, earlier: Touch, who: Who, access: Access) -> Halt {
        let variable = &self.code.variables[place.variable];
        Halt::from(Finding::Race {
            place: variable.title_at(at - variable.start),
            first: (self.site(earlier.who), earlier.access),
            second: (self.site(who), access),
        })
    }
}
