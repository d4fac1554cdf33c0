//! A case on its way through a run: its candidates, and those that have dropped out.

use anyhow::Result;

use super::dispatcher::{StepError, StepResult};
use super::twin::Twin;
use crate::measure::calibrate::Cost;
use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::outcome::finished::{Facts, FinishedCase};
use crate::model::outcome::warning::Warning;
use crate::model::outcome::{Outcome, Status};
use crate::model::program::PipelineId;
use crate::model::program::build::Module;
use crate::model::settings::Mode;
use crate::model::trial::Trial;
use crate::workload::Kernel;

/// One kernel that could stand for a case. Only a tuned search has more than one.
pub struct Candidate {
    pub code: Code,
    pub label: String,
    pub module: Module,
    /// Its [twins](Twin). The first two may be one pipeline, and only floats have the last.
    pub pipeline: PipelineId,
    pub hooked: PipelineId,
    pub preserving: Option<PipelineId>,
    /// How it went wrong in the simulator, which counts if the device finds nothing.
    pub suspicion: Option<Outcome>,
    /// Zero until the kernel has been calibrated.
    pub cost: Cost,
    pub facts: Facts,
}

impl Candidate {
    /// For once the device has found nothing wrong.
    pub fn check_suspicion(&self) -> StepResult<()> {
        let suspicion = self.suspicion.clone();
        suspicion.map_or(Ok(()), |outcome| Err(StepError::Kernel(outcome)))
    }

    /// None if it can't run this trial.
    pub fn kernel_for(&self, trial: &Trial) -> Option<Kernel> {
        let pipeline = match Twin::for_trial(trial) {
            Twin::Plain => self.pipeline,
            Twin::Hooked => self.hooked,
            Twin::Preserving => self.preserving?,
        };
        Some(Kernel {
            pipeline,
            ..self.kernel()
        })
    }

    /// The pipelines besides the one that is timed.
    pub fn twins(&self) -> impl Iterator<Item = PipelineId> {
        let hooked = Some(self.hooked).filter(|&hooked| hooked != self.pipeline);
        hooked.into_iter().chain(self.preserving)
    }

    pub fn kernel(&self) -> Kernel {
        Kernel {
            pipeline: self.pipeline,
            launch: self.facts.launch(),
        }
    }
}

pub struct Entry {
    pub variant: String,
    /// Those still in play. The first is the one that the case would report.
    pub candidates: Vec<Candidate>,
    /// Whether the first candidate has won a race among those in play.
    pub has_winner: bool,
    rejected: Vec<(Outcome, Facts)>,
}

impl Entry {
    pub fn new(variant: String) -> Self {
        Self {
            variant,
            candidates: Vec::new(),
            has_winner: false,
            rejected: Vec::new(),
        }
    }

    pub fn is_live(&self) -> bool {
        !self.candidates.is_empty()
    }

    pub fn has_problem(&self) -> bool {
        self.rejected
            .iter()
            .any(|(outcome, _)| outcome.is_problem())
    }

    pub fn has_failed(&self) -> bool {
        self.rejected
            .iter()
            .any(|(outcome, _)| outcome.status() == Status::Fail)
    }

    /// Records a kernel that never became a candidate.
    pub fn add_rejected(&mut self, outcome: Outcome, facts: Facts) {
        self.rejected.push((outcome, facts));
    }

    /// Takes on the kernels of another entry for the same case.
    pub fn append(&mut self, other: Self) {
        self.candidates.extend(other.candidates);
        self.rejected.extend(other.rejected);
        self.has_winner = false;
    }

    /// Names the winner. The others keep their order, which breaks ties if there is another race.
    pub fn put_first(&mut self, place: usize) {
        self.candidates[..=place].rotate_right(1);
        self.has_winner = true;
    }

    pub fn reject(&mut self, index: usize, outcome: Outcome) {
        let candidate = self.candidates.remove(index);
        self.rejected.push((outcome, candidate.facts));
        self.has_winner = false;
    }

    /// Ends the case with an outcome that the other candidates would share.
    pub fn reject_all(&mut self, outcome: Outcome) {
        self.reject(0, outcome);
        self.candidates.clear();
    }

    /// Takes one candidate through a step. Returns whether it is still in play.
    pub fn try_one(
        &mut self,
        index: usize,
        step: impl FnOnce(&mut Candidate) -> StepResult<()>,
    ) -> Result<bool> {
        let Err(error) = step(&mut self.candidates[index]) else {
            return Ok(true);
        };
        self.reject(index, error.outcome()?);
        Ok(false)
    }

    pub fn try_each(
        &mut self,
        mut step: impl FnMut(&mut Candidate) -> StepResult<()>,
    ) -> Result<()> {
        let mut index = 0;
        while index < self.candidates.len() {
            if self.try_one(index, &mut step)? {
                index += 1;
            }
        }
        Ok(())
    }

    /// The case, once its first candidate has been through every step.
    ///
    /// Under `--validate` it vouches for all of its forms, and so shares the worst outcome.
    /// Otherwise it stands for the best right form, and each form with a problem follows it as
    /// a case of its own.
    pub fn finish(mut self, work: &Work, mode: Mode) -> Vec<FinishedCase> {
        if !self.is_live() || mode == Mode::Validate && self.has_problem() {
            return self.into_worst(work).into_iter().collect();
        }
        let mut cases = vec![FinishedCase {
            work: *work,
            variant: self.variant.clone(),
            outcome: Outcome::Pass,
            facts: self.candidates.swap_remove(0).facts,
        }];
        for (outcome, facts) in self.rejected {
            match (outcome, facts.form) {
                (Outcome::Unsupported(why), _) => {
                    cases[0].facts.warnings.push(Warning::FormLeftOut(why))
                }
                (outcome, form) => cases.push(FinishedCase {
                    work: *work,
                    variant: match (form, facts.schedule) {
                        (None, Some(schedule)) => format!("{}.{}", self.variant, schedule.name()),
                        _ => form.map(|form| form.variant_name()).unwrap_or_default(),
                    },
                    outcome,
                    facts,
                }),
            }
        }
        cases
    }

    /// The case with the gravest outcome of its rejected kernels: the first, among equals.
    pub fn into_worst(self, work: &Work) -> Option<FinishedCase> {
        let rejected = self.rejected.into_iter().rev();
        let (outcome, facts) = rejected.max_by_key(|(outcome, _)| outcome.cause())?;
        Some(FinishedCase {
            work: *work,
            variant: self.variant,
            outcome,
            facts,
        })
    }
}
