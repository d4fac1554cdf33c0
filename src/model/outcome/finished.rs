//! A case that has ended, with what each stage found.

use super::Outcome;
use super::timing::Timing;
use super::warning::Warning;
use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::case::form::Form;
use crate::model::case::schedule::Schedule;
use crate::model::device::unsupported::Unsupported;
use crate::model::program::PipelineReport;
use crate::model::program::assumption::Assumption;
use crate::model::program::build::{Module, Shader};
use crate::model::program::checksum::Checksum;

#[derive(Clone, Debug)]
pub struct FinishedCase {
    pub work: Work,
    pub variant: String,
    pub outcome: Outcome,
    pub built: Built,
    /// What the simulator found that it counts on.
    pub assumes: Vec<Assumption>,
    /// That of its first shader.
    pub pipeline: Option<PipelineReport>,
    /// The workgroups that a kernel with a schedule is dispatched with.
    pub groups: u32,
    pub checked: Checked,
    pub timing: Option<Timing>,
    /// Why each of its other candidates couldn't run.
    pub left_out: Vec<Unsupported>,
    /// The arguments that run a failed case again.
    pub rerun: Vec<String>,
}

/// What building a kernel gave, as far as it got.
#[derive(Clone, Debug, Default)]
pub struct Built {
    /// None for a case that was skipped before any build.
    pub code: Option<Code>,
    /// The first is the one that a case's statistics are of.
    pub shaders: Vec<Shader>,
    /// `NAME=VALUE` for each define that selects it from the library.
    pub defines: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// What a kernel gave on a run's own input, once it has been run on that.
#[derive(Clone, Copy, Debug)]
pub struct Checked {
    pub loops: u32,
    pub checksum: Option<Checksum>,
    /// That of a sort's values.
    pub values_checksum: Option<Checksum>,
    /// The elements that a compaction kept.
    pub kept: Option<u32>,
}

impl Built {
    pub fn form(&self) -> Option<Form> {
        self.code?.form()
    }

    pub fn schedule(&self) -> Option<Schedule> {
        self.code?.schedule()
    }

    pub fn main_module(&self) -> Option<&Module> {
        self.shaders.first().map(|shader| &shader.body)
    }

    /// That of each module, with `+` between them.
    pub fn sha256(&self) -> Option<String> {
        let each: Vec<_> = self.shaders.iter().map(|it| &*it.body.sha256).collect();
        (!each.is_empty()).then(|| each.join("+"))
    }
}

impl Checked {
    pub fn not_yet(loops: u32) -> Self {
        Self {
            loops,
            checksum: None,
            values_checksum: None,
            kept: None,
        }
    }
}

impl FinishedCase {
    pub fn id(&self) -> String {
        self.work.id(&self.variant)
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut all = self.built.warnings.clone();
        all.extend(self.timing.iter().flat_map(|it| it.warnings.clone()));
        all.extend(self.left_out.iter().cloned().map(Warning::FormLeftOut));
        all
    }
}
