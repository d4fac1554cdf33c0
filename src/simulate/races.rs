//! Shared memory, which finds any two accesses that nothing puts in order, whichever ran first.
//!
//! Time goes up at each barrier. An access is in order with a later one of the same invocation, or
//! of a subgroup that has since synchronized with its own: at a barrier, or through a memory barrier
//! and an atomic.

use std::collections::HashMap;

use super::lanes::Lanes;
use super::value::{Value, Who};
use crate::model::finding::Access;

#[derive(Clone, Copy)]
pub struct Touch {
    pub who: Who,
    pub access: Access,
    time: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    value: Option<Value>,
    /// The last that changed the value.
    write: Option<Touch>,
    /// Lanes of one subgroup that have since stored the same value, and when the first did.
    rewrite: Option<(u32, Lanes, u32)>,
    /// The last access that left the value as it was, the last by another invocation than that
    /// one's, and the last by another subgroup. If any such access races with a write, one of these
    /// does.
    reads: [Option<Touch>; 3],
}

/// What one subgroup has synchronized with.
#[derive(Clone, Default)]
struct Clock {
    /// For each subgroup: its accesses before this time are in order with this one's next.
    seen: Vec<u32>,
    /// Barriers that only these of its lanes came to, each with its last time.
    partial: Vec<(Lanes, u32)>,
    /// The time of its last memory barrier.
    fenced: u32,
    has_unfenced_write: bool,
}

pub struct Shared {
    cells: Vec<Cell>,
    width: u32,
    now: u32,
    /// The time of the last workgroup barrier.
    all_seen: u32,
    clocks: Vec<Clock>,
    /// By cell: what an atomic passes on to the next.
    released: HashMap<u32, Vec<u32>>,
}

impl Shared {
    pub fn new(cells: u32, subgroups: u32, width: u32) -> Self {
        let clock = Clock {
            seen: vec![0; subgroups as usize],
            ..Clock::default()
        };
        let clocks = if cells == 0 { 0 } else { subgroups };
        Self {
            cells: vec![Cell::default(); cells as usize],
            width,
            now: 0,
            all_seen: 0,
            clocks: vec![clock; clocks as usize],
            released: HashMap::new(),
        }
    }

    pub fn fence(&mut self, subgroup: u32) {
        self.now += 1;
        if let Some(clock) = self.clocks.get_mut(subgroup as usize) {
            (clock.fenced, clock.has_unfenced_write) = (self.now, false);
        }
    }

    /// A barrier orders a write only if a memory barrier comes with it, or before it.
    pub fn subgroup_barrier(&mut self, subgroup: u32, lanes: Lanes) {
        self.now += 1;
        if let Some(clock) = self.clocks.get_mut(subgroup as usize)
            && !clock.has_unfenced_write
        {
            clock
                .partial
                .retain(|(earlier, _)| !earlier.without(lanes).is_empty());
            if lanes == Lanes::first(self.width) {
                clock.seen[subgroup as usize] = self.now;
            } else {
                clock.partial.push((lanes, self.now));
            }
        }
    }

    pub fn workgroup_barrier(&mut self) {
        self.now += 1;
        if !self.clocks.iter().any(|clock| clock.has_unfenced_write) {
            self.all_seen = self.now;
        }
    }

    fn subgroup_of(&self, who: Who) -> u32 {
        u32::from(who.invocation) / self.width
    }

    fn has_seen(&self, who: Who, subgroup: u32, time: u32) -> bool {
        let clock = &self.clocks[self.subgroup_of(who) as usize];
        time < self.all_seen.max(clock.seen[subgroup as usize])
    }

    /// Whether both have been at a barrier of their subgroup since, if not with all its lanes.
    fn have_met(&self, earlier: &Touch, who: Who) -> bool {
        let subgroup = self.subgroup_of(who);
        let [a, b] = [earlier.who, who].map(|who| u32::from(who.invocation) % self.width);
        let mut barriers = self.clocks[subgroup as usize].partial.iter();
        subgroup == self.subgroup_of(earlier.who)
            && barriers.any(|&(lanes, time)| earlier.time < time && lanes.has(a) && lanes.has(b))
    }

    fn races(&self, earlier: &Touch, who: Who, access: Access) -> bool {
        let is_atomic = |access| matches!(access, Access::AtomicRead | Access::AtomicWrite);
        !(is_atomic(earlier.access) && is_atomic(access)
            || earlier.who.invocation == who.invocation
            || self.has_seen(who, self.subgroup_of(earlier.who), earlier.time)
            || self.have_met(earlier, who))
    }

    /// None if nothing was ever written. An error holds the access that this one races with.
    pub fn read(&mut self, at: u32, who: Who, access: Access) -> Result<Option<Value>, Touch> {
        let cell = &self.cells[at as usize];
        let own = (
            self.subgroup_of(who),
            u32::from(who.invocation) % self.width,
        );
        let has_own_copy = cell.rewrite.is_some_and(|(subgroup, lanes, time)| {
            subgroup == own.0 && lanes.has(own.1) || self.has_seen(who, subgroup, time)
        });
        if let Some(write) = cell.write
            && !has_own_copy
            && self.races(&write, who, access)
        {
            return Err(write);
        }
        let value = cell.value;
        self.note_read(at, who, access);
        if access != Access::Read {
            self.synchronize(at, own.0 as usize);
        }
        Ok(value)
    }

    /// Storing what a cell already holds is forgiven, since nothing could tell.
    pub fn write(&mut self, at: u32, who: Who, access: Access, value: Value) -> Result<(), Touch> {
        let (subgroup, now) = (self.subgroup_of(who), self.now);
        let cell = &self.cells[at as usize];
        let is_same = |old: Value| (old.bits, old.undefined) == (value.bits, value.undefined);
        if cell.value.is_some_and(is_same) {
            let (_, lanes, time) = cell
                .rewrite
                .filter(|rewrite| rewrite.0 == subgroup)
                .unwrap_or((subgroup, Lanes::default(), now));
            let lanes = lanes.with(Lanes::only(u32::from(who.invocation) % self.width));
            self.cells[at as usize].rewrite = Some((subgroup, lanes, time));
            self.note_read(at, who, access);
            return Ok(());
        }
        let mut earlier = cell.write.iter().chain(cell.reads.iter().flatten());
        if let Some(&touch) = earlier.find(|touch| self.races(touch, who, access)) {
            return Err(touch);
        }
        self.clocks[subgroup as usize].has_unfenced_write = true;
        let cell = &mut self.cells[at as usize];
        (cell.value, cell.rewrite) = (Some(value), None);
        cell.write = Some(Touch {
            who,
            access,
            time: now,
        });
        Ok(())
    }

    fn note_read(&mut self, at: u32, who: Who, access: Access) {
        let [last, mut other_lane, mut other_subgroup] = self.cells[at as usize].reads;
        if last.is_some_and(|last| last.who.invocation != who.invocation) {
            other_lane = last;
        }
        if last.is_some_and(|last| self.subgroup_of(last.who) != self.subgroup_of(who)) {
            other_subgroup = last;
        }
        let time = self.now;
        let last = Some(Touch { who, access, time });
        self.cells[at as usize].reads = [last, other_lane, other_subgroup];
    }

    /// An atomic passes on what came before its subgroup's last memory barrier, and takes on what
    /// earlier ones passed on.
    fn synchronize(&mut self, at: u32, subgroup: usize) {
        let clock = &mut self.clocks[subgroup];
        let released = self
            .released
            .entry(at)
            .or_insert_with(|| vec![0; clock.seen.len()]);
        for (index, (seen, released)) in clock.seen.iter_mut().zip(released).enumerate() {
            if index == subgroup {
                *released = clock.fenced;
            } else {
                *seen = (*seen).max(*released);
                *released = *seen;
            }
        }
    }
}
