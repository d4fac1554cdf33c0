//! The product of the axes, whose defaults are each workload's own.

use crate::model::axes::bits::Bits;
use crate::model::axes::values::{Op, Scan, Type};
use crate::model::axes::{Axes, Axis, SEARCHED, Work};
use crate::model::device::limits::Limits;
use crate::model::settings::Settings;
use crate::workload;
use crate::workload::outline::Outline;

/// For axes that have just gained or lost a workload that searches for its shapes.
pub fn reset_shapes(axes: &mut Axes, limits: &Limits) {
    axes.size.clear();
    let mut usual = Axes::default();
    set_shapes(&mut usual, workload::USUAL.outline(), limits);
    for (chosen, usual) in [
        (&mut axes.items, usual.items),
        (&mut axes.workgroup, usual.workgroup),
    ] {
        if *chosen == usual {
            chosen.clear();
        }
    }
    set_common_shapes(axes, limits);
}

/// Whether any of their workloads searches for its items and its workgroup.
pub fn searches_shapes(axes: &Axes) -> bool {
    workload::outlines_in(axes).any(|outline| outline.shapes.is_none())
}

/// Gives the items and the workgroup their defaults, unless some workload searches for them.
pub fn set_common_shapes(axes: &mut Axes, limits: &Limits) {
    if !searches_shapes(axes) {
        set_shapes(axes, workload::USUAL.outline(), limits);
    }
}

fn set_shapes(axes: &mut Axes, outline: &Outline, limits: &Limits) {
    let (items, workgroup) = outline.shapes.unwrap_or((&[SEARCHED], SEARCHED));
    if axes.items.is_empty() {
        axes.items = items.into();
    }
    if axes.workgroup.is_empty() {
        axes.workgroup.push(limits.max_workgroup.min(workgroup));
    }
}

/// The axes whose products make up a run, each with a scope and the operators of one workload.
pub fn of(settings: &Settings, limits: &Limits) -> Vec<Axes> {
    let mut all = settings.axes.clone();
    all.remove_repeats();
    let mut products = Vec::new();
    for &scope in &all.scope {
        let outline_of = |op| workload::outline_of(scope, op);
        for ops in all
            .op
            .chunk_by(|&a, &b| outline_of(a).name == outline_of(b).name)
        {
            let outline = outline_of(ops[0]);
            let mut axes = Axes {
                scope: vec![scope],
                op: ops.into(),
                ..all.clone()
            };
            set_shapes(&mut axes, outline, limits);
            if !outline.has(Axis::Size) {
                axes.size = vec![0];
            } else if axes.size.is_empty() {
                axes.size.push(settings.elements.unwrap_or(1));
            }
            if let Some(layout) = outline.layout {
                axes.layout = vec![layout];
            }
            products.push(axes);
        }
    }
    products
}

/// One point of the products.
pub fn nth(products: &[Axes], mut index: usize, elements: u32) -> Option<Work> {
    for axes in products {
        if index >= axes.count() {
            index -= axes.count();
            continue;
        }
        let mut work = axes.nth(index, elements);
        work.elements = workload::of(&work).outline().length(&work, elements);
        if !work.op.is_scan() {
            work.scan = Scan::Exclusive;
        }
        if (work.op, work.ty) == (Op::Affine, Type::U32) {
            work.ty = Type::U32x2;
        }
        if work.sorted_bits() == work.element_bits() {
            work.bits = Bits::All;
        }
        return Some(work);
    }
    None
}
