//! Takes each lane's load, store or atomic to its registers, to shared memory or to a buffer.

mod locate;

use std::ops::Range;

use super::memory::order::Order;
use super::memory::races::{Race, Touch};
use crate::model::program::finding::{Access, Effect, Finding, Storage};
use crate::model::shape::{bits_at, set_bits_at};
use crate::simulate::code::{Atomic, Place, Register, Scope, Space};
use crate::simulate::dispatch::Halt;
use crate::simulate::subgroup::Subgroup;
use crate::simulate::value::{Cause, Value, Who};
use crate::simulate::workgroup::Workgroup;
use locate::split;

/// An atomic has a scope. `accesses` are the plain one and the atomic one.
#[inline]
fn touch(
    order: &Order,
    who: Who,
    place: &Place,
    scope: Option<Scope>,
    accesses: [Access; 2],
) -> Touch {
    let coherence = match place.is_coherent {
        true => Scope::Device,
        false => Scope::Workgroup,
    };
    Touch {
        invocation: order.first + u32::from(who.invocation),
        time: order.now,
        line: who.line,
        access: accesses[usize::from(scope.is_some())],
        reach: scope.unwrap_or(coherence),
    }
}

const READS: [Access; 2] = [Access::Read, Access::AtomicRead];
const WRITES: [Access; 2] = [Access::Write, Access::AtomicWrite];

impl Workgroup<'_, '_, '_> {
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
            let value = self.read(subgroup, lane, place, None, READS)?;
            subgroup.registers.fill(to, subgroup.active, value);
            return Ok(());
        }
        for lane in subgroup.active {
            let value = self.read(subgroup, lane, place, None, READS)?;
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

    /// Lanes take their turns in the workgroup's order for them, since nothing promises the one that
    /// devices have. Returns whether any changed its value.
    pub fn update(&mut self, subgroup: &mut Subgroup, atomic: &Atomic) -> Result<bool, Halt> {
        let (place, scope) = (&atomic.place, Some(atomic.scope));
        self.locate(subgroup, place)?;
        let kinds = if atomic.formula.is_some() {
            WRITES
        } else {
            READS
        };
        let mut has_changed = false;
        for turn in 0..self.own.atomic_order.len() {
            let lane = self.own.atomic_order[turn];
            if !subgroup.active.has(lane) {
                continue;
            }
            let who = subgroup.who(lane);
            let old = self.read(subgroup, lane, place, scope, kinds)?;
            let [first, second] = atomic.operands.map(|it| subgroup.registers.get(it, lane));
            self.synchronize(
                who,
                lane,
                atomic,
                atomic.formula.is_some() && !(atomic.compares && old.bits != second.bits),
            );
            if let Some(formula) = &atomic.formula {
                let new = formula.apply([old, first, second], who);
                has_changed |= new.bits != old.bits;
                self.write(subgroup, lane, place, scope, new)?;
            }
            subgroup.registers.set(atomic.to, lane, old);
        }
        Ok(has_changed)
    }

    /// Whichever memory an atomic is in, it passes on what was released of either.
    #[inline]
    fn synchronize(&mut self, who: Who, lane: u32, atomic: &Atomic, stores: bool) {
        let (at, index) = (self.run.addresses[lane as usize], who.invocation.into());
        let near = atomic.scope.min(Scope::Workgroup);
        let scopes = match self.code.variables[atomic.place.variable].space {
            Space::Shared => [near; 2],
            _ => [near, atomic.scope],
        };
        let published = &mut self.run.published;
        for (order, scope) in self.own.orders.iter_mut().zip(scopes) {
            match atomic.only_stores {
                true => order.forget(at, index, published),
                false => order.read_atomically(at, index, scope, published),
            }
            if stores {
                order.write_atomically(at, index, scope, published);
            }
        }
    }

    #[inline(always)]
    fn read(
        &mut self,
        subgroup: &Subgroup,
        lane: u32,
        place: &Place,
        scope: Option<Scope>,
        kinds: [Access; 2],
    ) -> Result<Value, Halt> {
        let (who, at) = (subgroup.who(lane), self.run.addresses[lane as usize]);
        let unwritten = |variable| Value::garbage(who, Cause::Unwritten(variable as u16));
        let [in_shared, in_buffers] = &self.own.orders;
        match self.code.variables[place.variable].space {
            Space::Registers => Ok(subgroup.registers.get(at as u32, lane)),
            Space::PushConstants => {
                let bits = bits_at(self.run.dispatch.constants, at as usize, place.width);
                Ok(bits.map_or_else(|| unwritten(place.variable), Value::of))
            }
            Space::Shared => {
                let touch = touch(in_shared, who, place, scope, kinds);
                let (value, cell) = &mut self.own.shared[at as usize];
                let (value, read) = (*value, cell.read(touch, in_shared));
                read.map_err(|race| self.race(subgroup, lane, place, race, touch))?;
                Ok(value.unwrap_or_else(|| unwritten(self.holder_of(at as u32))))
            }
            Space::Buffer(_) | Space::Addressed => {
                let touch = touch(in_buffers, who, place, scope, kinds);
                let (buffer, byte) = split(at);
                let bytes = (byte, place.width as usize / 8);
                (self.run.shadows)
                    .visit(buffer, bytes, |cell| cell.read(touch, in_buffers))
                    .map_err(|race| self.race(subgroup, lane, place, race, touch))?;
                let dispatch = &mut self.run.dispatch;
                let is_unset =
                    (dispatch.watched.get_mut(buffer)).is_some_and(|it| it.is_unset_at(byte));
                let bits = bits_at(&dispatch.buffers[buffer], byte, place.width);
                Ok(match bits.filter(|_| !is_unset) {
                    Some(bits) => Value::of(bits),
                    None => Value::garbage(who, Cause::NeverWritten(buffer as u16)),
                })
            }
        }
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
        let (who, at) = (subgroup.who(lane), self.run.addresses[lane as usize]);
        let [in_shared, in_buffers] = &self.own.orders;
        match (self.code.variables[place.variable].space, value.undefined) {
            (Space::Registers, _) => subgroup.registers.set(at as u32, lane, value),
            (Space::PushConstants, _) => {}
            (Space::Shared, _) => {
                let touch = touch(in_shared, who, place, scope, WRITES);
                let (old, cell) = &mut self.own.shared[at as usize];
                let contents = |value: Value| (value.bits, value.undefined.is_some());
                if old.map(contents) == Some(contents(value)) {
                    cell.rewrite(touch, in_shared);
                } else {
                    *old = Some(value);
                    (cell.write(touch, in_shared))
                        .map_err(|race| self.race(subgroup, lane, place, race, touch))?;
                }
            }
            (_, Some(origin)) => {
                let fault = self.undefined(origin.used_by(who), Effect::Output);
                match origin.cause {
                    Cause::Unwritten(_) => drop(self.own.suspected.get_or_insert(fault)),
                    _ => return Err(fault),
                }
            }
            (Space::Buffer(_) | Space::Addressed, None) => {
                let touch = touch(in_buffers, who, place, scope, WRITES);
                let (buffer, byte) = split(at);
                let bytes = place.width as usize / 8;
                let words = &mut self.run.dispatch.buffers[buffer];
                let changes = bits_at(words, byte, place.width) != Some(value.bits);
                set_bits_at(words, byte, place.width, value.bits);
                self.run.changes += u64::from(changes);
                self.note_written(buffer, byte..byte + bytes, place.is_float, who);
                let in_buffers = &self.own.orders[Storage::Buffers as usize];
                let visited = self.run.shadows.visit(buffer, (byte, bytes), |cell| {
                    if changes {
                        return cell.write(touch, in_buffers);
                    }
                    cell.rewrite(touch, in_buffers);
                    Ok(())
                });
                visited.map_err(|race| self.race(subgroup, lane, place, race, touch))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn note_written(&mut self, buffer: usize, bytes: Range<usize>, is_float: bool, who: Who) {
        let Some(watched) = self.run.dispatch.watched.get_mut(buffer) else {
            return;
        };
        watched.marks.note(bytes.clone(), is_float);
        if watched.followed.is_some_and(|byte| bytes.contains(&byte)) {
            self.run.dispatch.watched[buffer].writer = Some(self.site(who));
        }
    }

    #[cold]
    fn race(
        &self,
        subgroup: &Subgroup,
        lane: u32,
        place: &Place,
        (earlier, gap): Race,
        touch: Touch,
    ) -> Halt {
        let stride = self.run.numbering.stride();
        let side = |touch: Touch| {
            let who = Who {
                invocation: (touch.invocation % stride) as u16,
                line: touch.line,
            };
            let workgroup = match self.code.variables[place.variable].space {
                Space::Shared => self.own.number,
                _ => touch.invocation / stride,
            };
            (self.site_in(workgroup, who), touch.access)
        };
        let (variable, place) = self.titles_at(subgroup, lane, place);
        Halt::from(Finding::Race {
            variable,
            place,
            first: side(earlier),
            second: side(touch),
            gap,
        })
    }
}
