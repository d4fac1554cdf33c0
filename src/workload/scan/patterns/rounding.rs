//! Sums and products of floats that round, and how far from the exact result they may be.

use super::maker::{Maker, Pattern, pattern};
use crate::model::axes::Work;
use crate::model::axes::values::Op;
use crate::model::trial::Trial;

pub(super) const OF_SUMS: &[Pattern] = &[
    pattern("weights that round", |maker| maker.weights(0)),
    pattern("weights of every size", |maker| maker.weights(20)),
    pattern("growing weights", |maker| {
        let mut weights = maker.weights(40);
        weights.sort_unstable();
        weights
    }),
    pattern("shrinking weights", |maker| {
        let mut weights = maker.weights(40);
        weights.sort_unstable_by(|a, b| b.cmp(a));
        weights
    }),
    pattern("terms of either sign that round", |maker| {
        let weights = maker.weights(8).into_iter();
        weights
            .map(|it| it | u64::from(maker.rng.bool()) << 31)
            .collect()
    }),
    pattern("one weight everywhere", |maker| {
        vec![maker.weights(8)[0]; maker.length]
    }),
    pattern("large whole numbers", |maker| {
        let bits = maker.rng.u32(20..=32);
        maker.each(|maker| float(maker.rng.u64(1 << (bits - 1)..1 << bits) as f32))
    }),
];
pub(super) const OF_PRODUCTS: &[Pattern] = &[
    pattern("factors below 1", |maker| {
        maker.each(|maker| maker.factor(-1.0))
    }),
    pattern("factors above 1", |maker| {
        maker.each(|maker| maker.factor(1.0))
    }),
    pattern("factors either side of 1", |maker| {
        maker.each(|maker| {
            let side = if maker.rng.bool() { 1.0 } else { -1.0 };
            maker.factor(side)
        })
    }),
    pattern("one factor everywhere", |maker| {
        vec![maker.factor(-1.0); maker.length]
    }),
];

fn float(value: f32) -> u64 {
    value.to_bits().into()
}

impl Maker {
    /// So near 1 that a product of them all stays within 2^±100.
    fn factor(&mut self, side: f32) -> u64 {
        let most = (100.0 / self.length as f32).min(4.0);
        float((side * most * (0.1 + 0.9 * self.rng.f32())).exp2())
    }

    /// With every bit of the fraction in use, and exponents as far as this either side of 0.
    fn weights(&mut self, spread: i32) -> Vec<u64> {
        self.each(|maker| {
            let scale = 2f32.powi(maker.rng.i32(-spread..=spread));
            float((1.0 + maker.rng.f32()) * scale)
        })
    }
}

/// Vulkan lets each step round either way, so it is off by less than 2^-23 of its result. In any order,
/// there are fewer steps than terms, and the CPU's result rounds once. `size` is the same scan of the
/// terms' absolute values.
fn bound(terms: f32, size: f32) -> f32 {
    let growth = f64::from(terms) * f64::from(f32::EPSILON).ln_1p();
    (growth.exp_m1() * f64::from(size)) as f32
}

/// How far each float of a trial's output may be off. `scanned` makes one round over any input.
pub fn allowed(trial: &Trial, input: &[u8], scanned: fn(&Trial, &[u8]) -> Vec<u8>) -> Vec<f32> {
    let input: Vec<f32> = bytemuck::pod_collect_to_vec(input);
    let scan_of = |op, term: fn(f32) -> f32| -> Vec<f32> {
        let trial = &Trial {
            work: Work { op, ..trial.work },
            ..*trial
        };
        let terms: Vec<_> = input.iter().copied().map(term).collect();
        bytemuck::pod_collect_to_vec(&scanned(trial, bytemuck::cast_slice(&terms)))
    };
    let both = scan_of(Op::Plus, |_| 1.0)
        .into_iter()
        .zip(scan_of(trial.work.op, f32::abs));
    // What a lane leaves unwritten reads as a negative number.
    both.map(|(terms, sizes)| bound(terms.max(0.0), sizes.max(0.0)))
        .collect()
}
