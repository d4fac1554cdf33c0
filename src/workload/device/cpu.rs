//! What a kernel should produce, worked out on the CPU, a block at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::input;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Scan, Type};
use crate::model::trial::Trial;
use crate::model::trial::mismatch::Place;
use crate::workload::contents::Elements;
use crate::workload::expected::{Expected, GUARD, OutputBuffer};
use crate::workload::harness::{INPUT, OUTPUT, SUMS};
use crate::workload::scan::bits::{self, to_bytes};
use crate::workload::scan::patterns::rounding;
use crate::workload::scan::{operator, patterns};

const BLOCK: u32 = 1 << 16;

/// It holds one number for each block, from which any part of the output follows.
struct Carries {
    trial: Trial,
    /// The total before each block, and then that of all. A compaction's totals are counts.
    carries: Vec<u64>,
}

fn block(trial: &Trial, index: u32) -> Vec<u64> {
    let first = index * BLOCK;
    input::elements(trial, first, BLOCK.min(trial.work.elements - first))
}

pub fn input(trial: &Trial) -> Elements {
    let (trial, ty) = (*trial, trial.work.ty);
    Elements {
        buffer: INPUT,
        element: ty.element(),
        length: trial.work.elements,
        tile: 1,
        part: Box::new(move |part| {
            to_bytes(ty, &input::elements(&trial, part.start, part.len() as u32))
        }),
    }
}

pub fn expected(trial: &Trial, edited: Option<&[u8]>) -> Expected {
    let (trial, element) = (*trial, trial.work.output_type().element());
    let elements = match edited {
        Some(input) => Elements::held(OUTPUT, element, scanned(&trial, input)),
        None => Carries::of(&trial).into_elements(),
    };
    let kept = (trial.work.op == Op::Compact).then_some(elements.length);
    let mut outputs = vec![OutputBuffer {
        room: trial.work.elements,
        guard: GUARD,
        allowed: match trial.rounds() {
            true => rounding::allowed(&trial, &input(&trial).all(), scanned),
            false => Vec::new(),
        },
        locate: Box::new(move |at| (Place::InBuffer("element", at), patterns::name(&trial, 0))),
        ..OutputBuffer::new("element", elements)
    }];
    outputs.extend(kept.map(|kept| {
        let count = Elements::held(SUMS, Type::U32.element(), kept.to_le_bytes().into());
        OutputBuffer {
            locate: Box::new(|_| (Place::Count, None)),
            ..OutputBuffer::new("count", count)
        }
    }));
    Expected {
        trial,
        outputs,
        kept,
    }
}

/// The results over any input of the trial's length.
fn scanned(trial: &Trial, input: &[u8]) -> Vec<u8> {
    let work = &trial.work;
    let values = (0..work.elements).map(|at| bits::load(work.ty, input, at));
    let mut values: Vec<_> = values.collect();
    match work.op {
        Op::Compact => values = compacted(work, 0, values),
        op => operator::scan(op, work.ty, work.scan, &mut values),
    }
    to_bytes(work.output_type(), &values)
}

/// What a compaction writes for the elements from `first` on.
fn compacted(work: &Work, first: u32, values: Vec<u64>) -> Vec<u64> {
    let kept = (u64::from(first)..)
        .zip(values)
        .filter(|(_, value)| value & 1 == 1);
    kept.map(|(index, value)| if work.writes_indices() { index } else { value })
        .collect()
}

impl Carries {
    fn of(trial: &Trial) -> Self {
        let (op, ty) = (trial.work.op, trial.work.ty);
        let start = operator::identity(op, ty);
        let mut carries: Vec<_> = (0..trial.work.elements.div_ceil(BLOCK))
            .into_par_iter()
            .map(|index| {
                operator::scan_from(op, ty, Scan::Inclusive, &mut block(trial, index), start)
            })
            .collect();
        carries.push(start);
        match op {
            Op::Ballot | Op::Compact => {
                operator::scan(Op::Plus, Type::U64, Scan::Exclusive, &mut carries)
            }
            _ => operator::scan(op, ty, Scan::Exclusive, &mut carries),
        }
        Self {
            trial: *trial,
            carries,
        }
    }

    fn total(&self) -> u64 {
        self.carries[self.carries.len() - 1]
    }

    /// Where the output of a block starts. After the last, where the whole output ends.
    fn start(&self, index: u32) -> u32 {
        match self.trial.work.op {
            Op::Compact => self.carries[index as usize] as u32,
            _ => (index * BLOCK).min(self.trial.work.elements),
        }
    }

    fn of_block(&self, index: u32) -> Vec<u64> {
        let work = &self.trial.work;
        let mut values = block(&self.trial, index);
        let carry = self.carries[index as usize];
        match (work.op, work.scan) {
            (Op::Compact, _) => values = compacted(work, index * BLOCK, values),
            (_, Scan::Reduce) => values.fill(self.total()),
            (op, kind) => _ = operator::scan_from(op, work.ty, kind, &mut values, carry),
        }
        values
    }

    fn into_elements(self) -> Elements {
        Elements {
            buffer: OUTPUT,
            element: self.trial.work.output_type().element(),
            length: self.start(self.blocks()),
            tile: 1,
            part: Box::new(move |part| self.part(part)),
        }
    }

    fn blocks(&self) -> u32 {
        self.carries.len() as u32 - 1
    }

    fn part(&self, Range { start: first, end }: Range<u32>) -> Vec<u8> {
        let parts: Vec<_> = (0..self.blocks())
            .into_par_iter()
            .filter(|&index| self.start(index) < end && self.start(index + 1) > first)
            .map(|index| {
                let (values, start) = (self.of_block(index), self.start(index));
                let wanted =
                    first.saturating_sub(start) as usize..values.len().min((end - start) as usize);
                to_bytes(self.trial.work.output_type(), &values[wanted])
            })
            .collect();
        parts.concat()
    }
}
