//! The lanes that take part in a scan. shaders/harness/bench_active.hlsli mirrors it.

use crate::model::axes::Work;
use crate::model::axes::values::Active;
use crate::model::trial::Trial;
use crate::workload::scan::input::hash;

/// The share of lanes that the hash picks, in eighths, for tiles in turn. A thin tile has long
/// gaps to bridge, and a dense one is nearly the full subgroup that a driver may take it for.
const EIGHTHS: [u32; 4] = [4, 1, 7, 4];

/// A workgroup's last subgroup may lack some.
pub fn exists(work: &Work, tile: u32, lane: u32) -> bool {
    (tile * work.lanes() + lane) % work.padded_workgroup() < work.workgroup
}

pub fn takes_part(trial: &Trial, tile: u32, lane: u32) -> bool {
    let lanes = trial.work.lanes();
    // One lane always takes part, since a subgroup with none would skip the scan that is timed.
    // It is another in each tile, so that tails have every length.
    let anchor = (tile + lanes / 2) % lanes;
    match trial.work.active {
        _ if !exists(&trial.work, tile, lane) => false,
        Active::All => true,
        Active::Tail => lane <= anchor,
        Active::Branch | Active::Return => {
            let draw = hash(trial.seed_word, !(tile * lanes + lane)) >> 29;
            lane == anchor || draw < EIGHTHS[tile as usize % 4]
        }
    }
}
