//! One kernel that could stand for a case, with what each stage has found so far.

use crate::context::error::{StepError, StepResult};
use crate::context::twin::{Twin, Twins};
use crate::measure::calibrate::Cost;
use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::outcome::Outcome;
use crate::model::outcome::finished::{Built, Checked, FinishedCase};
use crate::model::outcome::timing::Timing;
use crate::model::program::PipelineReport;
use crate::model::program::assumption::Assumption;
use crate::model::trial::Trial;
use crate::workload::interface::{Groups, Kernel};

pub struct Candidate {
    pub code: Code,
    /// Its case's id.
    pub label: String,
    pub built: Built,
    /// What the simulator found that it counts on.
    pub assumes: Vec<Assumption>,
    /// How it went wrong in the simulator, which counts if the device finds nothing.
    pub simulated_fault: Option<Outcome>,
    pub twins: Twins,
    pub pipeline: Option<PipelineReport>,
    /// The counts of workgroups that it may take, if it has a choice, and the one that it takes.
    pub group_counts: Option<Groups>,
    pub groups: u32,
    /// Zero until it has been calibrated.
    pub cost: Cost,
    pub checked: Checked,
    pub timing: Option<Timing>,
}

impl Candidate {
    pub fn new(code: Code, label: String, loops: u32) -> Self {
        Self {
            code,
            label,
            built: Built::default(),
            assumes: Vec::new(),
            simulated_fault: None,
            twins: Twins::default(),
            pipeline: None,
            group_counts: None,
            groups: 0,
            cost: Cost::default(),
            checked: Checked::not_yet(loops),
            timing: None,
        }
    }

    /// For once the device has found nothing wrong.
    pub fn check_simulated(&self) -> StepResult<()> {
        let fault = self.simulated_fault.clone();
        fault.map_or(Ok(()), |outcome| Err(StepError::Kernel(outcome)))
    }

    /// The one that is timed.
    pub fn kernel(&self) -> Kernel {
        self.twin(Twin::Plain)
    }

    pub fn twin(&self, twin: Twin) -> Kernel {
        Kernel {
            code: self.code,
            pipelines: self.twins.of(twin).into(),
            groups: self.groups,
        }
    }

    /// None if it can't run this trial.
    pub fn kernel_for(&self, trial: &Trial) -> Option<Kernel> {
        Some(self.twin(Twin::for_trial(trial))).filter(|it| !it.pipelines.is_empty())
    }

    pub fn finish(self, work: Work, variant: &str, outcome: Outcome) -> FinishedCase {
        FinishedCase {
            work,
            variant: variant.into(),
            outcome,
            built: self.built,
            assumes: self.assumes,
            pipeline: self.pipeline,
            groups: self.groups,
            checked: self.checked,
            timing: self.timing,
            left_out: Vec::new(),
            rerun: Vec::new(),
        }
    }
}
