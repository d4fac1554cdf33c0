//! A stopwatch for kernels on the device.

use super::places::Places;
use super::timer::Timer;
use crate::context::device::Context;
use crate::context::error::{StepError, StepResult};
use crate::context::timeline::Purpose;
use crate::measure::clock::{self, Clock};
use crate::measure::neighbour::{self, Neighbour};
use crate::measure::stats::middle_mean;
use crate::measure::{Run, Stopwatch};
use crate::model::outcome::timing::Reading;
use crate::model::program::buffers::BufferName;
use crate::model::program::{Elapsed, Program};
use crate::model::trial::Trial;

/// In each place, a kernel first runs so often to fill the caches, and then each so often.
const SETTLING_RUNS: usize = 6;
const RUNS_IN_A_PLACE: usize = 8;

/// Its times are taken at the device's best speed and clear of other programs, as far as they can be.
pub struct Watch<'w, 'a> {
    context: &'w mut Context<'a>,
    timer: &'w mut Timer,
    /// The trial whose input the kernels read.
    input: Option<Trial>,
    /// That of a kernel, at a loop count.
    program: Box<dyn Fn(usize, u32) -> Program + 'a>,
    /// For cold times: what is overwritten before each run.
    pub evicts: Option<(BufferName, u64)>,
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
    /// After an error, whether the clock's kernel was running instead.
    clock_failed: bool,
}

impl<'w, 'a> Watch<'w, 'a> {
    pub fn new(
        context: &'w mut Context<'a>,
        timer: &'w mut Timer,
        input: Option<Trial>,
        program: impl Fn(usize, u32) -> Program + 'a,
    ) -> Self {
        Self {
            neighbour: timer.sharing.gaps.map(Neighbour::with),
            evicts: None,
            places: None,
            may_shorten: false,
            context,
            timer,
            input,
            program: Box::new(program),
            purpose: Purpose::WarmUp,
            sampling_for: Purpose::Sample,
            spent_ns: 0,
            last_ns: 0,
            speeds: Vec::new(),
            culprit: 0,
            clock_failed: false,
        }
    }

    /// Brings the buffers back from its places.
    pub fn finish(self) {
        if self.places.is_some() {
            self.context.move_to(0);
        }
    }

    /// What the clock showed between the samples.
    pub fn reading(&self) -> Option<Reading> {
        self.timer.reading(&self.speeds)
    }

    /// Whether a kernel's times have another program's work in them.
    pub fn is_spoiled(&self, kernel: usize) -> bool {
        (self.neighbour.as_ref()).is_some_and(|neighbour| neighbour.has_spoiled(kernel))
    }

    /// Whether they were worked out from shorter dispatches.
    pub fn is_estimated(&self, kernel: usize) -> bool {
        (self.neighbour.as_ref()).is_some_and(|neighbour| neighbour.has_estimated(kernel))
    }

    /// None if the run has no clock, or its kernel breaks down now.
    fn with_clock<T>(
        &mut self,
        step: impl FnOnce(&mut Clock, &mut Self) -> StepResult<T>,
    ) -> StepResult<Option<T>> {
        let Some(mut clock) = self.timer.clock.take() else {
            return Ok(None);
        };
        let done = step(&mut clock, self);
        self.timer.clock = Some(clock);
        match done {
            Err(error) if self.clock_failed => {
                self.timer.give_up_clock(self.context, error.outcome()?);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// A short dispatch is timed in coarse steps, so each time is the mean of the middle half of
    /// its kernel's runs.
    fn time_in_new_place(&mut self, kernels: &[usize], loops: u32) -> StepResult<Vec<Elapsed>> {
        if self.evicts.is_none() {
            let settling = [kernels.first().copied().unwrap_or(0); SETTLING_RUNS];
            let purpose = std::mem::replace(&mut self.purpose, Purpose::WarmUp);
            clock::Device::time(self, &Run::each(&settling, 1), &[])?;
            self.purpose = purpose;
            self.spent_ns += self.last_ns;
        }
        let mut order = Vec::from_iter(0..kernels.len()).repeat(RUNS_IN_A_PLACE);
        // In the caches, a kernel's runs follow one another. On an H100, taking turns with three others made a
        // scan that nearly fills the caches 7% slower than it is alone.
        if self.evicts.is_none() {
            order.sort_unstable();
        }
        let ordered: Vec<_> = order.iter().map(|&index| kernels[index]).collect();
        let mut runs = vec![Vec::new(); kernels.len()];
        for (index, run) in order.into_iter().zip(self.time_here(&ordered, loops)?) {
            runs[index].push(run);
        }
        let times = runs.iter().map(|runs| Elapsed {
            ns: middle_mean(runs.iter().map(|run| run.ns)),
            host_ns: middle_mean(runs.iter().map(|run| run.host_ns)),
            ago_ns: 0,
        });
        Ok(times.collect())
    }

    fn time_here(&mut self, kernels: &[usize], loops: u32) -> StepResult<Vec<Elapsed>> {
        let Some(mut neighbour) = self.neighbour.take() else {
            return neighbour::Device::time_runs(self, &Run::each(kernels, loops));
        };
        let times = neighbour.time_each(self, kernels, loops, self.may_shorten);
        self.timer.sharing.gaps = Some(neighbour.gaps);
        self.neighbour = Some(neighbour);
        times
    }

    fn note_speed(&mut self, speed: f64) {
        self.speeds.push(speed);
        if self.purpose == Purpose::Ceiling {
            let slowest = &mut self.timer.slowest_for_ceilings;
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

    fn time(&mut self, runs: &[Run], readings: &[u32]) -> StepResult<Vec<Elapsed>> {
        let purpose = match self.timer.sharing.gaps {
            Some(_) => Purpose::Shared,
            None => self.purpose,
        };
        let mut programs = Vec::new();
        for run in runs {
            let mut program = self.context.adopt((self.program)(run.kernel, run.loops));
            program.evicts.clone_from(&self.evicts);
            programs.push((program, purpose));
        }
        for &loops in readings {
            programs.push((
                self.timer.clock_program(self.context, loops),
                Purpose::Clock,
            ));
        }
        let input = self.input.as_ref().filter(|_| !runs.is_empty());
        let mut done = Vec::new();
        let ran = self.context.run_on(input, programs, &mut done);
        self.culprit = runs.get(done.len()).map_or(0, |run| run.kernel);
        self.clock_failed = done.len() >= runs.len();
        self.last_ns = done.iter().map(|ran| ran.elapsed.host_ns).sum();
        ran.map(|()| done.iter().map(|ran| ran.elapsed).collect())
    }

    fn discard(&mut self) {
        self.context.dispatcher.timeline.discard_held();
    }
}

impl Stopwatch for Watch<'_, '_> {
    type Error = StepError;

    fn time_each(&mut self, kernels: &[usize], loops: u32) -> StepResult<Vec<Elapsed>> {
        let spent_s = self.now_s();
        let Some(places) = &mut self.places else {
            return self.time_here(kernels, loops);
        };
        places.go_to_next(self.context, &mut self.timer.rng, spent_s)?;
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
