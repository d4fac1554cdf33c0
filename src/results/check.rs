//! What `check` found, as `--json` saves it and as it is shown.

use serde::{Deserialize, Serialize};

use super::file::Device;
use crate::model::outcome::{Cause, Status};

/// The value of a report's `command`.
pub const COMMAND: &str = "check";
/// The `expect` of a buffer that is never compared.
pub const ANYTHING: &str = "anything";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub command: String,
    pub version: String,
    pub file: String,
    pub status: Status,
    /// Those that were simulated.
    pub widths: Vec<u32>,
    /// Of the whole job, in the simulator.
    pub runs: u32,
    pub seed: u64,
    /// The assumptions that were accepted.
    pub assumed: Vec<String>,
    pub dispatches: Vec<DispatchRecord>,
    pub buffers: Vec<BufferRecord>,
    pub findings: Vec<Finding>,
    pub device: Option<Device>,
    /// Those at which the device ran it.
    pub device_widths: Vec<u32>,
    /// Why no device ran it.
    pub not_run: Option<String>,
    pub times: Vec<Time>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DispatchRecord {
    pub shader: String,
    pub entry: String,
    pub compiler: String,
    pub groups: [u32; 3],
    pub workgroup: [u32; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BufferRecord {
    pub name: String,
    pub elements: u64,
    pub element_bytes: u32,
    pub fill: String,
    /// None for one that no dispatch writes.
    pub expect: Option<String>,
    /// The elements that were written in a run that came to its end.
    pub written: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Race,
    Overrun,
    Barrier,
    UndefinedValue,
    UndefinedBehaviour,
    EndlessLoop,
    NeverWritten,
    /// An output isn't the expected one.
    Unexpected,
    /// It changes with the order of execution.
    Order,
    /// It changes with the width.
    Width,
    Device,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    pub cause: Cause,
    /// The one without which it shows.
    pub assumption: Option<String>,
    pub message: String,
    pub variable: Option<String>,
    /// `file:line`, or just the file.
    pub location: String,
    pub sides: Vec<Side>,
    /// Those at which it shows.
    pub widths: Vec<u32>,
    /// The run that the message and the sides are from.
    pub run: String,
    pub help: Option<String>,
}

/// An invocation that has a part in a finding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Side {
    pub location: String,
    /// From 1.
    pub dispatch: usize,
    pub workgroup: [u32; 3],
    pub subgroup: u32,
    pub lane: u32,
    /// The same in words, with what it does.
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Time {
    pub width: u32,
    /// From 1; None for the whole job.
    pub dispatch: Option<usize>,
    pub median_ns: f64,
    pub interval_ns: [f64; 2],
    pub samples_ns: Vec<u64>,
    pub warnings: Vec<String>,
}

impl Report {
    /// Whether it has outputs, all of which may hold anything.
    pub fn compared_nothing(&self) -> bool {
        let mut expected = self.buffers.iter().flat_map(|it| &it.expect).peekable();
        expected.peek().is_some() && expected.all(|it| it == ANYTHING)
    }

    /// Whether it has all that an earlier one had to tell. The simulator's findings can be had again.
    pub fn supersedes(&self, old: &Self) -> bool {
        let label = |report: &Self| report.device.as_ref().map(Device::label);
        let has_own = |report: &Self| report.findings.iter().any(|it| it.kind == Kind::Device);
        let is_alike = label(self) == label(old) && self.work() == old.work();
        old.command == COMMAND
            && old.file == self.file
            && (old.times.is_empty() || is_alike && !self.times.is_empty())
            && (!has_own(old) || is_alike && has_own(self))
    }

    fn work(&self) -> Vec<(&str, [u32; 3])> {
        let all = self.dispatches.iter();
        all.map(|it| (it.entry.as_str(), it.groups)).collect()
    }
}
