//! Shared memory, which finds any two accesses that nothing puts in order, whichever ran first.

use std::ops::Range;

use super::code::Scope;
use super::lanes::Lanes;
use super::order::Order;
use super::value::{Value, Who};
use crate::model::finding::{Access, Gap};

#[derive(Clone, Copy)]
pub struct Touch {
    pub who: Who,
    pub access: Access,
    /// That of an atomic.
    pub scope: Option<Scope>,
}

/// An earlier access, and why it is in no order with the one in hand.
pub type Race = (Touch, Gap);

#[derive(Clone, Copy, Default)]
pub struct Cell {
    value: Option<Value>,
    /// The last that changed the value, and its time.
    write: Option<(Touch, u32)>,
    /// Lanes of one subgroup that have since stored the same value, and when the last did.
    rewrite: Option<(usize, Lanes, u32)>,
    /// The last access that left the value as it was, the last by another invocation than that
    /// one's, and the last by another subgroup. If any such access races with a write, one of these
    /// nearly always does.
    reads: [Option<(Touch, u32)>; 3],
}

pub struct Shared {
    cells: Vec<Cell>,
    width: usize,
    pub order: Order,
}

impl Touch {
    fn index(&self) -> usize {
        self.who.invocation.into()
    }
}

impl Shared {
    pub fn new(cells: u32, invocations: u32, width: u32) -> Self {
        Self {
            cells: vec![Cell::default(); cells as usize],
            width: width as usize,
            order: Order::new(if cells == 0 { 0 } else { invocations }, width),
        }
    }

    pub fn zero(&mut self, cells: Range<u32>) {
        cells.for_each(|at| self.cells[at as usize].value = Some(Value::of(0)));
    }

    fn subgroup_of(&self, touch: &Touch) -> usize {
        touch.index() / self.width
    }

    fn check(&self, &(earlier, time): &(Touch, u32), touch: &Touch) -> Result<(), Race> {
        let are_atomic = match (earlier.scope, touch.scope) {
            (Some(Scope::Workgroup), Some(Scope::Workgroup)) => true,
            (Some(_), Some(_)) => self.subgroup_of(&earlier) == self.subgroup_of(touch),
            _ => false,
        };
        match self.order.gap(earlier.index(), time, touch.index()) {
            Some(gap) if !are_atomic => Err((earlier, gap)),
            _ => Ok(()),
        }
    }

    /// None if nothing was ever written.
    pub fn read(&mut self, at: u32, touch: Touch) -> Result<Option<Value>, Race> {
        let cell = &self.cells[at as usize];
        let has_seen_rewrite = |(subgroup, mut lanes, time): (usize, Lanes, u32)| {
            let gap = |lane| (self.order).gap(subgroup * self.width + lane, time, touch.index());
            lanes.any(|lane| gap(lane as usize).is_none())
        };
        if let Some(Err(race)) = cell.write.map(|write| self.check(&write, &touch))
            && !cell.rewrite.is_some_and(has_seen_rewrite)
        {
            return Err(race);
        }
        let value = cell.value;
        self.note_read(at, touch);
        if let Some(scope) = touch.scope {
            self.order.read_atomically(at, touch.index(), scope);
        }
        Ok(value)
    }

    /// Storing what a cell already holds is forgiven, since nothing could tell.
    pub fn write(&mut self, at: u32, touch: Touch, value: Value) -> Result<(), Race> {
        if let Some(scope) = touch.scope {
            self.order.write_atomically(at, touch.index(), scope);
        }
        let (subgroup, now) = (self.subgroup_of(&touch), self.order.now);
        let cell = &self.cells[at as usize];
        let contents = |value: Value| (value.bits, value.undefined.is_some());
        if cell.value.map(contents) == Some(contents(value)) {
            let earlier = cell.rewrite.filter(|rewrite| rewrite.0 == subgroup);
            let own = Lanes::only((touch.index() % self.width) as u32);
            let lanes = earlier.map_or(own, |(_, lanes, _)| lanes.with(own));
            self.cells[at as usize].rewrite = Some((subgroup, lanes, now));
            self.note_read(at, touch);
            return Ok(());
        }
        for earlier in cell.write.iter().chain(cell.reads.iter().flatten()) {
            self.check(earlier, &touch)?;
        }
        let cell = &mut self.cells[at as usize];
        (cell.value, cell.rewrite) = (Some(value), None);
        cell.write = Some((touch, now));
        Ok(())
    }

    fn note_read(&mut self, at: u32, touch: Touch) {
        let [last, mut other_lane, mut other_subgroup] = self.cells[at as usize].reads;
        if last.is_some_and(|(last, _)| last.index() != touch.index()) {
            other_lane = last;
        }
        if last.is_some_and(|(last, _)| self.subgroup_of(&last) != self.subgroup_of(&touch)) {
            other_subgroup = last;
        }
        let last = Some((touch, self.order.now));
        self.cells[at as usize].reads = [last, other_lane, other_subgroup];
    }
}
