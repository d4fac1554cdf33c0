//! Times kernels on the bench, and calibrates them.

use std::time::Instant;

use anyhow::Result;

use super::bench::Bench;
use super::dispatcher::{Purpose, StepError, StepResult};
use super::entry::{Candidate, Entry};
use crate::measure::Stopwatch;
use crate::measure::calibrate::Cost;
use crate::model::axes::Work;
use crate::model::program::{Elapsed, Step};
use crate::model::trial::Trial;
use crate::workload;

pub struct Watch<'w, 'a> {
    bench: &'w mut Bench<'a>,
    /// The trial whose input the kernels read.
    input: Option<Trial>,
    /// The steps of a kernel, at a loop count.
    steps: Box<dyn Fn(usize, u32) -> Vec<Step> + 'a>,
    origin: Instant,
    pub purpose: Purpose,
    /// After an error, the kernel that was running.
    pub culprit: usize,
}

impl<'w, 'a> Watch<'w, 'a> {
    pub fn new(
        bench: &'w mut Bench<'a>,
        input: Option<Trial>,
        steps: impl Fn(usize, u32) -> Vec<Step> + 'a,
    ) -> Self {
        Self {
            bench,
            input,
            steps: Box::new(steps),
            origin: Instant::now(),
            purpose: Purpose::WarmUp,
            culprit: 0,
        }
    }

    /// A stopwatch whose kernels are these candidates, in order.
    pub fn over<'c>(
        bench: &'w mut Bench<'a>,
        work: &Work,
        candidates: impl IntoIterator<Item = &'c Candidate>,
    ) -> Self {
        let (trial, limits) = (bench.trial(work, 1), bench.limits);
        let pipelines: Vec<_> = candidates
            .into_iter()
            .map(|candidate| candidate.pipeline)
            .collect();
        Self::new(bench, Some(trial), move |kernel, loops| {
            workload::of(&trial.work).steps(&Trial { loops, ..trial }, pipelines[kernel], limits)
        })
    }
}

impl Stopwatch for Watch<'_, '_> {
    type Error = StepError;

    fn time_each(&mut self, kernels: &[usize], loops: u32) -> StepResult<Vec<Elapsed>> {
        let programs = kernels
            .iter()
            .map(|&kernel| self.bench.program(Vec::new(), (self.steps)(kernel, loops)))
            .collect();
        let mut done = Vec::new();
        let ran = self
            .bench
            .run_on(self.input.as_ref(), programs, self.purpose, &mut done);
        self.culprit = kernels.get(done.len()).copied().unwrap_or(0);
        ran.map(|()| done.iter().map(|ran| ran.elapsed).collect())
    }

    fn now_s(&self) -> f64 {
        self.origin.elapsed().as_secs_f64()
    }

    fn set_sampling(&mut self, sampling: bool) {
        self.purpose = if sampling {
            Purpose::Sample
        } else {
            Purpose::WarmUp
        };
    }
}

/// Finds each candidate's cost, and drops those that `--loops` would take near a watchdog.
pub fn calibrate(bench: &mut Bench, work: &Work, entries: &mut [Entry]) -> Result<()> {
    let loops = bench.settings.loops;
    let most = loops.unwrap_or(bench.max_loops());
    for entry in entries {
        entry.try_each(|candidate| {
            candidate.cost = Cost::measure(&mut Watch::over(bench, work, [&*candidate]), 0, most)?;
            candidate
                .cost
                .check_watchdog(loops.unwrap_or(1))
                .map_err(StepError::kernel)
        })?;
    }
    Ok(())
}
