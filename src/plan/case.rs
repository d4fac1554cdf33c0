//! One kernel on one piece of work.

use super::axes::{Compiler, Input, Layout, Op, Optimize, Scan, Scope, Type, Variant};
use super::forms::Form;

/// Everything that the variants of one comparison have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Work {
    pub scope: Scope,
    pub op: Op,
    pub scan: Scan,
    pub ty: Type,
    pub items: u32,
    pub workgroup: u32,
    pub subgroup: u32,
    pub layout: Layout,
    pub input: Input,
    pub compiler: Compiler,
    pub optimize: Optimize,
    /// A whole number of workgroups.
    pub elements: u32,
}

impl Work {
    /// Invocations that share a tile.
    pub fn lanes(&self) -> u32 {
        match self.scope {
            Scope::Subgroup => self.subgroup,
            Scope::Workgroup => self.workgroup,
        }
    }

    pub fn tile_size(&self) -> u32 {
        self.lanes() * self.items
    }

    pub fn tiles(&self) -> u32 {
        self.elements / self.tile_size()
    }

    pub fn groups(&self) -> u32 {
        self.elements / (self.workgroup * self.items)
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.elements) * self.ty.bytes()
    }

    /// Rounds in one pass of the kernel's loop: enough to hide the loop's own instructions,
    /// few enough to keep large kernels quick to compile.
    pub fn unroll(&self) -> u32 {
        match self.items {
            ..=8 => 8,
            9..=32 => 4,
            _ => 2,
        }
    }

    /// Copies of the round in a kernel: the first, the unrolled ones and the remainder's.
    /// This many loops run each of them once.
    pub fn round_copies(&self) -> u32 {
        self.unroll() + 2
    }

    /// Where an item of a lane lies in its tile.
    pub fn offset(&self, lane: u32, item: u32) -> u32 {
        match self.layout {
            Layout::Strided => {
                let (block, index) = (lane / self.subgroup, lane % self.subgroup);
                (block * self.items + item) * self.subgroup + index
            }
            Layout::Vector | Layout::Blocked => lane * self.items + item,
        }
    }

    /// A name for a variant of this work: stable between runs, and safe as a file name.
    pub fn id(&self, variant: &str) -> String {
        let Self {
            scope,
            op,
            scan,
            ty,
            items,
            workgroup,
            subgroup,
            layout,
            input,
            compiler,
            ..
        } = self;
        let unoptimized = if self.optimize == Optimize::Off {
            "-noopt"
        } else {
            ""
        };
        format!(
            "{scope}-{op}-{scan}-{ty}-i{items}-w{workgroup}-s{subgroup}-{layout}-{input}-{compiler}{unoptimized}-{variant}"
        )
    }
}

/// The code that does the scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Native,
    Emulated,
    Tuned(Form),
    /// An index into the user's kernel files.
    Custom(usize),
}

impl Code {
    pub fn variant(self) -> Option<Variant> {
        match self {
            Self::Native => Some(Variant::Native),
            Self::Emulated => Some(Variant::Emulated),
            Self::Tuned(_) => Some(Variant::Tuned),
            Self::Custom(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    /// The variant's name in results.
    pub name: String,
    /// The candidates for this case, of which a run keeps the fastest, or why it is skipped.
    pub codes: Result<Vec<Code>, String>,
}

/// Cases that do the same work, and are measured against each other.
#[derive(Clone, Debug)]
pub struct Group {
    pub work: Work,
    pub cases: Vec<Case>,
}
