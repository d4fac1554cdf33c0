//! The sizes and the id that follow from a piece of work's axes.

use super::values::{Active, InPlace, Layout, Op, Optimize, Payload, Scope, Type};
use super::{SEARCHED, SEARCHED_NAME, Work};
use crate::model::device::unsupported::Unsupported;

impl Work {
    /// Only the simulator runs such work. The lanes that are missing have their places, and store nothing.
    pub fn has_partial_subgroup(&self) -> bool {
        self.padded_workgroup() != self.workgroup
    }

    pub fn padded_workgroup(&self) -> u32 {
        self.workgroup.next_multiple_of(self.subgroup.max(1))
    }

    /// The elements of one workgroup.
    pub fn group_size(&self) -> u32 {
        self.padded_workgroup() * self.items
    }

    /// Invocations that share a tile.
    pub fn lanes(&self) -> u32 {
        match self.scope {
            Scope::Subgroup => self.subgroup,
            Scope::Workgroup | Scope::Device => self.padded_workgroup(),
        }
    }

    /// The unit in which an output is checked. A whole buffer's tiles are its kernels' own affair.
    pub fn tile_size(&self) -> u32 {
        match self.scope {
            Scope::Device => 1,
            _ => self.lanes() * self.items,
        }
    }

    pub fn tiles(&self) -> u32 {
        self.elements / self.tile_size()
    }

    pub fn writes_indices(&self) -> bool {
        self.values == Payload::U32
    }

    pub fn is_in_place(&self) -> bool {
        self.in_place == InPlace::On
    }

    /// Whether `--values` and `--in-place` apply to its operator and scope.
    pub fn check_output(&self) -> Result<(), Unsupported> {
        if self.writes_indices() && self.op != Op::Compact {
            return Err(Unsupported::NoValues);
        }
        if self.is_in_place() && (self.scope != Scope::Device || self.op == Op::Compact) {
            return Err(Unsupported::NotInPlace);
        }
        Ok(())
    }

    pub fn output_type(&self) -> Type {
        if self.writes_indices() {
            Type::U32
        } else {
            self.ty
        }
    }

    /// Of the output.
    pub fn tile_bytes(&self) -> u64 {
        u64::from(self.tile_size()) * self.output_type().bytes()
    }

    /// The same work over its first workgroups, with at least this many elements if it has them.
    pub fn prefix(&self, elements: u32) -> Self {
        let whole = elements.next_multiple_of(self.group_size().max(1));
        Self {
            elements: whole.min(self.elements),
            ..*self
        }
    }

    /// The same work over as many workgroups as fit these bytes, but no fewer than it has.
    pub fn filling(&self, bytes: u64) -> Self {
        let group = self.group_size();
        let groups = bytes / self.ty.bytes() / u64::from(group);
        Self {
            elements: self.elements.max(groups as u32 * group),
            ..*self
        }
    }

    pub fn groups(&self) -> u32 {
        self.elements.div_ceil(self.group_size())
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

    /// Whether lanes that don't take part leave the shader, and so neither load nor store.
    pub fn has_lanes_that_leave(&self) -> bool {
        matches!(self.active, Active::Return | Active::Tail)
    }

    /// Where an item of a lane lies in its tile.
    pub fn offset(&self, lane: u32, item: u32) -> u32 {
        match self.layout {
            Layout::Strided => {
                let (block, index) = (lane / self.subgroup, lane % self.subgroup);
                (block * self.items + item) * self.subgroup + index
            }
            Layout::Vector | Layout::Blocked | Layout::Ordered => lane * self.items + item,
        }
    }

    /// A name for a variant of this work: stable between runs, and safe as a file name.
    pub fn id(&self, variant: &str) -> String {
        // Every field is named, so that the compiler stops here when an axis is added.
        let Self {
            scope,
            op,
            scan,
            ty,
            active,
            values,
            in_place,
            items,
            workgroup,
            subgroup,
            layout,
            input,
            compiler,
            optimize,
            size,
            elements: _,
        } = self;
        let unoptimized = match optimize {
            Optimize::On => "",
            Optimize::Off => "-noopt",
        };
        let lanes = match active {
            Active::All => String::new(),
            some => format!("-{some}"),
        };
        let values = match values {
            Payload::None => "",
            Payload::U32 => "-vu32",
        };
        let in_place = match in_place {
            InPlace::Off => "",
            InPlace::On => "-inplace",
        };
        let length = match size {
            0 => String::new(),
            _ => format!("-n{size}"),
        };
        let [items, workgroup] = [items, workgroup].map(|&value| match value {
            SEARCHED => SEARCHED_NAME.into(),
            _ => value.to_string(),
        });
        format!(
            "{scope}-{op}-{scan}-{ty}-i{items}-w{workgroup}-s{subgroup}-{layout}-{input}-\
             {compiler}{unoptimized}{lanes}{values}{in_place}{length}-{variant}"
        )
    }
}
