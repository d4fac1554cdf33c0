//! Fits a case to what WGSL has, with subgroups and without.

use anyhow::Result;

use super::scan::{MOST_INVOCATIONS, SORTED_WORDS};
use crate::error::bad_input;
use crate::export::pick::Picked;
use crate::library::forms;
use crate::model::axes::values::{Active, Scope, Type};
use crate::model::case::code::Code;
use crate::model::case::form::{Across, Form, Lanes};
use crate::model::case::schedule::{Algorithm, Schedule};

/// The invocations that act as a subgroup where there are none, and where their count is no part of the result.
const LANES: u32 = 32;

impl Picked<'_> {
    /// With the nearest thing in place of what WGSL lacks, where the result is the same.
    pub fn in_wgsl(&self) -> Result<Self> {
        forms::check_wgsl_type(&self.work).map_err(|why| {
            let other = match self.work.ty {
                Type::U16 => "--type u32, or f16",
                _ => "--type u32, or one of --op affine with --struct 2 and an operator of yours",
            };
            bad_input(format!("{why}; export a case of {other}"))
        })?;
        let mut picked = self.clone();
        picked.reschedule(|schedule| match schedule.algorithm {
            Algorithm::LastGroup => Schedule {
                algorithm: Algorithm::TwoPass,
                ..schedule
            },
            _ => schedule,
        });
        Ok(picked)
    }

    /// The plainest form, in which the whole workgroup makes every shuffle together.
    pub fn without_subgroups(&self) -> Self {
        let mut picked = self.clone();
        picked.has_subgroups = false;
        picked.work.active = Active::All;
        picked.code = Code::Tuned(Form {
            schedule: self.code.schedule(),
            lanes: if self.sorts() {
                Lanes::Ballots
            } else {
                Lanes::Select
            },
            order: None,
            across: (self.work.scope == Scope::Workgroup).then_some(Across::Tree),
        });
        picked.reschedule(|schedule| Schedule {
            workgroup: 1 << schedule.workgroup.clamp(LANES, MOST_INVOCATIONS).ilog2(),
            items: match self.sorts() {
                true => schedule.items.min(SORTED_WORDS / self.work.ty.words()),
                false => schedule.items,
            },
            ..schedule
        });
        let workgroup = picked.work.scheduled(picked.code.schedule()).workgroup;
        if self.work.scope != Scope::Subgroup && workgroup.is_multiple_of(LANES) {
            picked.work.subgroup = LANES;
        }
        picked
    }

    /// None unless it is over a whole buffer, where that leaves the result as it is.
    pub fn with_half_the_workgroup(&self) -> Option<Self> {
        self.code.schedule().filter(|it| it.workgroup > LANES)?;
        let mut picked = self.clone();
        picked.reschedule(|schedule| Schedule {
            workgroup: schedule.workgroup / 2,
            ..schedule
        });
        Some(picked)
    }
}
