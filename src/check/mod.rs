//! What a kernel should produce, worked out on the CPU, one tile at a time.

pub mod edges;
pub mod input;
pub mod operator;
#[cfg(test)]
mod tests;

use std::fmt;

use rayon::prelude::*;

use crate::model::axes::Work;
use crate::model::values::Type;
use edges::Edge;
use input::Shaper;

/// What the output holds before a kernel runs, in every word.
pub const POISON: u32 = 0xdead_beef;

/// One run of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    pub work: Work,
    pub seed_word: u32,
    pub loops: u32,
    /// In place of the hashed input; for one round only.
    pub edge: Option<Edge>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub trial: Trial,
    pub tile: u32,
    pub lane: u32,
    pub item: u32,
    pub expected: u64,
    pub actual: u64,
}

impl Trial {
    /// Where each position of the scan lies in a tile.
    fn offsets(&self) -> Vec<u32> {
        let work = &self.work;
        (0..work.lanes())
            .flat_map(|lane| (0..work.items).map(move |item| work.offset(lane, item)))
            .collect()
    }

    /// A tile after `rounds` rounds, in scan order. After none, it is the input.
    fn tile(&self, tile: u32, offsets: &[u32], rounds: u32) -> Vec<u64> {
        let work = &self.work;
        let shaper = Shaper::new(work, tile);
        let mut values = vec![self.edge.map_or(0, |edge| edge.background); offsets.len()];
        let mut keys = Vec::new();
        if let Some(edge) = self.edge {
            let mark = edge.first_mark + tile;
            values[(mark % work.lanes() * work.items + mark % work.items) as usize] = edge.marked;
        } else {
            let first = tile * work.tile_size();
            keys.extend(
                offsets
                    .iter()
                    .map(|offset| input::hash(self.seed_word, first + offset)),
            );
            for ((value, &key), position) in values.iter_mut().zip(&keys).zip(0..) {
                *value = shaper.shape(key, position);
            }
        }
        for round in 0..rounds {
            if round > 0 && !input::feeds_straight_back(work) {
                for ((value, key), position) in values.iter_mut().zip(&mut keys).zip(0..) {
                    *key = input::next_key(*key, *value);
                    *value = shaper.shape(*key, position);
                }
            }
            operator::scan(work.op, work.ty, work.scan, &mut values);
        }
        values
    }

    /// The bytes of whole tiles after `rounds` rounds, as they lie in memory.
    fn bytes(&self, first_tile: u32, tiles: u32, rounds: u32) -> Vec<u8> {
        let (offsets, size) = (self.offsets(), self.work.ty.bytes() as usize);
        let mut bytes = vec![0; tiles as usize * offsets.len() * size];
        bytes
            .par_chunks_mut(offsets.len() * size)
            .enumerate()
            .for_each(|(index, memory)| {
                for (value, &offset) in self
                    .tile(first_tile + index as u32, &offsets, rounds)
                    .iter()
                    .zip(&offsets)
                {
                    let at = offset as usize * size;
                    if size == 4 {
                        memory[at..at + 4].copy_from_slice(&(*value as u32).to_le_bytes());
                    } else {
                        memory[at..at + 8].copy_from_slice(&value.to_le_bytes());
                    }
                }
            });
        bytes
    }

    pub fn input(&self, first_tile: u32, tiles: u32) -> Vec<u8> {
        self.bytes(first_tile, tiles, 0)
    }

    pub fn expected(&self, first_tile: u32, tiles: u32) -> Vec<u8> {
        let _span = tracing::info_span!("reference", case = self.work.id("all")).entered();
        self.bytes(first_tile, tiles, self.loops)
    }

    /// The first wrong element, in scan order, of whole tiles from `first_tile` on.
    pub fn first_mismatch(
        &self,
        first_tile: u32,
        expected: &[u8],
        actual: &[u8],
    ) -> Option<Mismatch> {
        if expected == actual {
            return None;
        }
        let (work, offsets) = (&self.work, self.offsets());
        let size = work.ty.bytes() as usize;
        let read = |memory: &[u8], offset: u32| {
            let mut word = [0; 8];
            word[..size].copy_from_slice(&memory[offset as usize * size..][..size]);
            u64::from_le_bytes(word)
        };
        let tiles = expected
            .chunks(offsets.len() * size)
            .zip(actual.chunks(offsets.len() * size));
        tiles
            .zip(first_tile..)
            .find_map(|((expected, actual), tile)| {
                offsets
                    .iter()
                    .zip(0..)
                    .find_map(|(&offset, position): (_, u32)| {
                        let (expected, actual) = (read(expected, offset), read(actual, offset));
                        let (lane, item) = (position / work.items, position % work.items);
                        // Vulkan doesn't promise the sign of a zero.
                        let zeros =
                            work.ty == Type::F32 && (expected | actual) as u32 & !(1 << 31) == 0;
                        (expected != actual && !zeros).then_some(Mismatch {
                            trial: *self,
                            tile,
                            lane,
                            item,
                            expected,
                            actual,
                        })
                    })
            })
    }
}

/// The sum of each 32-bit word times (2 × its index + 1), modulo 2^64. Unlike a hash, a GPU
/// program can compute it in parallel, which is how outputs are matched with CUB's.
#[derive(Default)]
pub struct Checksum {
    sum: u64,
    words: u64,
}

impl Checksum {
    pub fn add(&mut self, bytes: &[u8]) {
        for word in bytes.as_chunks().0 {
            self.sum = self.sum.wrapping_add(
                u64::from(u32::from_le_bytes(*word)).wrapping_mul(2 * self.words + 1),
            );
            self.words += 1;
        }
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.sum)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            trial,
            tile,
            lane,
            item,
            ..
        } = self;
        let [expected, actual] =
            [self.expected, self.actual].map(|bits| operator::show(trial.work.ty, bits));
        write!(
            f,
            "tile {tile}, lane {lane}, item {item}: expected {expected}, actual {actual}"
        )?;
        if self.actual as u32 == POISON {
            f.write_str(", never written")?;
        }
        match (trial.edge, trial.loops) {
            (Some(edge), _) => write!(f, ", on the edge input \"{}\"", edge.name),
            (None, 1) => Ok(()),
            (None, loops) => write!(f, ", after {loops} rounds"),
        }
    }
}
