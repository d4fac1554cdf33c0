//! Fits a case to an export's options.

use anyhow::Result;

use super::options::{HeadSource, Options};
use super::pick::Picked;
use crate::error::bad_input;
use crate::library::state::State;
use crate::model::axes::MAX_ITEMS;
use crate::model::axes::values::{Op, Scope, Type};
use crate::model::case::code::Code;
use crate::model::case::schedule::Schedule;
use crate::shader::job::{Defines, define};

/// A wide struct's totals take up to 68 bytes of shared memory for each invocation.
const WIDE_WORKGROUP: u32 = 256;

impl Picked<'_> {
    pub fn with(mut self, options: Options) -> Result<Self> {
        let work = self.work;
        if options.heads.is_some() && !(work.has_segments() && work.scope == Scope::Device) {
            return Err(bad_input(
                "--heads is for a case that ran with --scope device and --segments",
            ));
        }
        self.options = options;
        let Some(words) = options.struct_words else {
            return Ok(self);
        };
        if !work.op.is_scan() || work.op == Op::Ballot {
            return Err(bad_input(format!(
                "--struct takes the place of a scan's type and operator, and this case is a {}; \
                 export one of --op affine",
                work.op
            )));
        }
        // As for affine maps, no driver has arithmetic for it, and nothing is known of its numbers.
        (self.work.op, self.work.ty) = (Op::Affine, Type::U32x2);
        self.reschedule(|schedule| Schedule {
            items: (schedule.items * work.ty.bytes() as u32 / (4 * words)).clamp(1, MAX_ITEMS),
            workgroup: match words {
                ..=3 => schedule.workgroup,
                _ => schedule.workgroup.min(WIDE_WORKGROUP),
            },
            ..schedule
        });
        Ok(self)
    }

    /// Changes the schedule, if it has one.
    pub fn reschedule(&mut self, change: impl FnOnce(Schedule) -> Schedule) {
        match &mut self.code {
            Code::Scheduled(_, schedule) => *schedule = change(*schedule),
            Code::Tuned(form) => form.schedule = form.schedule.map(change),
            _ => {}
        }
    }

    /// Makes a case's settings those of the user's struct, if there is one.
    pub fn fit_struct(&self, settings: &mut Defines) {
        let Some(words) = self.options.struct_words else {
            return;
        };
        // Its elements are read and written one by one, so a lane's part of a row is short.
        let items = self.code.schedule().map(|schedule| schedule.items);
        let in_row = items.map(|items| (4 / words).clamp(1, 1 << items.trailing_zeros()));
        for (name, value) in settings.iter_mut() {
            *value = match (name.as_str(), value.as_str(), items.zip(in_row)) {
                ("SGB_OP", ..) => "SGB_CUSTOM".into(),
                ("SGB_TYPE", ..) => "SGB_STRUCT".into(),
                (_, "SGB_ACROSS_NATIVE" | "SGB_ACROSS_RAKE", _) => "SGB_ACROSS_TREE".into(),
                ("SGB_ITEMS", _, Some((_, in_row))) => in_row.to_string(),
                ("SGB_DEVICE_ROWS", _, Some((items, in_row))) => (items / in_row).to_string(),
                _ => continue,
            };
        }
        settings.push(define("SGB_STRUCT_WORDS", words));
        settings.push(define("SGB_COMMUTES", u8::from(self.options.commutes)));
    }

    /// None unless it has segments.
    pub fn head_source(&self) -> Option<HeadSource> {
        let source = self.options.heads.unwrap_or_default();
        self.work.has_segments().then_some(source)
    }

    pub fn element_words(&self) -> u32 {
        self.options.struct_words.unwrap_or(self.work.ty.words())
    }

    /// That of a scan, for at most so many workgroups.
    pub fn state(&self, schedule: Schedule, groups: u32) -> State {
        match self.options.struct_words {
            Some(words) => State::with_element(&self.work, schedule, groups, words),
            None => State::of(&self.work, schedule, groups),
        }
    }
}
