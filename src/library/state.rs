//! The size of what a scan's workgroups share. sgb_device_state.h and sgb_device_two_pass.h lay it out.

use super::settings::row_scan;
use crate::model::axes::Work;
use crate::model::axes::values::Op;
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
        let row = row_scan(work, schedule);
        let total_bytes = row.ty.bytes();
        if schedule.algorithm != Algorithm::TwoPass {
            return Self {
                fixed: 128,
                each: 64 * total_bytes,
                tiles: 32,
            };
        }
        // A compaction saves a bit for each element.
        let words = match work.op {
            Op::Compact => schedule.workgroup * schedule.items.div_ceil(32),
            _ => 0,
        };
        Self {
            fixed: u64::from(groups) * total_bytes,
            each: 4 * u64::from(words),
            tiles: 1,
        }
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

/// The most workgroups in a dispatch.
pub const MAX_GROUPS: u32 = 4096;
