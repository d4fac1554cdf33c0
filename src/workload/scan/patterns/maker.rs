//! A pattern, and what makes its elements.

use fastrand::Rng;

use crate::model::axes::Work;
use crate::model::axes::values::{Op, Scan, Scope, Type};
use crate::workload::scan::floats;
use crate::workload::scan::input::all_ones;

#[derive(Clone, Copy)]
pub struct Pattern {
    /// `{k}` stands for the power.
    pub name: &'static str,
    pub make: fn(&mut Maker) -> Vec<u64>,
    /// For one that comes at each power of two, or for each item: which.
    pub power: u32,
}

/// Makes the elements of one scan, in its order.
pub struct Maker {
    pub rng: Rng,
    pub op: Op,
    pub scan: Scan,
    pub ty: Type,
    pub length: usize,
    /// The elements of a lane, and of a subgroup.
    pub items: usize,
    pub subgroup: usize,
    pub power: u32,
}

impl Maker {
    pub fn each(&mut self, mut element: impl FnMut(&mut Self) -> u64) -> Vec<u64> {
        (0..self.length).map(|_| element(self)).collect()
    }

    /// Often the first, from which a value has the furthest to go.
    pub fn place(&mut self) -> usize {
        match self.rng.u32(..4) {
            0 => 0,
            _ => self.rng.usize(..self.length),
        }
    }

    pub fn among(&mut self, mut elements: Vec<u64>, special: u64) -> Vec<u64> {
        let place = self.place();
        elements[place] = special;
        elements
    }

    pub fn float(&self, value: f32) -> u64 {
        floats::bits(self.ty, value)
    }

    pub fn any(&mut self) -> u64 {
        self.rng.u64(..) & all_ones(self.ty)
    }

    pub fn shift(&mut self) -> u32 {
        self.rng.u32(..8 * self.ty.bytes() as u32)
    }
}

pub const fn pattern(name: &'static str, make: fn(&mut Maker) -> Vec<u64>) -> Pattern {
    Pattern {
        name,
        make,
        power: 0,
    }
}

/// The elements of one scan.
pub fn length_of(work: &Work) -> u32 {
    match work.scope {
        Scope::Device => work.elements,
        _ => work.tile_size(),
    }
}
