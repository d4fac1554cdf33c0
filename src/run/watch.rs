//! Times kernels on the bench, and calibrates them.

use anyhow::Result;

use super::bench::Bench;
use super::dispatcher::{StepError, StepResult};
use super::entry::{Candidate, Entry};
use super::reference;
use super::timeline::Purpose;
use crate::measure::Stopwatch;
use crate::measure::calibrate::Cost;
use crate::measure::clock::Device;
use crate::model::axes::Work;
use crate::model::program::{Elapsed, Step};
use crate::model::timing::Reading;
use crate::model::trial::Trial;
use crate::workload::{self, Kernel};

/// Its times are taken at the device's best speed, as far as that can be held.
pub struct Watch<'w, 'a> {
    bench: &'w mut Bench<'a>,
    /// The trial whose input the kernels read.
    input: Option<Trial>,
    /// The steps of a kernel, at a loop count.
    steps: Box<dyn Fn(usize, u32) -> Vec<Step> + 'a>,
    pub purpose: Purpose,
    /// The purpose once sampling begins.
    pub sampling_for: Purpose,
    /// The host's time for the runs that were kept, and for the last request.
    spent_ns: u64,
    last_ns: u64,
    /// The device's speed in each round since sampling began.
    speeds: Vec<f64>,
    /// After an error, the kernel that was running.
    pub culprit: usize,
    /// After an error, whether the reference was running instead.
    reference_failed: bool,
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
            purpose: Purpose::WarmUp,
            sampling_for: Purpose::Sample,
            spent_ns: 0,
            last_ns: 0,
            speeds: Vec::new(),
            culprit: 0,
            reference_failed: false,
        }
    }

    /// A stopwatch whose kernels are these candidates, in order.
    pub fn over<'c>(
        bench: &'w mut Bench<'a>,
        work: &Work,
        candidates: impl IntoIterator<Item = &'c Candidate>,
    ) -> Self {
        let kernels = candidates.into_iter().map(Candidate::kernel);
        Self::of(bench, work, kernels.collect())
    }

    pub fn of(bench: &'w mut Bench<'a>, work: &Work, kernels: Vec<Kernel>) -> Self {
        let (trial, limits) = (bench.trial(work, 1), bench.limits);
        Self::new(bench, Some(trial), move |kernel, loops| {
            workload::of(&trial.work).steps(&Trial { loops, ..trial }, kernels[kernel], limits)
        })
    }

    /// What the reference showed between the samples.
    pub fn reading(&self) -> Option<Reading> {
        reference::reading(self.bench, &self.speeds)
    }

    fn time_at_speed(&mut self, kernels: &[usize], loops: u32) -> StepResult<Vec<Elapsed>> {
        let Some(mut clock) = self.bench.reference.clock.take() else {
            return self.time(kernels, loops, &[]);
        };
        let timed = clock.time(self, kernels, loops);
        self.bench.reference.clock = Some(clock);
        match timed {
            Ok((times, speed)) => {
                self.speeds.push(speed);
                if self.purpose == Purpose::Ceiling {
                    let slowest = self
                        .bench
                        .reference
                        .slowest_for_ceilings
                        .get_or_insert(speed);
                    *slowest = slowest.min(speed);
                }
                Ok(times)
            }
            Err(error) if self.reference_failed => {
                reference::give_up(self.bench, error.outcome()?);
                self.time(kernels, loops, &[])
            }
            Err(error) => Err(error),
        }
    }
}

impl Device for Watch<'_, '_> {
    type Error = StepError;

    fn time(
        &mut self,
        kernels: &[usize],
        loops: u32,
        references: &[u32],
    ) -> StepResult<Vec<Elapsed>> {
        let mut programs = Vec::new();
        for &kernel in kernels {
            let program = self.bench.program(Vec::new(), (self.steps)(kernel, loops));
            programs.push((program, self.purpose));
        }
        for &loops in references {
            programs.push((reference::program(self.bench, loops), Purpose::Clock));
        }
        let input = self.input.as_ref().filter(|_| !kernels.is_empty());
        let mut done = Vec::new();
        let ran = self.bench.run_on(input, programs, &mut done);
        self.culprit = kernels.get(done.len()).copied().unwrap_or(0);
        self.reference_failed = done.len() >= kernels.len();
        self.last_ns = done.iter().map(|ran| ran.elapsed.host_ns).sum();
        ran.map(|()| done.iter().map(|ran| ran.elapsed).collect())
    }

    fn discard(&mut self) {
        self.bench.dispatcher.timeline.discard_held();
    }
}

impl Stopwatch for Watch<'_, '_> {
    type Error = StepError;

    fn time_each(&mut self, kernels: &[usize], loops: u32) -> StepResult<Vec<Elapsed>> {
        let times = self.time_at_speed(kernels, loops)?;
        self.spent_ns += self.last_ns;
        Ok(times)
    }

    fn now_s(&self) -> f64 {
        self.spent_ns as f64 / 1e9
    }

    fn set_sampling(&mut self, sampling: bool) {
        if sampling {
            self.speeds.clear();
        }
        self.purpose = if sampling {
            self.sampling_for
        } else {
            Purpose::WarmUp
        };
    }
}

/// Finds each candidate's cost, and drops those that `--loops` would take near a watchdog.
pub fn calibrate(bench: &mut Bench, work: &Work, entries: &mut [Entry]) -> Result<()> {
    let loops = bench.loops;
    let most = loops.unwrap_or(bench.max_loops_of(work));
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
