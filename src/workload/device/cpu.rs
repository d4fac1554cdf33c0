//! What a kernel should produce, worked out on the CPU.

use rayon::prelude::*;

use super::blocks::{Blocks, results};
use super::input;
use crate::model::axes::values::{Scan, Type};
use crate::model::trial::Trial;
use crate::model::trial::mismatch::Place;
use crate::workload::contents::Elements;
use crate::workload::expected::{Expected, GUARD, OutputBuffer};
use crate::workload::harness::{INPUT, OUTPUT, SUMS};
use crate::workload::scan::component::{self, Component};
use crate::workload::scan::patterns::{self, rounding};
use crate::workload::scan::segments::Around;

pub fn input(trial: &Trial) -> Elements {
    let trial = *trial;
    Elements {
        buffer: INPUT,
        element: trial.work.ty.element(),
        length: trial.work.elements,
        tile: 1,
        part: Box::new(move |part| {
            let values = |it: &Component| input::elements(it, part.start, part.len() as u32);
            component::interleaved(&trial, values)
        }),
    }
}

pub fn expected(trial: &Trial, edited: Option<&[u8]>) -> Expected {
    let (trial, work) = (*trial, trial.work);
    let elements = match edited {
        Some(input) => Elements::held(OUTPUT, work.output_type().element(), scanned(&trial, input)),
        None => output(&trial),
    };
    let is_total = work.scan == Scan::Total;
    let kept = work.counts_output().then_some(elements.length);
    let noun = if is_total { "total" } else { "element" };
    let mut outputs = vec![OutputBuffer {
        room: if is_total {
            elements.length
        } else {
            work.elements
        },
        guard: GUARD,
        allowed: match trial.rounds() {
            true => rounding::allowed(&trial, &input(&trial).all(), scanned),
            false => Vec::new(),
        },
        locate: Box::new(move |at| (Place::InBuffer(noun, at), patterns::name(&trial, 0))),
        ..OutputBuffer::new(noun, elements)
    }];
    outputs.extend(kept.map(|kept| {
        let count = Elements::held(SUMS, Type::U32.element(), kept.to_le_bytes().into());
        let counted = if is_total {
            "segments"
        } else {
            "kept elements"
        };
        OutputBuffer {
            locate: Box::new(move |_| (Place::Count(counted), None)),
            ..OutputBuffer::new("count", count)
        }
    }));
    Expected {
        trial,
        outputs,
        kept,
    }
}

/// The output's elements, from the results of each component.
fn to_bytes(trial: &Trial, results_of: impl Fn(&Component) -> Vec<u64>) -> Vec<u8> {
    let mut written = *trial;
    written.work.ty = trial.work.output_type();
    let components = component::all(trial);
    component::interleaved(&written, |it| results_of(&components[it.number as usize]))
}

/// The results over any input of the trial's length.
fn scanned(trial: &Trial, input: &[u8]) -> Vec<u8> {
    to_bytes(trial, |component| {
        let work = &component.trial.work;
        let values = (0..work.elements).map(|at| component.load(input, at));
        results(&component.trial, 0, values.collect(), Around::nothing(work))
    })
}

fn output(trial: &Trial) -> Elements {
    let trial = *trial;
    let all: Vec<_> = component::all(&trial).iter().map(Blocks::of).collect();
    Elements {
        buffer: OUTPUT,
        element: trial.work.output_type().element(),
        length: all[0].output_length(),
        tile: 1,
        part: Box::new(move |part| {
            let pieces = (0..all[0].count()).into_par_iter();
            let pieces = pieces.filter(|&block| all[0].writes_to(block, &part));
            let bytes = |block| to_bytes(&trial, |it| all[it.number as usize].output(block, &part));
            pieces.map(bytes).collect::<Vec<_>>().concat()
        }),
    }
}
