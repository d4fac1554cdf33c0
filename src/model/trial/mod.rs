//! One run of a kernel on a known input.

pub mod mismatch;

use super::axes::Work;

/// As a trial's mean length of a segment: not even its first element is marked as a head.
pub const NO_HEADS: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    pub work: Work,
    pub seed_word: u32,
    pub loops: u32,
    pub values: Values,
    /// At device scope: in place of the kernel's own count of workgroups.
    pub groups: Option<u32>,
    /// At device scope: one tile in this many doesn't publish its own total.
    pub withhold: Option<u32>,
}

impl Trial {
    /// On the hashed input.
    pub fn plain(work: Work, seed_word: u32, loops: u32) -> Self {
        Self {
            work,
            seed_word,
            loops,
            values: Values::Hashed,
            groups: None,
            withhold: None,
        }
    }

    /// The same kernel's, with other heads.
    pub fn with_segments(mut self, mean: u32) -> Self {
        self.work.segments = mean;
        self
    }

    pub fn has_patterns(&self) -> bool {
        matches!(self.values, Values::Patterns(_))
    }

    pub fn is_written_by_host(&self) -> bool {
        self.has_patterns() || self.values == Values::Edited
    }

    pub fn has_infinities(&self) -> bool {
        matches!(self.values, Values::Patterns(patterns) if patterns.family == Family::Infinities)
    }

    /// Whether its output is checked against a bound, and not exactly.
    pub fn rounds(&self) -> bool {
        matches!(self.values, Values::Patterns(patterns) if patterns.family == Family::Rounding)
    }

    pub fn element_loops(&self) -> f64 {
        f64::from(self.work.elements) * f64::from(self.loops)
    }
}

/// The input of a trial. All but the hashed one are for one round only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    Hashed,
    Edge(Edge),
    /// The host writes these to the input buffer, and even an inline kernel loads them.
    Patterns(Patterns),
    /// The same for bytes that go with the trial, such as a failing input that is being cut down.
    Edited,
}

/// Tiles take the patterns of their operator and type in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patterns {
    /// That of tile 0, or of a whole buffer.
    pub first: u32,
    pub family: Family,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Family {
    /// Values that are hard for the operator.
    Extremes,
    /// Small, equal and sparse values, for which kernels have fast paths.
    Everyday,
    /// These need a pipeline that preserves them.
    Infinities,
    Rounding,
}

/// An edge input: one value everywhere, but for one marked element in each tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub name: &'static str,
    /// This and the next are the bits of each component.
    pub background: u64,
    pub marked: u64,
    /// Tile t marks lane `first_mark + t`, modulo its lanes. At device scope, this element.
    pub first_mark: u32,
}

impl Edge {
    pub fn new(name: &'static str, background: u64, marked: u64) -> Self {
        Self {
            name,
            background,
            marked,
            first_mark: 0,
        }
    }
}
