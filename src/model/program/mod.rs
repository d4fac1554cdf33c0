//! Work for a device, as data. Checks, timings and capture frames are all made of it.

pub mod assumption;
pub mod build;
pub mod checksum;
pub mod finding;
pub mod readback;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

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
    pub workgroup: u32,
    /// The subgroup size to require, if any.
    pub subgroup_size: Option<u32>,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BufferSpec {
    pub name: String,
    pub bytes: u64,
}

/// A buffer's place in [`Program::buffers`], which is also its binding in set 0.
pub type Slot = usize;

/// Steps may overlap unless a barrier parts them. Ranges start at a buffer's first byte.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Fill {
        buffer: Slot,
        bytes: u64,
        word: u32,
    },
    /// Whole words, and few enough to travel in the commands.
    Write {
        buffer: Slot,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    Copy {
        from: Slot,
        to: Slot,
        bytes: u64,
    },
    Dispatch {
        pipeline: PipelineId,
        constants: Vec<u32>,
        groups: [u32; 2],
    },
    Barrier,
    /// Steps under a label that profilers show.
    Labelled {
        name: String,
        steps: Vec<Step>,
    },
}

/// One submission, and a readback.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    /// They keep their contents from one program to the next while this list stays the same.
    pub buffers: Vec<BufferSpec>,
    /// Where the first buffers' bindings start. The others, and the ranges of steps, start at 0.
    pub offsets: Vec<u64>,
    /// These have finished before the timed steps start.
    pub setup: Vec<Step>,
    pub timed: Vec<Step>,
    /// What a profiler shows the timed steps as; empty for no label.
    pub label: String,
    pub readback: Option<Readback>,
}

impl Program {
    /// One that only makes its buffers.
    pub fn of_buffers(buffers: Vec<BufferSpec>) -> Self {
        Self {
            buffers,
            offsets: Vec::new(),
            setup: Vec::new(),
            timed: Vec::new(),
            label: String::new(),
            readback: None,
        }
    }

    pub fn pipelines(&self) -> Vec<PipelineId> {
        let mut pipelines = Vec::new();
        let mut steps: Vec<_> = self.setup.iter().chain(&self.timed).collect();
        while let Some(step) = steps.pop() {
            match step {
                Step::Dispatch { pipeline, .. } => pipelines.push(*pipeline),
                Step::Labelled { steps: inner, .. } => steps.extend(inner),
                Step::Fill { .. } | Step::Write { .. } | Step::Copy { .. } | Step::Barrier => {}
            }
        }
        pipelines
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
