//! When two numbers of a buffer count as the same.

use crate::job::buffer::Buffer;
use crate::model::shape::{Number, Scalar, bits_at, float};
use crate::simulate::watched::Marks;

/// A half holds three digits, where a float holds seven.
pub const OF_HALVES: f64 = 100.0;
/// How many steps apart two packed halves may be, which a device may have worked out as halves.
const HALF_STEPS: u16 = 8;
const FLOAT: Scalar = Scalar {
    width: 32,
    number: Number::Float,
};

#[derive(Clone, Copy)]
pub struct Leeway {
    /// Of a float's size.
    pub share: f64,
    /// Whether an integer that was rounded from floats may have gone the other way.
    pub allows_rounding: bool,
}

pub struct Tolerance<'a> {
    leeway: Leeway,
    /// Sums cancel, so a small number counts as one of the buffer's usual size.
    usual: f64,
    marks: &'a Marks,
}

impl<'a> Tolerance<'a> {
    /// From what a buffer is to hold, and how a simulated run wrote it.
    pub fn of(buffer: &Buffer, words: &[u32], marks: &'a Marks, mut leeway: Leeway) -> Self {
        leeway.allows_rounding &= buffer.used.usage.has_rounded;
        let mut own = Self {
            leeway,
            usual: 0.0,
            marks,
        };
        let mut sizes = Vec::new();
        buffer.visit(|at, scalar| {
            let Scalar { width, number } = own.scalar_at(at, scalar);
            let bits = bits_at(words, at as usize, width).filter(|_| number == Number::Float);
            sizes.extend(
                bits.map(|it| float(it, width).abs())
                    .filter(|it| it.is_normal()),
            );
        });
        // Each counts once, since many may be a marker such as the largest float.
        sizes.sort_unstable_by(f64::total_cmp);
        sizes.dedup();
        own.usual = sizes
            .get(sizes.len().saturating_sub(1) / 2)
            .copied()
            .unwrap_or(0.0);
        own
    }

    /// A raw word is a float if it was stored as one.
    pub fn scalar_at(&self, byte: u64, declared: Scalar) -> Scalar {
        match declared.width == FLOAT.width && self.marks.is_float(byte as usize) {
            true => FLOAT,
            false => declared,
        }
    }

    /// Nothing for an integer.
    pub fn around(&self, Scalar { width, number }: Scalar, bits: u64) -> f64 {
        let scale = if width == 16 { OF_HALVES } else { 1.0 };
        match number {
            Number::Float => self.leeway.share * scale * float(bits, width).abs().max(self.usual),
            _ => 0.0,
        }
    }

    pub fn agree(&self, scalar: Scalar, one: u64, other: u64) -> bool {
        if one == other || scalar.number != Number::Float {
            return one == other || self.leeway.allows_rounding && differ_by_rounding(one, other);
        }
        let [a, b] = [one, other].map(|bits| float(bits, scalar.width));
        let allowed = self.around(scalar, one).max(self.around(scalar, other));
        a.is_nan() && b.is_nan() || allowed.is_finite() && (a - b).abs() <= allowed
    }
}

/// As whole numbers, as packed bytes, or as packed halves.
fn differ_by_rounding(one: u64, other: u64) -> bool {
    let mut bytes = one.to_le_bytes().into_iter().zip(other.to_le_bytes());
    let half = |bits: u64, shift: u32| (bits >> shift) as u16;
    // A small number is no pair of halves.
    let are_halves = one.min(other) > u8::MAX.into();
    let mut shifts = (0..u64::BITS).step_by(16);
    one.abs_diff(other) == 1
        || bytes.all(|(a, b)| a.abs_diff(b) <= 1)
        || are_halves && shifts.all(|it| half(one, it).abs_diff(half(other, it)) <= HALF_STEPS)
}
