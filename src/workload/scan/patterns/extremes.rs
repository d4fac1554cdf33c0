//! Values that are hard for an operator: long fractions, near ties, limits and infinities.

use super::maker::{Maker, Pattern, pattern};
use crate::model::axes::values::{Op, Scan, Type};
use crate::workload::scan::input::all_ones;
use crate::workload::scan::{floats, operator};

const SUMS: &[Pattern] = &[
    pattern("24 significant bits", |maker| maker.terms(0)),
    pattern("fractions", |maker| maker.terms(-26)),
    pattern("tiny numbers", |maker| maker.terms(-126)),
    pattern("huge numbers", |maker| maker.terms(104)),
    pattern("zeros, and terms that cancel", Maker::cancelling),
];
const PRODUCTS: &[Pattern] = &[
    pattern("24 significant bits", |maker| maker.factors(1, 0)),
    pattern("two long factors", |maker| maker.factors(2, 0)),
    pattern("many short factors", |maker| maker.factors(8, 0)),
    pattern("tiny numbers", |maker| maker.factors(3, -100)),
    pattern("huge numbers", |maker| maker.factors(3, 100)),
    pattern("a zero among others", |maker| {
        let factors = maker.factors(3, 0);
        maker.among(factors, 0)
    }),
];
const HALF_SUMS: &[Pattern] = &[
    pattern("11 significant bits", |maker| maker.terms(0)),
    pattern("fractions", |maker| maker.terms(-11)),
    pattern("tiny numbers", |maker| maker.terms(-14)),
    pattern("huge numbers", |maker| maker.terms(4)),
    SUMS[4],
];
const HALF_PRODUCTS: &[Pattern] = &[
    pattern("11 significant bits", |maker| maker.factors(1, 0)),
    PRODUCTS[1],
    pattern("tiny numbers", |maker| maker.factors(3, -10)),
    pattern("huge numbers", |maker| maker.factors(3, 10)),
    PRODUCTS[5],
];
/// These make ranks, not elements. The last two are for `u64` alone.
const ORDERS: &[Pattern] = &[
    pattern("near ties", Maker::near_ties),
    pattern("close records", |maker| {
        let mut ranks = maker.near_ties();
        ranks.sort_unstable();
        ranks
    }),
    pattern("records of every size", |maker| {
        let mut ranks = maker.each(|maker| maker.near(maker.middle()));
        ranks.extend(maker.each(Maker::any));
        maker.rng.shuffle(&mut ranks);
        ranks.truncate(maker.length);
        ranks.sort_unstable();
        ranks
    }),
    pattern("any bits", |maker| maker.each(Maker::any)),
    pattern("either side of the sign bit", |maker| {
        maker.each(|maker| maker.near(maker.middle()))
    }),
    pattern("close to the identity", |maker| {
        maker.each(|maker| maker.any() >> 8)
    }),
    pattern("the identity among others", |maker| maker.among_any(0)),
    pattern("an extreme among others", |maker| {
        maker.among_any(all_ones(maker.ty))
    }),
    pattern("the middle among others", |maker| {
        // For floats and signed integers these are the zeros, or 0 and -1.
        let middle = maker.middle() - maker.rng.u64(..2);
        let side = if maker.rng.u32(..4) == 0 {
            maker.middle()
        } else {
            0
        };
        let ranks = maker.each(|maker| maker.any() >> 1 | side);
        maker.among(ranks, middle)
    }),
    pattern("tied high words", |maker| {
        let high = maker.any() << 32;
        maker.each(|maker| high | maker.near(1 << 31) & 0xffff_ffff)
    }),
    pattern("tied low words", |maker| {
        let low = maker.any() >> 32;
        maker.each(|maker| maker.near(1 << 31) << 32 | low)
    }),
];
const WORDS: &[Pattern] = &[
    pattern("any bits", |maker| maker.each(Maker::any)),
    pattern("small numbers", |maker| maker.each(|maker| maker.near(0))),
    pattern("round numbers", |maker| {
        maker.each(|maker| maker.any() << maker.shift() & all_ones(maker.ty))
    }),
    pattern("0, 1 or all ones among others", |maker| {
        let special = [0, 1, all_ones(maker.ty)][maker.rng.usize(..3)];
        maker.among_any(special)
    }),
    pattern("words at their limits", |maker| {
        maker.each(|maker| (maker.limit() << 32 | maker.limit()) & all_ones(maker.ty))
    }),
];
const INFINITIES: &[Pattern] = &[pattern("infinities", Maker::infinities)];
const INFINITE_ORDERS: &[Pattern] = &[
    INFINITIES[0],
    pattern("the infinity that loses, at first", |maker| {
        let length = maker.rng.usize(1..=maker.length);
        maker.after_losers(length)
    }),
    pattern("the infinity that loses, alone", |maker| {
        maker.after_losers(maker.length)
    }),
];

pub fn finite(op: Op, ty: Type) -> &'static [Pattern] {
    match (op, ty) {
        (Op::Min | Op::Max, Type::U64) => ORDERS,
        (Op::Min | Op::Max, _) => &ORDERS[..ORDERS.len() - 2],
        (Op::Mul, Type::F32) => PRODUCTS,
        (_, Type::F32) => SUMS,
        (Op::Mul, Type::F16) => HALF_PRODUCTS,
        (_, Type::F16) => HALF_SUMS,
        _ => WORDS,
    }
}

pub fn infinite(op: Op, ty: Type) -> &'static [Pattern] {
    match (op, ty) {
        (Op::Min | Op::Max, Type::F32) => INFINITE_ORDERS,
        (_, Type::F32) => INFINITIES,
        _ => &[],
    }
}

impl Maker {
    fn among_any(&mut self, special: u64) -> Vec<u64> {
        let elements = self.each(Self::any);
        self.among(elements, special)
    }

    fn middle(&self) -> u64 {
        all_ones(self.ty) / 2 + 1
    }

    /// Above or below, by any order of magnitude.
    fn near(&mut self, center: u64) -> u64 {
        let distance = self.any() >> 1 >> self.shift();
        let sign = if self.rng.bool() { 1 } else { u64::MAX };
        center.wrapping_add(distance.wrapping_mul(sign)) & all_ones(self.ty)
    }

    fn limit(&mut self) -> u64 {
        let middle = self.middle().min(1 << 31);
        [0, 1, middle - 1, middle, 2 * middle - 1][self.rng.usize(..5)]
    }

    /// Ranks that differ in their low bits alone.
    fn near_ties(&mut self) -> Vec<u64> {
        let (common, bits) = (self.any(), self.rng.u32(1..=8) << self.rng.u32(..2));
        self.each(|maker| common ^ maker.any() & ((1 << bits) - 1))
    }

    /// The higher the rank, the likelier the element is to be the min or max.
    pub(super) fn ranked(&self, rank: u64) -> u64 {
        let rank = match self.op {
            Op::Min => rank ^ all_ones(self.ty),
            _ => rank,
        };
        match self.ty {
            Type::I32 => rank ^ self.middle(),
            Type::F32 | Type::F16 => {
                let (sign, shift) = (floats::sign(self.ty), floats::digits(self.ty) - 1);
                let size = if rank >= sign { rank } else { !rank } & (sign - 1);
                let most = self.float(floats::largest(self.ty)) >> shift;
                // Past either end, the fraction is kept and the exponent is that end's.
                let exponent = (size >> shift).clamp(1, most) * u64::from(size > 0);
                !rank & sign | exponent << shift | size & ((1 << shift) - 1)
            }
            _ => rank,
        }
    }

    /// Multiples of 2^`exponent` whose sizes add up to no more than a float counts. Either one has all
    /// its significant bits, or all share them.
    fn terms(&mut self, exponent: i32) -> Vec<u64> {
        let (has_long_term, has_signs) = (self.rng.u32(..4) > 0, self.rng.bool());
        let quarter = 1 << (floats::digits(self.ty) - 2);
        let shared = if has_long_term { quarter } else { 4 * quarter };
        let most = (shared - 1) / self.length as u64;
        let mut units = self.each(|maker| maker.rng.u64(..=most));
        if has_long_term {
            let place = self.place();
            units[place] = self.rng.u64(2 * quarter..3 * quarter) | 1;
        }
        let term = |units: u64| {
            let sign = if has_signs && units > 0 && self.rng.bool() {
                -1.0
            } else {
                1.0
            };
            self.float((sign * units as f64 * 2f64.powi(exponent)) as f32)
        };
        units.into_iter().map(term).collect()
    }

    /// Every other term is 0, or takes back the one before it.
    fn cancelling(&mut self) -> Vec<u64> {
        let most = (((1 << floats::digits(self.ty)) - 1) / self.length) as i32;
        let mut terms =
            self.each(|maker| floats::bits(maker.ty, maker.rng.i32(-most..=most) as f32));
        for [first, second] in terms.as_chunks_mut().0 {
            *second = if self.rng.bool() {
                *first ^ floats::sign(self.ty)
            } else {
                0
            };
        }
        terms
    }

    /// ±1, but for some odd factors that share all the bits. The first is scaled by 2^`exponent`.
    fn factors(&mut self, count: u32, exponent: i32) -> Vec<u64> {
        let mut factors =
            self.each(|maker| floats::bits(maker.ty, if maker.rng.bool() { 1.0 } else { -1.0 }));
        let bits = floats::digits(self.ty) / count;
        for index in 0..count {
            let odd = self.rng.u32(1 << (bits - 1)..1 << bits) | 1;
            let scale = if index == 0 { exponent } else { 0 } - self.rng.i32(0..2);
            let place = self.place();
            factors[place] = self.float(odd as f32 * 2f32.powi(1 - bits as i32) * 2f32.powi(scale));
        }
        factors
    }

    /// Ordinary numbers, after so many of the infinity that loses a min or a max. An exclusive
    /// scan may start from the furthest finite value, and so gets an ordinary number first.
    fn after_losers(&mut self, losers: usize) -> Vec<u64> {
        let mut elements = self.terms(0);
        let first = usize::from(self.scan == Scan::Exclusive);
        elements[first..losers].fill(operator::identity(self.op, self.ty));
        elements
    }

    /// One or two among ordinary numbers, which never make a NaN. A min or max gets the one that wins.
    fn infinities(&mut self) -> Vec<u64> {
        let mut elements = match self.op {
            Op::Mul => self.factors(2, 0),
            _ => self.terms(0),
        };
        let infinity = match self.op {
            Op::Min => f32::NEG_INFINITY,
            Op::Plus | Op::Mul if self.rng.bool() => f32::NEG_INFINITY,
            _ => f32::INFINITY,
        };
        let places = match self.rng.u32(..3) {
            0 => [self.length - 1; 2],
            _ => [self.place(), self.rng.usize(..self.length)],
        };
        for place in places {
            elements[place] = self.float(infinity);
        }
        elements
    }
}
