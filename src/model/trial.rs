//! One run of a kernel on a known input, and how its output can differ from the reference.

use std::fmt;

use super::axes::Work;
use super::values::{Scope, Type};

/// What the output holds before a kernel runs, in every word.
pub const POISON: u32 = 0xdead_beef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    pub work: Work,
    pub seed_word: u32,
    pub loops: u32,
    /// In place of the hashed input; for one round only.
    pub edge: Option<Edge>,
    /// At device scope: in place of the kernel's own count of workgroups.
    pub groups: Option<u32>,
    /// At device scope: one tile in this many never publishes its total.
    pub withhold: Option<u32>,
}

impl Trial {
    /// On the hashed input.
    pub fn plain(work: Work, seed_word: u32, loops: u32) -> Self {
        Self {
            work,
            seed_word,
            loops,
            edge: None,
            groups: None,
            withhold: None,
        }
    }

    pub fn element_loops(&self) -> f64 {
        f64::from(self.work.elements) * f64::from(self.loops)
    }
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
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let work = &self.trial.work;
        let ty = match self.place {
            Place::Count => Type::U32,
            _ => work.ty,
        };
        let (expected, actual) = (show(ty, self.expected), show(ty, self.actual));
        write!(f, "{}: expected {expected}, actual {actual}", self.place)?;
        if self.actual as u32 == POISON {
            f.write_str(", never written")?;
        }
        if work.scope == Scope::Device {
            write!(f, ", at a length of {}", work.elements)?;
        }
        if let Some(share) = self.trial.withhold {
            write!(f, ", with 1 total in {share} withheld")?;
        }
        match (self.trial.edge, self.trial.loops) {
            (Some(edge), _) => write!(f, ", on the edge input \"{}\"", edge.name),
            (None, 1) => Ok(()),
            (None, loops) => write!(f, ", after {loops} rounds"),
        }
    }
}

/// An element as its type prints it.
fn show(ty: Type, bits: u64) -> String {
    match ty {
        Type::U32 => format!("{bits} ({bits:#010x})"),
        Type::I32 => format!("{} ({bits:#010x})", bits as i32),
        Type::F32 => format!("{:?} ({bits:#010x})", f32::from_bits(bits as u32)),
        Type::U64 => format!("{bits} ({bits:#018x})"),
    }
}
