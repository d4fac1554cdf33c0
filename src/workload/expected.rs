//! The right outputs of a trial, and where others differ from them.

use std::ops::Range;

use super::contents::Elements;
use crate::model::program::buffers::POISON;
use crate::model::trial::Trial;
use crate::model::trial::mismatch::{Mismatch, Place};

/// The elements after a whole buffer's output that must stay untouched.
pub const GUARD: u32 = 64;

pub struct Expected {
    pub trial: Trial,
    /// A case's checksum is of the first. A fault in another explains more, and is reported before it.
    pub outputs: Vec<OutputBuffer>,
    /// The count that a compaction gives, or that of the segments whose totals are written.
    pub kept: Option<u32>,
}

pub struct OutputBuffer {
    pub elements: Elements,
    /// The elements that a kernel may address. Any beyond its results must stay untouched.
    pub room: u32,
    /// So must this many more, where the buffer has them.
    pub guard: u32,
    /// How far each float may be off; none for an output that is exact.
    pub allowed: Vec<f32>,
    /// Where each position of a tile lies in it; none for memory order.
    pub order: Vec<u32>,
    /// The place of a position, and the name of its input's pattern.
    pub locate: Box<dyn Fn(u32) -> (Place, Option<String>)>,
}

impl Expected {
    /// With the place of its output. `actual` has the whole of each.
    pub fn first_mismatch(&self, actual: &[impl AsRef<[u8]>]) -> Option<(usize, Mismatch)> {
        (1..self.outputs.len()).chain([0]).find_map(|place| {
            let found = self.outputs[place].first_mismatch(&self.trial, 0, actual[place].as_ref());
            Some((place, found?))
        })
    }
}

impl OutputBuffer {
    /// An exact one that fills its room. `noun` is what it calls an element.
    pub fn new(noun: &'static str, elements: Elements) -> Self {
        Self {
            room: elements.length,
            elements,
            guard: 0,
            allowed: Vec::new(),
            order: Vec::new(),
            locate: Box::new(move |index| (Place::InBuffer(noun, index), None)),
        }
    }

    /// Past its results, it is as it was.
    pub fn part(&self, part: Range<u32>) -> Vec<u8> {
        let results = part.start..part.end.min(self.elements.length);
        let mut bytes = match results.is_empty() {
            true => Vec::new(),
            false => (self.elements.part)(results),
        };
        let untouched = self.elements.bytes_of(part.len() as u32) as usize - bytes.len();
        let mut poison = POISON.to_le_bytes();
        poison.rotate_left((self.elements.bytes_of(part.start) as usize + bytes.len()) % 4);
        bytes.extend(&poison.repeat(untouched.div_ceil(4))[..untouched]);
        bytes
    }

    /// Of whole tiles from `first` on: each wrong element's position, its index, and its right bytes and
    /// its own.
    pub fn wrong_elements<'a>(
        &self,
        first: u32,
        expected: &'a [u8],
        actual: &'a [u8],
    ) -> impl Iterator<Item = (u32, u32, [&'a [u8]; 2])> {
        let Elements { element, tile, .. } = self.elements;
        let count = (actual.len() / element.bytes()) as u32;
        (0..count).filter_map(move |position| {
            let in_tile = self.order.get((position % tile) as usize);
            let at = in_tile.map_or(position, |offset| position / tile * tile + offset);
            let both = [expected, actual].map(|bytes| element.at(bytes, at));
            let is_wrong = element.differ(both[0], both[1]) && !self.is_near(first + at, both);
            is_wrong.then_some((first + position, first + at, both))
        })
    }

    fn is_near(&self, index: u32, both: [&[u8]; 2]) -> bool {
        let [right, own] = both.map(bytemuck::pod_collect_to_vec::<u8, f32>);
        let allowed = self.allowed.chunks(right.len()).nth(index as usize);
        allowed.is_some_and(|allowed| {
            (0..right.len()).all(|at| (own[at] - right[at]).abs() <= allowed[at])
        })
    }

    /// In whole tiles from `first` on, with the count of all their wrong elements.
    pub fn first_mismatch(&self, trial: &Trial, first: u32, actual: &[u8]) -> Option<Mismatch> {
        let Elements { element, tile, .. } = self.elements;
        let count = (actual.len() / element.bytes()) as u32;
        let expected = self.part(first..first + count);
        if expected == actual {
            return None;
        }
        let mut wrong = self.wrong_elements(first, &expected, actual);
        let (position, _, [expected, actual]) = wrong.next()?;
        let (mut place, pattern) = (self.locate)(position);
        if position >= self.elements.length {
            place = Place::PastEnd(position);
        }
        Some(Mismatch {
            trial: *trial,
            place,
            shown_by: match place {
                Place::InTile { .. } => (position / tile + 1) * tile,
                _ => trial.work.elements,
            },
            element,
            expected: expected.into(),
            actual: actual.into(),
            pattern,
            wrong: 1 + wrong.count() as u64,
            checked: count.into(),
        })
    }
}
