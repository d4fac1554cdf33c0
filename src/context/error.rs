//! Why a step of a run may end early.

use anyhow::Result;

use crate::model::outcome::Outcome;

/// Why a step didn't finish.
#[derive(Debug)]
pub enum StepError {
    /// It ends the kernel that the step was for, and the run goes on.
    Kernel(Outcome),
    /// It ends the run.
    Fatal(anyhow::Error),
}

impl From<anyhow::Error> for StepError {
    fn from(error: anyhow::Error) -> Self {
        Self::Fatal(error)
    }
}

impl StepError {
    pub fn kernel(outcome: impl Into<Outcome>) -> Self {
        Self::Kernel(outcome.into())
    }

    /// The kernel's outcome, or else the error that ends the run.
    pub fn outcome(self) -> Result<Outcome> {
        match self {
            Self::Kernel(outcome) => Ok(outcome),
            Self::Fatal(error) => Err(error),
        }
    }
}

pub type StepResult<T> = Result<T, StepError>;
