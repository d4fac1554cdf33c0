//! The trials on edge inputs, which mark one element in each tile.

use crate::model::trial::{Edge, Trial};
use crate::workload::edges;

/// Every edge input, each in as many trials as it takes to mark every lane of a tile.
pub fn trials(plain: &Trial) -> Vec<Trial> {
    let whole = &plain.work;
    let mut trials = Vec::new();
    for edge in edges::of(whole.op, whole.ty) {
        let marks = if edge.marked == edge.background {
            1
        } else {
            whole.lanes().max(whole.items)
        };
        let work = whole.prefix(marks * whole.tile_size());
        for first_mark in (0..marks).step_by(work.tiles() as usize) {
            trials.push(Trial {
                work,
                loops: 1,
                edge: Some(Edge { first_mark, ..edge }),
                ..*plain
            });
        }
    }
    trials
}
