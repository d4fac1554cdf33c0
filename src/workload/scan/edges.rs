//! Edge inputs: one value everywhere, but for a marked element.

use super::bits::neutral;
use super::input::{all_ones, float};
use crate::model::axes::values::{Op, Type};
use crate::model::trial::Edge;

pub fn of(op: Op, ty: Type) -> Vec<Edge> {
    let (ones, neutral) = (all_ones(ty), neutral(op, ty));
    if ty == Type::F32 {
        return vec![
            Edge::new("all zeros", 0, 0),
            Edge::new("all ones", float(1.0), float(1.0)),
            // 2^60 absorbs the ones in any order, and subtracting it doesn't bring them back.
            Edge::new("one huge value", float(1.0), float((1u64 << 60) as f32)),
            Edge::new("a single set lane", neutral, float(-3.0)),
        ];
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
            neutral ^ even_bits | u64::from(op == Op::Mul),
        ),
    ];
    // These soon fill with bits, which hide those that a later lane loses.
    if matches!(op, Op::And | Op::Or) {
        let marked = neutral ^ even_bits << 1;
        edges.push(Edge::new("a single lane's odd bits", neutral, marked));
    }
    edges
}
