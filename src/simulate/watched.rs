//! What is kept of a buffer beside its words, from one dispatch to the next.

use std::ops::Range;

use crate::model::program::finding::Site;

/// Beside a bit for each of a word's bytes.
const FLOAT: u8 = 1 << 4;

/// Which bytes were written, and which words as floats.
#[derive(Clone, Default)]
pub struct Marks(Vec<u8>);

impl Marks {
    pub fn new(words: usize) -> Self {
        Self(vec![0; words])
    }

    /// For one scalar.
    #[inline]
    pub fn note(&mut self, bytes: Range<usize>, is_float: bool) {
        let written = ((1u8 << bytes.len().min(4)) - 1) << (bytes.start % 4);
        for mark in &mut self.0[bytes.start / 4..bytes.end.div_ceil(4)] {
            *mark = *mark & !FLOAT | written | if is_float { FLOAT } else { 0 };
        }
    }

    #[inline]
    pub fn is_written(&self, byte: usize) -> bool {
        self.0
            .get(byte / 4)
            .is_some_and(|mark| mark >> (byte % 4) & 1 == 1)
    }

    pub fn is_float(&self, byte: usize) -> bool {
        self.0.get(byte / 4).is_some_and(|mark| mark & FLOAT != 0)
    }
}

#[derive(Clone, Default)]
pub struct Watched {
    pub name: String,
    /// The bytes ahead of its elements, and those of each.
    pub header: u32,
    pub stride: u32,
    pub marks: Marks,
    /// Whether it holds only what was written, so that any other byte is undefined.
    pub is_result: bool,
    /// Whether anything that it started with has been read.
    pub is_input: bool,
    /// A byte, and the last invocation that wrote it.
    pub followed: Option<usize>,
    pub writer: Option<Site>,
}

impl Watched {
    /// For a read.
    #[inline]
    pub fn is_unset_at(&mut self, byte: usize) -> bool {
        let is_unwritten = !self.marks.is_written(byte);
        self.is_input |= is_unwritten;
        is_unwritten && self.is_result
    }
}
