//! How the output of a trial differs from the right one.

use std::fmt;

use super::{NO_HEADS, Trial, Values};
use crate::model::axes::element::Element;
use crate::model::program::buffers::POISON;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Place {
    #[error("tile {tile}, lane {lane}, item {item}")]
    InTile { tile: u32, lane: u32, item: u32 },
    /// What its output calls an element, and its index.
    #[error("{0} {1}")]
    InBuffer(&'static str, u32),
    #[error("element {0}, which is past the end")]
    PastEnd(u32),
    #[error("the count of {0}")]
    Count(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub trial: Trial,
    pub place: Place,
    /// So many elements from the start of the trial are enough to show it.
    pub shown_by: u32,
    pub element: Element,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    /// The name of the pattern that its tile has.
    pub pattern: Option<String>,
    /// How many elements are wrong, and of how many that were checked.
    pub wrong: u64,
    pub checked: u64,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [expected, actual] = [&self.expected, &self.actual].map(|it| self.element.show(it));
        write!(f, "{}: expected {expected}, actual {actual}", self.place)?;
        let poison = POISON.to_le_bytes();
        if self.actual.starts_with(&poison) || poison.chunks(2).any(|half| half == self.actual) {
            f.write_str(", never written")?;
        }
        if self.trial.rounds() {
            f.write_str(", further off than rounding explains")?;
        }
        if !matches!(self.place, Place::InTile { .. }) {
            write!(f, ", at a length of {}", self.trial.work.elements)?;
        }
        match self.trial.work.segments {
            0 => {}
            NO_HEADS => f.write_str(", with no heads")?,
            mean => write!(f, ", in segments of about {mean}")?,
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
            (Place::Count(_), _) => Ok(()),
            (_, 1) => write!(f, "; 1 of {} elements is wrong", self.checked),
            (_, wrong) => write!(f, "; {wrong} of {} elements are wrong", self.checked),
        }
    }
}
