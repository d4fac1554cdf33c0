//! A scalar, which may be undefined.
//!
//! SPIR-V has an undefined value as poison: whatever is worked out from it is undefined too, and
//! only a choice gets rid of it.

use crate::model::program::finding::{NoResult, Source};
use crate::model::shape::ones;

#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    /// Zero above its width. An undefined word has the mask of any bits that are set in its high half.
    pub bits: u64,
    pub undefined: Option<Origin>,
}

/// An invocation at one of [`super::code::Code::lines`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Who {
    /// `subgroup × width + lane`
    pub invocation: u16,
    pub line: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    pub who: Who,
    pub cause: Cause,
}

/// A [`Source`] in four bytes.
#[derive(Clone, Copy, Debug, Default)]
pub enum Cause {
    InactiveLane(u16),
    MissingLane(i16),
    /// Holds the variable's index.
    Unwritten(u16),
    /// Holds the buffer's place.
    NeverWritten(u16),
    #[default]
    Unset,
    NoResult(NoResult),
}

impl Cause {
    pub fn source(
        self,
        variable: impl Fn(usize) -> String,
        buffer: impl Fn(usize) -> String,
    ) -> Source {
        match self {
            Self::InactiveLane(lane) => Source::InactiveLane(lane.into()),
            Self::MissingLane(lane) => Source::MissingLane(lane.into()),
            Self::Unwritten(index) => Source::Unwritten(variable(index.into())),
            Self::NeverWritten(place) => Source::NeverWritten(buffer(place.into())),
            Self::Unset => Source::Unset,
            Self::NoResult(why) => Source::NoResult(why),
        }
    }
}

impl Value {
    pub fn of(bits: u64) -> Self {
        Self {
            bits,
            undefined: None,
        }
    }

    pub fn garbage(who: Who, cause: Cause) -> Self {
        Self {
            bits: 0,
            undefined: Some(Origin { who, cause }),
        }
    }

    /// The bits of a word, and the mask of those that were never set. None if it is undefined otherwise.
    pub fn split(self, width: u32) -> Option<(u64, u64)> {
        match self.undefined.map(|origin| origin.cause) {
            _ if width > 32 => None,
            None => Some((self.bits, 0)),
            Some(Cause::Unset | Cause::Unwritten(_)) => {
                Some((self.bits & ones(32), !self.bits >> 32 & ones(width)))
            }
            Some(_) => None,
        }
    }

    pub fn joined(bits: u64, unset: u64, origin: Origin) -> Self {
        match unset {
            0 => Self::of(bits),
            _ => Self {
                bits: !unset << 32 | bits & !unset & ones(32),
                undefined: Some(origin),
            },
        }
    }
}

impl Origin {
    /// A variable that was never set has no line of its own, and takes that of its first use.
    pub fn used_by(self, who: Who) -> Self {
        match (self.cause, self.who.line) {
            (Cause::Unset | Cause::Unwritten(_), 0) => Self { who, ..self },
            _ => self,
        }
    }
}
