//! The inputs that engines have: counts, flags, runs and mostly zeros. Kernels have fast paths for
//! them, which a vote of the whole subgroup opens, so each pattern fills a whole tile.

use super::maker::{Maker, Pattern, length_of, pattern};
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Type};
use crate::workload::scan::bits::neutral;
use crate::workload::scan::floats;
use crate::workload::scan::input::all_ones;
use crate::workload::scan::operator::sign_bit;

/// Each comes this often, with sizes of its own.
const SHAPE_REPEATS: u32 = 6;
const SHAPES: &[Pattern] = &[
    pattern("one value everywhere", |maker| {
        vec![maker.ordinary(); maker.length]
    }),
    pattern("one value everywhere but once", |maker| {
        let (equal, other) = (vec![maker.ordinary(); maker.length], maker.ordinary());
        maker.among(equal, other)
    }),
    pattern("the same items in every lane", |maker| {
        let items: Vec<_> = (0..maker.items).map(|_| maker.ordinary()).collect();
        items.into_iter().cycle().take(maker.length).collect()
    }),
    pattern("runs", |maker| {
        let longest = 2 << maker.rng.u32(..maker.length.ilog2().max(1));
        maker.stretches(|maker| vec![maker.ordinary(); maker.rng.usize(1..=longest)])
    }),
    pattern("one value in each subgroup", |maker| {
        maker.stretches(|maker| vec![maker.ordinary(); maker.subgroup])
    }),
    pattern("subgroups of small numbers beside others", |maker| {
        maker.stretches(|maker| {
            let bits = [0, 1, maker.any_power(), maker.most_bits()][maker.rng.usize(..4)];
            (0..maker.subgroup).map(|_| maker.below(bits)).collect()
        })
    }),
    pattern("a few among zeros", |maker| maker.sparse(0)),
    pattern("a few among identities", |maker| {
        maker.sparse(neutral(maker.op, maker.ty))
    }),
    pattern("two values in each subgroup, among zeros", |maker| {
        maker.few_in_each(2)
    }),
    pattern("a few values in each subgroup, among zeros", |maker| {
        let count = maker.rng.usize(1..=8);
        maker.few_in_each(count)
    }),
    pattern("one value or zero", |maker| {
        let value = maker.ordinary();
        maker.each(|maker| if maker.rng.bool() { value } else { 0 })
    }),
    pattern("single bits", |maker| {
        maker.each(|maker| {
            let power = maker.any_power();
            maker.whole(1 << power)
        })
    }),
    pattern("counting up", |maker| maker.counting(1)),
    pattern("counting down", |maker| maker.counting(-1)),
    pattern("counting in steps", |maker| {
        let step = maker.rng.i64(2..=16);
        maker.counting(step)
    }),
    pattern("flags, but for the first lane", |maker| {
        maker.flags_but(|maker, at| at < maker.items)
    }),
    pattern("flags, but for the last lane", |maker| {
        maker.flags_but(|maker, at| at + maker.items >= maker.length)
    }),
    pattern("flags, but for one lane", |maker| {
        let lane = maker.rng.usize(..maker.length.div_ceil(maker.items));
        maker.flags_but(|maker, at| at / maker.items == lane)
    }),
];
const FOR_EACH_ITEM: Pattern = pattern("flags, but for item {k} of each lane", |maker| {
    maker.flags_but(|maker, at| at % maker.items == maker.power as usize)
});
/// The last two are for the types that have a sign.
const FOR_EACH_POWER: &[Pattern] = &[
    pattern("numbers below 2^{k}", |maker| {
        maker.each(|maker| maker.below(maker.power))
    }),
    pattern("numbers just below 2^{k}", |maker| {
        maker.each(|maker| {
            let gap = maker.rng.i64(1..=maker.edge().min(4));
            maker.whole(maker.edge() - gap)
        })
    }),
    pattern("2^{k} - 1 everywhere", |maker| {
        vec![maker.whole(maker.edge() - 1); maker.length]
    }),
    pattern("2^{k} everywhere", |maker| {
        vec![maker.whole(maker.edge()); maker.length]
    }),
    pattern("2^{k} + 1 everywhere", |maker| {
        vec![maker.whole(maker.edge() + 1); maker.length]
    }),
    pattern("numbers up to 2^{k}", |maker| {
        maker.reaching(0, maker.edge())
    }),
    pattern("numbers up to 2^{k} + 1", |maker| {
        maker.reaching(0, maker.edge() + 1)
    }),
    pattern("numbers below 2^{k}, but for one", |maker| {
        let small = maker.each(|maker| maker.below(maker.power));
        let large = maker.large();
        maker.among(small, large)
    }),
    pattern("numbers within 2^{k} of each other", |maker| {
        let base = maker.rng.i64(0..=(1 << maker.most_bits()) - maker.edge());
        maker.reaching(base, base + maker.edge() - 1)
    }),
    pattern("numbers down to -2^{k}", |maker| {
        maker.reaching(maker.edge() - 1, -maker.edge())
    }),
    pattern("numbers down to -2^{k} - 1", |maker| {
        maker.reaching(maker.edge() - 1, -maker.edge() - 1)
    }),
];

/// The highest power of two that elements may be near.
fn most_bits(op: Op, ty: Type, length: usize) -> u32 {
    let digits = floats::digits(ty);
    match (op, ty.is_float()) {
        (Op::Mul, true) => 0,
        // The sizes of all the terms add up to less than a float counts to.
        (Op::Plus, true) => (digits - 2).saturating_sub(length.next_power_of_two().ilog2()),
        (_, true) => digits - 1,
        (_, false) => (8 * ty.bytes() as u32 - 1).min(62),
    }
}

/// How many there are of the shapes, for the items, and for each power.
fn counts(work: &Work) -> [u32; 3] {
    let has_sign = work.ty.is_float() || sign_bit(work.ty) != 0;
    let for_each_power = FOR_EACH_POWER.len() as u32 - if has_sign { 0 } else { 2 };
    [
        SHAPES.len() as u32 * SHAPE_REPEATS,
        work.items,
        for_each_power,
    ]
}

pub fn count(work: &Work) -> u32 {
    let [shapes, items, for_each_power] = counts(work);
    shapes + items + for_each_power * most_bits(work.op, work.ty, length_of(work) as usize)
}

/// Their order is mixed, so that a trial with room for only some has some of each kind.
pub fn nth(work: &Work, number: u32, seed_word: u32) -> Pattern {
    // A prime that is above any count, and so reaches them all.
    const STRIDE: u64 = 1009;
    let [shapes, items, for_each_power] = counts(work);
    let index =
        ((u64::from(number) * STRIDE + u64::from(seed_word)) % u64::from(count(work))) as u32;
    let (pattern, power) = match (index.checked_sub(shapes), index.checked_sub(shapes + items)) {
        (None, _) => (SHAPES[index as usize % SHAPES.len()], 0),
        (Some(item), None) => (FOR_EACH_ITEM, item),
        (_, Some(rest)) => (
            FOR_EACH_POWER[(rest % for_each_power) as usize],
            1 + rest / for_each_power,
        ),
    };
    Pattern { power, ..pattern }
}

impl Maker {
    fn most_bits(&self) -> u32 {
        most_bits(self.op, self.ty, self.length)
    }

    fn any_power(&mut self) -> u32 {
        self.rng.u32(..=self.most_bits())
    }

    fn edge(&self) -> i64 {
        1 << self.power
    }

    /// A whole number as an element. A product of floats has ±1 alone, for an even and an odd one.
    fn whole(&self, number: i64) -> u64 {
        match (self.op, self.ty.is_float()) {
            (Op::Mul, true) => self.float(if number % 2 == 0 { 1.0 } else { -1.0 }),
            (_, true) => self.float(number as f32),
            _ => number as u64 & all_ones(self.ty),
        }
    }

    fn below(&mut self, bits: u32) -> u64 {
        let number = self.rng.i64(0..1 << bits);
        self.whole(number)
    }

    /// Of any size.
    fn ordinary(&mut self) -> u64 {
        match self.ty {
            Type::F32 | Type::F16 => {
                let limit = 1 << self.any_power();
                let number = self.rng.i64(-limit..=limit);
                self.whole(number)
            }
            _ => self.any() >> self.shift(),
        }
    }

    fn large(&mut self) -> u64 {
        match self.ty {
            Type::F32 | Type::F16 => self.whole(1 << self.most_bits() | 1),
            _ => self.any() | 1 << (self.most_bits() - 1),
        }
    }

    /// Half are `end`, so that any subgroup has one. The others lie between the two.
    fn reaching(&mut self, start: i64, end: i64) -> Vec<u64> {
        self.each(|maker| {
            let between = maker.rng.i64(start.min(end)..=start.max(end));
            let number = if maker.rng.bool() { end } else { between };
            maker.whole(number)
        })
    }

    /// From 0 or from any number, and round again at the limit.
    fn counting(&mut self, step: i64) -> Vec<u64> {
        let limit = 1 << self.most_bits();
        let start = self.rng.i64(0..limit) * i64::from(step < 0 || self.rng.bool());
        let numbers = (0..self.length as i64).map(|at| (start + at * step).rem_euclid(limit));
        numbers.map(|number| self.whole(number)).collect()
    }

    /// Half the tiles of floats that have no size of their own become fractions, which is as exact.
    pub(super) fn scaled(&mut self, mut elements: Vec<u64>) -> Vec<u64> {
        if self.ty.is_float() && self.op != Op::Mul && self.power == 0 && self.rng.bool() {
            let scale = 0.5f32.powi(self.rng.i32(1..=12));
            for element in &mut elements {
                *element = self.float(floats::value(self.ty, *element) * scale);
            }
        }
        elements
    }

    /// A long sum of halves keeps only so many terms that it stays exact.
    pub(super) fn thinned(&self, mut elements: Vec<u64>) -> Vec<u64> {
        if (self.op, self.ty) == (Op::Plus, Type::F16) {
            for run in elements.chunks_mut(self.length.div_ceil(512)) {
                run[1..].fill(0);
            }
        }
        elements
    }

    fn stretches(&mut self, mut stretch: impl FnMut(&mut Self) -> Vec<u64>) -> Vec<u64> {
        let length = self.length;
        std::iter::repeat_with(|| stretch(self))
            .flatten()
            .take(length)
            .collect()
    }

    fn sparse(&mut self, background: u64) -> Vec<u64> {
        let gap = 2 << self.rng.u32(..self.length.ilog2().max(1));
        self.each(|maker| match maker.rng.u32(..gap) {
            0 => maker.ordinary(),
            _ => background,
        })
    }

    /// They are the same item of their lanes, so that a vote on that item sees them all.
    fn few_in_each(&mut self, count: usize) -> Vec<u64> {
        self.stretches(|maker| {
            let (mut elements, item) = (vec![0; maker.subgroup], maker.rng.usize(..maker.items));
            for lane in maker
                .rng
                .choose_multiple(0..maker.subgroup / maker.items, count)
            {
                elements[lane * maker.items + item] = maker.ordinary();
            }
            elements
        })
    }

    fn flags_but(&mut self, is_large: impl Fn(&Self, usize) -> bool) -> Vec<u64> {
        let length = self.length;
        let element = |at| {
            if is_large(self, at) {
                self.large()
            } else {
                self.below(1)
            }
        };
        (0..length).map(element).collect()
    }
}
