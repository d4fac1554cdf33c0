//! What a module takes from its host, and what it does with each.

use std::ops::Range;

use crate::model::shape::Shape;

#[derive(Default)]
pub struct Interface {
    /// That of a workgroup.
    pub size: [u32; 3],
    /// Those that its code names.
    pub resources: Vec<Resource>,
    /// What its code names that is no single buffer, such as "the texture `depth`".
    pub others: Vec<String>,
    /// All that it does at any address.
    pub at_addresses: Usage,
    /// Whether a device may work some numbers out in 16 bits, or not.
    pub is_relaxed: bool,
}

pub struct Resource {
    /// That of its variable.
    pub id: u32,
    pub kind: Kind,
    /// Empty where the module has none.
    pub name: String,
    pub block_name: String,
    pub set: u32,
    pub binding: u32,
    /// As it is declared.
    pub is_read_only: bool,
    pub shape: Shape,
    pub usage: Usage,
    /// For bytes whose value is seen to go into an address: what is done there.
    pub addresses: Vec<(Range<u32>, Usage)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Storage,
    Uniform,
    PushConstants,
}

#[derive(Clone, Default)]
pub struct Usage {
    /// The bytes that it may load and then use.
    pub loads: Vec<Range<u32>>,
    pub has_stores: bool,
    pub has_atomics: bool,
    /// In bits, of any access.
    pub narrowest: Option<u32>,
    /// Whether it takes some words, and whether it takes any others, for the bits of floats.
    pub has_floats: bool,
    pub has_integers: bool,
    /// Whether it stores integers that floats were rounded to.
    pub has_rounded: bool,
    /// Whether the shader writes at some address, which can't always be followed to its buffer.
    pub may_be_written: bool,
}

impl Usage {
    pub fn writes(&self) -> bool {
        self.has_stores || self.has_atomics
    }

    pub fn add(&mut self, other: &Self) {
        self.loads.extend_from_slice(&other.loads);
        self.has_stores |= other.has_stores;
        self.has_atomics |= other.has_atomics;
        self.narrowest = self.narrowest.into_iter().chain(other.narrowest).min();
        self.has_floats |= other.has_floats;
        self.has_integers |= other.has_integers;
        self.has_rounded |= other.has_rounded;
        self.may_be_written |= other.may_be_written;
    }
}
