//! `--validate` for one comparison.

use std::path::Path;

use anyhow::Result;

use super::checker::{self, Checker};
use super::dump::Dump;
use crate::contest::Contest;
use crate::contest::candidate::Candidate;
use crate::context::device::Context;
use crate::context::error::{StepError, StepResult};
use crate::model::outcome::finished::Checked;
use crate::model::trial::Trial;
use crate::plan::Plan;
use crate::workload;

pub struct Validator<'v, 'a> {
    context: &'v mut Context<'a>,
    checker: &'v mut Checker,
    dump: Option<&'v Path>,
    trial: Trial,
    /// How often the trial is run again.
    runs: u32,
}

impl<'v, 'a> Validator<'v, 'a> {
    /// Where loops aren't rounds, each is a run by itself.
    pub fn trial(plan: &Plan, contest: &Contest) -> Trial {
        let trial = plan.trial(&contest.work, contest.loops.unwrap_or(1));
        if workload::of(&contest.work).outline().has_rounds() {
            return trial;
        }
        Trial {
            loops: 1,
            withhold: plan.settings.withhold,
            ..trial
        }
    }

    /// Every candidate is checked, since a timed run may pick any.
    pub fn run(
        context: &'v mut Context<'a>,
        checker: &'v mut Checker,
        contest: &mut Contest,
        dump: Option<&'v Path>,
    ) -> Result<()> {
        let trial = Self::trial(context.plan, contest);
        let mut validator = Self {
            context,
            checker,
            dump,
            trial,
            runs: (contest.loops.filter(|&loops| loops != trial.loops)).unwrap_or(0),
        };
        for entry in contest.live_entries() {
            // From the last, so that the dump ends up with the first candidate's output, or else
            // with that of the one that failed.
            for index in (0..entry.candidates.len()).rev() {
                if !entry.try_one(index, |it| validator.check(it))? && entry.has_failed() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn check(&mut self, candidate: &mut Candidate) -> StepResult<()> {
        let trial = self.trial;
        let (checked, mismatch) = (self.checker).find_mismatch(self.context, candidate, &trial)?;
        self.dump(candidate, &trial)?;
        candidate.checked = Checked {
            loops: candidate.checked.loops,
            ..checked
        };
        if mismatch.is_some() {
            self.context.distrust_state();
        }
        // A short trial's mismatch explains a fault better, so it comes first.
        let mut others = self.checker.short(self.context, candidate, &trial.work);
        if others.is_ok() && mismatch.is_none() {
            others = self.check_again(candidate);
        }
        if let Err(StepError::Kernel(outcome)) = &others
            && let Some(failed) = outcome.trial()
        {
            self.dump(candidate, failed)?;
        }
        others?;
        match mismatch {
            Some(mismatch) => Err(checker::wrong(self.context, candidate, mismatch)),
            None => candidate.check_simulated(),
        }
    }

    fn dump(&mut self, candidate: &Candidate, trial: &Trial) -> StepResult<()> {
        let Some(folder) = self.dump else {
            return Ok(());
        };
        let id = &candidate.label;
        Dump { folder, id }.pass(self.context, &self.checker.expected(trial))
    }

    /// A race between workgroups may show once in many runs.
    ///
    /// A total that is left over from the same input is right. So half as many runs follow on three
    /// inputs in turn, which keep out of step with the state's two banks.
    fn check_again(&mut self, candidate: &Candidate) -> StepResult<()> {
        let runs = self.runs as usize;
        let mut right = [None; 3];
        let in_turn = (0..right.len()).cycle().take(runs / 2);
        for input in std::iter::repeat_n(0, runs).chain(in_turn) {
            let trial = Trial {
                seed_word: self.trial.seed_word.wrapping_add(input as u32),
                ..self.trial
            };
            right[input] =
                Some(
                    self.checker
                        .again(self.context, candidate, &trial, right[input])?,
                );
        }
        Ok(())
    }
}
