//! The most that a case could reach, given what the device was measured to do.

use serde::{Deserialize, Serialize};

use crate::check::input::feeds_straight_back;
use crate::model::axes::Work;
use crate::model::values::{Input, Op, Scan};

/// Rates for each second. Shuffles and adds count every lane's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ceilings {
    pub subgroup: u32,
    /// Memory is measured at the size of the run's buffers, since caches favour small ones.
    pub buffer_bytes: u64,
    pub shuffles_per_second: Option<f64>,
    pub adds_per_second: f64,
    /// Bytes copied, each of them read once and written once.
    pub copy_bytes_per_second: Option<f64>,
    pub store_bytes_per_second: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    /// `shuffle`, `add`, `copy` or `store`.
    pub name: String,
    pub elements_per_second: f64,
}

/// The fewest arithmetic instructions for each element of a round.
fn least_instructions(work: &Work, loops: u32) -> f64 {
    let items = f64::from(work.items);
    // A lane's total takes its items two at a time, and a scan one more instruction for each
    // result but the last. A ballot has to pick out each item's bit.
    let total = match work.op {
        Op::Plus => (items - 1.0) / 2.0,
        Op::Ballot => items,
        _ => 0.0,
    };
    let results = if work.scan == Scan::Reduce {
        0.0
    } else {
        items - 1.0
    };
    let mixing = if feeds_straight_back(work) {
        0.0
    } else {
        items * f64::from(loops - 1) / f64::from(loops)
    };
    (total + results + mixing).max(1.0) / items
}

impl Ceilings {
    /// The lowest ceiling over a case whose lanes each shuffle `shuffles` times a round.
    pub fn bound(&self, work: &Work, loops: u32, shuffles: u32) -> Option<Bound> {
        let rounds_per_byte = f64::from(loops) / work.ty.bytes() as f64;
        let memory = match work.input {
            Input::Buffer => (
                "copy",
                self.copy_bytes_per_second.unwrap_or(0.0) * rounds_per_byte,
            ),
            Input::Inline => ("store", self.store_bytes_per_second * rounds_per_byte),
        };
        let adds = (
            "add",
            self.adds_per_second / least_instructions(work, loops),
        );
        let shuffle =
            self.shuffles_per_second.unwrap_or(0.0) * f64::from(work.items) / f64::from(shuffles);
        [memory, adds, ("shuffle", shuffle)]
            .into_iter()
            .filter(|(_, rate)| rate.is_normal())
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(name, elements_per_second)| Bound {
                name: name.into(),
                elements_per_second,
            })
    }
}
