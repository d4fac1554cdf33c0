//! A scalar, with the bits of it that are undefined.

use crate::model::finding::Source;

/// What an undefined value holds, for the code that goes on with it.
const GARBAGE: u64 = 0x5bad_f00d_7bad_f00d;

#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    /// Zero above its width.
    pub bits: u64,
    pub undefined: u64,
    /// Means nothing while no bit is undefined.
    pub origin: Origin,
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
    #[default]
    Unset,
    Shift,
    Arithmetic,
}

impl Cause {
    pub fn source(self, name_of: impl Fn(usize) -> String) -> Source {
        match self {
            Self::InactiveLane(lane) => Source::InactiveLane(lane.into()),
            Self::MissingLane(lane) => Source::MissingLane(lane.into()),
            Self::Unwritten(variable) => Source::Unwritten(name_of(variable.into())),
            Self::Unset => Source::Unset,
            Self::Shift => Source::Shift,
            Self::Arithmetic => Source::Arithmetic,
        }
    }
}

/// The low `width` bits.
pub fn ones(width: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - width.min(64))
}

impl Value {
    pub fn of(bits: u64) -> Self {
        Self {
            bits,
            ..Self::default()
        }
    }

    pub fn garbage(width: u32, who: Who, cause: Cause) -> Self {
        Self {
            bits: GARBAGE & ones(width),
            undefined: ones(width),
            origin: Origin { who, cause },
        }
    }

    pub fn is_defined(&self) -> bool {
        self.undefined == 0
    }

    /// One or the other, as an undefined value from `origin` decides.
    pub fn or(self, other: &Self, origin: Origin) -> Self {
        Self {
            undefined: self.undefined | other.undefined | (self.bits ^ other.bits),
            origin,
            ..self
        }
    }
}

impl Origin {
    /// A variable that was never set has no line of its own, and takes that of its first use.
    pub fn used_by(self, who: Who) -> Self {
        match (self.cause, self.who.line) {
            (Cause::Unset, 0) => Self { who, ..self },
            _ => self,
        }
    }
}
