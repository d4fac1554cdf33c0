//! Fits a run's buffers into the device's memory.

use crate::model::axes::values::Input;
use crate::model::case::Comparison;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::timing::Situation;
use crate::model::program::buffers::Buffers;
use crate::model::settings::Mode;
use crate::workload;
use crate::workload::harness::{self, INPUT, OUTPUT};

fn buffers_of(comparison: &Comparison, mode: Mode, limits: &Limits) -> Buffers {
    let mut all = harness::least_buffers();
    if !comparison.can_run() {
        return all;
    }
    let workload = workload::of(&comparison.work);
    let mut work = comparison.work;
    if mode == Mode::Time && workload.outline().is_timed_in(Situation::Once) {
        work = work.filling(limits.uncached_bytes());
    }
    let mut bytes = work.bytes();
    // Then it is moved about, and evicted.
    if mode != Mode::Validate && workload.outline().is_cached(&work, limits) {
        bytes = limits.uncached_bytes();
    }
    all = all.with(OUTPUT, bytes);
    if work.input == Input::Buffer {
        all = all.with(INPUT, bytes);
    }
    let cases = comparison.cases.iter().filter(|case| case.support.is_ok());
    let codes = cases.flat_map(|case| &case.codes);
    codes
        .map(|&code| workload.buffers(code, &work, limits))
        .fold(all, Buffers::merged)
}

/// One set serves a whole run.
pub fn buffers(comparisons: &[Comparison], mode: Mode, limits: &Limits) -> Buffers {
    let each = comparisons.iter().map(|it| buffers_of(it, mode, limits));
    each.fold(harness::least_buffers(), Buffers::merged)
}

/// Skips the comparisons that don't fit beside the smaller ones.
pub fn skip_what_does_not_fit(comparisons: &mut [Comparison], mode: Mode, limits: &Limits) {
    let sized = comparisons.iter_mut();
    let mut sized: Vec<_> = sized.map(|it| (buffers_of(it, mode, limits), it)).collect();
    sized.sort_by_key(|(buffers, _)| buffers.bytes());
    let mut all = Buffers::default();
    for (buffers, comparison) in sized {
        let with_it = all.clone().merged(buffers);
        let (bytes, budget) = (with_it.bytes(), limits.memory_budget);
        if bytes <= budget {
            all = with_it;
            continue;
        }
        for case in comparison
            .cases
            .iter_mut()
            .filter(|case| case.support.is_ok())
        {
            case.support = Err(Unsupported::OverMemoryBudget { bytes, budget });
        }
    }
}
