//! Which code a case runs.

use super::form::Form;
use super::schedule::Schedule;
use crate::model::axes::values::Variant;

/// The code that does the scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Native,
    Emulated,
    Tuned(Form),
    /// Native or emulated, over a whole buffer.
    Scheduled(Variant, Schedule),
    /// An index into the user's kernel files.
    Custom(usize),
}

impl Code {
    pub fn is_custom(self) -> bool {
        matches!(self, Self::Custom(_))
    }

    pub fn form(self) -> Option<Form> {
        match self {
            Self::Tuned(form) => Some(form),
            _ => None,
        }
    }

    pub fn variant(self) -> Option<Variant> {
        match self {
            Self::Native => Some(Variant::Native),
            Self::Emulated => Some(Variant::Emulated),
            Self::Tuned(_) => Some(Variant::Tuned),
            Self::Scheduled(variant, _) => Some(variant),
            Self::Custom(_) => None,
        }
    }

    pub fn schedule(self) -> Option<Schedule> {
        match self {
            Self::Scheduled(_, schedule) => Some(schedule),
            _ => self.form()?.schedule,
        }
    }
}
