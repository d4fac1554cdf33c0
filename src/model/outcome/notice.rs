//! What a user should hear about a run, apart from its cases.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::model::device::unsupported::Unsupported;

pub const CPU_WARNING: &str = "This device is a CPU. Its timings say nothing about any GPU.";
pub const NARROW_THE_FRAME: &str =
    "Narrow the frame with --op, --scan, --items, --loops or --elements.";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Notice {
    #[error("running on {0}. {CPU_WARNING}")]
    CpuDevice(String),
    #[error("the driver reports subgroups of {reported} lanes, but runs {runs}")]
    OtherWidth { reported: u32, runs: u32 },
    #[error("The device runs nothing, so its subgroup sizes are those that it reports.")]
    WidthsNotCounted,
    #[error("With no device, there are no pipelines: {why}")]
    NoDevice { why: String, was_named: bool },
    #[error(
        "No pipeline for {kernels} kernel{}: {why}.",
        if *.kernels == 1 { "" } else { "s" }
    )]
    NoPipelines { kernels: usize, why: Unsupported },
    #[error("the device's ceilings couldn't be measured: {0}")]
    NoCeilings(Outcome),
    #[error("the device's speed can't be followed, so timings may be at any clock: {0}")]
    NoClock(Outcome),
    #[error("the checksum kernel doesn't work on this driver, so the host takes the checksums")]
    HostChecksums,
    #[error("pipelines could be created one at a time, but not together: {0}")]
    PipelinesRetried(Outcome),
    #[error("the window's device was lost, and has been opened again")]
    WindowDeviceLost,
    #[error("validation layer: {}", .0.text)]
    Layer(LayerMessage),
    /// A line from the driver, or from a layer or a tool in its process.
    #[error("{0}")]
    Printed(String),

    /// Holds why the DXC that was named doesn't load.
    #[error("{0}; using shaderc")]
    UsingShaderc(String),
    #[error("rebuilding the damaged cache entry {}", .0.display())]
    DamagedCacheEntry(PathBuf),
    #[error("not caching shaders in {}: {cause}", .folder.display())]
    NoCache { folder: PathBuf, cause: String },

    #[error(
        "Each frame holds {cases} case{}, and takes about {ms:.0} ms.",
        if *.cases == 1 { "" } else { "s" }
    )]
    FrameLength { cases: usize, ms: f64 },
    #[error("these forms and loops were chosen on another device or driver: {0}")]
    SavedElsewhere(String),
    #[error("Nsight Graphics cuts a trace at 1 s. {NARROW_THE_FRAME}")]
    LongFrame,

    #[error(
        "Another program is using the device, so long dispatches are worked out from short ones \
         that slip between its turns."
    )]
    Neighbour,

    #[error("no checkpoint for now: {0}")]
    NoCheckpoint(String),
    #[error("{0}")]
    NotSaved(String),
    #[error("{why}, so the earlier {} is kept as {}", .path.display(), .copy.display())]
    PreviousKept {
        why: WhyKept,
        path: PathBuf,
        copy: PathBuf,
    },
    #[error("the earlier {} is left as it was", .0.display())]
    PreviousLeft(PathBuf),
    #[error("the trace holds only the first {0} events")]
    TraceFull(usize),
    #[error("wrote a reproducer to {}", .0.display())]
    Reproducer(PathBuf),
    /// Holds the case's id.
    #[error("{0} gets no reproducer, since it failed on more than 1 GiB")]
    TooLargeToReproduce(String),
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum WhyKept {
    #[error("the run didn't end well")]
    BadRun,
    #[error("the new file doesn't have all that the old one had")]
    NotSuperseded,
    #[error("another program wrote to the same path during this run")]
    Meanwhile,
    #[error("a reproducer was edited, or is from another device or driver")]
    OtherReproducer,
}

impl Notice {
    /// The others only inform.
    pub fn is_warning(&self) -> bool {
        !matches!(
            self,
            Self::Printed(_)
                | Self::WidthsNotCounted
                | Self::NoDevice {
                    was_named: false,
                    ..
                }
                | Self::NoPipelines { .. }
                | Self::FrameLength { .. }
                | Self::Neighbour
                | Self::Reproducer(_)
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LayerMessage {
    pub is_error: bool,
    pub text: String,
}

/// Takes notices, from any thread, to whoever shows them.
#[derive(Clone)]
pub struct Notices {
    show: Arc<dyn Fn(Notice) + Send + Sync>,
    layer_errors: Arc<AtomicU64>,
}

impl Notices {
    pub fn new(show: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self {
            show: Arc::new(show),
            layer_errors: Arc::default(),
        }
    }

    pub fn send(&self, notice: Notice) {
        if matches!(&notice, Notice::Layer(message) if message.is_error) {
            self.layer_errors.fetch_add(1, Ordering::Relaxed);
        }
        (self.show)(notice);
    }

    /// The errors that the validation layer has reported so far, in any process.
    pub fn layer_errors(&self) -> u64 {
        self.layer_errors.load(Ordering::Relaxed)
    }
}
