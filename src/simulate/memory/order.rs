//! Which accesses to one kind of memory are in order with an invocation's next, by Vulkan's memory model.
//!
//! It takes three things: the first invocation releases, the two meet at a barrier or through an
//! atomic, and the second acquires. Each must have a scope that covers both.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use super::clock::Clock;
use crate::model::program::finding::{Gap, Storage};
use crate::simulate::code::Scope;
use crate::simulate::lanes::Lanes;

/// What an atomic at device scope passes on to the next, by its address.
pub type Published = HashMap<u64, Clock>;

/// Its arrays are by scope.
#[derive(Clone, Default)]
struct Invocation {
    acquired: Clock,
    /// What it had acquired at its last release, and when that was, unless everyone has had it since.
    released: [Option<(Clock, u32)>; 3],
    /// What others have passed on to it, and it has yet to acquire.
    arrived: [Clock; 3],
}

/// Gives each invocation a number, whose high bits are its workgroup's.
#[derive(Clone, Copy)]
pub struct Numbering {
    pub invocations: u32,
    pub width: u32,
    pub workgroups: u32,
}

impl Numbering {
    /// From a workgroup's first number to the next one's.
    #[inline]
    pub fn stride(&self) -> u32 {
        self.invocations.max(self.width).next_power_of_two()
    }
}

pub struct Order {
    pub storage: Storage,
    /// Goes up at each release and barrier.
    pub now: u32,
    numbering: Numbering,
    stride: u32,
    /// The number of the workgroup's first invocation.
    pub first: u32,
    /// Empty until one of them has something to keep.
    invocations: Vec<Invocation>,
    pub last_barrier: u32,
    /// What an atomic passes on within the workgroup, by its address, and for a subgroup alone by that too.
    in_cells: HashMap<(u64, Option<usize>), Clock>,
    /// Two clocks and their join, which the next lane is likely to want too.
    last_join: [Clock; 3],
    /// The branches of clocks that joins have visited.
    pub visited: Cell<u64>,
    /// Whether anything is passed on to other workgroups. If not, none of their accesses is in order.
    pub spans_workgroups: bool,
}

impl Order {
    pub fn new(
        storage: Storage,
        numbering: Numbering,
        workgroup: u32,
        spans_workgroups: bool,
    ) -> Self {
        Self {
            storage,
            now: 0,
            numbering,
            stride: numbering.stride(),
            first: workgroup * numbering.stride(),
            invocations: Vec::new(),
            last_barrier: 0,
            in_cells: HashMap::new(),
            last_join: Default::default(),
            visited: Cell::new(0),
            spans_workgroups,
        }
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.numbering.width
    }

    /// The narrowest scope that has both.
    #[inline]
    pub fn distance(&self, one: u32, other: u32) -> Scope {
        match one ^ other {
            bits if bits < self.numbering.width => Scope::Subgroup,
            bits if bits < self.stride => Scope::Workgroup,
            _ => Scope::Device,
        }
    }

    /// None if `later`, which is of this workgroup, has seen what `earlier` did at that time.
    #[inline]
    pub fn gap(&self, earlier: u32, time: u32, later: u32) -> Option<Gap> {
        let own = self.invocations.get((later - self.first) as usize);
        let has_seen = |clock: &Clock| time < clock.get(earlier);
        if earlier == later || own.is_some_and(|own| has_seen(&own.acquired)) {
            None
        } else if own.is_some_and(|own| own.arrived.iter().any(has_seen)) {
            Some(Gap::Acquire(self.storage))
        } else if self.distance(earlier, later) == Scope::Device {
            Some(Gap::Workgroups)
        } else if time < self.last_barrier {
            Some(Gap::Release(self.storage))
        } else {
            Some(Gap::Barrier)
        }
    }

    fn make_invocations(&mut self) {
        let count = self.numbering.invocations as usize;
        self.invocations.resize_with(count, Invocation::default);
    }

    fn members(&self, subgroup: u32, lanes: Lanes) -> impl Iterator<Item = usize> + Clone + use<> {
        let first = (subgroup * self.numbering.width) as usize;
        let count = self.invocations.len();
        let all = lanes.map(move |lane| first + lane as usize);
        all.take_while(move |&index| index < count)
    }

    pub fn release(&mut self, subgroup: u32, lanes: Lanes, scope: Scope) {
        self.now += 1;
        self.make_invocations();
        let scope = if self.spans_workgroups {
            scope
        } else {
            scope.min(Scope::Workgroup)
        };
        for index in self.members(subgroup, lanes) {
            let own = &mut self.invocations[index];
            own.released[..=scope as usize].fill(Some((own.acquired.clone(), self.now)));
        }
    }

    pub fn acquire(&mut self, subgroup: u32, lanes: Lanes, scope: Scope) {
        self.acquire_for(self.members(subgroup, lanes), scope);
    }

    fn acquire_for(&mut self, members: impl Iterator<Item = usize> + Clone, scope: Scope) {
        for scope in 0..=scope as usize {
            for index in members.clone() {
                let own = &mut self.invocations[index];
                let arrived = std::mem::take(&mut own.arrived[scope]);
                join(
                    &mut own.acquired,
                    &arrived,
                    &mut self.last_join,
                    &self.visited,
                );
            }
        }
    }

    pub fn subgroup_barrier(&mut self, subgroup: u32, lanes: Lanes) {
        self.meet(self.members(subgroup, lanes), Scope::Subgroup);
    }

    pub fn workgroup_barrier(&mut self) {
        let (count, width) = (self.invocations.len(), self.numbering.width as usize);
        self.now += 1;
        self.last_barrier = self.now;
        self.meet(0..count, Scope::Workgroup);
        for own in &mut self.invocations {
            let [near, far, _] = own.released.each_ref().map(|it| it.as_ref().map(|it| it.1));
            own.released[Scope::Workgroup as usize] = None;
            own.released[Scope::Subgroup as usize].take_if(|_| near == far);
        }
        for first in (0..count).step_by(width) {
            self.meet(first..count.min(first + width), Scope::Subgroup);
        }
        if self.storage == Storage::Buffers {
            self.pool_buffers(0..count);
        }
    }

    /// GLSL promises that `memoryBarrierBuffer(); barrier();` is enough, though in SPIR-V that has no
    /// acquire after it. And across a barrier, one invocation's atomic speaks for all their fences.
    fn pool_buffers(&mut self, all: Range<usize>) {
        const DEVICE: usize = Scope::Device as usize;
        self.acquire_for(all.clone(), Scope::Workgroup);
        let released = self.released_by(all, Scope::Device);
        let (mut arrived, mut last) = (Clock::default(), &Clock::default());
        for own in &self.invocations {
            if !std::mem::replace(&mut last, &own.arrived[DEVICE]).is(last) {
                arrived = arrived.joined(last, &self.visited);
            }
        }
        for own in &mut self.invocations {
            own.released[DEVICE] = (!released.is_empty()).then(|| (released.clone(), 0));
            own.arrived[DEVICE] = arrived.clone();
        }
    }

    fn meet(&mut self, members: impl Iterator<Item = usize> + Clone, scope: Scope) {
        let all = self.released_by(members.clone(), scope);
        if !all.is_empty() {
            members.for_each(|index| self.pass_to(index, scope, &all));
        }
    }

    fn released_by(&self, members: impl Iterator<Item = usize>, scope: Scope) -> Clock {
        self.with_releases(Clock::default(), members, scope)
    }

    fn with_releases(
        &self,
        mut all: Clock,
        members: impl Iterator<Item = usize>,
        scope: Scope,
    ) -> Clock {
        let last_number = self.numbering.workgroups * self.stride - 1;
        let mut last = &Clock::default();
        for index in members {
            if let Some((known, time)) = &self.invocations[index].released[scope as usize] {
                if !std::mem::replace(&mut last, known).is(known) {
                    all = all.joined(known, &self.visited);
                }
                all.raise(self.first + index as u32, *time, last_number);
            }
        }
        all
    }

    fn pass_to(&mut self, index: usize, scope: Scope, clock: &Clock) {
        let arrived = &mut self.invocations[index].arrived[scope as usize];
        join(arrived, clock, &mut self.last_join, &self.visited);
    }

    /// None for an atomic at device scope, whose clock is published.
    fn cell_key(&self, at: u64, index: usize, scope: Scope) -> Option<(u64, Option<usize>)> {
        match scope {
            Scope::Subgroup => Some((at, Some(index / self.numbering.width as usize))),
            Scope::Workgroup => Some((at, None)),
            Scope::Device => None,
        }
    }

    /// An atomic that reads takes on what those that wrote its address passed on.
    pub fn read_atomically(&mut self, at: u64, index: usize, scope: Scope, published: &Published) {
        if self.in_cells.is_empty() && (published.is_empty() || scope < Scope::Device) {
            return;
        }
        for scope in scope.and_narrower() {
            let clock = match self.cell_key(at, index, scope) {
                Some(key) => self.in_cells.get(&key),
                None => published.get(&at),
            };
            if let Some(clock) = clock.cloned() {
                self.make_invocations();
                self.pass_to(index, scope, &clock);
            }
        }
    }

    /// A store that doesn't read passes on nothing of those before it.
    pub fn forget(&mut self, at: u64, index: usize, published: &mut Published) {
        if !self.in_cells.is_empty() || !published.is_empty() {
            for scope in Scope::Device.and_narrower() {
                match self.cell_key(at, index, scope) {
                    Some(key) => self.in_cells.remove(&key),
                    None => published.remove(&at),
                };
            }
        }
    }

    pub fn write_atomically(
        &mut self,
        at: u64,
        index: usize,
        scope: Scope,
        published: &mut Published,
    ) {
        for scope in scope.and_narrower() {
            let own = self.invocations.get(index);
            if own.is_none_or(|own| own.released[scope as usize].is_none()) {
                continue;
            }
            let key = self.cell_key(at, index, scope);
            let earlier = match key {
                Some(key) => self.in_cells.remove(&key),
                None => published.remove(&at),
            };
            let clock = self.with_releases(earlier.unwrap_or_default(), index..=index, scope);
            match key {
                Some(key) => self.in_cells.insert(key, clock),
                None => published.insert(at, clock),
            };
        }
    }
}

#[inline]
fn join(old: &mut Clock, new: &Clock, last_join: &mut [Clock; 3], visited: &Cell<u64>) {
    if old.is_empty() {
        old.clone_from(new);
    } else if !new.is_empty() {
        if !last_join[0].is(old) || !last_join[1].is(new) {
            *last_join = [old.clone(), new.clone(), old.joined(new, visited)];
        }
        old.clone_from(&last_join[2]);
    }
}
