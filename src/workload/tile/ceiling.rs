//! The most that a case could reach, given what the device was measured to do.

use crate::model::axes::Work;
use crate::model::axes::values::{Active, Input, Layout, Op, Scan};
use crate::model::outcome::timing::{Bound, Ceilings};
use crate::workload::scan::input::feeds_straight_back;

/// The fewest arithmetic instructions for each element of a round.
fn least_instructions(work: &Work, loops: u32) -> f64 {
    let items = f64::from(work.items);
    // A lane's total takes its items two at a time, and a scan one more instruction for each
    // result but the last. A ballot has to pick out each item's bit.
    let total = match work.op {
        // One instruction may serve two 16-bit items.
        _ if work.ty.is_16_bit() => return 1.0 / items,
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

/// The shuffles that every round must make, given those in the whole kernel.
pub fn shuffles_each_round(work: &Work, shuffles: u32) -> u32 {
    // Those that find the active lanes may be made once for all rounds.
    if work.active != Active::All {
        return 0;
    }
    let passes_items = work.layout == Layout::Ordered && work.items > 1;
    let pieces = work.items * work.ty.scalar().words();
    let passes = match work.input {
        _ if !passes_items => 0,
        Input::Buffer => 2,
        Input::Inline => 1,
    };
    // One instruction shuffles a whole vector.
    shuffles.saturating_sub(passes * pieces) / work.round_copies() * work.ty.components()
}

/// The lowest ceiling over a case whose lanes each shuffle `shuffles` times a round.
pub fn bound(ceilings: &Ceilings, work: &Work, loops: u32, shuffles: u32) -> Option<Bound> {
    let rounds_per_byte = f64::from(loops) / work.ty.bytes() as f64;
    let memory = match work.input {
        Input::Buffer => (
            "copy",
            ceilings.copy_bytes_per_second.unwrap_or(0.0) * rounds_per_byte,
        ),
        Input::Inline => ("store", ceilings.store_bytes_per_second * rounds_per_byte),
    };
    let adds = (
        "add",
        ceilings.adds_per_second / least_instructions(work, loops),
    );
    let shuffle =
        ceilings.shuffles_per_second.unwrap_or(0.0) * f64::from(work.items) / f64::from(shuffles);
    [memory, adds, ("shuffle", shuffle)]
        .into_iter()
        // Lanes that leave move no memory, and their elements count all the same.
        .skip(usize::from(work.has_lanes_that_leave()))
        .filter(|(_, rate)| rate.is_normal())
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(name, elements_per_second)| Bound {
            name: name.into(),
            elements_per_second,
        })
}
