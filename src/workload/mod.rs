//! The kinds of work that can be checked and timed. Everything else knows a kind only through
//! [`Workload`].

pub mod contents;
mod device;
pub mod expected;
pub mod harness;
mod hooks;
pub mod interface;
pub mod outline;
mod scan;
mod sort;
#[cfg(test)]
mod testing;
mod tile;

use crate::model::axes::values::{AxisValue, Op, Scope};
use crate::model::axes::{Axes, Axis, Point, Work};
use interface::Workload;
use outline::Outline;

/// The first whose outline takes a scope and an operator gets them.
const ALL: &[&dyn Workload] = &[
    #[cfg(test)]
    &testing::Census,
    &sort::Sorts,
    &device::DeviceScans,
    USUAL,
];
/// That of a default run.
pub const USUAL: &dyn Workload = &tile::TileScans;

fn find(scope: Option<Scope>, op: Option<Op>) -> &'static dyn Workload {
    let found = ALL.iter().find(|it| it.outline().takes(scope, op));
    found.map_or(USUAL, |&found| found)
}

pub fn of(work: &Work) -> &'static dyn Workload {
    find(Some(work.scope), Some(work.op))
}

pub fn outline_of(scope: Scope, op: Op) -> &'static Outline {
    find(Some(scope), Some(op)).outline()
}

/// A later version's names get the nearest that this one has.
pub fn outline_of_saved(point: &Point) -> &'static Outline {
    find(Scope::from_saved(&point.scope), Op::from_saved(&point.op)).outline()
}

/// Those whose work is a whole buffer. A compaction and a sort have no others.
pub fn scopes_with_sizes() -> Vec<Scope> {
    let mut scopes = Scope::choices(&[]);
    scopes.retain(|&scope| outline_of(scope, Op::Plus).has(Axis::Size));
    scopes
}

/// Those that a run over these axes has, with repeats.
pub fn outlines_in(axes: &Axes) -> impl Iterator<Item = &'static Outline> {
    let of_scope = |&scope| axes.op.iter().map(move |&op| outline_of(scope, op));
    axes.scope.iter().flat_map(of_scope)
}

/// Whether any of them has this axis of its own.
pub fn any_has(axes: &Axes, axis: Axis) -> bool {
    outlines_in(axes).any(|outline| outline.has(axis))
}
