//! The short trials of a schedule. They follow each other with no clearing between them, so each
//! also checks the state that the last one left.

use strum::VariantArray;

use crate::model::axes::Work;
use crate::model::axes::values::Op;
use crate::model::case::schedule::{Algorithm, Schedule};
use crate::model::trial::{Edge, Family, NO_HEADS, Patterns, Trial, Values};
use crate::workload::scan::{edges, patterns};

/// More than one line of the state has.
const MANY_TILES: u32 = 37;
/// Each takes a trial here, and the seed draws so many of the hundreds.
const EVERYDAY_PATTERNS: u32 = 4;

pub fn longest(schedule: Schedule) -> u32 {
    MANY_TILES * schedule.tile_size() + 3
}

pub fn short(plain: &Trial, schedule: Schedule) -> Vec<Trial> {
    let tile = schedule.tile_size();
    let mut trials = Vec::new();
    let mut add = |elements, values, groups, withhold| {
        trials.push(Trial {
            work: Work {
                elements,
                ..plain.work
            },
            // Another input each time, so that a total left over from the last one is wrong.
            seed_word: plain.seed_word.wrapping_add(trials.len() as u32),
            loops: 1,
            values,
            groups,
            withhold,
        });
    };
    // A short pass after a long one must clear all that the long one used.
    let long = longest(schedule);
    for elements in [1, tile - 1, tile, tile + 1, long, 2 * tile + 2, long] {
        add(elements, Values::Hashed, None, None);
    }
    if schedule.algorithm != Algorithm::Direct {
        // Many tiles for each workgroup, and more workgroups than tiles.
        add(long, Values::Hashed, Some(1), None);
        add(long, Values::Hashed, Some(3), None);
        add(2 * tile, Values::Hashed, Some(5), None);
    }
    if waits(schedule) {
        add(long, Values::Hashed, Some(3), Some(2));
    }
    for edge in edges_of(&plain.work) {
        // The last element of a tile, whose total alone carries it on.
        let first_mark = 2 * tile - 1;
        add(
            3 * tile + 1,
            Values::Edge(Edge { first_mark, ..edge }),
            None,
            None,
        );
    }
    for &family in Family::VARIANTS {
        let most = if family == Family::Everyday {
            EVERYDAY_PATTERNS
        } else {
            u32::MAX
        };
        for first in 0..patterns::count(&plain.work, family).min(most) {
            let values = Values::Patterns(Patterns { first, family });
            add(tile + tile / 2 + 1, values, None, None);
        }
    }
    if plain.work.has_segments() {
        trials.extend(on_other_heads(&trials, schedule));
    }
    trials
}

/// Whether a workgroup waits for the totals of others.
fn waits(schedule: Schedule) -> bool {
    matches!(schedule.algorithm, Algorithm::Direct | Algorithm::Pipelined)
}

/// The long trials again, with segments of one element, within a lane, within a tile, over several, and none.
fn on_other_heads(trials: &[Trial], schedule: Schedule) -> Vec<Trial> {
    let long = trials
        .iter()
        .filter(|it| it.work.elements == longest(schedule));
    let tile = schedule.tile_size();
    let means = [1, 3, tile.div_ceil(8), 3 * tile, NO_HEADS];
    // The first is repeated.
    let long = long.skip(1);
    long.flat_map(|trial| means.map(|mean| trial.with_segments(mean)))
        .collect()
}

/// A few tiles and a part: as they come, with one workgroup, and with totals withheld.
pub fn simulated(plain: &Trial, schedule: Schedule) -> Vec<Trial> {
    let few = Trial {
        work: Work {
            elements: 3 * schedule.tile_size() + 3,
            ..plain.work
        },
        loops: 1,
        ..*plain
    };
    let (groups, withhold) = (Some(1), Some(2));
    let mut trials = vec![few, Trial { groups, ..few }, Trial { withhold, ..few }];
    if plain.work.has_segments() {
        trials.extend([3, schedule.tile_size()].map(|mean| few.with_segments(mean)));
    }
    trials
}

fn edges_of(work: &Work) -> Vec<Edge> {
    if work.op != Op::Compact {
        return edges::of(work);
    }
    vec![
        Edge::new("none kept", 0, 0),
        Edge::new("all kept", 1, 1),
        Edge::new("one kept", 0, 1),
        Edge::new("all but one kept", 1, 0),
    ]
}
