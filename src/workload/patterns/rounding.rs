//! Sums of floats that round, and how far from the exact sum they may be.

use std::borrow::Cow;

use super::{Maker, Pattern, pattern};
use crate::model::trial::Trial;
use crate::workload::{self, input::float};

pub(super) const PATTERNS: &[Pattern] = &[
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
];

impl Maker {
    /// With every bit of the fraction in use, and exponents as far as this either side of 0.
    fn weights(&mut self, spread: i32) -> Vec<u64> {
        self.each(|maker| {
            let scale = 2f32.powi(maker.rng.i32(-spread..=spread));
            float((1.0 + maker.rng.f32()) * scale)
        })
    }
}

/// Vulkan lets each addition round either way, so it is off by less than 2^-23 of its result. In any
/// order, a term goes through fewer additions than there are terms, and the CPU's sum rounds once.
fn bound(terms: f32, sum_of_sizes: f32) -> f32 {
    let growth = f64::from(terms) * f64::from(f32::EPSILON).ln_1p();
    (growth.exp_m1() * f64::from(sum_of_sizes)) as f32
}

/// How far each element of a trial's output may be off; nothing, for a trial that is exact.
pub fn allowed(trial: &Trial) -> Vec<f32> {
    if !trial.rounds() {
        return Vec::new();
    }
    let workload = workload::of(&trial.work);
    let input: Vec<f32> =
        bytemuck::pod_collect_to_vec(&workload.input(trial, 0, trial.work.tiles()));
    let scan_of = |term: fn(f32) -> f32| -> Vec<f32> {
        let terms: Vec<_> = input.iter().copied().map(term).collect();
        bytemuck::pod_collect_to_vec(&workload.scanned(trial, bytemuck::cast_slice(&terms)).0)
    };
    let both = scan_of(|_| 1.0).into_iter().zip(scan_of(f32::abs));
    // What a lane leaves unwritten reads as a negative number.
    both.map(|(terms, sizes)| bound(terms.max(0.0), sizes.max(0.0)))
        .collect()
}

/// An output from `first_tile` on, with the expected value for each element that is near enough to it.
pub fn forgiven<'a>(
    trial: &Trial,
    first_tile: u32,
    expected: &[u8],
    actual: &'a [u8],
) -> Cow<'a, [u8]> {
    let mut output = Cow::Borrowed(actual);
    let first = (first_tile * trial.work.tile_size()) as usize;
    let pairs = expected.as_chunks().0.iter().zip(actual.as_chunks().0);
    for (at, ((&right, &own), allowed)) in pairs
        .zip(allowed(trial).into_iter().skip(first))
        .enumerate()
    {
        if (f32::from_le_bytes(own) - f32::from_le_bytes(right)).abs() <= allowed {
            output.to_mut().as_chunks_mut().0[at] = right;
        }
    }
    output
}
