//! One run of a kernel on a known input, and how its output can differ from the reference.

use std::fmt;

use super::axes::Work;
use super::values::Type;

/// What the output holds before a kernel runs, in every word.
pub const POISON: u32 = 0xdead_beef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    pub work: Work,
    pub seed_word: u32,
    pub loops: u32,
    /// In place of the hashed input; for one round only.
    pub edge: Option<Edge>,
}

impl Trial {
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
    /// Tile t marks lane `first_mark + t`, modulo its lanes.
    pub first_mark: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub trial: Trial,
    pub tile: u32,
    pub lane: u32,
    pub item: u32,
    pub expected: u64,
    pub actual: u64,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tile, lane, item) = (self.tile, self.lane, self.item);
        let expected = show(self.trial.work.ty, self.expected);
        let actual = show(self.trial.work.ty, self.actual);
        write!(
            f,
            "tile {tile}, lane {lane}, item {item}: expected {expected}, actual {actual}"
        )?;
        if self.actual as u32 == POISON {
            f.write_str(", never written")?;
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
