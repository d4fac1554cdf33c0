//! What a saved case's workload says of it.

use crate::model::axes::{Axis, Point};
use crate::workload;
use crate::workload::outline::Outline;

impl Point {
    pub fn outline(&self) -> &'static Outline {
        workload::outline_of_saved(self)
    }

    /// The axis that a user's own work sets, and that charts run along.
    pub fn swept_axis(&self) -> Axis {
        match self.outline().has(Axis::Size) {
            true => Axis::Size,
            false => Axis::Items,
        }
    }

    pub fn swept_value(&self) -> u32 {
        match self.swept_axis() {
            Axis::Size => self.size,
            _ => self.items,
        }
    }

    /// What the swept axis counts.
    pub fn swept_unit(&self) -> &'static str {
        match self.swept_axis() {
            Axis::Size => "elements",
            _ => "items per invocation",
        }
    }
}
