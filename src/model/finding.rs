//! What the simulator finds in a kernel, and why it may have to give up on one.

use std::fmt;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Finding {
    #[error("a race on {place}: {} {}, and {} {}, with no barrier between them",
        .first.0, .first.1, .second.0, .second.1)]
    Race {
        place: String,
        first: (Site, Access),
        second: (Site, Access),
    },
    #[error("an overrun of {variable}: {site} uses index {index}, and it has {length} elements")]
    Overrun {
        variable: String,
        site: Site,
        index: i64,
        length: u32,
    },
    #[error("a barrier that not all reach: {waiting} waits there, and {absent} never comes")]
    Barrier { waiting: Site, absent: Site },
    #[error("an undefined value that {effect}: {site} {source_of_it}")]
    Undefined {
        effect: Effect,
        /// Where the value arose.
        site: Site,
        source_of_it: Source,
    },
    #[error(
        "that {0} counts on lanes that parted having met again, which Vulkan doesn't promise there"
    )]
    Reconvergence(Site),
    #[error("an endless loop: {site} is still in it after {passes} passes")]
    Endless { site: Site, passes: u32 },
    #[error("that {0} comes to code that the compiler took for unreachable")]
    Unreachable(Site),
}

/// An invocation, and where it stands in the user's source.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub subgroup: u32,
    pub lane: u32,
    /// `file:line`, if the module has lines.
    pub line: Option<String>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "lane {} of subgroup {}", self.lane, self.subgroup)?;
        match &self.line {
            Some(line) => write!(f, " (at {line})"),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Access {
    #[strum(to_string = "reads it")]
    Read,
    #[strum(to_string = "writes it")]
    Write,
    #[strum(to_string = "reads it atomically")]
    AtomicRead,
    #[strum(to_string = "updates it atomically")]
    AtomicWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Effect {
    #[strum(to_string = "reaches the output")]
    Output,
    #[strum(to_string = "is used as an index")]
    Index,
    #[strum(to_string = "decides a branch")]
    Branch,
}

/// How an invocation came by an undefined value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Source {
    #[error("reads lane {0}, which is inactive")]
    InactiveLane(u32),
    #[error("reads lane {0}, which is out of range")]
    MissingLane(i32),
    #[error("reads {0} before anything is written there")]
    Unwritten(String),
    #[error("uses a variable that was never set")]
    Unset,
    #[error("shifts a word by its whole width or more")]
    Shift,
    #[error("divides by zero, or converts a float that is out of an integer's range")]
    Arithmetic,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GaveUp {
    #[error("the simulator doesn't know {0}")]
    Unknown(String),
    #[error("it takes too long to simulate; lower --items, --workgroup, --elements or --loops")]
    TooLong,
    #[error("it takes too much memory to simulate; lower --items or --workgroup")]
    TooLarge,
    #[error("the simulator takes 64 MiB at most; lower --elements")]
    TooManyElements,
}
