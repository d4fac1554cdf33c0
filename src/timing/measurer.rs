//! What times the kernels of one comparison: it holds the device at speed, looks out for other
//! programs, and calibrates.

use anyhow::Result;

use super::timer::{CLOCK_GROUPS, Timer};
use super::watch::Watch;
use crate::check::checker::Checker;
use crate::contest::Contest;
use crate::contest::candidate::Candidate;
use crate::context::device::Context;
use crate::context::error::StepError;
use crate::measure::calibrate::{Cost, common_loops};
use crate::measure::clock::Clock;
use crate::measure::neighbour::{self, Gaps};
use crate::model::axes::Work;
use crate::model::device::Kind;
use crate::model::outcome::notice::Notice;
use crate::model::program::{PipelineId, Program};
use crate::model::trial::Trial;
use crate::workload;
use crate::workload::harness::Helper;
use crate::workload::interface::{Kernel, Pass};
use crate::workload::outline::Outline;

/// The most workgroups in one dispatch of the clock's kernel.
const MAX_CLOCK_GROUPS: u64 = 1 << 24;
/// A CPU's speed goes with its other work, and is hardly worth waiting for.
const CPU_PATIENCE: f64 = 0.1;
/// What the device does between requests is this many readings long. A request waits for it.
const FILLER_READINGS: u32 = 4;

pub struct Measurer<'m, 'a> {
    pub context: &'m mut Context<'a>,
    pub checker: &'m mut Checker,
    pub(super) timer: &'m mut Timer,
    pub work: Work,
    /// None where they are calibrated.
    pub(super) loops: Option<u32>,
    /// All that the comparison has had.
    pub(super) pipelines: &'m [PipelineId],
}

impl<'m, 'a> Measurer<'m, 'a> {
    pub fn new(
        context: &'m mut Context<'a>,
        checker: &'m mut Checker,
        timer: &'m mut Timer,
        contest: &Contest,
        pipelines: &'m [PipelineId],
    ) -> Self {
        Self {
            context,
            checker,
            timer,
            work: contest.work,
            loops: contest.loops,
            pipelines,
        }
    }

    pub fn outline(&self) -> &'static Outline {
        workload::of(&self.work).outline()
    }

    pub fn trial(&self, loops: u32) -> Trial {
        self.context.plan.trial(&self.work, loops)
    }

    pub fn fork_rng(&mut self) -> fastrand::Rng {
        self.timer.rng.fork()
    }

    /// A stopwatch whose kernels are these, in order.
    pub fn watch(&mut self, work: &Work, kernels: Vec<Kernel>) -> Watch<'_, 'a> {
        let trial = self.context.plan.trial(work, 1);
        let limits = self.context.limits;
        Watch::new(
            self.context,
            self.timer,
            Some(trial),
            move |kernel, loops| {
                let trial = Trial { loops, ..trial };
                workload::of(&trial.work).program(&kernels[kernel], &trial, Pass::Timed, limits)
            },
        )
    }

    /// One that runs the clock's kernel alone.
    fn clock_watch(&mut self) -> Watch<'_, 'a> {
        Watch::new(self.context, self.timer, None, |_, _| Program::default())
    }

    /// Brings the device up to speed, unless that has been done.
    pub fn start_clock(&mut self) -> Result<()> {
        let limits = self.context.limits;
        if self.timer.clock_kernel.is_some() || !limits.timestamps {
            return Ok(());
        }
        self.timer.clock_kernel = Some(self.context.helper(&Helper("clock", Vec::new()))?);
        let is_cpu = limits.kind == Kind::Cpu;
        let patience = if is_cpu { CPU_PATIENCE } else { 1.0 };
        let [columns, rows] = limits.max_groups.map(u64::from);
        let max_loops = ((columns * rows).min(MAX_CLOCK_GROUPS) as u32 / CLOCK_GROUPS).max(1);
        let started = Clock::start(&mut self.clock_watch(), max_loops, patience);
        match started {
            Ok(clock) => {
                // On a CPU, it would only take cores from the host's work.
                if !is_cpu {
                    let loops = clock.loops_of(FILLER_READINGS);
                    let mut filler = self.timer.clock_program(self.context, loops);
                    filler.label = "clock (filler)".into();
                    self.context.dispatcher.keep_busy(Some(filler));
                }
                self.timer.clock = Some(clock);
            }
            Err(error) => self.timer.give_up_clock(self.context, error.outcome()?),
        }
        Ok(())
    }

    /// A CPU's other work shows in its clock, and no dispatch on it is short.
    pub(super) fn can_see_neighbour(&self) -> bool {
        self.context.limits.kind != Kind::Cpu && self.timer.clock.is_some()
    }

    /// Before a comparison. On a calm device, the look after the last one serves.
    pub fn look_for_neighbour(&mut self) -> Result<()> {
        if !self.timer.sharing.has_looked || self.timer.sharing.gaps.is_some() {
            self.look()?;
        }
        Ok(())
    }

    /// After some timing: whether that was done as if alone, and wasn't.
    pub fn has_neighbour_arrived(&mut self) -> Result<bool> {
        Ok(self.timer.sharing.gaps.is_none() && self.look()?)
    }

    fn look(&mut self) -> Result<bool> {
        if !self.can_see_neighbour() {
            return Ok(false);
        }
        let longest_ns = std::mem::take(&mut self.timer.sharing.longest_ns);
        let found = neighbour::is_present(&mut self.clock_watch(), longest_ns);
        let is_present = found.or_else(|error| error.outcome().map(|_| false))?;
        let sharing = &mut self.timer.sharing;
        sharing.gaps = is_present.then(Gaps::default);
        sharing.has_looked = true;
        if is_present && !std::mem::replace(&mut sharing.has_told, true) {
            self.context.notify(Notice::Neighbour);
        }
        Ok(is_present)
    }

    /// The most loops that calibration may choose.
    fn max_loops(&self) -> u32 {
        match self.outline().has_rounds() {
            true => self.context.limits.max_loops(),
            false => 1,
        }
    }

    /// The loops that these candidates are timed at together.
    pub fn loops_for<'c>(&self, candidates: impl Iterator<Item = &'c Candidate>) -> u32 {
        let costs: Vec<_> = candidates.map(|candidate| candidate.cost).collect();
        (self.loops).unwrap_or_else(|| common_loops(&costs, self.max_loops()))
    }

    /// Finds each candidate's cost, and drops those that `--loops` would take near a watchdog.
    pub fn calibrate(&mut self, contest: &mut Contest) -> Result<()> {
        let most = self.loops.unwrap_or(self.max_loops());
        let work = self.work;
        contest.try_each(|candidate| {
            candidate.cost =
                Cost::measure(&mut self.watch(&work, vec![candidate.kernel()]), 0, most)?;
            let checked = candidate.cost.check_watchdog(self.loops.unwrap_or(1));
            checked.map_err(StepError::kernel)
        })
    }
}
