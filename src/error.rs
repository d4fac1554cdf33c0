//! Exit statuses, and the one distinction between errors that decides them.

use std::fmt::Display;

use crate::stop::Stopped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// A wrong result; for `compare`, a slowdown or a newly failing case.
    Wrong = 1,
    BadInput = 2,
    Machine = 3,
    Interrupted = 130,
}

/// Marks an error as the fault of an argument or a file. Any other is the machine's.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadInput(String);

pub fn status(exit: &anyhow::Result<Exit>) -> Exit {
    exit.as_ref().map_or_else(Exit::of, |&exit| exit)
}

pub fn is_success(exit: &anyhow::Result<Exit>) -> bool {
    status(exit) == Exit::Success
}

pub fn bad_input(message: impl Display) -> anyhow::Error {
    anyhow::Error::new(BadInput(message.to_string()))
}

impl Exit {
    pub fn of(error: &anyhow::Error) -> Self {
        if error.is::<BadInput>() {
            Self::BadInput
        } else if error.is::<Stopped>() {
            Self::Interrupted
        } else {
            Self::Machine
        }
    }
}
