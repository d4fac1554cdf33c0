//! A module as the simulator runs it: scalar steps, with every call inlined.
//!
//! Blocks are in structured order, so the lanes that wait at the earliest step are always the ones
//! to go on with. That brings lanes together again at each merge block.

use rspirv::spirv::BuiltIn;

use super::formula::{Formula, Spread};
use super::value::Value;

/// Holds one scalar for each lane.
pub type Register = u32;

#[derive(Default)]
pub struct Code {
    pub steps: Vec<Step>,
    pub edges: Vec<Edge>,
    pub invocations: u32,
    pub registers: u32,
    pub shared_cells: u32,
    pub loops: usize,
    /// What registers hold from the start, and for good.
    pub constants: Vec<(Register, Value)>,
    /// The registers that hold a component of a built-in.
    pub built_ins: Vec<(Register, BuiltIn, u32)>,
    /// The registers that hold the length of an array which ends a buffer: its place and its stride.
    pub lengths: Vec<(Register, Place, u32)>,
    pub variables: Vec<Variable>,
    /// `file:line` for lines of the user's, which count from 1.
    pub lines: Vec<String>,
}

pub enum Step {
    Compute {
        to: Register,
        formula: Formula,
        operands: [Register; 3],
    },
    /// Each lane reads `value` in the lane that its `source` names.
    Shuffle {
        to: Register,
        value: Register,
        source: Register,
        width: u32,
    },
    /// Combines `value` over active lanes.
    Fold {
        to: Register,
        value: Register,
        formula: Formula,
        identity: u64,
        span: Span,
    },
    Load(Register, Place),
    Store(Register, Place),
    /// Gives the old value to `to`, and stores the formula of it and the two operands, if any.
    Atomic {
        to: Register,
        place: Place,
        formula: Option<Formula>,
        operands: [Register; 2],
    },
    /// Makes a variable of the invocation's own undefined.
    Declare(usize),
    /// A memory barrier on shared memory.
    Fence,
    SubgroupBarrier,
    WorkgroupBarrier,
    /// The top of a loop, and what follows its last pass.
    Pass(usize),
    LeaveLoop(usize),
    Line(u16),
    Jump(EdgeId),
    Branch(Branch),
    End,
    Unreachable,
    Unknown(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    Inclusive,
    Exclusive,
    /// A total for each run of so many lanes.
    Clusters(u32),
}

pub type EdgeId = usize;

/// A way into a block.
#[derive(Default)]
pub struct Edge {
    pub step: usize,
    /// To and from, all at once.
    pub copies: Vec<(Register, Register)>,
}

pub struct Branch {
    pub selector: Register,
    pub cases: Vec<(u64, EdgeId)>,
    pub default: EdgeId,
}

pub struct Variable {
    pub name: Option<String>,
    pub space: Space,
    /// Its first register, shared cell or word, and how many it has.
    pub start: u32,
    pub size: u32,
    /// Its type's lengths, as far as it is an array of arrays.
    pub lengths: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Registers,
    Shared,
    Buffer(usize),
    PushConstants,
}

/// One scalar of a variable.
#[derive(Clone)]
pub struct Place {
    pub variable: usize,
    pub offset: u32,
    pub indices: Vec<Index>,
    pub width: u32,
}

#[derive(Clone, Copy)]
pub struct Index {
    pub register: Register,
    pub width: u32,
    pub stride: u32,
    /// None for an array that runs to the end of its buffer.
    pub length: Option<u32>,
}

impl Code {
    /// As SPIR-V has it, nothing but a choice gets rid of an undefined value.
    pub fn spread_undefined_values_fully(&mut self) {
        for step in &mut self.steps {
            if let Step::Compute { formula, .. } | Step::Fold { formula, .. } = step
                && !matches!(formula.rule.1, Spread::Select | Spread::Replaced)
            {
                formula.rule.1 = Spread::All;
            }
        }
    }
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
