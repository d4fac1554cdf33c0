//! The short trials of a schedule. Those that withhold counts also rank some tiles out of order.

use strum::VariantArray;

use super::keys::Pattern;
use crate::model::axes::Work;
use crate::model::case::schedule::{Algorithm, Schedule};
use crate::model::trial::{Family, Patterns, Trial, Values};

/// More than two of a lookback's steps.
const MANY_TILES: u32 = 10;

pub fn longest(schedule: Schedule) -> u32 {
    MANY_TILES * schedule.tile_size() + 3
}

fn trial(plain: &Trial, pattern: Pattern, elements: u32) -> Trial {
    let patterns = Patterns {
        first: pattern as u32,
        family: Family::Extremes,
    };
    Trial {
        work: Work {
            elements,
            ..plain.work
        },
        // Other keys for each length, so that a count left over from the last sort is wrong.
        seed_word: plain.seed_word.wrapping_add(elements),
        loops: 1,
        values: Values::Patterns(patterns),
        groups: None,
        withhold: None,
    }
}

pub fn short(plain: &Trial, schedule: Schedule) -> Vec<Trial> {
    let tile = schedule.tile_size();
    let of_length = |elements| trial(plain, Pattern::Repeats, elements);
    let lengths = [
        1,
        2,
        tile - 1,
        tile,
        tile + 1,
        longest(schedule),
        2 * tile,
        0,
    ];
    let mut trials = Vec::from(lengths.map(of_length));
    let long = of_length(longest(schedule));
    if schedule.algorithm != Algorithm::Direct {
        // Many tiles for each workgroup, and more workgroups than tiles.
        for (trial, groups) in [(long, 1), (long, 3), (of_length(2 * tile), 5)] {
            let groups = Some(groups);
            trials.push(Trial { groups, ..trial });
        }
    }
    for share in [2, 1] {
        trials.push(Trial {
            groups: Some(3),
            withhold: Some(share),
            ..long
        });
    }
    let others = Pattern::VARIANTS[1..].iter();
    trials.extend(others.map(|&pattern| trial(plain, pattern, 2 * tile + tile / 2 + 1)));
    trials
}

/// Three tiles and a part, which take the three orders that the simulator gives atomics; a part alone; and
/// the first again with counts withheld, on the run's own kind of keys.
pub fn simulated(plain: &Trial, schedule: Schedule) -> Vec<Trial> {
    let few = trial(plain, Pattern::Repeats, 3 * schedule.tile_size() + 3);
    let withheld = Trial {
        values: Values::Hashed,
        groups: Some(2),
        withhold: Some(2),
        ..few
    };
    vec![few, trial(plain, Pattern::Extremes, 77), withheld]
}
