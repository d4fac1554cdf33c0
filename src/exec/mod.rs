//! Where a program runs: in a supervised child process, or on a fake for tests.

#[cfg(test)]
pub mod fake;
#[cfg(test)]
pub mod local;
mod protocol;
pub mod server;
pub mod supervised;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::device::info::DeviceInfo;
use crate::model::outcome::Crash;
use crate::model::program::{PipelineId, PipelineReport, PipelineSpec, Program, Ran};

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

    /// Runs programs one after another, without the round trip between them that separate calls
    /// would cost. A fault is that of the first program for which `on_ran` wasn't called.
    fn run(&mut self, programs: &[Program], on_ran: &mut dyn FnMut(Ran)) -> Result<(), Fault>;

    /// Has the device repeat a short program while it waits for the next call, so that its
    /// clocks stay up. That ends with the device, with None, or after a few seconds of waiting.
    fn keep_busy(&mut self, filler: Option<&Program>);

    /// Asks the driver again how long a tick is. Times go by that until the next call.
    fn read_timestamp_period(&mut self);

    /// The first error that the validation layer has reported since this was last called.
    fn take_layer_error(&mut self) -> Option<String>;
}
