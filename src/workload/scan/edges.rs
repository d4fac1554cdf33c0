//! Edge inputs: one value everywhere, but for a marked element.

use super::bits::neutral;
use super::component::scalar_work;
use super::floats;
use super::input::all_ones;
use crate::model::axes::Work;
use crate::model::axes::values::{Op, Type};
use crate::model::trial::Edge;

pub fn of(work: &Work) -> Vec<Edge> {
    let Work { op, ty, .. } = scalar_work(work);
    let (ones, neutral) = (all_ones(ty), neutral(op, ty));
    if ty.is_float() {
        return of_floats(op, ty);
    }
    let even_bits = 0x5555_5555_5555_5555 & ones;
    let mut edges = vec![
        Edge::new("all zeros", 0, 0),
        Edge::new("all ones", ones, ones),
        // Either side of the sign bit: sums and products wrap, and the two orders disagree.
        Edge::new("wrap-around", ones >> 1, (ones >> 1) + 2),
        Edge::new(
            "a single set lane",
            neutral,
            neutral ^ even_bits | u64::from(matches!(op, Op::Mul | Op::Affine)),
        ),
    ];
    // These soon fill with bits, which hide those that a later lane loses.
    if matches!(op, Op::And | Op::Or) {
        let marked = neutral ^ even_bits << 1;
        edges.push(Edge::new("a single lane's odd bits", neutral, marked));
    }
    edges
}

fn of_floats(op: Op, ty: Type) -> Vec<Edge> {
    let float = |value| floats::bits(ty, value);
    let mut edges = vec![Edge::new("all zeros", 0, 0)];
    // Halves count only up to 2,048.
    if (op, ty) != (Op::Plus, Type::F16) {
        // In a sum, 2^60 absorbs the ones in any order, and subtracting it doesn't bring them back.
        let huge = floats::largest(ty).min((1u64 << 60) as f32);
        edges.push(Edge::new("all ones", float(1.0), float(1.0)));
        edges.push(Edge::new("one huge value", float(1.0), float(huge)));
    }
    edges.push(Edge::new("a single set lane", neutral(op, ty), float(-3.0)));
    edges
}
