//! The input, and the rule between rounds. shaders/harness/bench_input.hlsli and bench.hlsl mirror them.
//!
//! Every component has a 32-bit key, at first a hash of its memory index, and is shaped from that
//! key so that its operator stays informative. Components travel as their bits, in a `u64`.

use super::floats;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Scan, Type};
use crate::workload::harness::scramble;

const GOLDEN: u32 = 0x9e37_79b9;
const SIGN: u32 = 1 << 31;

pub fn hash(seed_word: u32, index: u32) -> u32 {
    scramble(index.wrapping_mul(GOLDEN).wrapping_add(seed_word))
}

/// Whether a round's output is the next one's input as it stands. Any other scan would decay.
pub fn feeds_straight_back(work: &Work) -> bool {
    work.op == Op::Plus && work.scan == Scan::Inclusive && work.ty.is_integer_word()
}

/// The rotation brings every bit of a result down to the lowest in time, so that a ballot's
/// later rounds depend on whole counts, and no compiler can compute just their parity.
pub fn next_key(key: u32, result: u64) -> u32 {
    key.rotate_right(1)
        .wrapping_add(result as u32 ^ (result >> 32) as u32)
}

pub fn all_ones(ty: Type) -> u64 {
    u64::MAX >> (64 - 8 * ty.bytes())
}

/// Shapes keys into the elements of one tile.
pub struct Shaper {
    op: Op,
    ty: Type,
    /// Keys below this are the few in a tile that differ from the identity.
    rare: u32,
    noise_shift: u32,
    slope: u32,
}

impl Shaper {
    pub fn new(work: &Work, tile: u32) -> Self {
        let (size, odd) = (work.tile_size(), tile & 1);
        Self {
            noise_shift: odd * work.lanes().ilog2(),
            slope: odd * (SIGN / size),
            ..Self::level(work, size)
        }
    }

    /// For a whole buffer as one tile.
    pub fn of_buffer(work: &Work) -> Self {
        Self::level(work, work.elements)
    }

    /// For a tile of this size with no slope.
    fn level(work: &Work, size: u32) -> Self {
        // A half has 11 significant bits, and exponents up to 15.
        let many = match (work.op, work.ty) {
            (Op::Plus, Type::F16) => 512,
            (_, Type::F16) => 1,
            _ => 16,
        };
        Self {
            op: work.op,
            ty: work.ty,
            rare: u32::MAX / size * (size / 2).min(many),
            noise_shift: 0,
            slope: 0,
        }
    }

    pub fn float(&self, value: f32) -> u64 {
        floats::bits(self.ty, value)
    }

    fn words(&self, low: u32, high: u32) -> u64 {
        (u64::from(high) << 32 | u64::from(low)) & all_ones(self.ty)
    }

    /// The higher the rank, the likelier the element is to be the min or max.
    pub fn ranked(&self, rank: u32) -> u64 {
        let rank = if self.op == Op::Min { !rank } else { rank };
        match self.ty {
            Type::F32 => self.float(((rank ^ SIGN) as i32 >> 8) as f32),
            Type::F16 => self.float(((rank ^ SIGN) as i32 >> 21) as f32),
            Type::U16 => u64::from(rank >> 16),
            Type::I32 => u64::from(rank ^ SIGN),
            // The high words often tie, so the low ones get compared too.
            _ => self.words(rank, rank & 0xff00_0000),
        }
    }

    /// The element at `position` in scan order.
    #[inline]
    pub fn shape(&self, key: u32, position: u32) -> u64 {
        match (self.op, self.ty) {
            // Odd tiles trend, so that every lane sets a new record. Even tiles are noise, so
            // that a record has to travel far, and a reduction's answer may lie in any lane.
            (Op::Min | Op::Max, _) => {
                self.ranked((key >> self.noise_shift) + position * self.slope)
            }
            // So few bits are flipped that the end of the tile isn't saturated.
            (Op::And | Op::Or, ty) => {
                let bit = u64::from(key < self.rare) << (key & (8 * ty.bytes() as u32 - 1));
                if self.op == Op::And {
                    bit ^ all_ones(ty)
                } else {
                    bit
                }
            }
            // ±1, and rarely ±2 or ±0.5: any product is exact, and far from overflow.
            (Op::Mul, Type::F32 | Type::F16) => {
                let exponent = if key < self.rare {
                    126 + (key & 2)
                } else {
                    127
                };
                self.float(f32::from_bits(key << 31 | exponent << 23))
            }
            // Quarters up to ±32: any sum over a tile is exact, in any order.
            (_, Type::F32) => self.float((key as i32 >> 24) as f32 * 0.25),
            // The same for halves, with so few of up to 3 quarters.
            (_, Type::F16) if key < self.rare => self.float(((key % 7) as f32 - 3.0) * 0.25),
            (_, Type::F16) => 0,
            // Odd factors never multiply to zero.
            (Op::Mul | Op::Affine, _) => self.words(key | 1, key.wrapping_mul(GOLDEN)),
            _ => self.words(key, key.wrapping_mul(GOLDEN)),
        }
    }
}
