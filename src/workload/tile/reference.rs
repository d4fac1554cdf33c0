//! What a kernel should produce, worked out on the CPU, one tile at a time.

use rayon::prelude::*;

use super::active;
use crate::model::axes::Work;
use crate::model::axes::values::Active;
use crate::model::trial::{Mismatch, Place, Trial, Values};
use crate::workload::elements::{self, load, store};
use crate::workload::input::{self, Shaper};
use crate::workload::{Expected, operator, patterns};

/// Each tile's output follows from the trial alone.
impl Expected for Trial {
    fn bytes(&self, first_tile: u32, tiles: u32) -> Vec<u8> {
        expected(self, first_tile, tiles)
    }
}

pub fn input(trial: &Trial, first_tile: u32, tiles: u32) -> Vec<u8> {
    bytes(trial, first_tile, tiles, 0)
}

pub fn expected(trial: &Trial, first_tile: u32, tiles: u32) -> Vec<u8> {
    bytes(trial, first_tile, tiles, trial.loops)
}

/// One byte for each element, as they lie in memory: 1 if its lane takes part.
pub fn active(trial: &Trial, first_tile: u32, tiles: u32) -> Vec<u8> {
    let offsets = offsets(&trial.work);
    let mut bytes = vec![0; tiles as usize * offsets.len()];
    for (memory, tile) in bytes.chunks_mut(offsets.len()).zip(first_tile..) {
        for position in active_positions(trial, tile) {
            memory[offsets[position] as usize] = 1;
        }
    }
    bytes
}

fn active_positions(trial: &Trial, tile: u32) -> Vec<usize> {
    let items = trial.work.items as usize;
    let lanes = (0..trial.work.lanes()).filter(|&lane| active::takes_part(trial, tile, lane));
    lanes
        .flat_map(|lane| (lane as usize * items..).take(items))
        .collect()
}

/// Where each position of the scan lies in a tile.
pub fn offsets(work: &Work) -> Vec<u32> {
    (0..work.tile_size())
        .map(|position| work.offset(position / work.items, position % work.items))
        .collect()
}

/// A tile after `rounds` rounds, in scan order. After none, it is the input.
pub fn tile(trial: &Trial, tile: u32, offsets: &[u32], rounds: u32) -> Vec<u64> {
    let work = &trial.work;
    let shaper = Shaper::new(work, tile);
    let mut keys = Vec::new();
    let values = match trial.values {
        Values::Hashed => {
            let first = tile * work.tile_size();
            let key = |offset| input::hash(trial.seed_word, first + offset);
            keys.extend(offsets.iter().map(key));
            let shaped = keys.iter().zip(0..);
            shaped.map(|(&key, at)| shaper.shape(key, at)).collect()
        }
        Values::Edge(edge) => {
            let (mut values, mark) = (vec![edge.background; offsets.len()], edge.first_mark + tile);
            values[(mark % work.lanes() * work.items + mark % work.items) as usize] = edge.marked;
            values
        }
        Values::Patterns(patterns) => patterns::elements(trial, patterns, tile),
    };
    after_rounds(trial, tile, values, keys, rounds)
}

/// One round over whole tiles of any input.
pub fn scanned(trial: &Trial, input: &[u8]) -> Vec<u8> {
    let (ty, offsets) = (trial.work.ty, offsets(&trial.work));
    let mut bytes = input.to_vec();
    for (tile, memory) in (0..).zip(bytes.chunks_mut(trial.work.tile_bytes() as usize)) {
        let values = offsets.iter().map(|&at| load(ty, memory, at)).collect();
        let values = after_rounds(trial, tile, values, Vec::new(), 1);
        for (value, &offset) in values.into_iter().zip(&offsets) {
            store(ty, memory, offset, value);
        }
    }
    bytes
}

/// Only rounds after the first need the keys.
fn after_rounds(
    trial: &Trial,
    tile: u32,
    mut values: Vec<u64>,
    mut keys: Vec<u32>,
    rounds: u32,
) -> Vec<u64> {
    let work = &trial.work;
    let shaper = Shaper::new(work, tile);
    if work.active == Active::All && !work.has_partial_subgroup() || rounds == 0 {
        scan_rounds(work, &shaper, &mut values, &mut keys, 0.., rounds);
        return values;
    }

    let positions = active_positions(trial, tile);
    let mut scanned: Vec<_> = positions.iter().map(|&at| values[at]).collect();
    let active_keys = positions.iter().filter_map(|&at| keys.get(at).copied());
    let mut keys: Vec<_> = active_keys.collect();
    let places = positions.iter().map(|&at| at as u32);
    scan_rounds(work, &shaper, &mut scanned, &mut keys, places, rounds);
    // A lane that skips the scan stores its input, and one that leaves stores nothing.
    for (items, lane) in values.chunks_mut(work.items as usize).zip(0..) {
        if work.has_lanes_that_leave() || !active::exists(work, tile, lane) {
            items.fill(elements::poison(work.ty));
        }
    }
    for (at, value) in positions.into_iter().zip(scanned) {
        values[at] = value;
    }
    values
}

/// `positions` are the places of the values in their tile.
fn scan_rounds(
    work: &Work,
    shaper: &Shaper,
    values: &mut [u64],
    keys: &mut [u32],
    positions: impl Iterator<Item = u32> + Clone,
    rounds: u32,
) {
    for round in 0..rounds {
        if round > 0 && !input::feeds_straight_back(work) {
            let elements = values.iter_mut().zip(keys.iter_mut());
            for ((value, key), position) in elements.zip(positions.clone()) {
                *key = input::next_key(*key, *value);
                *value = shaper.shape(*key, position);
            }
        }
        operator::scan(work.op, work.ty, work.scan, values);
    }
}

/// The bytes of whole tiles after `rounds` rounds, as they lie in memory.
fn bytes(trial: &Trial, first_tile: u32, tiles: u32, rounds: u32) -> Vec<u8> {
    let work = &trial.work;
    let offsets = offsets(work);
    let tile_bytes = work.tile_bytes() as usize;
    let mut bytes = vec![0; tiles as usize * tile_bytes];
    bytes
        .par_chunks_mut(tile_bytes)
        .enumerate()
        .for_each(|(index, memory)| {
            let values = tile(trial, first_tile + index as u32, &offsets, rounds);
            for (value, &offset) in values.into_iter().zip(&offsets) {
                store(work.ty, memory, offset, value);
            }
        });
    bytes
}

/// The first wrong element, in scan order, of whole tiles from `first_tile` on.
pub fn first_mismatch(
    trial: &Trial,
    first_tile: u32,
    expected: &[u8],
    actual: &[u8],
) -> Option<Mismatch> {
    let work = &trial.work;
    let actual = &patterns::rounding::forgiven(trial, first_tile, expected, actual);
    let wrong = elements::count_wrong(work.ty, expected, actual)?;
    let checked = expected.len() as u64 / work.ty.bytes();
    let offsets = offsets(work);
    let tile_bytes = work.tile_bytes() as usize;
    let tiles = expected.chunks(tile_bytes).zip(actual.chunks(tile_bytes));
    for (tile, (expected, actual)) in (first_tile..).zip(tiles) {
        for (position, &offset) in (0u32..).zip(&offsets) {
            let expected = load(work.ty, expected, offset);
            let actual = load(work.ty, actual, offset);
            if elements::differ(work.ty, expected, actual) {
                let (lane, item) = (position / work.items, position % work.items);
                return Some(Mismatch {
                    trial: *trial,
                    place: Place::InTile { tile, lane, item },
                    expected,
                    actual,
                    pattern: patterns::name(trial, tile),
                    wrong,
                    checked,
                });
            }
        }
    }
    None
}
