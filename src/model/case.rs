//! The cases that a run plans.

use super::axes::Work;
use super::form::Form;
use super::unsupported::Unsupported;
use super::values::Variant;

/// The code that does the scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Native,
    Emulated,
    Tuned(Form),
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
            Self::Custom(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    /// The variant's name in results.
    pub name: String,
    /// Its candidates, of which a run keeps the fastest. There is at least one.
    pub codes: Vec<Code>,
    pub support: Result<(), Unsupported>,
}

impl Case {
    /// The candidates to build: none if the case is skipped.
    pub fn runnable(&self) -> &[Code] {
        if self.support.is_ok() {
            &self.codes
        } else {
            &[]
        }
    }
}

/// Cases that do the same work, and are measured against each other.
#[derive(Clone, Debug)]
pub struct Group {
    pub work: Work,
    pub cases: Vec<Case>,
}
