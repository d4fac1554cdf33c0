//! A module as the simulator runs it: scalar steps, with every call inlined.
//!
//! Blocks are in structured order, so the lanes that wait at the earliest step are always the ones
//! to go on with. That brings lanes together again at each merge block.

use std::sync::Arc;

use rspirv::spirv::BuiltIn;

use super::formula::Formula;
use super::interface::Usage;
use super::value::Value;
use crate::model::program::finding::{Forbidden, Storage};

/// Holds one scalar for each lane.
pub type Register = u32;
/// A selection, a loop or a call: what lanes may part in, and meet again after.
pub type Construct = usize;

#[derive(Default)]
pub struct Code {
    pub steps: Vec<Step>,
    pub edges: Vec<Edge>,
    /// That of a workgroup, and their product.
    pub size: [u32; 3],
    pub invocations: u32,
    pub registers: u32,
    pub shared_cells: u32,
    pub constructs: usize,
    pub reconvergence: Reconvergence,
    /// What registers hold from the start, and for good.
    pub constants: Vec<(Register, Value)>,
    /// The registers that hold a component of a built-in.
    pub built_ins: Vec<(Register, BuiltIn, u32)>,
    /// The registers that hold the length of an array which ends a buffer: its place and its stride.
    pub lengths: Vec<(Register, Place, u32)>,
    /// The shared variables that start as zeros.
    pub zeroed: Vec<usize>,
    pub variables: Vec<Variable>,
    /// `file:line` for lines of the user's, which count from 1.
    pub lines: Vec<String>,
}

impl Code {
    pub fn releases_to_workgroups(&self) -> bool {
        (self.steps.iter()).any(|it| matches!(it, Step::Release(_, Scope::Device)))
    }

    pub fn has_atomics_on_buffers(&self) -> bool {
        self.variables.iter().any(|it| it.usage.has_atomics)
    }
}

/// The constructs after which a module is promised that its lanes meet again.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reconvergence {
    /// Those that a whole workgroup enters and leaves together.
    #[default]
    OfWorkgroups,
    OfSubgroups,
    Maximal,
}

pub enum Step {
    Compute {
        to: Register,
        formula: Formula,
        operands: [Register; 3],
    },
    /// To and from. An invocation's own variables are registers too.
    Copy(Register, Register),
    Exchange(Exchange),
    /// Behaviour is undefined unless the register is true.
    Require(Register, Forbidden),
    Load(Register, Place),
    /// A load that nothing uses, which still has to stay within bounds.
    UnusedLoad(Place),
    Store(Register, Place),
    Atomic(Atomic),
    /// Makes a variable of the invocation's own undefined.
    Declare(usize),
    /// The halves of a memory barrier.
    Release(Storage, Scope),
    Acquire(Storage, Scope),
    WorkgroupBarrier,
    Enter(Construct),
    /// The top of a loop.
    Pass(Construct),
    Merge(Construct),
    Line(u16),
    Jump(EdgeId),
    Branch(Branch),
    End,
    Unknown(String),
}

/// Gives the old value to `to`, and stores the formula of it and the two operands, if any.
pub struct Atomic {
    pub to: Register,
    pub place: Place,
    pub formula: Option<Formula>,
    pub operands: [Register; 2],
    pub scope: Scope,
    /// Whether it doesn't read at all.
    pub only_stores: bool,
    /// Whether it stores only where the old value is the second operand.
    pub compares: bool,
}

/// A step of the lanes that are together.
pub enum Exchange {
    /// Each lane reads `value` in the lane that its `source` names.
    Shuffle {
        to: Register,
        value: Register,
        source: Register,
    },
    /// Combines `value` over the lanes of each set.
    Fold {
        to: Register,
        value: Register,
        formula: Formula,
        identity: u64,
        span: Span,
        sets: Sets,
    },
    /// Gives each lane a ballot of those whose `value` equals its own.
    Match {
        to: [Register; 4],
        value: Register,
        equal: Formula,
    },
    Barrier,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    Inclusive,
    Exclusive,
    Total,
}

#[derive(Clone, Copy)]
pub enum Sets {
    /// Runs of so many lanes.
    Clusters(u32),
    /// Each lane has a ballot of its own set.
    Partitions([Register; 4]),
}

/// How far an atomic or a memory barrier reaches. Shared memory goes no further than a workgroup.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Subgroup,
    Workgroup,
    Device,
}

impl Scope {
    pub fn and_narrower(self) -> impl Iterator<Item = Self> {
        let all = [Self::Subgroup, Self::Workgroup, Self::Device];
        all.into_iter().take(self as usize + 1)
    }
}

pub type EdgeId = usize;

/// A way into a block.
#[derive(Default)]
pub struct Edge {
    pub step: usize,
    /// To and from, in order.
    pub copies: Vec<(Register, Register)>,
}

pub struct Branch {
    pub selector: Register,
    pub cases: Vec<(u64, EdgeId)>,
    pub default: EdgeId,
}

impl Branch {
    #[inline]
    pub fn edge_for(&self, selector: u64) -> EdgeId {
        let case = self.cases.iter().find(|case| case.0 == selector);
        case.map_or(self.default, |case| case.1)
    }
}

pub struct Variable {
    pub name: Option<String>,
    pub space: Space,
    /// Its first register or shared cell, and how many scalars it has.
    pub start: u32,
    pub size: u32,
    /// Its type's lengths, as far as it is an array of arrays.
    pub lengths: Vec<u32>,
    /// Nothing for registers and shared memory.
    pub usage: Usage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Registers,
    Shared,
    Buffer(usize),
    /// Any buffer, by its address.
    Addressed,
    PushConstants,
}

/// One scalar of a variable.
#[derive(Clone, Default)]
pub struct Place {
    pub variable: usize,
    /// Holds an address to start from, or a pointer that may be into any other shared variable instead.
    pub base: Option<Register>,
    pub offset: u32,
    pub indices: Vec<Index>,
    pub width: u32,
    /// Whether other workgroups can see a plain access.
    pub is_coherent: bool,
    /// For a store: whether its word is the bits of a float.
    pub is_float: bool,
    /// What a buffer's member is called, where that says more than the variable's name.
    pub name: Option<Arc<str>>,
}

#[derive(Clone, Copy)]
pub struct Index {
    pub register: Register,
    pub width: u32,
    pub stride: u32,
    pub length: Length,
}

#[derive(Clone, Copy)]
pub enum Length {
    Fixed(u32),
    /// From this byte of its buffer.
    ToEnd {
        start: u32,
    },
    /// Behind an address.
    Unknown,
}

impl Variable {
    pub fn title(&self) -> String {
        match (&self.name, self.space) {
            (Some(name), _) => format!("`{name}`"),
            (None, Space::Registers) => "a local variable".into(),
            (None, Space::Shared) => "shared memory".into(),
            (None, _) => "a buffer".into(),
        }
    }

    /// Such as `totals[3]`, for the scalar at this offset.
    pub fn title_at(&self, offset: u32) -> String {
        let Some(mut name) = self.name.clone() else {
            return self.title();
        };
        let mut stride = self.size;
        for &length in &self.lengths {
            stride = (stride / length).max(1);
            name += &format!("[{}]", offset / stride % length);
        }
        format!("`{name}`")
    }
}
