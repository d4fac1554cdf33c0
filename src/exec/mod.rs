//! Where a program runs: in a supervised child process, or on a fake for tests.

#[cfg(test)]
pub mod fake;
mod protocol;
pub mod server;
pub mod supervised;

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::checksum::Checksum;
use crate::model::device_info::DeviceInfo;
use crate::model::outcome::Crash;
use crate::model::program::{Elapsed, PipelineId, PipelineReport, PipelineSpec, Program, Slot};

/// Why a call didn't finish. The device is closed by then, with its pipelines and buffers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Fault {
    Stopped,
    Crashed(Crash),
    Hung(Duration),
    /// Holds the Vulkan call that failed.
    Refused(String),
    /// Holds what couldn't be done. Another device wouldn't have more.
    OutOfMemory(String),
}

/// A pipeline's report, or the call with which the driver refused it.
pub type Created = Result<PipelineReport, String>;

pub trait Executor {
    /// Opens the device, unless it is open. It is the same device every time.
    fn open(&mut self) -> anyhow::Result<DeviceInfo>;

    fn close(&mut self);

    fn create_pipelines(&mut self, specs: &[PipelineSpec]) -> Result<Vec<Created>, Fault>;

    fn destroy_pipelines(&mut self, ids: &[PipelineId]);

    fn run(&mut self, program: &Program) -> Result<Elapsed, Fault>;

    /// Reads from a buffer of the last program.
    fn read(&mut self, buffer: Slot, range: Range<u64>) -> Result<Vec<u8>, Fault>;

    /// Like a read, without the cost of handing the bytes over.
    fn checksum(&mut self, buffer: Slot, range: Range<u64>) -> Result<Checksum, Fault>;

    /// The first error that the validation layer has reported since this was last called.
    fn take_layer_error(&mut self) -> Option<String>;
}
