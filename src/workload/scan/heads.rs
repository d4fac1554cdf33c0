//! The elements at which segments start. shaders/harness/heads_fill.hlsl mirrors them.

use std::ops::Range;

use super::input::hash;
use crate::model::axes::Work;
use crate::model::axes::element::{Element, Scalar};
use crate::model::axes::values::Type;
use crate::model::program::buffers::{BufferName, Buffers};
use crate::model::trial::{NO_HEADS, Trial};
use crate::workload::contents::{Elements, InputBuffer, Loading};
use crate::workload::harness::{Constants, HELPER_WORKGROUP, Helper};

/// Element i has bit i % 32 of word i / 32.
pub const HEAD_BITS: BufferName = BufferName::const_new("head_bits");
/// Keeps the heads apart from the elements' keys.
const SALT: u32 = 0x5bd1_e995;

/// Each element is a head by chance, so lengths vary as the gaps between raindrops do.
#[derive(Clone, Copy)]
pub struct Heads {
    seed_word: u32,
    greatest_key: u32,
    marks_first: bool,
}

impl Heads {
    /// None without segments.
    pub fn of(trial: &Trial) -> Option<Self> {
        let mean = trial.work.segments;
        Some(Self {
            seed_word: trial.seed_word ^ SALT,
            greatest_key: u32::MAX.checked_div(mean)?,
            marks_first: mean != NO_HEADS,
        })
    }

    #[inline]
    pub fn at(self, index: u32) -> bool {
        hash(self.seed_word, index) <= self.greatest_key || index == 0 && self.marks_first
    }

    fn word(self, word: u32) -> u32 {
        (0..32).fold(0, |bits, bit| {
            bits | u32::from(self.at(32 * word + bit)) << bit
        })
    }
}

/// Those of these elements; none without segments.
pub fn among(trial: &Trial, indices: impl Iterator<Item = u32>) -> Vec<bool> {
    Heads::of(trial).map_or(Vec::new(), |heads| indices.map(|it| heads.at(it)).collect())
}

/// For so many elements of this work.
pub fn buffers(work: &Work, elements: u32) -> Buffers {
    match work.has_segments() {
        true => Buffers::default().with(HEAD_BITS, elements.div_ceil(8).into()),
        false => Buffers::default(),
    }
}

/// The bits that kernels read, and for a dump a byte for each element. The bits go on to the end of
/// their last word, so a kernel must leave out those past its count.
pub fn inputs(trial: &Trial) -> Vec<InputBuffer> {
    let Some(heads) = Heads::of(trial) else {
        return Vec::new();
    };
    let words = trial.work.elements.div_ceil(32);
    let constants = Constants {
        marked: u64::from(heads.marks_first) << 32 | u64::from(heads.greatest_key),
        seed: heads.seed_word,
        groups: words.div_ceil(HELPER_WORKGROUP),
        loops: words,
        ..Constants::default()
    };
    let bits = Elements {
        buffer: HEAD_BITS,
        element: Type::U32.element(),
        length: words,
        tile: 1,
        part: Box::new(move |part| part.flat_map(|it| heads.word(it).to_le_bytes()).collect()),
    };
    let bytes = Elements {
        buffer: "heads".into(),
        element: Element(&[Scalar::U8]),
        length: trial.work.elements,
        tile: 1,
        part: Box::new(move |part: Range<u32>| part.map(|it| u8::from(heads.at(it))).collect()),
    };
    let fill = Loading::ByKernel(Helper("heads_fill", Vec::new()), constants);
    let input = |(elements, loading)| InputBuffer {
        elements,
        loading,
        plainest: Vec::new(),
    };
    [(bits, fill), (bytes, Loading::Never)].map(input).into()
}
