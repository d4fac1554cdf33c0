//! The input of a whole buffer. shaders/harness/device_fill.hlsl mirrors it.
//!
//! And, or and mul have a tile's shapes, with their rare elements spread over the whole length.

use crate::model::axes::values::{Op, Type};
use crate::model::trial::Values;
use crate::workload::scan::component::Component;
use crate::workload::scan::input::Shaper;
use crate::workload::scan::patterns;

/// A component of the elements from `first` on.
pub fn elements(component: &Component, first: u32, count: u32) -> Vec<u64> {
    let trial = &component.trial;
    if let Values::Patterns(patterns) = trial.values {
        let all = patterns::elements(component, patterns, 0);
        return all[first as usize..][..count as usize].into();
    }
    let shaper = Shaper::of_buffer(&trial.work);
    (first..first + count)
        .map(|index| element(component, &shaper, index))
        .collect()
}

#[inline]
fn element(component: &Component, shaper: &Shaper, index: u32) -> u64 {
    let (trial, key) = (&component.trial, component.key(index));
    let Values::Edge(edge) = trial.values else {
        return shape(component, shaper, key, index);
    };
    let value = if index == edge.first_mark {
        edge.marked
    } else {
        edge.background
    };
    match trial.work.op {
        // Only the lowest bit is the edge's, so that elements out of order still show.
        Op::Compact => shape(component, shaper, key & !1 | value as u32, index),
        _ => value,
    }
}

#[inline]
fn shape(component: &Component, shaper: &Shaper, key: u32, index: u32) -> u64 {
    let work = &component.trial.work;
    match (work.op, work.ty) {
        // From 1 to 2 in size, with every bit of the fraction in use.
        (Op::Compact, Type::F32) => u64::from(key & 0x807f_ffff | 0x3f80_0000),
        // Records are set up to the very end. Each stretch of 2^14 elements has its own gaps
        // between them, from none to 2^17, so that some have to cross many tiles.
        (Op::Min | Op::Max, _) => {
            let slope = (1 << 31) / work.elements;
            let gap = component.key(!(index >> 14)) % 18;
            shaper.ranked(if key & ((1 << gap) - 1) == 0 {
                index * slope + (key >> 29) * (slope / 8) * work.elements.min(8)
            } else {
                key % (index * slope / 2 + 1)
            })
        }
        // Quarters from -63 to 63 of them. A sum is exact below 2^24 quarters, and by Hoeffding's
        // inequality one over 2^30 elements passes that with a chance below 10^-14.
        (Op::Plus, Type::F32) => shaper.float(((key % 127) as i32 - 63) as f32 * 0.25),
        _ => shaper.shape(key, 0),
    }
}
