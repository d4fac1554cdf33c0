//! A sort's input, and the order of its keys. shaders/harness/sort_fill.hlsl mirrors all but the patterns.

use strum::VariantArray;

use crate::model::axes::Work;
use crate::model::axes::values::{Keys, Type};
use crate::model::trial::{Trial, Values};
use crate::workload::scan::input::{all_ones, hash};

const SIGN: u64 = 1 << 31;
/// Those of a 1920 x 1080 picture, at 16 x 16 pixels.
const SCREEN_TILES: u32 = 8160;

/// The inputs of the short trials.
#[derive(Clone, Copy, PartialEq, strum::Display, strum::VariantArray)]
pub enum Pattern {
    #[strum(to_string = "random keys, most of them twice or more")]
    Repeats,
    #[strum(to_string = "all equal")]
    Equal,
    #[strum(to_string = "all the last key in the order")]
    Last,
    #[strum(to_string = "two values")]
    Two,
    #[strum(to_string = "sorted")]
    Sorted,
    #[strum(to_string = "reversed")]
    Reversed,
    #[strum(to_string = "each one bit from a common key")]
    OneBit,
    #[strum(to_string = "a digit with one key")]
    Lone,
    #[strum(to_string = "zeros, infinities, NaNs and other extremes")]
    Extremes,
}

impl Pattern {
    pub fn of(trial: &Trial) -> Option<Self> {
        match trial.values {
            Values::Patterns(patterns) => Self::VARIANTS.get(patterns.first as usize).copied(),
            _ => None,
        }
    }

    fn key(self, trial: &Trial, index: u32) -> u64 {
        const EXTREMES: [u64; 6] = [0, 1, 0x7f7f_ffff, 0x7f80_0000, 0x7fc0_0000, 0x7fff_ffff];
        let Work { ty, elements, .. } = trial.work;
        let random = hash(!trial.seed_word, index);
        let uniform = |index| hashed(trial, Keys::Uniform, index);
        match self {
            Self::Repeats => uniform(random % elements.div_ceil(3)),
            Self::Equal => uniform(0),
            Self::Last => with_rank(ty, all_ones(ty)),
            Self::Two => uniform(random % 2),
            Self::Sorted => hashed(trial, Keys::Sorted, index),
            Self::Reversed => hashed(trial, Keys::Sorted, elements - 1 - index),
            Self::OneBit => uniform(0) ^ 1 << (random % trial.work.element_bits()),
            Self::Lone if index == elements / 2 => !uniform(0) & all_ones(ty),
            Self::Lone => uniform(0),
            Self::Extremes => {
                let word = |random: u32| EXTREMES[random as usize % 6] | u64::from(random) & SIGN;
                (word(random) | word(random.reverse_bits()) << 32) & all_ones(ty)
            }
        }
    }
}

/// An unsigned number in the same order as the key. Floats go from -NaN through -0 and +0 to +NaN.
fn rank(ty: Type, key: u64) -> u64 {
    match ty {
        Type::F32 if key & SIGN != 0 => key ^ all_ones(ty),
        Type::F32 | Type::I32 => key ^ SIGN,
        _ => key,
    }
}

fn with_rank(ty: Type, rank: u64) -> u64 {
    match ty {
        Type::F32 if rank & SIGN == 0 => rank ^ all_ones(ty),
        Type::F32 | Type::I32 => rank ^ SIGN,
        _ => rank,
    }
}

/// What the sort goes by.
pub fn sorted_bits(work: &Work, key: u64) -> u64 {
    rank(work.ty, key) & u64::MAX >> (u64::BITS - work.sorted_bits())
}

#[inline]
pub fn key(trial: &Trial, index: u32) -> u64 {
    match Pattern::of(trial) {
        Some(pattern) => pattern.key(trial, index),
        None => hashed(trial, trial.work.keys, index),
    }
}

/// A run's own are the indices. The short trials have others, so that a kernel must read them.
pub fn value(trial: &Trial, index: u32) -> u32 {
    if trial.has_patterns() { !index } else { index }
}

#[inline]
fn hashed(trial: &Trial, keys: Keys, index: u32) -> u64 {
    let Work { ty, elements, .. } = trial.work;
    let hash = |word| hash(trial.seed_word, word);
    let skewed = |first| first & hash(first) & hash(hash(first));
    let low = hash(if keys == Keys::Equal { 0 } else { index });
    let high = || if ty == Type::U64 { hash(!low) } else { 0 };
    let [low, high] = match keys {
        Keys::Uniform | Keys::Equal => [low, high()],
        Keys::Skewed => [skewed(low), skewed(high())],
        // From 1 to 256. A wide key has a tile of the screen above its depth.
        Keys::Depths => [0x3f80_0000 + (low >> 6), high() % SCREEN_TILES],
        Keys::Sorted if ty == Type::U64 => [low, index * (u32::MAX / elements)],
        Keys::Sorted => return with_rank(ty, (index * (u32::MAX / elements)).into()),
    };
    u64::from(high) << 32 | u64::from(low)
}
