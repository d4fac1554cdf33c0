//! What the simulator finds in a kernel, and why it may have to give up on one.

use std::fmt;

use super::assumption::Assumption;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Finding {
    #[error("a race on {place}: {} {}, and {} {}, {gap}",
        .first.0, .first.1, .second.0, .second.1)]
    Race {
        variable: String,
        /// Its element.
        place: String,
        first: (Site, Access),
        second: (Site, Access),
        gap: Gap,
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
    #[error("undefined behaviour: {0} {1}")]
    Forbidden(Site, Forbidden),
    #[error(
        "that it counts on {assumption}, which Vulkan doesn't promise: {}, {then}; \
         --assume {assumption} accepts that",
        .assumption.other_way()
    )]
    Assumes {
        assumption: Assumption,
        /// What goes wrong there.
        then: String,
    },
    #[error("an endless loop: {site} is still in it after {passes} passes")]
    Endless { site: Site, passes: u32 },
}

/// An invocation, and where it stands in the user's source.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub workgroup: [u32; 3],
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

impl Access {
    #[inline]
    pub fn is_atomic(self) -> bool {
        matches!(self, Self::AtomicRead | Self::AtomicWrite)
    }
}

/// What a memory barrier is on.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Storage {
    #[strum(to_string = "shared memory")]
    Shared,
    #[strum(to_string = "buffers")]
    Buffers,
}

/// What two accesses lack to be in order.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Gap {
    #[error("with no barrier between them")]
    Barrier,
    #[error("and the barrier between them doesn't release {0} at a scope that covers both")]
    Release(Storage),
    #[error(
        "and the first is released, but the second has no acquire of {0} at a scope that covers both"
    )]
    Acquire(Storage),
    #[error("and nothing puts their workgroups in order")]
    Workgroups,
    #[error("and the scope of an atomic doesn't cover both workgroups")]
    NarrowAtomic,
    #[error("and the buffer isn't coherent between their workgroups")]
    Incoherent,
}

/// What a device may do anything after, even if the result is thrown away.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Forbidden {
    #[strum(
        to_string = "divides an integer by zero, which is a fault even if the result is unused"
    )]
    DivisionByZero,
    #[strum(to_string = "divides the lowest integer by -1")]
    DivisionOverflow,
    #[strum(to_string = "uses a cluster that is wider than the subgroup")]
    WideCluster,
    #[strum(
        to_string = "gives a subgroup operation an operand that must be the same in every lane, and isn't"
    )]
    NotUniform,
    #[strum(to_string = "follows a null pointer")]
    NullPointer,
    #[strum(to_string = "follows an address that is in no buffer")]
    WildAddress,
    #[strum(to_string = "follows an address that is no multiple of its number's size")]
    Misaligned,
    #[strum(to_string = "tells the compiler to assume something false")]
    FalseAssumption,
    #[strum(to_string = "comes to code that the compiler took for unreachable")]
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Effect {
    #[strum(to_string = "reaches the output")]
    Output,
    #[strum(to_string = "is used as an index")]
    Index,
    #[strum(to_string = "decides a branch")]
    Branch,
    #[strum(to_string = "is used as a divisor")]
    Divisor,
    #[strum(to_string = "is used where an instruction needs a defined one")]
    Operand,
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
    #[error("reads an element of {0} that no dispatch has written")]
    NeverWritten(String),
    #[error("uses a variable that was never set")]
    Unset,
    #[error(transparent)]
    NoResult(NoResult),
}

/// Operands for which an instruction has no result.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NoResult {
    #[error("shifts a word by its whole width or more, or takes a field past its end")]
    Shift,
    #[error("takes a signed remainder with a negative operand, which Vulkan leaves undefined")]
    Remainder,
    #[error("converts a float that is out of an integer's range")]
    Conversion,
    #[error("gives a function a number that it isn't defined for")]
    Domain,
    #[error("looks in a ballot for a bit that it doesn't have")]
    Ballot,
    #[error("gives a partitioned operation masks that don't partition the lanes")]
    Partition,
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
    #[error("its workgroup is {} by {} by {}, which no device takes", .0[0], .0[1], .0[2])]
    Workgroup([u32; 3]),
}
