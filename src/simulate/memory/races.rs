//! Shared memory, which finds any two accesses that nothing puts in order, whichever ran first.

use std::ops::Range;

use super::code::Scope;
use super::lanes::Lanes;
use super::order::Order;
use super::value::{Value, Who};
use crate::model::program::finding::{Access, Gap};

#[derive(Clone, Copy)]
pub struct Touch {
    pub who: Who,
    pub access: Access,
    /// That of an atomic.
    pub scope: Option<Scope>,
}

/// An earlier access, and why it is in no order with the one in hand.
pub type Race = (Touch, Gap);

/// An access, and its time.
type Record = (Touch, u32);

/// The last access of a kind, the last by another invocation than that one's, and the last by another
/// subgroup. If any such access races with a new one, one of these nearly always does.
type History = [Option<Record>; 3];

/// Atomics are kept apart, since they don't race with each other and so must hide no plain access.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    value: Option<Value>,
    /// The last plain store that changed the value, and the atomics that have since.
    write: Option<Record>,
    updates: History,
    /// Lanes of one subgroup that have since stored the same value, and when the last did.
    rewrite: Option<(usize, Lanes, u32)>,
    /// The plain and the atomic accesses that left the value as it was.
    reads: [History; 2],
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

    fn check(&self, &(earlier, time): &Record, touch: &Touch) -> Result<(), Race> {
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
        let mut writes = cell.write.iter().chain(cell.updates.iter().flatten());
        if let Err(race) = writes.try_for_each(|write| self.check(write, &touch))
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
            if touch.scope.is_none() {
                self.cells[at as usize].rewrite = Some((subgroup, lanes, now));
            }
            self.note_read(at, touch);
            return Ok(());
        }
        let others = cell.reads.iter().chain([&cell.updates]).flatten().flatten();
        for earlier in cell.write.iter().chain(others) {
            self.check(earlier, &touch)?;
        }
        let cell = &mut self.cells[at as usize];
        (cell.value, cell.rewrite) = (Some(value), None);
        match touch.scope {
            Some(_) => note(&mut cell.updates, (touch, now), self.width),
            None => (cell.write, cell.updates) = (Some((touch, now)), History::default()),
        }
        Ok(())
    }

    fn note_read(&mut self, at: u32, touch: Touch) {
        let reads = &mut self.cells[at as usize].reads[usize::from(touch.scope.is_some())];
        note(reads, (touch, self.order.now), self.width);
    }
}

fn note([last, other_lane, other_subgroup]: &mut History, record: Record, width: usize) {
    let own = record.0.index();
    if let Some(earlier) = last.replace(record).filter(|it| it.0.index() != own) {
        *other_lane = Some(earlier);
        if earlier.0.index() / width != own / width {
            *other_subgroup = Some(earlier);
        }
    }
}
