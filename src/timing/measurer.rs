//! What times the kernels of one comparison, and calibrates them.

use anyhow::Result;

use super::lookout::Lookout;
use super::timer::Timer;
use super::watch::Watch;
use crate::check::checker::Checker;
use crate::contest::Contest;
use crate::contest::candidate::Candidate;
use crate::context::device::Context;
use crate::context::error::StepError;
use crate::measure::calibrate::{Cost, common_loops};
use crate::model::axes::Work;
use crate::model::program::PipelineId;
use crate::model::trial::Trial;
use crate::workload;
use crate::workload::interface::{Kernel, Pass};
use crate::workload::outline::Outline;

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

    pub fn lookout(&mut self) -> Lookout<'_, 'a> {
        Lookout {
            context: self.context,
            timer: self.timer,
        }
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
