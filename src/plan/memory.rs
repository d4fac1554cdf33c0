//! Fits a run's buffers into the device's memory.

use crate::model::case::Group;
use crate::model::device::limits::Limits;
use crate::model::device::unsupported::Unsupported;
use crate::model::settings::Mode;
use crate::workload;
use crate::workload::harness::Room;

fn room_of(group: &Group, mode: Mode, limits: &Limits) -> Room {
    if group.can_run() {
        workload::of(&group.work).room(group, mode, limits)
    } else {
        Room::default()
    }
}

/// One set of buffers serves a whole run.
pub fn room(groups: &[Group], mode: Mode, limits: &Limits) -> Room {
    let rooms = groups.iter().map(|group| room_of(group, mode, limits));
    rooms.fold(Room::default(), Room::max)
}

/// Skips the comparisons that don't fit beside the smaller ones.
pub fn skip_what_does_not_fit(groups: &mut [Group], mode: Mode, limits: &Limits) {
    let mut sized: Vec<_> = groups
        .iter_mut()
        .map(|group| (room_of(group, mode, limits), group))
        .collect();
    sized.sort_by_key(|(room, _)| room.bytes());
    let mut all = Room::default();
    for (room, group) in sized {
        let bytes = all.max(room).bytes();
        if bytes <= limits.memory_budget {
            all = all.max(room);
            continue;
        }
        let budget = limits.memory_budget;
        for case in group.cases.iter_mut().filter(|case| case.support.is_ok()) {
            case.support = Err(Unsupported::OverMemoryBudget { bytes, budget });
        }
    }
}
