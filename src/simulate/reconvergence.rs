//! Which lanes are sure to be together.
//!
//! Lanes that take different ways at a branch may stay apart. Vulkan promises that they meet again
//! only at the merge of a construct that their whole workgroup entered and left together.

use std::collections::HashMap;

use super::code::Construct;
use super::lanes::Lanes;

/// A subgroup's lanes, in sets that have not parted.
pub struct Tangles {
    lanes: Lanes,
    pub sets: Vec<Lanes>,
    /// Stands for the pass that each loop around the subgroup is in.
    path: u64,
    /// For each construct: the path to it, and whether all lanes entered it together.
    entries: Vec<(u64, bool)>,
}

fn extended(path: u64, step: u64) -> u64 {
    (path ^ step)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .rotate_left(29)
}

impl Tangles {
    pub fn new(lanes: Lanes, constructs: usize) -> Self {
        Self {
            lanes,
            sets: vec![lanes],
            path: 0,
            entries: vec![(0, false); constructs],
        }
    }

    pub fn are_apart(&self) -> bool {
        self.sets.len() > 1
    }

    /// These go one way, and the others don't.
    pub fn part(&mut self, lanes: Lanes) {
        for index in 0..self.sets.len() {
            let set = self.sets[index];
            if set.among(lanes) != set && !set.among(lanes).is_empty() {
                self.sets[index] = set.among(lanes);
                self.sets.push(set.without(lanes));
            }
        }
    }

    pub fn join(&mut self) {
        self.sets.clear();
        self.sets.push(self.lanes);
    }

    pub fn restart(&mut self) {
        self.join();
        self.path = 0;
    }

    pub fn enter(&mut self, construct: Construct) {
        self.entries[construct] = (self.path, !self.are_apart());
    }

    pub fn start_pass(&mut self, construct: Construct, pass: u32) {
        self.path = extended(self.entries[construct].0, pass.into());
    }

    /// If the whole subgroup went through the construct, a key that others get for the same time through.
    pub fn leave(&mut self, construct: Construct, active: Lanes) -> Option<Instance> {
        let (path, was_whole) = self.entries[construct];
        self.path = path;
        (was_whole && active == self.lanes).then_some((construct, path))
    }
}

/// One time through a construct.
pub type Instance = (Construct, u64);

/// The instances that some of a workgroup's subgroups have been through, but not yet all.
#[derive(Default)]
pub struct Arrivals(HashMap<Instance, Arrival>);

#[derive(Default)]
struct Arrival {
    subgroups: u32,
    has_joined_lanes: bool,
}

impl Arrivals {
    pub fn add(&mut self, instance: Instance, joins_lanes: bool, subgroups: u32) {
        let arrival = self.0.entry(instance).or_default();
        arrival.subgroups += 1;
        arrival.has_joined_lanes |= joins_lanes;
        if arrival.subgroups == subgroups {
            self.0.remove(&instance);
        }
    }

    /// Once no subgroup is behind: the constructs after which lanes met with no promise of it.
    pub fn take_unpromised(&mut self) -> impl Iterator<Item = Construct> {
        let joined = self.0.drain().filter(|(_, it)| it.has_joined_lanes);
        joined.map(|((construct, _), _)| construct)
    }
}
