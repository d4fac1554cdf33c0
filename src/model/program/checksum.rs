//! The checksum of an output.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The sum of each 32-bit word times (2 × its index + 1), modulo 2^64. Unlike a hash, a GPU
/// program can compute it in parallel, which is how outputs are matched with CUB's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    sum: u64,
    words: u64,
}

impl Checksum {
    /// For a part of an output that starts at this offset.
    pub fn from_byte(offset: u64) -> Self {
        Self {
            sum: 0,
            words: offset / 4,
        }
    }

    /// For an output of this length, from 64-bit sums that cover each of its words once.
    pub fn from_partial_sums(sums: &[u8], output_bytes: u64) -> Self {
        let sums = sums.as_chunks().0.iter().copied().map(u64::from_le_bytes);
        Self {
            sum: sums.fold(0, u64::wrapping_add),
            words: output_bytes / 4,
        }
    }

    /// Adds that of the part that comes next.
    pub fn append(&mut self, part: Self) {
        self.sum = self.sum.wrapping_add(part.sum);
        self.words = part.words;
    }

    /// Bytes that end within a word must be the last, and zeros complete it.
    pub fn add(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        let mut last = [[0; 4]];
        last[0][..rest.len()].copy_from_slice(rest);
        let last = last.chunks(1).filter(|_| !rest.is_empty());
        // Within a block the weights fit 32 bits, which lets the compiler vectorize the loop.
        for block in words.chunks(1 << 16).chain(last) {
            let (mut plain, mut weighted) = (0u64, 0u64);
            for (index, word) in block.iter().enumerate() {
                let word = u64::from(u32::from_le_bytes(*word));
                plain += word;
                weighted = weighted.wrapping_add(word * u64::from(2 * index as u32 + 1));
            }
            let shifted = plain.wrapping_mul(2 * self.words);
            self.sum = self.sum.wrapping_add(weighted).wrapping_add(shifted);
            self.words += block.len() as u64;
        }
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.sum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_documented_sum_however_the_bytes_are_split() {
        let mut rng = fastrand::Rng::with_seed(1);
        let words: Vec<_> = (0..300_001).map(|_| rng.u32(..)).collect();
        let terms = words
            .iter()
            .zip(0u128..)
            .map(|(&word, index)| u128::from(word) * (2 * index + 1));
        let mut checksum = Checksum::default();
        for piece in words.chunks(100_003) {
            checksum.add(bytemuck::cast_slice(piece));
        }
        assert_eq!(checksum.sum, terms.sum::<u128>() as u64);

        let mut joined = Checksum::default();
        for (index, piece) in (0..).zip(words.chunks(70_001)) {
            let mut part = Checksum::from_byte(index * 70_001 * 4);
            part.add(bytemuck::cast_slice(piece));
            joined.append(part);
        }
        assert_eq!(joined, checksum);
    }
}
