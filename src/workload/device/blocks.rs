//! One component's answer over a whole buffer, a block at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::input;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Scan};
use crate::model::trial::Trial;
use crate::workload::scan::component::Component;
use crate::workload::scan::segments::{self, Around};
use crate::workload::scan::{heads, operator};

const BLOCK: u32 = 1 << 16;

/// It holds a few numbers for each block, from which any part of the output follows.
pub struct Blocks {
    component: Component,
    around: Vec<Around>,
    /// Where the output of each starts, and then where the whole output ends.
    starts: Vec<u32>,
}

/// What a block comes to by itself.
struct Summary {
    /// The totals before its first head, and from its last head on.
    lead: u64,
    tail: u64,
    has_heads: bool,
    written: u32,
}

/// A whole buffer's first element ends no segment, and so counts as no head.
fn heads_of(trial: &Trial, first: u32, length: usize) -> Vec<bool> {
    let mut heads = heads::among(trial, (first..).take(length));
    if let (0, Some(head)) = (first, heads.first_mut()) {
        *head = false;
    }
    heads
}

/// What is written for the elements from `first` on.
pub fn results(trial: &Trial, first: u32, mut values: Vec<u64>, around: Around) -> Vec<u64> {
    let work = &trial.work;
    if work.op == Op::Compact {
        let all = (u64::from(first)..).zip(values);
        let kept = all.filter(|(_, value)| value & 1 == 1);
        let written = |(index, value)| if work.writes_indices() { index } else { value };
        return kept.map(written).collect();
    }
    let heads = heads_of(trial, first, values.len());
    let mut totals = segments::scan(work, &mut values, &heads, around);
    if work.scan != Scan::Total {
        return values;
    }
    // A segment's total is written where it ends.
    if first + (values.len() as u32) < work.elements {
        totals.pop();
    }
    totals
}

fn values_of(component: &Component, block: u32) -> Vec<u64> {
    let first = block * BLOCK;
    input::elements(
        component,
        first,
        BLOCK.min(component.trial.work.elements - first),
    )
}

fn summary(component: &Component, block: u32) -> Summary {
    let (trial, mut values) = (&component.trial, values_of(component, block));
    let (work, first, length) = (&trial.work, block * BLOCK, values.len() as u32);
    let kept = values.iter().filter(|&value| value & 1 == 1).count() as u32;
    let heads = heads_of(trial, first, values.len());
    let totals = segments::scan(work, &mut values, &heads, Around::nothing(work));
    let ended = totals.len() - 1;
    Summary {
        lead: totals[0],
        tail: totals[ended],
        has_heads: ended > 0,
        written: match (work.op, work.scan) {
            (Op::Compact, _) => kept,
            (_, Scan::Total) => ended as u32 + u32::from(first + length == work.elements),
            _ => length,
        },
    }
}

impl Blocks {
    pub fn of(component: &Component) -> Self {
        let work = &component.trial.work;
        let Work { op, ty, .. } = *work;
        let blocks = (0..work.elements.div_ceil(BLOCK)).into_par_iter();
        let summaries: Vec<_> = blocks.map(|block| summary(component, block)).collect();

        let mut around = vec![Around::nothing(work); summaries.len()];
        for (at, block) in summaries.iter().enumerate().take(around.len() - 1) {
            around[at + 1].before = match block.has_heads {
                true => block.tail,
                false => operator::join(op, ty, around[at].before, block.tail),
            };
        }
        for (at, block) in summaries.iter().enumerate().skip(1).rev() {
            around[at - 1].after = match block.has_heads {
                true => block.lead,
                false => operator::join(op, ty, block.lead, around[at].after),
            };
        }
        let mut starts = vec![0];
        for (at, block) in summaries.iter().enumerate() {
            starts.push(starts[at] + block.written);
        }
        Self {
            component: *component,
            around,
            starts,
        }
    }

    pub fn count(&self) -> usize {
        self.around.len()
    }

    pub fn output_length(&self) -> u32 {
        self.starts[self.count()]
    }

    pub fn writes_to(&self, block: usize, part: &Range<u32>) -> bool {
        self.starts[block].max(part.start) < self.starts[block + 1].min(part.end)
    }

    /// What a block writes to a part of the output.
    pub fn output(&self, block: usize, part: &Range<u32>) -> Vec<u64> {
        let (first, start) = (block as u32 * BLOCK, self.starts[block]);
        let values = values_of(&self.component, block as u32);
        let mut written = results(&self.component.trial, first, values, self.around[block]);
        written.truncate((part.end - start) as usize);
        written.drain(..part.start.saturating_sub(start) as usize);
        written
    }
}
