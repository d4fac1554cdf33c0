//! From a saved case back to the work and the code that it ran. A file may have been edited.

use super::record::CaseRecord;
use crate::model::axes::values::{Layout, Op, Scan, Scope, Variant};
use crate::model::axes::{MAX_ELEMENTS, MAX_ITEMS, MAX_WORKGROUP, SEARCHED, SUBGROUP_SIZES, Work};
use crate::model::case::code::Code;
use crate::model::case::form::Form;
use crate::model::case::schedule::{Algorithm, Schedule};

impl CaseRecord {
    /// None if no run of this version could have had it.
    pub fn work(&self) -> Option<Work> {
        let work = self.point.to_work(self.elements.try_into().ok()?)?;
        let has_shape = work.items <= MAX_ITEMS
            && work.workgroup <= MAX_WORKGROUP
            && SUBGROUP_SIZES.contains(&work.subgroup);
        (has_shape && has_length(&work)).then_some(work)
    }

    /// None for a kernel file, and for code that no run of this version could have had.
    pub fn code(&self, work: &Work) -> Option<Code> {
        let code = match (Variant::of_name(&self.variant)?, &self.schedule) {
            (Variant::Tuned, _) => Code::Tuned(Form::from_name(self.form.as_ref()?)?),
            (variant, Some(saved)) => {
                let schedule = Schedule {
                    algorithm: saved.algorithm.parse().ok()?,
                    workgroup: saved.workgroup,
                    items: saved.items,
                };
                Code::Scheduled(variant, schedule)
            }
            (Variant::Native, None) => Code::Native,
            (Variant::Emulated, None) => Code::Emulated,
        };
        is_possible(code, work).then_some(code)
    }
}

fn has_length(work: &Work) -> bool {
    let group = work.workgroup * work.items;
    match work.scope {
        _ if work.elements == 0 => false,
        Scope::Device => {
            work.elements == work.size
                && work.size <= MAX_ELEMENTS
                && work.layout == Layout::Ordered
        }
        _ if group == SEARCHED => false,
        _ => work.elements.is_multiple_of(group) && work.elements < MAX_ELEMENTS + group,
    }
}

fn is_possible(code: Code, work: &Work) -> bool {
    if work.check_output().is_err() {
        return false;
    }
    let Some(schedule) = code.schedule() else {
        return work.scope != Scope::Device
            && work.op != Op::Compact
            && work.workgroup.is_multiple_of(work.subgroup);
    };
    work.scope == Scope::Device
        && (1..=MAX_ITEMS).contains(&schedule.items)
        && (1..=MAX_WORKGROUP).contains(&schedule.workgroup)
        && schedule.workgroup.is_multiple_of(work.subgroup)
        && (work.scan != Scan::Reduce || schedule.algorithm == Algorithm::TwoPass)
        && (work.op != Op::Compact || work.scan == Scan::Exclusive)
        && (!work.is_in_place() || schedule.algorithm == Algorithm::TwoPass)
}
