//! The short trials of a tile scan, and those that are simulated.

use strum::VariantArray;

use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::trial::{Edge, Family, NO_HEADS, Patterns, Trial, Values};
use crate::workload::scan::{edges, patterns};

/// What a short trial on the hashed input covers.
const SHORT_ELEMENTS: u32 = 1 << 18;
/// Each pattern gets a dozen tiles or more, or two of the largest.
const PATTERN_TILES: u32 = 128;
const FEWEST_PATTERN_TILES: u32 = 24;
const PATTERN_ELEMENTS: u32 = 1 << 15;

/// One round, whose mismatch points at the faulty lane; the edge inputs and the patterns; and
/// enough rounds to go through both the unrolled loop and its remainder.
pub fn short(plain: &Trial, code: Code) -> Vec<Trial> {
    let one_round = Trial {
        work: plain.work.prefix(SHORT_ELEMENTS),
        loops: 1,
        ..*plain
    };
    let mut trials = vec![one_round];
    trials.extend(on_other_heads(&one_round));
    trials.extend(on_edges(plain));
    trials.extend(on_patterns(plain, code));
    trials.push(Trial {
        loops: plain.work.round_copies(),
        ..one_round
    });
    trials
}

/// The same kinds, over a few tiles. Three rounds are enough for one to meet the last but one.
pub fn simulated(plain: &Trial) -> Vec<Trial> {
    let few = Trial {
        work: with_tiles(&plain.work, 2),
        loops: 1,
        ..*plain
    };
    let mut trials = vec![few, Trial { loops: 3, ..few }];
    trials.extend(on_other_heads(&few));
    let edges = edges::of(&few.work).into_iter();
    trials.extend(
        edges
            .map(Values::Edge)
            .map(|values| Trial { values, ..few }),
    );
    trials
}

/// Segments of one element, within a lane, over several lanes, over several subgroups, and none.
fn on_other_heads(trial: &Trial) -> Vec<Trial> {
    let work = &trial.work;
    let means = [1, 3, 4 * work.items, work.tile_size() / 2, NO_HEADS].into_iter();
    let means = means.filter(|_| work.has_segments());
    means.map(|mean| trial.with_segments(mean)).collect()
}

/// Whole workgroups with at least so many tiles.
fn with_tiles(work: &Work, tiles: u32) -> Work {
    Work {
        elements: (tiles * work.tile_size()).next_multiple_of(work.group_size()),
        ..*work
    }
}

/// The work of a trial on patterns, whatever the run's own length.
pub fn pattern_work(work: &Work) -> Work {
    let tiles = PATTERN_ELEMENTS / work.tile_size();
    with_tiles(work, tiles.clamp(FEWEST_PATTERN_TILES, PATTERN_TILES))
}

/// A built-in scan has no path that depends on its input, and gets only the patterns that fit one trial.
fn on_patterns(plain: &Trial, code: Code) -> Vec<Trial> {
    let mut trials = Vec::new();
    for &family in Family::VARIANTS {
        let work = pattern_work(&plain.work);
        let firsts = (0..patterns::count(&work, family)).step_by(work.tiles() as usize);
        let wanted = if code.is_custom() { usize::MAX } else { 1 };
        trials.extend(firsts.take(wanted).map(|first| Trial {
            work,
            loops: 1,
            values: Values::Patterns(Patterns { first, family }),
            ..*plain
        }));
    }
    trials
}

/// Every edge input, each in as many trials as it takes to mark every lane of a tile.
fn on_edges(plain: &Trial) -> Vec<Trial> {
    let whole = &plain.work;
    let mut trials = Vec::new();
    for edge in edges::of(whole) {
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
                values: Values::Edge(Edge { first_mark, ..edge }),
                ..*plain
            });
        }
    }
    trials
}
