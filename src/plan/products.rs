//! The product of the axes, whose defaults differ between tiles and whole buffers.

use crate::model::axes::values::{InPlace, Layout, Op, Payload, Scan, Scope};
use crate::model::axes::{Axes, SEARCHED, Work};
use crate::model::device::limits::Limits;
use crate::model::settings::Settings;

const USUAL_ITEMS: [u32; 3] = [1, 4, 16];

/// For axes that have just gained or lost device scope. It searches for the shapes that tile scans
/// have by default, and it alone has sizes, values and scans in place.
pub fn reset_shapes(axes: &mut Axes, limits: &Limits) {
    axes.size.clear();
    if !axes.scope.contains(&Scope::Device) {
        axes.values = vec![Payload::None];
        axes.in_place = vec![InPlace::Off];
        return set_shapes(axes, limits);
    }
    let mut usual = Axes::default();
    set_shapes(&mut usual, limits);
    for (chosen, usual) in [
        (&mut axes.items, usual.items),
        (&mut axes.workgroup, usual.workgroup),
    ] {
        if *chosen == usual {
            chosen.clear();
        }
    }
}

/// Gives the items and the workgroup of a tile scan their defaults.
pub fn set_shapes(axes: &mut Axes, limits: &Limits) {
    if axes.items.is_empty() {
        axes.items = USUAL_ITEMS.into();
    }
    if axes.workgroup.is_empty() {
        axes.workgroup.push(limits.max_workgroup.min(256));
    }
}

/// The axes whose products make up a run, each with the scopes that it is for.
pub fn of(settings: &Settings, limits: &Limits) -> Vec<Axes> {
    let mut products = Vec::new();
    let scopes = &settings.axes.scope;
    for scopes in scopes.chunk_by(|&a, &b| (a == Scope::Device) == (b == Scope::Device)) {
        let mut axes = Axes {
            scope: scopes.into(),
            ..settings.axes.clone()
        };
        if scopes[0] == Scope::Device {
            for values in [&mut axes.items, &mut axes.workgroup] {
                values.extend(values.is_empty().then_some(SEARCHED));
            }
            if axes.size.is_empty() {
                axes.size.push(settings.elements.unwrap_or(1));
            }
            axes.layout = vec![Layout::Ordered];
        } else {
            set_shapes(&mut axes, limits);
            axes.size = vec![0];
        }
        products.push(axes);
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
        work.elements = match work.scope {
            Scope::Device => work.size,
            _ => elements.next_multiple_of(work.group_size()),
        };
        if work.op == Op::Compact {
            work.scan = Scan::Exclusive;
        }
        return Some(work);
    }
    None
}
