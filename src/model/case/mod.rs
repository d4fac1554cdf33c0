//! The cases that a run plans.

pub mod code;
pub mod form;
pub mod kernel;
pub mod saved;
pub mod schedule;

use super::axes::Work;
use super::device::unsupported::Unsupported;
use code::Code;
use saved::SavedCase;
use schedule::Schedule;

#[derive(Clone, Debug)]
pub struct Case {
    /// The variant's name in results.
    pub name: String,
    /// Its candidates, of which a run keeps the fastest.
    pub codes: Vec<Code>,
    /// How many of them are built from the start. The others are built only if their schedule wins,
    /// or nearly does.
    pub early: usize,
    pub support: Result<(), Unsupported>,
    /// The case of an earlier run that this one repeats.
    pub saved: Option<SavedCase>,
}

impl Case {
    pub fn new(name: String, codes: Vec<Code>, support: Result<(), Unsupported>) -> Self {
        Self {
            name,
            early: codes.len(),
            codes,
            support,
            saved: None,
        }
    }

    /// The candidates to build from the start: none if the case is skipped.
    pub fn runnable(&self) -> &[Code] {
        if self.support.is_ok() {
            &self.codes[..self.early]
        } else {
            &[]
        }
    }

    /// Those that wait for the best schedules: none if the case is skipped.
    fn put_off(&self) -> &[Code] {
        if self.support.is_ok() {
            &self.codes[self.early..]
        } else {
            &[]
        }
    }

    /// Whether it is to run, and has no candidate until the best schedules are known.
    pub fn waits(&self) -> bool {
        self.early == 0 && self.support.is_ok()
    }

    /// The case of the later candidates that have one of these schedules. There may be none.
    pub fn later(&self, schedules: &[Schedule]) -> Self {
        let mut codes = self.put_off().to_vec();
        codes.retain(|code| code.schedule().is_some_and(|it| schedules.contains(&it)));
        Self::new(self.name.clone(), codes, Ok(()))
    }
}

/// Cases that do the same work, and are measured against each other.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub work: Work,
    /// None where they are calibrated.
    pub loops: Option<u32>,
    pub cases: Vec<Case>,
}

impl Comparison {
    /// Whether any of its cases isn't skipped.
    pub fn can_run(&self) -> bool {
        self.cases.iter().any(|case| case.support.is_ok())
    }
}
