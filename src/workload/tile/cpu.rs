//! What a kernel should produce, worked out on the CPU, one tile at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::active;
use crate::model::axes::Work;
use crate::model::axes::element::{Element, Scalar};
use crate::model::axes::values::Active;
use crate::model::program::buffers::BufferName;
use crate::model::trial::mismatch::Place;
use crate::model::trial::{Trial, Values};
use crate::workload::contents::Elements;
use crate::workload::expected::OutputBuffer;
use crate::workload::harness::{INPUT, OUTPUT};
use crate::workload::scan::component::{self, Component};
use crate::workload::scan::input::{self, Shaper};
use crate::workload::scan::patterns::rounding;
use crate::workload::scan::segments::{self, Around};
use crate::workload::scan::{bits, heads, operator, patterns};

pub fn input(trial: &Trial) -> Elements {
    in_tiles(trial, INPUT, |trial, tiles| bytes(trial, tiles, 0))
}

pub fn output(trial: &Trial, edited: Option<&[u8]>) -> OutputBuffer {
    let (trial, work) = (*trial, trial.work);
    let mut elements = in_tiles(&trial, OUTPUT, |trial, tiles| {
        bytes(trial, tiles, trial.loops)
    });
    if let Some(input) = edited {
        elements.part = Elements::held(OUTPUT, elements.element, scanned(&trial, input)).part;
    }
    let locate = move |position| {
        let tile = position / work.tile_size();
        let lane = position % work.tile_size() / work.items;
        let item = position % work.items;
        (
            Place::InTile { tile, lane, item },
            patterns::name(&trial, tile),
        )
    };
    OutputBuffer {
        allowed: match trial.rounds() {
            true => rounding::allowed(&trial, &input(&trial).all(), scanned),
            false => Vec::new(),
        },
        order: offsets(&work),
        locate: Box::new(locate),
        ..OutputBuffer::new("element", elements)
    }
}

/// One byte for each element, as they lie in memory: 1 if its lane takes part.
pub fn active(trial: &Trial) -> Elements {
    let part = |trial: &Trial, tiles: Range<u32>| {
        let offsets = offsets(&trial.work);
        let mut bytes = vec![0; tiles.len() * offsets.len()];
        for (memory, tile) in bytes.chunks_mut(offsets.len()).zip(tiles) {
            for position in active_positions(trial, tile) {
                memory[offsets[position] as usize] = 1;
            }
        }
        bytes
    };
    Elements {
        element: Element(&[Scalar::U8]),
        ..in_tiles(trial, "active".into(), part)
    }
}

fn in_tiles(
    trial: &Trial,
    buffer: BufferName,
    of_tiles: fn(&Trial, Range<u32>) -> Vec<u8>,
) -> Elements {
    let (trial, tile) = (*trial, trial.work.tile_size());
    Elements {
        buffer,
        element: trial.work.ty.element(),
        length: trial.work.elements,
        tile,
        part: Box::new(move |part| of_tiles(&trial, part.start / tile..part.end / tile)),
    }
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

/// A component of a tile after `rounds` rounds, in scan order. After none, it is the input.
pub fn tile(component: &Component, tile: u32, offsets: &[u32], rounds: u32) -> Vec<u64> {
    let trial = &component.trial;
    let work = &trial.work;
    let shaper = Shaper::new(work, tile);
    let mut keys = Vec::new();
    let values = match trial.values {
        Values::Hashed | Values::Edited => {
            let first = tile * work.tile_size();
            keys.extend(offsets.iter().map(|offset| component.key(first + offset)));
            let shaped = keys.iter().zip(0..);
            shaped.map(|(&key, at)| shaper.shape(key, at)).collect()
        }
        Values::Edge(edge) => {
            let (mut values, mark) = (vec![edge.background; offsets.len()], edge.first_mark + tile);
            values[(mark % work.lanes() * work.items + mark % work.items) as usize] = edge.marked;
            values
        }
        Values::Patterns(patterns) => patterns::elements(component, patterns, tile),
    };
    after_rounds(trial, tile, offsets, values, keys, rounds)
}

/// One round over whole tiles of any input.
fn scanned(trial: &Trial, input: &[u8]) -> Vec<u8> {
    let offsets = offsets(&trial.work);
    let mut bytes = input.to_vec();
    let tile_bytes = offsets.len() * trial.work.ty.bytes() as usize;
    for (tile, memory) in (0..).zip(bytes.chunks_mut(tile_bytes)) {
        for component in component::all(trial) {
            let values = offsets
                .iter()
                .map(|&at| component.load(memory, at))
                .collect();
            let values = after_rounds(&component.trial, tile, &offsets, values, Vec::new(), 1);
            for (value, &offset) in values.into_iter().zip(&offsets) {
                component.store(memory, offset, value);
            }
        }
    }
    bytes
}

/// Only rounds after the first need the keys.
fn after_rounds(
    trial: &Trial,
    tile: u32,
    offsets: &[u32],
    mut values: Vec<u64>,
    mut keys: Vec<u32>,
    rounds: u32,
) -> Vec<u64> {
    let work = &trial.work;
    let shaper = Shaper::new(work, tile);
    let index = |position: usize| tile * work.tile_size() + offsets[position];
    if work.active == Active::All && !work.has_partial_subgroup() || rounds == 0 {
        let heads = heads::among(trial, (0..values.len()).map(index));
        scan_rounds(work, &shaper, &mut values, &mut keys, &heads, 0.., rounds);
        return values;
    }

    let positions = active_positions(trial, tile);
    let mut scanned: Vec<_> = positions.iter().map(|&at| values[at]).collect();
    let active_keys = positions.iter().filter_map(|&at| keys.get(at).copied());
    let mut keys: Vec<_> = active_keys.collect();
    let places = positions.iter().map(|&at| at as u32);
    let heads = heads::among(trial, positions.iter().copied().map(index));
    scan_rounds(
        work,
        &shaper,
        &mut scanned,
        &mut keys,
        &heads,
        places,
        rounds,
    );
    // A lane that skips the scan stores its input, and one that leaves stores nothing.
    for ((value, &offset), position) in values.iter_mut().zip(offsets).zip(0..) {
        if work.has_lanes_that_leave() || !active::exists(work, tile, position / work.items) {
            *value = bits::poison(work.ty, offset);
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
    heads: &[bool],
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
        match heads {
            [] => operator::scan(work.op, work.ty, work.scan, values),
            _ => _ = segments::scan(work, values, heads, Around::nothing(work)),
        }
    }
}

/// The bytes of whole tiles after `rounds` rounds, as they lie in memory.
pub fn bytes(trial: &Trial, tiles: Range<u32>, rounds: u32) -> Vec<u8> {
    let (offsets, components) = (offsets(&trial.work), component::all(trial));
    let tile_bytes = offsets.len() * trial.work.ty.bytes() as usize;
    let mut bytes = vec![0; tiles.len() * tile_bytes];
    bytes
        .par_chunks_mut(tile_bytes)
        .enumerate()
        .for_each(|(index, memory)| {
            for component in &components {
                let values = tile(component, tiles.start + index as u32, &offsets, rounds);
                for (value, &offset) in values.into_iter().zip(&offsets) {
                    component.store(memory, offset, value);
                }
            }
        });
    bytes
}
