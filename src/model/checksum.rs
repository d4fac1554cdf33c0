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
    pub fn add(&mut self, bytes: &[u8]) {
        for word in bytes.as_chunks().0 {
            let word = u64::from(u32::from_le_bytes(*word));
            self.sum = self.sum.wrapping_add(word.wrapping_mul(2 * self.words + 1));
            self.words += 1;
        }
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.sum)
    }
}
