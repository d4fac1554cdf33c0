//! A case on its way through a run: its candidates, and those that have dropped out.

use anyhow::Result;

use super::candidate::Candidate;
use crate::context::error::StepResult;
use crate::model::axes::Work;
use crate::model::outcome::finished::FinishedCase;
use crate::model::outcome::{Outcome, Status};
use crate::model::settings::Mode;

pub struct Entry {
    work: Work,
    variant: String,
    /// Those still in play. The first is the one that the case would report.
    pub candidates: Vec<Candidate>,
    /// Whether the first candidate has won a race among those in play.
    pub has_winner: bool,
    rejected: Vec<FinishedCase>,
}

impl Entry {
    pub fn new(work: Work, variant: String) -> Self {
        Self {
            work,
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
        self.rejected.iter().any(|it| it.outcome.is_problem())
    }

    pub fn has_failed(&self) -> bool {
        (self.rejected.iter()).any(|it| it.outcome.status() == Status::Fail)
    }

    pub fn add(&mut self, candidate: Candidate, support: Result<(), Outcome>) {
        self.candidates.push(candidate);
        if let Err(outcome) = support {
            self.reject(self.candidates.len() - 1, outcome);
        }
    }

    /// Takes on the kernels of another entry for the same case.
    pub fn append(&mut self, other: Self) {
        self.has_winner &= !other.is_live();
        self.candidates.extend(other.candidates);
        self.rejected.extend(other.rejected);
    }

    /// Names the winner. The others keep their order, which breaks ties if there is another race.
    pub fn put_first(&mut self, place: usize) {
        self.candidates[..=place].rotate_right(1);
        self.has_winner = true;
    }

    pub fn reject(&mut self, index: usize, outcome: Outcome) {
        let candidate = self.candidates.remove(index);
        (self.rejected).push(candidate.finish(self.work, &self.variant, outcome));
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
    /// Where nothing is timed it vouches for all of its forms, and so shares the worst outcome.
    /// Otherwise it stands for the best right form, and each form with a problem follows it as
    /// a case of its own.
    pub fn finish(mut self, mode: Mode) -> Vec<FinishedCase> {
        let shares_worst = match mode {
            Mode::Compile | Mode::Simulate => !self.rejected.is_empty(),
            Mode::Validate => self.has_problem(),
            Mode::Time | Mode::Capture => false,
        };
        if !self.is_live() || shares_worst {
            return self.into_worst().into_iter().collect();
        }
        let winner = self.candidates.swap_remove(0);
        let mut cases = vec![winner.finish(self.work, &self.variant, Outcome::Pass)];
        for mut case in self.rejected {
            if let Outcome::Unsupported(why) = case.outcome {
                cases[0].left_out.push(why);
                continue;
            }
            case.variant = match (case.built.form(), case.built.schedule()) {
                (Some(form), _) => form.variant_name(),
                (None, Some(schedule)) => format!("{}.{}", self.variant, schedule.name()),
                (None, None) => case.variant,
            };
            cases.push(case);
        }
        cases
    }

    /// The gravest of its rejected kernels: the first, among equals.
    pub fn into_worst(self) -> Option<FinishedCase> {
        let rejected = self.rejected.into_iter().rev();
        rejected.max_by_key(|case| case.outcome.cause())
    }
}
