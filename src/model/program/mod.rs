//! Work for a device, as data. Checks, timings and capture frames are all made of it.

pub mod assumption;
pub mod buffers;
pub mod build;
pub mod checksum;
pub mod finding;
pub mod memory;
pub mod readback;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use buffers::{BufferName, Buffers};
use readback::{Contents, Readback};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PipelineId(pub u32);

/// All that it takes to create a compute pipeline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PipelineSpec {
    pub id: PipelineId,
    pub name: String,
    /// Valid SPIR-V, which needs only what the device has.
    pub words: Arc<[u32]>,
    /// Along X.
    pub workgroup: u32,
    /// The subgroup size to require, if any.
    pub subgroup_size: Option<u32>,
    /// Whether the driver checks the bounds of its buffers, where it can for one pipeline.
    pub is_robust: bool,
    /// None for the one that the program's own kernels share.
    pub layout: Option<Layout>,
}

/// What a user's shader takes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layout {
    /// For each binding of set 0.
    pub bindings: Vec<Descriptor>,
    pub constant_bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Descriptor {
    Storage,
    Uniform,
}

/// Two words that are to hold a buffer's address, which is known only where the program runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub word: u32,
    pub of: BufferName,
}

impl Address {
    pub fn put(&self, address: u64, words: &mut [u32]) {
        let halves = [address as u32, (address >> 32) as u32];
        for (word, half) in words.iter_mut().skip(self.word as usize).zip(halves) {
            *word = half;
        }
    }
}

/// What a device can tell besides its results, at some cost.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Extras {
    /// For traces: how long ago each run began, by the device's clock.
    pub clock: bool,
    /// Each pipeline's machine code.
    pub isa: bool,
}

/// What creating a pipeline showed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PipelineReport {
    pub creation_ns: u64,
    /// Such as the register count, under the driver's own names.
    pub statistics: BTreeMap<String, u64>,
    /// The machine code as text, if it was asked for and the driver gives it.
    pub isa: Option<Arc<str>>,
    /// For traces: the thread that made it, and how long before the report that began.
    pub thread: usize,
    pub ago_ns: u64,
}

/// Steps may overlap unless a barrier parts them. Ranges start at a buffer's first byte.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Fill {
        buffer: BufferName,
        bytes: u64,
        word: u32,
    },
    /// Whole words, and few enough to travel in the commands.
    Write {
        buffer: BufferName,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    WriteAddress {
        buffer: BufferName,
        address: Address,
    },
    Copy {
        from: BufferName,
        to: BufferName,
        bytes: u64,
    },
    Dispatch {
        pipeline: PipelineId,
        /// The buffer at each binding of set 0.
        bindings: Vec<BufferName>,
        constants: Vec<u32>,
        /// Those among the constants.
        addresses: Vec<Address>,
        groups: [u32; 3],
    },
    Barrier,
    /// A barrier that only dispatches wait for, as in an export's host. A full one takes an H200 3 us longer.
    ShaderBarrier,
    /// Steps under a label that profilers show.
    Labelled {
        name: String,
        steps: Vec<Step>,
    },
}

impl Step {
    pub fn fill(buffer: &BufferName, bytes: u64, word: u32) -> Self {
        Self::Fill {
            buffer: buffer.clone(),
            bytes,
            word,
        }
    }

    /// These steps in their order, with those under a label in its place.
    fn without_labels(steps: &[Self]) -> Vec<&Self> {
        let each = steps.iter().flat_map(|step| match step {
            Self::Labelled { steps, .. } => Self::without_labels(steps),
            _ => vec![step],
        });
        each.collect()
    }
}

/// One submission, and a readback.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// They keep their contents from one program to the next while they stay the same.
    pub buffers: Buffers,
    /// Where some buffers are taken to start, by every step.
    pub offsets: Vec<(BufferName, u64)>,
    /// So many bytes from the very start of this buffer are first overwritten, to empty the caches.
    pub evicts: Option<(BufferName, u64)>,
    /// These have finished before the timed steps start.
    pub setup: Vec<Step>,
    pub timed: Vec<Step>,
    /// What a profiler shows the timed steps as; empty for no label.
    pub label: String,
    pub readback: Option<Readback>,
}

impl Program {
    pub fn new(buffers: Buffers, timed: Vec<Step>) -> Self {
        Self {
            buffers,
            timed,
            ..Self::default()
        }
    }

    /// Every step, in order, with a barrier after the set-up and no labels.
    pub fn steps(&self) -> Vec<&Step> {
        let mut steps = Step::without_labels(&self.setup);
        steps.extend((!steps.is_empty()).then_some(&Step::Barrier));
        steps.extend(Step::without_labels(&self.timed));
        steps
    }

    /// That of each dispatch, from the last.
    pub fn pipelines(&self) -> Vec<PipelineId> {
        let steps = self.steps().into_iter().rev();
        let pipelines = steps.filter_map(|step| match step {
            Step::Dispatch { pipeline, .. } => Some(*pipeline),
            _ => None,
        });
        pipelines.collect()
    }
}

/// How long a program's submission took.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Elapsed {
    /// The timed steps, by the device's timestamps. On a device without them it is the host's
    /// time: good for keeping clear of a watchdog, and never for a result.
    pub ns: u64,
    /// The whole submission, by the host's clock.
    pub host_ns: u64,
    /// For traces: how long before the readback the timed steps began.
    pub ago_ns: u64,
}

/// What running a program gives.
#[derive(Default, Serialize, Deserialize)]
pub struct Ran {
    pub elapsed: Elapsed,
    pub contents: Contents,
    pub readback_ns: u64,
}

/// What a profiler captures: the program's set-up runs once, and its timed steps every frame.
pub struct Frame {
    pub cases: usize,
    pub pipelines: Vec<PipelineSpec>,
    pub program: Program,
}
