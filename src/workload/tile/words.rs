//! What a bug report and the verdict say of a scan over tiles.

use crate::model::axes::values::{Layout, Scan, Scope};
use crate::model::axes::{Point, Work};
use crate::text::counted;
use crate::workload::scan::common;

pub fn describe(work: &Work) -> String {
    let elements = counted(work.tile_size() as usize, "element");
    common::describe(work, &format!("each {}'s {elements}", work.scope))
}

pub fn needs(point: &Point) -> Vec<&'static str> {
    let mut needs = Vec::new();
    if point.scope == Scope::Workgroup.to_string() {
        needs.push("A whole workgroup must reach its scan together.");
    }
    if point.scan != Scan::Reduce.to_string() {
        needs.push("Elements are scanned lane by lane, and each lane's items in turn.");
        if point.items > 1 && point.layout == Layout::Strided.to_string() {
            needs.push(
                "With several items, strided loads don't make that memory order; ordered ones do.",
            );
        }
    }
    needs
}
