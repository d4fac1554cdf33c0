//! From the outcomes of a run's cases to its exit status.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use crate::error::Exit;
use crate::model::outcome::finished::FinishedCase;
use crate::model::outcome::{Outcome, Status};
use crate::shader::user;
use crate::text::counted;

#[derive(Default)]
pub struct Tally {
    passed: usize,
    failed: usize,
    errors: usize,
    first_error: Option<Outcome>,
    first_unsupported: Option<Outcome>,
    /// For each of the user's kernels: None once it has passed, or else why it was skipped.
    kernels: BTreeMap<String, Option<Outcome>>,
    pub layer_errors: u64,
    /// What became of the kernels that measure the ceilings, if they broke down.
    pub ceilings_fault: Option<Outcome>,
    /// The same for the reference kernel.
    pub clock_fault: Option<Outcome>,
}

impl Tally {
    pub fn add(&mut self, case: &FinishedCase) {
        let outcome = &case.outcome;
        match outcome {
            Outcome::Pass => self.passed += 1,
            Outcome::Wrong { .. }
            | Outcome::Found { .. }
            | Outcome::Crashed(_)
            | Outcome::Hung(_) => self.failed += 1,
            Outcome::Error(_) => {
                self.errors += 1;
                self.first_error.get_or_insert_with(|| outcome.clone());
            }
            Outcome::Unsupported(_) => {
                self.first_unsupported
                    .get_or_insert_with(|| outcome.clone());
            }
        }
        if !user::is_built_in(&case.variant) {
            let skip = self
                .kernels
                .entry(case.variant.clone())
                .or_insert_with(|| Some(outcome.clone()));
            skip.take_if(|_| outcome.status() == Status::Pass);
        }
    }

    /// The status by what has gone wrong, for a run that was cut short.
    pub fn exit_so_far(&self) -> Result<Exit> {
        if self.failed > 0 {
            return Ok(Exit::Wrong);
        }
        if let Some(first) = &self.first_error {
            bail!(
                "{} should have run, and didn't: {first}",
                counted(self.errors, "case")
            );
        }
        check_layer(self.layer_errors)?;
        if let Some(fault) = &self.clock_fault {
            bail!("the device's speed couldn't be followed: {fault}");
        }
        if let Some(fault) = &self.ceilings_fault {
            bail!("the device's ceilings couldn't be measured: {fault}");
        }
        Ok(Exit::Success)
    }

    /// The status of a run that came to its end.
    pub fn exit(&self) -> Result<Exit> {
        if self.exit_so_far()? == Exit::Wrong {
            return Ok(Exit::Wrong);
        }
        match &self.first_unsupported {
            _ if self.passed > 0 => {}
            Some(why) => bail!("every case was skipped: {why}"),
            None => bail!("no case was selected"),
        }
        // The built-in variants passing must not hide that a user's kernel never ran.
        for (name, skip) in &self.kernels {
            if let Some(why) = skip {
                bail!("kernel {name} was skipped in every case: {why}");
            }
        }
        Ok(Exit::Success)
    }
}

pub fn check_layer(errors: u64) -> Result<()> {
    if errors > 0 {
        bail!(
            "the validation layer reported {}",
            counted(errors as usize, "error")
        );
    }
    Ok(())
}
