//! Which axes mean anything for the chosen scopes and operators.

use crate::model::axes::bits::Bits;
use crate::model::axes::values::{Active, InPlace, Input, Keys, Layout, Op, Payload, Scope};
use crate::model::axes::{AXES, Axes, Axis};
use crate::workload;

fn applies_to(axis: Axis, scope: Scope, op: Op) -> bool {
    let outline = workload::outline_of(scope, op);
    match axis {
        // A compaction or a sort that was given the wrong scope can be put right.
        Axis::Scope => op.is_scan() || !outline.has(Axis::Size),
        Axis::Op | Axis::Scan => op.is_scan(),
        Axis::Active => scope == Scope::Subgroup,
        Axis::Values => !op.is_scan(),
        Axis::InPlace | Axis::Segments => op.is_scan() && outline.has(axis),
        Axis::Bits | Axis::Keys | Axis::Size => outline.has(axis),
        Axis::Layout | Axis::Input => outline.layout.is_none(),
        _ => true,
    }
}

fn applies(axis: Axis, axes: &Axes) -> bool {
    let in_scope = |&scope| axes.op.iter().any(|&op| applies_to(axis, scope, op));
    axes.scope.iter().any(in_scope)
}

/// Gives an axis the value that has no effect, if it has one.
fn reset(axis: Axis, axes: &mut Axes) {
    match axis {
        Axis::Active => axes.active = vec![Active::All],
        Axis::Values => axes.values = vec![Payload::None],
        Axis::Bits => axes.bits = vec![Bits::All],
        Axis::Keys => axes.keys = vec![Keys::Uniform],
        Axis::InPlace => axes.in_place = vec![InPlace::Off],
        Axis::Segments => axes.segments = vec![0],
        Axis::Layout => axes.layout = vec![Layout::Strided],
        Axis::Input => axes.input = vec![Input::Buffer],
        Axis::Size => axes.size.clear(),
        _ => {}
    }
}

/// One that the command line set has a control even if it doesn't apply, so that it can be undone.
pub fn has_control(axis: Axis, axes: &Axes) -> bool {
    let mut without = axes.clone();
    reset(axis, &mut without);
    applies(axis, axes) || without != *axes
}

pub fn reset_what_ceased_to_apply(before: &Axes, now: &mut Axes) {
    for &axis in AXES {
        if applies(axis, before) && !applies(axis, now) {
            reset(axis, now);
        }
    }
}
