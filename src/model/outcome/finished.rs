//! A case that has ended, with all that was learned about it.

use super::Outcome;
use super::timing::Timing;
use super::warning::Warning;
use crate::model::axes::Work;
use crate::model::case::form::Form;
use crate::model::case::schedule::Schedule;
use crate::model::program::PipelineReport;
use crate::model::program::assumption::Assumption;
use crate::model::program::build::Module;
use crate::model::program::checksum::Checksum;

#[derive(Clone, Debug)]
pub struct FinishedCase {
    pub work: Work,
    pub variant: String,
    pub outcome: Outcome,
    pub facts: Facts,
}

/// What is known of one kernel, as far as it got.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub form: Option<Form>,
    pub schedule: Option<Schedule>,
    /// The workgroups that a kernel with a schedule is dispatched with.
    pub groups: u32,
    /// The elements that a compaction kept.
    pub kept: Option<u32>,
    /// `NAME=VALUE` for each define that selects this scan from the library.
    pub defines: Vec<String>,
    pub module: Option<Module>,
    pub pipeline: Option<PipelineReport>,
    pub loops: u32,
    pub checksum: Option<Checksum>,
    pub timing: Option<Timing>,
    /// What the simulator found that it counts on.
    pub assumes: Vec<Assumption>,
    pub warnings: Vec<Warning>,
    /// The arguments that run a failed case again.
    pub rerun: Vec<String>,
}

impl Facts {
    /// At device scope: its schedule, and its count of workgroups.
    pub fn launch(&self) -> Option<(Schedule, u32)> {
        self.schedule.map(|schedule| (schedule, self.groups))
    }
}
