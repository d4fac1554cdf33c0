//! The sorted keys and values, worked out on the CPU a bucket at a time so that memory stays bounded.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rayon::prelude::*;

use super::keys::{self, Pattern};
use crate::model::axes::values::Type;
use crate::model::trial::Trial;
use crate::model::trial::mismatch::Place;
use crate::workload::contents::Elements;
use crate::workload::expected::{Expected, GUARD, OutputBuffer};
use crate::workload::harness::{OUTPUT, VALUES};
use crate::workload::scan::bits;
use crate::workload::scan::input::hash;

/// Each bucket takes a pass through the input, and 16 bytes for each of its keys.
const BUCKET_KEYS: u32 = 1 << 22;
const MAX_BUCKETS: u32 = 16;
/// So many keys are drawn for each bucket, to find where the buckets part.
const SAMPLES: u32 = 1 << 10;
/// The keys that one thread makes at a time.
const BLOCK: u32 = 1 << 16;

/// What a key is sorted by, and its index. No two are equal, so their order is the stable one.
type Entry = (u64, u32);

struct Input {
    trial: Trial,
    edited: Option<Vec<u8>>,
}

impl Input {
    fn key(&self, index: u32) -> u64 {
        match &self.edited {
            Some(bytes) => bits::load(self.trial.work.ty, bytes, index),
            None => keys::key(&self.trial, index),
        }
    }

    fn entry(&self, index: u32) -> Entry {
        (keys::sorted_bits(&self.trial.work, self.key(index)), index)
    }

    fn blocks(&self) -> impl ParallelIterator<Item = impl Iterator<Item = Entry>> {
        let count = self.trial.work.elements;
        let blocks = (0..count.div_ceil(BLOCK)).into_par_iter();
        blocks.map(move |block| {
            (block * BLOCK..count.min((block + 1) * BLOCK)).map(|at| self.entry(at))
        })
    }
}

/// The input's indices in sorted order.
pub struct Order {
    input: Input,
    /// The least entry of each bucket but the first.
    splitters: Vec<Entry>,
    /// Where each bucket starts in the output, and then where the last ends.
    starts: Vec<u32>,
    /// The last bucket that was asked for, and its indices.
    held: RefCell<Option<(usize, Vec<u32>)>>,
}

impl Order {
    pub fn new(trial: &Trial, edited: Option<&[u8]>, buckets: u32) -> Self {
        let input = Input {
            trial: *trial,
            edited: edited.map(Vec::from),
        };
        let count = trial.work.elements;
        let mut splitters = Vec::new();
        let mut starts = vec![0, count];
        if buckets > 1 {
            let drawn = (0..buckets * SAMPLES).map(|draw| input.entry(hash(0, draw) % count));
            let mut drawn: Vec<_> = drawn.collect();
            drawn.sort_unstable();
            splitters.extend(drawn.into_iter().step_by(SAMPLES as usize).skip(1));
            starts.splice(1..1, count_below(&input, &splitters));
        }
        Self {
            input,
            splitters,
            starts,
            held: RefCell::default(),
        }
    }

    fn sort_bucket(&self, bucket: usize) -> Vec<u32> {
        let least = bucket
            .checked_sub(1)
            .map_or((0, 0), |it| self.splitters[it]);
        let end = self.splitters.get(bucket).copied();
        let range = least..end.unwrap_or((u64::MAX, u32::MAX));
        let blocks = self.input.blocks();
        let entries = blocks.flat_map_iter(|block| block.filter(|it| range.contains(it)));
        let mut entries: Vec<_> = entries.collect();
        entries.par_sort_unstable();
        entries.iter().map(|&(_, index)| index).collect()
    }

    pub fn indices(&self, part: Range<u32>) -> Vec<u32> {
        let mut indices = Vec::with_capacity(part.len());
        let mut held = self.held.borrow_mut();
        for (bucket, bounds) in self.starts.windows(2).enumerate() {
            let wanted = part.start.max(bounds[0])..part.end.min(bounds[1]);
            if wanted.is_empty() {
                continue;
            }
            held.take_if(|(known, _)| *known != bucket);
            let (_, sorted) = held.get_or_insert_with(|| (bucket, self.sort_bucket(bucket)));
            indices.extend(&sorted[(wanted.start - bounds[0]) as usize..][..wanted.len()]);
        }
        indices
    }
}

/// How many entries come before each splitter.
fn count_below(input: &Input, splitters: &[Entry]) -> Vec<u32> {
    let zeros = || vec![0; splitters.len()];
    let of_blocks = input.blocks().map(|block| {
        let mut counts = zeros();
        for entry in block {
            for (count, splitter) in counts.iter_mut().zip(splitters) {
                *count += u32::from(entry < *splitter);
            }
        }
        counts
    });
    of_blocks.reduce(zeros, |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect())
}

pub fn expected(trial: &Trial, edited: Option<&[u8]>) -> Expected {
    let work = trial.work;
    let buckets = work.elements.div_ceil(BUCKET_KEYS).min(MAX_BUCKETS);
    let order = Rc::new(Order::new(trial, edited, buckets));
    let output = |noun, buffer, ty: Type, at: fn(&Input, u32) -> u64| {
        let order = Rc::clone(&order);
        let elements = Elements {
            buffer,
            element: ty.element(),
            length: work.elements,
            tile: 1,
            part: Box::new(move |part| {
                let input = &order.input;
                let indices = order.indices(part).into_par_iter();
                bits::to_bytes(ty, &indices.map(|it| at(input, it)).collect::<Vec<_>>())
            }),
        };
        let pattern = Pattern::of(trial).map(|it| it.to_string());
        OutputBuffer {
            guard: GUARD,
            locate: Box::new(move |at| (Place::InBuffer(noun, at), pattern.clone())),
            ..OutputBuffer::new(noun, elements)
        }
    };
    // As floats, the two zeros would pass for each other.
    let key_type = if work.ty == Type::F32 {
        Type::U32
    } else {
        work.ty
    };
    let mut outputs = vec![output("key", OUTPUT, key_type, Input::key)];
    if work.has_values() {
        let value = |input: &Input, index| keys::value(&input.trial, index).into();
        outputs.push(output("value", VALUES, Type::U32, value));
    }
    Expected {
        trial: *trial,
        outputs,
        kept: None,
    }
}
