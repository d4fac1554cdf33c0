//! The reference kernel of a run, which shows the device's speed.

use anyhow::Result;

use super::bench::Bench;
use super::watch::Watch;
use crate::measure::clock::Clock;
use crate::measure::stats::quantile;
use crate::model::device::Kind;
use crate::model::outcome::Outcome;
use crate::model::outcome::notice::Notice;
use crate::model::outcome::timing::Reading;
use crate::model::program::{PipelineId, Program};
use crate::shader::job::Job;
use crate::workload::harness::{Constants, HELPER_WORKGROUP};

/// In an invocation of shaders/harness/clock.hlsl.
const ADDS: f64 = 512.0;
/// The workgroups of what the clock calls one loop.
pub const GROUPS: u32 = 16;
/// The most in one dispatch.
const MAX_GROUPS: u64 = 1 << 24;
/// A CPU's speed goes with its other work, and is hardly worth waiting for.
const CPU_PATIENCE: f64 = 0.1;
/// What the device does between requests is this many readings long. A request waits for it.
const FILLER_READINGS: u32 = 4;

#[derive(Default)]
pub struct Reference {
    pipeline: Option<PipelineId>,
    pub clock: Option<Clock>,
    /// The slowest reading after a ceiling's run, since [`take_ceilings_speed`].
    pub slowest_for_ceilings: Option<f64>,
    /// What became of the kernel, if it broke down.
    pub fault: Option<Outcome>,
}

/// Brings the device up to speed, unless that has been done.
pub fn start(bench: &mut Bench) -> Result<()> {
    if bench.reference.pipeline.is_some() || !bench.limits.timestamps {
        return Ok(());
    }
    let job = Job::helper(bench.builder.tools().preferred(), "clock", &[]);
    bench.reference.pipeline = Some(bench.helper(&job)?);
    let is_cpu = bench.limits.kind == Kind::Cpu;
    let patience = if is_cpu { CPU_PATIENCE } else { 1.0 };
    let [columns, rows] = bench.limits.max_groups.map(u64::from);
    let max_loops = ((columns * rows).min(MAX_GROUPS) as u32 / GROUPS).max(1);
    let watch = &mut Watch::for_reference(bench);
    let started = Clock::start(watch, max_loops, patience);
    match started {
        Ok(clock) => {
            // On a CPU, it would only take cores from the host's work.
            if !is_cpu {
                let mut filler = program(bench, clock.loops_of(FILLER_READINGS));
                filler.label = "clock (filler)".into();
                bench.dispatcher.keep_busy(Some(filler));
            }
            bench.reference.clock = Some(clock);
        }
        Err(error) => give_up(bench, error.outcome()?),
    }
    Ok(())
}

/// The rest of the run is timed without it.
pub fn give_up(bench: &mut Bench, fault: Outcome) {
    bench.dispatcher.keep_busy(None);
    let notice = Notice::NoClock(fault.clone());
    bench.dispatcher.notices.send(notice);
    (bench.reference.clock, bench.reference.fault) = (None, Some(fault));
}

pub fn program(bench: &Bench, loops: u32) -> Program {
    let constants = Constants {
        groups: GROUPS * loops,
        ..Constants::default()
    };
    let pipeline = bench.reference.pipeline;
    let step = pipeline.map(|pipeline| constants.dispatch(pipeline, bench.limits));
    bench.program(Vec::new(), Vec::from_iter(step))
}

fn adds_per_second(speed: f64) -> f64 {
    speed * f64::from(GROUPS * HELPER_WORKGROUP) * ADDS
}

/// The best of the run so far, in adds a second.
pub fn best(bench: &Bench) -> Option<f64> {
    let clock = bench.reference.clock.as_ref()?;
    Some(adds_per_second(clock.best()))
}

/// Adds a second, as a share of that best.
pub fn share_of_best(bench: &Bench, adds_per_second: Option<f64>) -> Option<f64> {
    Some(adds_per_second? / best(bench)?)
}

/// In adds a second.
pub fn take_ceilings_speed(bench: &mut Bench) -> Option<f64> {
    let slowest = bench.reference.slowest_for_ceilings.take();
    slowest.map(adds_per_second)
}

/// Sums up the speeds that the clock gave for some rounds.
pub fn reading(bench: &Bench, speeds: &[f64]) -> Option<Reading> {
    let clock = bench.reference.clock.as_ref()?;
    Some(Reading {
        adds_per_second: adds_per_second(quantile(speeds.iter().copied(), 0.5)),
        noise: clock.noise(),
    })
}
