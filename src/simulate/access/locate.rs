//! Where a load or a store goes, checked against the bounds of every array on its way.

use crate::model::program::finding::{Effect, Finding, Forbidden};
use crate::model::program::memory::{place_at, stand_in_address};
use crate::model::shape::signed;
use crate::simulate::code::{Length, Place, Register, Space, Variable};
use crate::simulate::dispatch::Halt;
use crate::simulate::subgroup::Subgroup;
use crate::simulate::workgroup::Workgroup;

/// A buffer's place, and a byte in it.
#[inline]
pub fn split(address: u64) -> (usize, usize) {
    ((address >> 32) as usize - 1, address as u32 as usize)
}

/// No register or shared cell has the same address.
fn in_buffer(buffer: usize, byte: u64) -> u64 {
    (buffer as u64 + 1) << 32 | byte
}

impl Workgroup<'_, '_, '_> {
    /// Sets `addresses` to the register, shared cell or byte that each lane reaches.
    pub fn locate(&mut self, subgroup: &Subgroup, place: &Place) -> Result<(), Halt> {
        let variable = &self.code.variables[place.variable];
        let start = match place.base {
            Some(_) => 0,
            None => variable.start,
        };
        (self.run.addresses).fill(u64::from(start) + u64::from(place.offset));
        for index in &place.indices {
            let values = subgroup.defined(index.register, Effect::Index, self)?;
            let length = match index.length {
                Length::Fixed(length) => length,
                Length::ToEnd { start } => self.length_from(variable.space, start, index.stride),
                Length::Unknown => {
                    for lane in subgroup.active {
                        let by = signed(values[lane as usize], index.width) as u64;
                        let address = &mut self.run.addresses[lane as usize];
                        *address = address.wrapping_add(by.wrapping_mul(index.stride.into()));
                    }
                    continue;
                }
            };
            for lane in subgroup.active {
                let value = values[lane as usize];
                if value >= length.into() {
                    let index = signed(value, index.width);
                    return Err(self.overrun(subgroup, lane, self.title(place), index, length));
                }
                let address = &mut self.run.addresses[lane as usize];
                *address = address.wrapping_add(value * u64::from(index.stride));
            }
        }
        match (variable.space, place.base) {
            (Space::Buffer(binding), _) => self.enter_buffer(subgroup, place, binding),
            (Space::Addressed, Some(base)) => self.follow_addresses(subgroup, place, base),
            (_, Some(base)) => self.add_pointers(subgroup, base),
            (_, None) => Ok(()),
        }
    }

    fn bytes_of(&self, buffer: usize) -> u64 {
        let words = self.run.dispatch.buffers.get(buffer);
        words.map_or(0, |words| words.len() as u64 * 4)
    }

    /// Of an array that runs to the end of its buffer.
    pub fn length_from(&self, space: Space, start: u32, stride: u32) -> u32 {
        let Space::Buffer(binding) = space else {
            return 0;
        };
        let bytes = self.bytes_of(self.run.dispatch.place_of(binding));
        (bytes.saturating_sub(start.into()) / u64::from(stride.max(1))) as u32
    }

    fn enter_buffer(
        &mut self,
        subgroup: &Subgroup,
        place: &Place,
        binding: usize,
    ) -> Result<(), Halt> {
        let buffer = self.run.dispatch.place_of(binding);
        let (bytes, size) = (self.bytes_of(buffer), u64::from(place.width / 8).max(1));
        for lane in subgroup.active {
            let byte = self.run.addresses[lane as usize];
            if byte.saturating_add(size) > bytes {
                let (index, length) = ((byte / size) as i64, (bytes / size) as u32);
                return Err(self.overrun(subgroup, lane, self.title(place), index, length));
            }
            self.run.addresses[lane as usize] = in_buffer(buffer, byte);
        }
        Ok(())
    }

    fn follow_addresses(
        &mut self,
        subgroup: &Subgroup,
        place: &Place,
        base: Register,
    ) -> Result<(), Halt> {
        let bases = subgroup.defined(base, Effect::Index, self)?;
        let size = i64::from(place.width / 8).max(1);
        for lane in subgroup.active {
            let forbidden = |what| Finding::Forbidden(self.site(subgroup.who(lane)), what).into();
            let base = bases[lane as usize];
            let buffers = self.run.dispatch.buffers.len();
            let Some(buffer) = place_at(base).filter(|&it| it < buffers) else {
                return Err(forbidden(Forbidden::WildAddress));
            };
            let address = base.wrapping_add(self.run.addresses[lane as usize]);
            let byte = address.wrapping_sub(stand_in_address(buffer)) as i64;
            let bytes = self.bytes_of(buffer) as i64;
            if !(0..=bytes - size).contains(&byte) {
                let (name, header, stride) = self.addressed(buffer);
                let index = byte.saturating_sub(header).div_euclid(stride);
                let length = ((bytes - header) / stride) as u32;
                return Err(self.overrun(subgroup, lane, format!("`{name}`"), index, length));
            }
            if byte % size != 0 {
                return Err(forbidden(Forbidden::Misaligned));
            }
            self.run.addresses[lane as usize] = in_buffer(buffer, byte as u64);
        }
        Ok(())
    }

    /// A buffer's name, the bytes ahead of its elements, and those of each.
    fn addressed(&self, buffer: usize) -> (&str, i64, i64) {
        let watched = self.run.dispatch.watched.get(buffer);
        watched.map_or(("buffer", 0, 4), |it| {
            (&it.name, it.header.into(), it.stride.max(1).into())
        })
    }

    fn add_pointers(&mut self, subgroup: &Subgroup, base: Register) -> Result<(), Halt> {
        let pointers = subgroup.defined(base, Effect::Index, self)?;
        for lane in subgroup.active {
            let pointer = pointers[lane as usize];
            let Some(variable) = ((pointer >> 32) as usize)
                .checked_sub(1)
                .and_then(|it| self.code.variables.get(it))
                .filter(|it| it.space == Space::Shared)
            else {
                let site = self.site(subgroup.who(lane));
                return Err(Finding::Forbidden(site, Forbidden::NullPointer).into());
            };
            let index = i64::from(pointer as i32) + self.run.addresses[lane as usize] as i64;
            if !(0..variable.size.into()).contains(&index) {
                return Err(self.overrun(subgroup, lane, variable.title(), index, variable.size));
            }
            self.run.addresses[lane as usize] = u64::from(variable.start) + index as u64;
        }
        Ok(())
    }

    fn overrun(
        &self,
        subgroup: &Subgroup,
        lane: u32,
        variable: String,
        index: i64,
        length: u32,
    ) -> Halt {
        Halt::from(Finding::Overrun {
            variable,
            site: self.site(subgroup.who(lane)),
            index,
            length,
        })
    }

    fn title(&self, place: &Place) -> String {
        match &place.name {
            Some(name) => format!("`{name}`"),
            None => self.code.variables[place.variable].title(),
        }
    }

    /// The index of the shared variable that a cell is in.
    pub fn holder_of(&self, at: u32) -> usize {
        let holds = |it: &Variable| {
            it.space == Space::Shared && (it.start..it.start + it.size).contains(&at)
        };
        self.code.variables.iter().position(holds).unwrap_or(0)
    }

    /// Such as `totals` and `totals[3]`, for what a lane has just reached.
    pub fn titles_at(&self, subgroup: &Subgroup, lane: u32, place: &Place) -> (String, String) {
        let address = self.run.addresses[lane as usize];
        let (title, index) = match self.code.variables[place.variable].space {
            Space::Shared => {
                let variable = &self.code.variables[self.holder_of(address as u32)];
                let offset = address as u32 - variable.start;
                return (variable.title(), variable.title_at(offset));
            }
            Space::Addressed => {
                let (buffer, byte) = split(address);
                let (name, header, stride) = self.addressed(buffer);
                let index = u64::try_from(byte as i64 - header).ok();
                (format!("`{name}`"), index.map(|it| it / stride as u64))
            }
            _ => {
                let first = place.indices.first();
                let index = first.map(|it| subgroup.registers.get(it.register, lane).bits);
                (self.title(place), index)
            }
        };
        let element = match title.strip_suffix('`').zip(index) {
            Some((name, index)) => format!("{name}[{index}]`"),
            None => title.clone(),
        };
        (title, element)
    }
}
