//! Inputs that the host makes up, for the faults that the timed input is too tame to show.
//!
//! But for those that round, every float result is exact in any order, over any subset of the
//! elements. None is ever subnormal.

mod everyday;
mod extremes;
mod maker;
pub mod rounding;

use fastrand::Rng;

use super::component::{Component, scalar_work};
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Type};
use crate::model::trial::{Family, Patterns, Trial, Values};
use maker::{Maker, Pattern, length_of};

fn fixed(work: &Work, family: Family) -> &'static [Pattern] {
    match family {
        Family::Extremes => extremes::finite(work.op, work.ty),
        Family::Infinities => extremes::infinite(work.op, work.ty),
        Family::Rounding if (work.op, work.ty) == (Op::Plus, Type::F32) => rounding::OF_SUMS,
        Family::Rounding if (work.op, work.ty) == (Op::Mul, Type::F32) => rounding::OF_PRODUCTS,
        Family::Rounding | Family::Everyday => &[],
    }
}

pub fn count(work: &Work, family: Family) -> u32 {
    let work = &scalar_work(work);
    match family {
        // It only moves its elements, and its own input has every bit in use.
        _ if work.op == Op::Compact => 0,
        Family::Everyday => everyday::count(work),
        _ => fixed(work, family).len() as u32,
    }
}

fn of_tile(trial: &Trial, patterns: Patterns, tile: u32) -> Pattern {
    let (work, number) = (&scalar_work(&trial.work), patterns.first + tile);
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

/// A component of one tile, or of a whole buffer, in the order of its scan. The others have the same
/// pattern, with other draws.
pub fn elements(component: &Component, patterns: Patterns, tile: u32) -> Vec<u64> {
    let trial = &component.trial;
    let (work, pattern) = (&trial.work, of_tile(trial, patterns, tile));
    let number = u64::from(patterns.first + tile + (component.number << 30));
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
        (Family::Everyday, _) => {
            let scaled = maker.scaled(made);
            maker.thinned(scaled)
        }
        _ => made,
    }
}
