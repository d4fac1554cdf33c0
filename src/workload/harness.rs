//! What every kernel in shaders/harness shares: its buffers, push constants and seed.

use crate::model::device::limits::Limits;
use crate::model::program::buffers::{BufferName, Buffers};
use crate::model::program::{PipelineId, Step};
use crate::model::trial::{Trial, Values};

pub const INPUT: BufferName = BufferName::const_new("input");
pub const OUTPUT: BufferName = BufferName::const_new("output");
/// What the workgroups of a single pass over a whole buffer share.
pub const STATE: BufferName = BufferName::const_new("state");
/// The checksum kernel's partial sums, or a compaction's count.
pub const SUMS: BufferName = BufferName::const_new("sums");
/// The values that a sort leaves beside its keys.
pub const VALUES: BufferName = BufferName::const_new("values");
pub const BINDINGS: [BufferName; 4] = [INPUT, OUTPUT, STATE, SUMS];
pub const SUMS_BYTES: u64 = 1 << 18;
/// Room for the widest workgroup's lane indices, whatever the run's size.
const LEAST_BYTES: u64 = 1 << 16;
/// The workgroup of the harness's own kernels.
pub const HELPER_WORKGROUP: u32 = 128;

/// One of the harness's own kernels: the stem of its file, and its defines.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Helper(pub &'static str, pub Vec<(&'static str, String)>);

/// Those that every run has.
pub fn least_buffers() -> Buffers {
    let add = |buffers: Buffers, name| buffers.with(name, LEAST_BYTES);
    let least = BINDINGS.into_iter().fold(Buffers::default(), add);
    least.with(SUMS, SUMS_BYTES)
}

/// The finalizer of MurmurHash3.
pub fn scramble(mut key: u32) -> u32 {
    key = (key ^ (key >> 16)).wrapping_mul(0x85eb_ca6b);
    key = (key ^ (key >> 13)).wrapping_mul(0xc2b2_ae35);
    key ^ (key >> 16)
}

/// The word that kernels get for `--seed`.
pub fn seed_word(seed: u64) -> u32 {
    scramble(seed as u32 ^ scramble((seed >> 32) as u32))
}

/// The push constants; shaders/harness/bench_constants.hlsli explains them.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Constants {
    pub background: u64,
    pub marked: u64,
    pub first_mark: u32,
    pub mode: u32,
    pub seed: u32,
    pub loops: u32,
    pub one: u32,
    pub groups: u32,
    pub groups_x: u32,
    pub workgroup: u32,
    pub subgroup: u32,
    pub lanes: u32,
    pub items: u32,
    pub strided: u32,
}

impl Constants {
    pub const MODE_EDGE: u32 = 1;
    pub const MODE_LANES: u32 = 2;
    pub const MODE_ALONE: u32 = 3;
    pub const MODE_LOADED: u32 = 4;

    /// For a kernel that fills a whole buffer. It has no loops, and takes its element count there.
    pub fn of_fill(trial: &Trial) -> Self {
        Self {
            seed: trial.seed_word,
            groups: trial.work.elements.div_ceil(HELPER_WORKGROUP),
            loops: trial.work.elements,
            ..Self::default()
        }
    }

    pub fn with_values(self, values: Values) -> Self {
        match values {
            Values::Hashed => self,
            Values::Edge(edge) => Self {
                mode: Self::MODE_EDGE,
                background: edge.background,
                marked: edge.marked,
                first_mark: edge.first_mark,
                ..self
            },
            Values::Patterns(_) | Values::Edited => Self {
                mode: Self::MODE_LOADED,
                ..self
            },
        }
    }

    /// Runs `groups` workgroups, folded into a grid that the device takes.
    pub fn dispatch(self, pipeline: PipelineId, limits: &Limits) -> Step {
        self.dispatch_on(BINDINGS, pipeline, limits)
    }

    pub fn dispatch_on(
        mut self,
        bindings: [BufferName; 4],
        pipeline: PipelineId,
        limits: &Limits,
    ) -> Step {
        let [columns, rows] = limits.grid(self.groups);
        (self.groups_x, self.one) = (columns, 1);
        Step::Dispatch {
            pipeline,
            bindings: bindings.into(),
            constants: bytemuck::cast_slice(&[self]).to_vec(),
            addresses: Vec::new(),
            groups: [columns, rows, 1],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::sources::BUILT_IN;

    #[test]
    fn the_host_and_the_shaders_agree_on_the_push_constants() {
        let fields = BUILT_IN["bench_constants.hlsli"]
            .lines()
            .filter_map(|line| line.strip_prefix("    uint"));
        let mut offset = 0;
        let mut place = |field: &'static str| {
            let start = offset;
            offset += if field.starts_with('2') { 8 } else { 4 };
            (field.split([' ', ';']).nth(1).unwrap(), start)
        };
        macro_rules! host {
        ($($field:ident),+) => { [$((stringify!($field), std::mem::offset_of!(Constants, $field))),+] };
    }
        let host = host!(
            background, marked, first_mark, mode, seed, loops, one, groups, groups_x, workgroup,
            subgroup, lanes, items, strided
        );
        assert_eq!(fields.map(&mut place).collect::<Vec<_>>(), host);
        assert_eq!(offset, size_of::<Constants>());
    }
}
