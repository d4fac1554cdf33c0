//! Times kernels on the bench, and calibrates them.

use anyhow::Result;

use super::bench::Bench;
use super::dispatcher::{StepError, StepResult};
use super::entry::{Candidate, Entry};
use super::places::Places;
use super::reference;
use super::timeline::Purpose;
use crate::measure::calibrate::Cost;
use crate::measure::clock::{self, Clock};
use crate::measure::neighbour::{self, Neighbour};
use crate::measure::stats::middle_mean;
use crate::measure::{Run, Stopwatch};
use crate::model::axes::Work;
use crate::model::outcome::timing::Reading;
use crate::model::program::{Elapsed, Step};
use crate::model::trial::Trial;
use crate::workload::{self, Kernel};

/// In each place, a kernel first runs so often to fill the caches, and then each so often.
const SETTLING_RUNS: usize = 6;
const RUNS_IN_A_PLACE: usize = 8;

/// Its times are taken at the device's best speed and clear of other programs, as far as they can be.
pub struct Watch<'w, 'a> {
    bench: &'w mut Bench<'a>,
    /// The trial whose input the kernels read.
    input: Option<Trial>,
    /// The steps of a kernel, at a loop count.
    steps: Box<dyn Fn(usize, u32) -> Vec<Step> + 'a>,
    /// What runs before each kernel, outside its time.
    pub setup: Vec<Step>,
    /// If there are any, each round goes to the next, and runs its kernels several times.
    pub places: Option<Places>,
    /// Whether, beside a neighbour, fewer loops may stand in for those that are asked for.
    pub may_shorten: bool,
    /// None while the device is ours alone.
    neighbour: Option<Neighbour>,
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
            neighbour: bench.sharing.gaps.map(Neighbour::with),
            setup: Vec::new(),
            places: None,
            may_shorten: false,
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

    /// One with no kernels, which runs the reference alone.
    pub fn for_reference(bench: &'w mut Bench<'a>) -> Self {
        Self::new(bench, None, |_, _| Vec::new())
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

    /// Brings the bench back from its places.
    pub fn finish(self) {
        if self.places.is_some() {
            self.bench.move_to(0);
        }
    }

    /// What the reference showed between the samples.
    pub fn reading(&self) -> Option<Reading> {
        reference::reading(self.bench, &self.speeds)
    }

    /// Whether a kernel's times have another program's work in them.
    pub fn is_spoiled(&self, kernel: usize) -> bool {
        (self.neighbour.as_ref()).is_some_and(|neighbour| neighbour.has_spoiled(kernel))
    }

    /// Whether they were worked out from shorter dispatches.
    pub fn is_estimated(&self, kernel: usize) -> bool {
        (self.neighbour.as_ref()).is_some_and(|neighbour| neighbour.has_estimated(kernel))
    }

    /// None if the run has no reference kernel, or that breaks down now.
    fn with_clock<T>(
        &mut self,
        step: impl FnOnce(&mut Clock, &mut Self) -> StepResult<T>,
    ) -> StepResult<Option<T>> {
        let Some(mut clock) = self.bench.reference.clock.take() else {
            return Ok(None);
        };
        let done = step(&mut clock, self);
        self.bench.reference.clock = Some(clock);
        match done {
            Err(error) if self.reference_failed => {
                reference::give_up(self.bench, error.outcome()?);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// A short dispatch is timed in coarse steps, so each time is the mean of the middle half of
    /// its kernel's runs.
    fn time_in_new_place(&mut self, kernels: &[usize], loops: u32) -> StepResult<Vec<Elapsed>> {
        if self.setup.is_empty() {
            let settling = [kernels.first().copied().unwrap_or(0); SETTLING_RUNS];
            let purpose = std::mem::replace(&mut self.purpose, Purpose::WarmUp);
            clock::Device::time(self, &Run::each(&settling, 1), &[])?;
            self.purpose = purpose;
            self.spent_ns += self.last_ns;
        }
        let all = self.time_here(&kernels.repeat(RUNS_IN_A_PLACE), loops)?;
        let times = (0..kernels.len()).map(|place| {
            let runs = || all[place..].iter().step_by(kernels.len());
            Elapsed {
                ns: middle_mean(runs().map(|run| run.ns)),
                host_ns: middle_mean(runs().map(|run| run.host_ns)),
                ago_ns: 0,
            }
        });
        Ok(times.collect())
    }

    fn time_here(&mut self, kernels: &[usize], loops: u32) -> StepResult<Vec<Elapsed>> {
        let Some(mut neighbour) = self.neighbour.take() else {
            return neighbour::Device::time_runs(self, &Run::each(kernels, loops));
        };
        let times = neighbour.time_each(self, kernels, loops, self.may_shorten);
        self.bench.sharing.gaps = Some(neighbour.gaps);
        self.neighbour = Some(neighbour);
        times
    }

    fn note_speed(&mut self, speed: f64) {
        self.speeds.push(speed);
        if self.purpose == Purpose::Ceiling {
            let slowest = &mut self.bench.reference.slowest_for_ceilings;
            *slowest = Some(slowest.map_or(speed, |slowest| slowest.min(speed)));
        }
    }
}

impl neighbour::Device for Watch<'_, '_> {
    type Error = StepError;

    fn time_runs(&mut self, runs: &[Run]) -> StepResult<Vec<Elapsed>> {
        let times = match self.with_clock(|clock, watch| clock.time(watch, runs))? {
            Some((times, speed)) => {
                self.note_speed(speed);
                times
            }
            None => clock::Device::time(self, runs, &[])?,
        };
        self.spent_ns += self.last_ns;
        Ok(times)
    }

    fn is_interrupted(&mut self, ns: f64) -> StepResult<bool> {
        let found = self.with_clock(|clock, watch| clock.is_interrupted(watch, ns))?;
        Ok(found == Some(true))
    }
}

impl clock::Device for Watch<'_, '_> {
    type Error = StepError;

    fn time(&mut self, runs: &[Run], references: &[u32]) -> StepResult<Vec<Elapsed>> {
        let purpose = match self.bench.sharing.gaps {
            Some(_) => Purpose::Shared,
            None => self.purpose,
        };
        let mut programs = Vec::new();
        for run in runs {
            let steps = (self.steps)(run.kernel, run.loops);
            programs.push((self.bench.program(self.setup.clone(), steps), purpose));
        }
        for &loops in references {
            programs.push((reference::program(self.bench, loops), Purpose::Clock));
        }
        let input = self.input.as_ref().filter(|_| !runs.is_empty());
        let mut done = Vec::new();
        let ran = self.bench.run_on(input, programs, &mut done);
        self.culprit = runs.get(done.len()).map_or(0, |run| run.kernel);
        self.reference_failed = done.len() >= runs.len();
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
        let spent_s = self.now_s();
        let Some(places) = &mut self.places else {
            return self.time_here(kernels, loops);
        };
        places.go_to_next(self.bench, spent_s)?;
        self.time_in_new_place(kernels, loops)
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
