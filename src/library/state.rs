//! The size of what a scan's workgroups share. sgb_device_state.h and sgb_device_runs.h lay it out.

use super::settings::row_scan;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Scan};
use crate::model::case::schedule::{Algorithm, Schedule};

/// It takes `fixed` bytes, and `each` more for every `tiles` tiles or part of them.
#[derive(Clone, Copy, serde::Serialize)]
pub struct State {
    pub fixed: u64,
    pub each: u64,
    pub tiles: u32,
}

impl State {
    /// For at most so many workgroups.
    pub fn of(work: &Work, schedule: Schedule, groups: u32) -> Self {
        Self::with_element(work, schedule, groups, row_scan(work, schedule).ty.words())
    }

    /// The same, where the scan's element takes so many words.
    pub fn with_element(work: &Work, schedule: Schedule, groups: u32, words: u32) -> Self {
        let total_bytes = 4 * u64::from(total_words(work, words));
        let (fixed, each, tiles) = match schedule.algorithm {
            Algorithm::Direct | Algorithm::Pipelined => (128, 64 * total_bytes, 32),
            Algorithm::LastGroup => (u64::from(groups + 1) * total_bytes, 0, 1),
            // A compaction saves a bit for each element.
            Algorithm::TwoPass if work.op == Op::Compact => {
                let answers = schedule.workgroup * schedule.items.div_ceil(32);
                (u64::from(groups) * total_bytes, 4 * u64::from(answers), 1)
            }
            Algorithm::TwoPass => (u64::from(groups) * total_bytes, 0, 1),
        };
        Self { fixed, each, tiles }
    }

    pub fn bytes(self, tiles: u32) -> u64 {
        self.fixed + u64::from(tiles.div_ceil(self.tiles)) * self.each
    }

    pub fn tiles_that_fit(self, bytes: u64) -> u32 {
        let steps = bytes.saturating_sub(self.fixed).checked_div(self.each);
        let steps = steps.and_then(|steps| u32::try_from(steps).ok());
        steps.unwrap_or(u32::MAX).saturating_mul(self.tiles)
    }
}

/// Those of what a run of elements comes to, where an element takes so many; see sgb_total.h.
pub fn total_words(work: &Work, words: u32) -> u32 {
    match work.scan {
        _ if !work.has_segments() => words,
        Scan::Reduce => 2 * words + 1,
        _ => words + 1,
    }
}

/// The most workgroups in a dispatch.
pub const MAX_GROUPS: u32 = 4096;
