//! The sizes that follow from the axes of a scan over tiles.

use crate::model::axes::Work;
use crate::model::axes::values::{Active, Layout, Scope};

impl Work {
    /// Invocations that share a tile.
    pub(in crate::workload) fn lanes(&self) -> u32 {
        match self.scope {
            Scope::Subgroup => self.subgroup,
            Scope::Workgroup | Scope::Device => self.padded_workgroup(),
        }
    }

    pub(in crate::workload) fn tile_size(&self) -> u32 {
        self.lanes() * self.items
    }

    pub(in crate::workload) fn tiles(&self) -> u32 {
        self.elements / self.tile_size()
    }

    pub(in crate::workload) fn groups(&self) -> u32 {
        self.elements.div_ceil(self.group_size())
    }

    /// Rounds in one pass of the kernel's loop: enough to hide the loop's own instructions,
    /// few enough to keep large kernels quick to compile.
    pub(in crate::workload) fn unroll(&self) -> u32 {
        match self.items {
            ..=8 => 8,
            9..=32 => 4,
            _ => 2,
        }
    }

    /// Copies of the round in a kernel: the first, the unrolled ones and the remainder's.
    /// This many loops run each of them once.
    pub(in crate::workload) fn round_copies(&self) -> u32 {
        self.unroll() + 2
    }

    /// Whether lanes that don't take part leave the shader, and so neither load nor store.
    pub(in crate::workload) fn has_lanes_that_leave(&self) -> bool {
        matches!(self.active, Active::Return | Active::Tail)
    }

    /// Where an item of a lane lies in its tile.
    pub(in crate::workload) fn offset(&self, lane: u32, item: u32) -> u32 {
        match self.layout {
            Layout::Strided => {
                let (block, index) = (lane / self.subgroup, lane % self.subgroup);
                (block * self.items + item) * self.subgroup + index
            }
            Layout::Vector | Layout::Blocked | Layout::Ordered => lane * self.items + item,
        }
    }
}
