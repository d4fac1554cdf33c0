//! Inputs that the host makes up, for the faults that the timed input is too tame to show.
//!
//! But for those that round, every `f32` result is exact in any order, over any subset of the
//! elements. None is ever subnormal.

mod everyday;
mod extremes;
pub mod rounding;

use fastrand::Rng;

use super::input::all_ones;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Scan, Scope, Type};
use crate::model::trial::{Family, Patterns, Trial, Values};

#[derive(Clone, Copy)]
struct Pattern {
    /// `{k}` stands for the power.
    name: &'static str,
    make: fn(&mut Maker) -> Vec<u64>,
    /// For one that comes at each power of two, or for each item: which.
    power: u32,
}

/// Makes the elements of one scan, in its order.
struct Maker {
    rng: Rng,
    op: Op,
    scan: Scan,
    ty: Type,
    length: usize,
    /// The elements of a lane, and of a subgroup.
    items: usize,
    subgroup: usize,
    power: u32,
}

const fn pattern(name: &'static str, make: fn(&mut Maker) -> Vec<u64>) -> Pattern {
    Pattern {
        name,
        make,
        power: 0,
    }
}

/// The elements of one scan.
fn length_of(work: &Work) -> u32 {
    match work.scope {
        Scope::Device => work.elements,
        _ => work.tile_size(),
    }
}

fn fixed(work: &Work, family: Family) -> &'static [Pattern] {
    match family {
        Family::Extremes => extremes::finite(work.op, work.ty),
        Family::Infinities => extremes::infinite(work.op, work.ty),
        Family::Rounding if (work.op, work.ty) == (Op::Plus, Type::F32) => rounding::SUMS,
        Family::Rounding if (work.op, work.ty) == (Op::Mul, Type::F32) => rounding::PRODUCTS,
        Family::Rounding | Family::Everyday => &[],
    }
}

pub fn count(work: &Work, family: Family) -> u32 {
    match family {
        // It only moves its elements, and its own input has every bit in use.
        _ if work.op == Op::Compact => 0,
        Family::Everyday => everyday::count(work),
        _ => fixed(work, family).len() as u32,
    }
}

fn of_tile(trial: &Trial, patterns: Patterns, tile: u32) -> Pattern {
    let (work, number) = (&trial.work, patterns.first + tile);
    match fixed(work, patterns.family) {
        [] => everyday::nth(work, number, trial.seed_word),
        all => all[number as usize % all.len()],
    }
}

/// That of a tile's pattern, if the trial has patterns.
pub fn name(trial: &Trial, tile: u32) -> Option<String> {
    let Values::Patterns(patterns) = trial.values else {
        return None;
    };
    let Pattern { name, power, .. } = of_tile(trial, patterns, tile);
    Some(name.replace("{k}", &power.to_string()))
}

/// The elements of one tile, or of a whole buffer, in the order of its scan.
pub fn elements(trial: &Trial, patterns: Patterns, tile: u32) -> Vec<u64> {
    let (work, pattern) = (&trial.work, of_tile(trial, patterns, tile));
    let number = u64::from(patterns.first + tile);
    let mut maker = Maker {
        rng: Rng::with_seed(u64::from(trial.seed_word) << 32 | number),
        op: work.op,
        scan: work.scan,
        ty: work.ty,
        length: length_of(work) as usize,
        items: work.items.max(1) as usize,
        subgroup: (work.items.max(1) * work.subgroup) as usize,
        power: pattern.power,
    };
    let made = (pattern.make)(&mut maker);
    match (patterns.family, work.op) {
        (Family::Extremes, Op::Min | Op::Max) => {
            made.into_iter().map(|rank| maker.ranked(rank)).collect()
        }
        (Family::Everyday, _) => maker.scaled(made),
        _ => made,
    }
}

impl Maker {
    fn each(&mut self, mut element: impl FnMut(&mut Self) -> u64) -> Vec<u64> {
        (0..self.length).map(|_| element(self)).collect()
    }

    /// Often the first, from which a value has the furthest to go.
    fn place(&mut self) -> usize {
        match self.rng.u32(..4) {
            0 => 0,
            _ => self.rng.usize(..self.length),
        }
    }

    fn among(&mut self, mut elements: Vec<u64>, special: u64) -> Vec<u64> {
        let place = self.place();
        elements[place] = special;
        elements
    }

    fn any(&mut self) -> u64 {
        self.rng.u64(..) & all_ones(self.ty)
    }

    fn shift(&mut self) -> u32 {
        self.rng.u32(..8 * self.ty.bytes() as u32)
    }
}
