//! What a kernel should produce, worked out on the CPU, a block at a time.

use rayon::prelude::*;

use super::input;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Scan, Type};
use crate::model::trial::{Mismatch, Place, Trial};
use crate::workload::{Expected, elements, operator, patterns};

const BLOCK: u32 = 1 << 16;

/// It holds one number for each block, from which any part of the output follows.
pub struct Output {
    trial: Trial,
    /// The total before each block, and then that of all. A compaction's totals are counts.
    carries: Vec<u64>,
}

fn block(trial: &Trial, index: u32) -> Vec<u64> {
    let first = index * BLOCK;
    input::elements(trial, first, BLOCK.min(trial.work.elements - first))
}

fn to_bytes(ty: Type, values: &[u64]) -> Vec<u8> {
    let mut bytes = vec![0; values.len() * ty.bytes() as usize];
    for (offset, &value) in (0..).zip(values) {
        elements::store(ty, &mut bytes, offset, value);
    }
    bytes
}

pub fn input(trial: &Trial, first: u32, count: u32) -> Vec<u8> {
    to_bytes(trial.work.ty, &input::elements(trial, first, count))
}

pub fn scanned(trial: &Trial, input: &[u8]) -> (Vec<u8>, Option<u32>) {
    let Work {
        op,
        ty,
        scan,
        elements: count,
        ..
    } = trial.work;
    let mut values: Vec<_> = (0..count).map(|at| elements::load(ty, input, at)).collect();
    if op != Op::Compact {
        operator::scan(op, ty, scan, &mut values);
        return (to_bytes(ty, &values), None);
    }
    let mut values = compacted(&trial.work, 0, values);
    let kept = values.len() as u32;
    let ty = trial.work.output_type();
    values.resize(count as usize, elements::poison(ty));
    (to_bytes(ty, &values), Some(kept))
}

/// What a compaction writes for the elements from `first` on.
fn compacted(work: &Work, first: u32, values: Vec<u64>) -> Vec<u64> {
    let kept = (u64::from(first)..)
        .zip(values)
        .filter(|(_, value)| value & 1 == 1);
    kept.map(|(index, value)| if work.writes_indices() { index } else { value })
        .collect()
}

impl Output {
    pub fn of(trial: &Trial) -> Self {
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
}

impl Expected for Output {
    /// Past its end, the output is as it was.
    fn bytes(&self, first: u32, count: u32) -> Vec<u8> {
        let (ty, end) = (self.trial.work.output_type(), first + count);
        let parts: Vec<_> = (0..self.carries.len() as u32 - 1)
            .into_par_iter()
            .filter(|&index| self.start(index) < end && self.start(index + 1) > first)
            .map(|index| {
                let (values, start) = (self.of_block(index), self.start(index));
                let wanted =
                    first.saturating_sub(start) as usize..values.len().min((end - start) as usize);
                to_bytes(ty, &values[wanted])
            })
            .collect();
        let mut bytes = parts.concat();
        let untouched = count as usize - bytes.len() / ty.bytes() as usize;
        bytes.extend(to_bytes(ty, &[elements::poison(ty)]).repeat(untouched));
        bytes
    }

    fn kept(&self) -> Option<u32> {
        (self.trial.work.op == Op::Compact).then(|| self.total() as u32)
    }
}

pub fn first_mismatch(
    trial: &Trial,
    first: u32,
    expected: &[u8],
    actual: &[u8],
) -> Option<Mismatch> {
    let ty = trial.work.output_type();
    let actual: &[u8] = &patterns::rounding::forgiven(trial, first, expected, actual);
    let wrong = elements::count_wrong(ty, expected, actual)?;
    let checked = expected.len() as u64 / ty.bytes();
    (0..checked as u32).find_map(|offset| {
        let [expected, actual] = [expected, actual].map(|bytes| elements::load(ty, bytes, offset));
        let place = match first + offset {
            index if expected == elements::poison(ty) => Place::PastEnd(index),
            index => Place::InBuffer(index),
        };
        elements::differ(ty, expected, actual).then(|| Mismatch {
            trial: *trial,
            place,
            expected,
            actual,
            pattern: patterns::name(trial, 0),
            wrong,
            checked,
        })
    })
}
