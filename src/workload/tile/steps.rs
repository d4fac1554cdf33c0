//! The push constants of each dispatch.

use crate::model::axes::values::Layout;
use crate::model::trial::Trial;
use crate::workload::harness::{Constants, HELPER_WORKGROUP};

pub fn scan(trial: &Trial) -> Constants {
    let work = &trial.work;
    let mut constants = Constants {
        seed: trial.seed_word,
        loops: trial.loops,
        groups: work.groups(),
        workgroup: work.padded_workgroup(),
        subgroup: work.subgroup,
        lanes: work.lanes(),
        items: work.items,
        strided: (work.layout == Layout::Strided).into(),
        ..Constants::default()
    };
    // Only a tile by itself, for latency, is less than a workgroup.
    if work.elements < work.group_size() {
        constants.mode = Constants::MODE_ALONE;
    }
    constants.with_values(trial.values)
}

pub fn fill(trial: &Trial) -> Constants {
    Constants {
        groups: trial.work.elements.div_ceil(HELPER_WORKGROUP),
        // The fill kernel has no loops, and takes its element count here.
        loops: trial.work.elements,
        ..scan(trial)
    }
}

pub fn lane_probe(trial: &Trial) -> Constants {
    Constants {
        mode: Constants::MODE_LANES,
        groups: 1,
        ..scan(trial)
    }
}
