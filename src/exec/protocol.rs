//! What passes between the program and the child process that holds the device.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Created, Fault};
use crate::model::checksum::Checksum;
use crate::model::device_info::{DeviceInfo, WantedDevice};
use crate::model::notice::LayerMessage;
use crate::model::program::{Elapsed, PipelineId, PipelineSpec, Program, Slot};

/// The argument of the child process.
pub const ROLE: &str = "--device-worker";

#[derive(Clone, Serialize, Deserialize)]
pub struct Opening {
    pub device: WantedDevice,
    pub validation_layer: bool,
    pub for_trace: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Always the first.
    Open(Opening),
    CreatePipelines(Vec<PipelineSpec>),
    /// Gets no reply.
    DestroyPipelines(Vec<PipelineId>),
    Run(Program),
    Read(Slot, Range<u64>),
    Checksum(Slot, Range<u64>),
    /// The child destroys the device, and ends.
    Close,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Opened(DeviceInfo),
    NotOpened {
        why: String,
        is_bad_input: bool,
    },
    Pipelines(Vec<Created>),
    Ran(Elapsed),
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Checksum(Checksum),
    Failed(Fault),

    /// Sent ahead of a reply, so that it arrives even if the driver crashes next.
    Layer(LayerMessage),
    /// Sent ahead of a reply: a crash before that reply is likely for want of memory.
    LowOnMemory,
}
