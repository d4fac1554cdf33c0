//! One run of a kernel on a known input, and how its output can differ from the reference.

use std::fmt;

use super::axes::Work;
use super::axes::values::{Scope, Type};

/// What the output holds before a kernel runs, in every word.
pub const POISON: u32 = 0xdead_beef;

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

    pub fn has_patterns(&self) -> bool {
        matches!(self.values, Values::Patterns(_))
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Place {
    #[error("tile {tile}, lane {lane}, item {item}")]
    InTile { tile: u32, lane: u32, item: u32 },
    #[error("element {0}")]
    InBuffer(u32),
    #[error("element {0}, which is past the end")]
    PastEnd(u32),
    #[error("the count of kept elements")]
    Count,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub trial: Trial,
    pub place: Place,
    pub expected: u64,
    pub actual: u64,
    /// The name of the pattern that its tile has.
    pub pattern: Option<String>,
    /// How many elements are wrong, and of how many that were checked.
    pub wrong: u64,
    pub checked: u64,
}

impl Mismatch {
    /// Of a compaction's count, if the trial has one and it is wrong.
    pub fn of_count(trial: &Trial, expected: Option<u32>, actual: u32) -> Option<Self> {
        Some(Self {
            trial: *trial,
            place: Place::Count,
            expected: expected.filter(|&expected| expected != actual)?.into(),
            actual: actual.into(),
            pattern: None,
            wrong: 1,
            checked: 1,
        })
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let work = &self.trial.work;
        let ty = match self.place {
            Place::Count => Type::U32,
            _ => work.output_type(),
        };
        let (expected, actual) = (show(ty, self.expected), show(ty, self.actual));
        write!(f, "{}: expected {expected}, actual {actual}", self.place)?;
        if self.actual as u32 == POISON {
            f.write_str(", never written")?;
        }
        if self.trial.rounds() {
            f.write_str(", further off than rounding explains")?;
        }
        if work.scope == Scope::Device {
            write!(f, ", at a length of {}", work.elements)?;
        }
        if let Some(share) = self.trial.withhold {
            write!(f, ", with 1 total in {share} withheld")?;
        }
        match (self.trial.values, &self.pattern, self.trial.loops) {
            (Values::Edge(edge), ..) => write!(f, ", on the edge input \"{}\"", edge.name)?,
            (_, Some(pattern), _) => write!(f, ", on the input \"{pattern}\"")?,
            (.., 1) => {}
            (.., loops) => write!(f, ", after {loops} rounds")?,
        }
        match (self.place, self.wrong) {
            (Place::Count, _) => Ok(()),
            (_, 1) => write!(f, "; 1 of {} elements is wrong", self.checked),
            (_, wrong) => write!(f, "; {wrong} of {} elements are wrong", self.checked),
        }
    }
}

/// An element as its type prints it.
pub fn show(ty: Type, bits: u64) -> String {
    match ty {
        Type::U32 => format!("{bits} ({bits:#010x})"),
        Type::I32 => format!("{} ({bits:#010x})", bits as i32),
        Type::F32 => format!("{:?} ({bits:#010x})", f32::from_bits(bits as u32)),
        Type::U64 => format!("{bits} ({bits:#018x})"),
    }
}
