//! Which accesses to shared memory are in order with an invocation's next, by Vulkan's memory model.
//!
//! It takes three things: the first invocation releases, the two meet at a barrier or through an
//! atomic, and the second acquires. Each must have a scope that covers both.

use std::collections::HashMap;
use std::rc::Rc;

use super::code::Scope;
use super::lanes::Lanes;
use crate::model::program::finding::Gap;

/// For each invocation, the time before which its accesses are known. Most invocations share one.
type Clock = Rc<[u32]>;
const SCOPES: [Scope; 2] = [Scope::Subgroup, Scope::Workgroup];

/// Its arrays are by scope.
#[derive(Clone)]
struct Invocation {
    acquired: Clock,
    /// What it had acquired at its last release, and when that was, unless everyone has had it since.
    released: [Option<(Clock, u32)>; 2],
    /// What others have passed on to it, and it has yet to acquire.
    arrived: [Option<Clock>; 2],
}

pub struct Order {
    /// Goes up at each release and barrier.
    pub now: u32,
    width: usize,
    invocations: Vec<Invocation>,
    last_barrier: u32,
    /// What an atomic passes on to the next, by its cell, and for a subgroup alone by that too.
    in_cells: HashMap<(u32, Option<usize>), Clock>,
    /// Two clocks and their join, which the next lane is likely to want too.
    last_join: Option<[Clock; 3]>,
}

impl Order {
    pub fn new(invocations: u32, width: u32) -> Self {
        let invocation = Invocation {
            acquired: vec![0; invocations as usize].into(),
            released: [None, None],
            arrived: [None, None],
        };
        Self {
            now: 0,
            width: width as usize,
            invocations: vec![invocation; invocations as usize],
            last_barrier: 0,
            in_cells: HashMap::new(),
            last_join: None,
        }
    }

    /// None if `later` has seen what `earlier` did at that time.
    #[inline]
    pub fn gap(&self, earlier: usize, time: u32, later: usize) -> Option<Gap> {
        let own = &self.invocations[later];
        if earlier == later || time < own.acquired[earlier] {
            None
        } else if own.arrived.iter().flatten().any(|it| time < it[earlier]) {
            Some(Gap::Acquire)
        } else if time < self.last_barrier {
            Some(Gap::Release)
        } else {
            Some(Gap::Barrier)
        }
    }

    /// None, for a module with no shared memory.
    fn members(&self, subgroup: u32, lanes: Lanes) -> impl Iterator<Item = usize> + Clone + use<> {
        let (first, count) = (subgroup as usize * self.width, self.invocations.len());
        let all = lanes.map(move |lane| first + lane as usize);
        all.take_while(move |&index| index < count)
    }

    pub fn release(&mut self, subgroup: u32, lanes: Lanes, scope: Scope) {
        self.now += 1;
        for index in self.members(subgroup, lanes) {
            let own = &mut self.invocations[index];
            own.released[..=scope as usize].fill(Some((own.acquired.clone(), self.now)));
        }
    }

    pub fn acquire(&mut self, subgroup: u32, lanes: Lanes, scope: Scope) {
        for index in self.members(subgroup, lanes) {
            for scope in 0..=scope as usize {
                if let Some(arrived) = self.invocations[index].arrived[scope].take() {
                    let acquired = self.invocations[index].acquired.clone();
                    self.invocations[index].acquired = self.join(Some(acquired), &arrived);
                }
            }
        }
    }

    pub fn subgroup_barrier(&mut self, subgroup: u32, lanes: Lanes) {
        self.meet(self.members(subgroup, lanes), Scope::Subgroup);
    }

    pub fn workgroup_barrier(&mut self) {
        let count = self.invocations.len();
        self.now += 1;
        self.last_barrier = self.now;
        self.meet(0..count, Scope::Workgroup);
        for own in &mut self.invocations {
            let [near, far] = own.released.each_ref().map(|it| it.as_ref().map(|it| it.1));
            own.released[Scope::Workgroup as usize] = None;
            own.released[Scope::Subgroup as usize].take_if(|_| near == far);
        }
        for first in (0..count).step_by(self.width) {
            self.meet(first..count.min(first + self.width), Scope::Subgroup);
        }
    }

    fn meet(&mut self, members: impl Iterator<Item = usize> + Clone, scope: Scope) {
        let Some(all) = self.released_by(members.clone(), scope) else {
            return;
        };
        members.for_each(|index| self.pass_to(index, scope, &all));
    }

    fn released_by(&self, members: impl Iterator<Item = usize>, scope: Scope) -> Option<Clock> {
        let (mut all, mut last) = (Vec::new(), None);
        for index in members {
            let Some((known, time)) = &self.invocations[index].released[scope as usize] else {
                continue;
            };
            if last.replace(known).is_none_or(|it| !Rc::ptr_eq(it, known)) {
                all.resize(known.len(), 0);
                let pairs = all.iter_mut().zip(known.iter());
                pairs.for_each(|(all, &known)| *all = known.max(*all));
            }
            all[index] = all[index].max(*time);
        }
        last.map(|_| all.into())
    }

    fn pass_to(&mut self, index: usize, scope: Scope, clock: &Clock) {
        let arrived = self.invocations[index].arrived[scope as usize].take();
        self.invocations[index].arrived[scope as usize] = Some(self.join(arrived, clock));
    }

    fn cell_keys(&self, at: u32, index: usize, scope: Scope) -> Vec<(Scope, (u32, Option<usize>))> {
        let keys = [(at, Some(index / self.width)), (at, None)];
        SCOPES
            .into_iter()
            .zip(keys)
            .take(scope as usize + 1)
            .collect()
    }

    /// An atomic that reads takes on what those that wrote the cell passed on.
    pub fn read_atomically(&mut self, at: u32, index: usize, scope: Scope) {
        if self.in_cells.is_empty() {
            return;
        }
        for (scope, key) in self.cell_keys(at, index, scope) {
            if let Some(clock) = self.in_cells.get(&key).cloned() {
                self.pass_to(index, scope, &clock);
            }
        }
    }

    pub fn write_atomically(&mut self, at: u32, index: usize, scope: Scope) {
        if self.invocations[index].released.iter().all(Option::is_none) {
            return;
        }
        for (scope, key) in self.cell_keys(at, index, scope) {
            if let Some(clock) = self.released_by([index].into_iter(), scope) {
                let earlier = self.in_cells.remove(&key);
                let joined = self.join(earlier, &clock);
                self.in_cells.insert(key, joined);
            }
        }
    }

    fn join(&mut self, old: Option<Clock>, new: &Clock) -> Clock {
        let Some(old) = old else {
            return new.clone();
        };
        if let Some([first, second, joined]) = &self.last_join
            && Rc::ptr_eq(first, &old)
            && Rc::ptr_eq(second, new)
        {
            return joined.clone();
        }
        let joined: Clock = old.iter().zip(new.iter()).map(|(a, b)| *a.max(b)).collect();
        self.last_join = Some([old, new.clone(), joined.clone()]);
        joined
    }
}
