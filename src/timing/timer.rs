//! What a run has learned of the device's speed, and of other programs on it.

use crate::context::device::Context;
use crate::measure::clock::Clock;
use crate::measure::neighbour::Gaps;
use crate::measure::stats::quantile;
use crate::model::outcome::Outcome;
use crate::model::outcome::notice::Notice;
use crate::model::outcome::timing::{Ceilings, Reading};
use crate::model::program::{PipelineId, Program};
use crate::workload::harness::{Constants, HELPER_WORKGROUP};

/// In an invocation of shaders/harness/clock.hlsl.
const ADDS: f64 = 512.0;
/// The workgroups of what the clock calls one loop.
pub const CLOCK_GROUPS: u32 = 16;

pub struct Timer {
    pub(super) rng: fastrand::Rng,
    pub(super) clock_kernel: Option<PipelineId>,
    pub(super) clock: Option<Clock>,
    pub(super) sharing: Sharing,
    /// The slowest reading after a ceiling's run, since [`Self::take_ceilings_speed`].
    pub(super) slowest_for_ceilings: Option<f64>,
    /// As far as they have been measured.
    pub ceilings: Vec<Ceilings>,
    /// What became of the clock's kernel, if it broke down.
    pub clock_fault: Option<Outcome>,
}

#[derive(Default)]
pub struct Sharing {
    /// What gets between the turns of a neighbour, if the last look found one.
    pub gaps: Option<Gaps>,
    /// The longest sample since the last look.
    pub longest_ns: f64,
    pub has_looked: bool,
    pub has_told: bool,
}

fn adds_per_second(speed: f64) -> f64 {
    speed * f64::from(CLOCK_GROUPS * HELPER_WORKGROUP) * ADDS
}

impl Timer {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: fastrand::Rng::with_seed(seed),
            clock_kernel: None,
            clock: None,
            sharing: Sharing::default(),
            slowest_for_ceilings: None,
            ceilings: Vec::new(),
            clock_fault: None,
        }
    }

    /// The best of the run so far, in adds a second.
    pub fn best_speed(&self) -> Option<f64> {
        Some(adds_per_second(self.clock.as_ref()?.best()))
    }

    /// Adds a second, as a share of that best.
    pub(super) fn share_of_best(&self, adds_per_second: Option<f64>) -> Option<f64> {
        Some(adds_per_second? / self.best_speed()?)
    }

    /// In adds a second.
    pub(super) fn take_ceilings_speed(&mut self) -> Option<f64> {
        self.slowest_for_ceilings.take().map(adds_per_second)
    }

    /// Sums up the speeds that the clock gave for some rounds.
    pub(super) fn reading(&self, speeds: &[f64]) -> Option<Reading> {
        Some(Reading {
            noise: self.clock.as_ref()?.noise(),
            adds_per_second: adds_per_second(quantile(speeds.iter().copied(), 0.5)),
        })
    }

    pub(super) fn clock_program(&self, context: &Context, loops: u32) -> Program {
        let constants = Constants {
            groups: CLOCK_GROUPS * loops,
            ..Constants::default()
        };
        let step = (self.clock_kernel).map(|pipeline| constants.dispatch(pipeline, context.limits));
        context.program(Vec::from_iter(step))
    }

    /// The rest of the run is timed without it.
    pub(super) fn give_up_clock(&mut self, context: &mut Context, fault: Outcome) {
        context.dispatcher.keep_busy(None);
        context.notify(Notice::NoClock(fault.clone()));
        self.clock = None;
        self.clock_fault = Some(fault);
    }
}
