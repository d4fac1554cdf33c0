//! From a saved case back to the work and the code that it ran. A file may have been edited.

use super::record::CaseRecord;
use crate::model::axes::values::{Scan, Variant};
use crate::model::axes::{
    Axis, MAX_ELEMENTS, MAX_ITEMS, MAX_WORKGROUP, SEARCHED, SUBGROUP_SIZES, Work,
};
use crate::model::case::code::Code;
use crate::model::case::form::Form;
use crate::model::case::schedule::Schedule;
use crate::model::device::limits::Limits;
use crate::workload;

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
            (Variant::Tuned, _) => Code::Tuned(Form::from_name(self.form.as_ref()?)?.as_built()),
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
    let outline = workload::of(work).outline();
    let is_searched = work.items == SEARCHED || work.workgroup == SEARCHED;
    // A length is rounded up to whole workgroups, unless it is an axis.
    let spare = if outline.has(Axis::Size) {
        1
    } else {
        work.group_size()
    };
    (outline.shapes.is_none() || !is_searched)
        && (1..MAX_ELEMENTS + spare).contains(&work.elements)
        && outline.length(work, work.elements) == work.elements
        && outline.layout.is_none_or(|only| only == work.layout)
}

fn is_possible(code: Code, work: &Work) -> bool {
    let shape = work.scheduled(code.schedule());
    let limits = Limits::unlimited(&[work.subgroup]);
    (1..=MAX_ITEMS).contains(&shape.items)
        && (1..=MAX_WORKGROUP).contains(&shape.workgroup)
        && (work.op.is_scan() || work.scan == Scan::Exclusive)
        && workload::of(work)
            .check_support(code, work, &limits)
            .is_ok()
}
