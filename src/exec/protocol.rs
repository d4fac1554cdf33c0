//! What passes between the program and the child process that holds the device.

use serde::{Deserialize, Serialize};

use super::{Created, Fault};
use crate::model::device::info::{DeviceInfo, WantedDevice};
use crate::model::outcome::notice::LayerMessage;
use crate::model::program::{Extras, PipelineId, PipelineSpec, Program, Ran};

/// The argument of the child process.
pub const ROLE: &str = "--device-worker";

#[derive(Clone, Serialize, Deserialize)]
pub struct Opening {
    pub device: WantedDevice,
    pub validation_layer: bool,
    pub extras: Extras,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Always the first.
    Open(Opening),
    CreatePipelines(Vec<PipelineSpec>),
    /// Gets no reply.
    DestroyPipelines(Vec<PipelineId>),
    /// Gets a reply for each, up to the first that fails.
    Run(Vec<Program>),
    /// Gets no reply.
    KeepBusy(Option<Program>),
    /// Gets no reply.
    ReadTimestampPeriod,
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
    Ran(Ran),
    Failed(Fault),

    /// Sent ahead of a reply, so that it arrives even if the driver crashes next.
    Layer(LayerMessage),
    /// Sent ahead of a reply: a crash before that reply is likely for want of memory.
    LowOnMemory,
}
