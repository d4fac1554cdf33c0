//! The reference kernel of a run, which shows the device's speed.

use anyhow::Result;

use super::bench::Bench;
use super::watch::Watch;
use crate::measure::clock::Clock;
use crate::measure::stats::quantile;
use crate::model::device::Kind;
use crate::model::notice::Notice;
use crate::model::outcome::Outcome;
use crate::model::program::{PipelineId, Program};
use crate::model::timing::Reading;
use crate::shader::job::Job;
use crate::workload::harness::{Constants, HELPER_WORKGROUP};

/// For each loop of an invocation of shaders/harness/clock.hlsl.
const ADDS: f64 = 256.0;
/// What the device does between requests is this many readings long. A request waits for it.
const FILLER_READINGS: u32 = 4;

#[derive(Default)]
pub struct Reference {
    pipeline: Option<PipelineId>,
    pub clock: Option<Clock>,
    /// What became of the kernel, if it broke down.
    pub fault: Option<Outcome>,
}

fn groups(bench: &Bench) -> u32 {
    match bench.limits.kind {
        Kind::Cpu => 1 << 6,
        _ => 1 << 12,
    }
}

/// Brings the device up to speed, unless that has been done.
pub fn start(bench: &mut Bench) -> Result<()> {
    if bench.reference.pipeline.is_some() || !bench.limits.timestamps {
        return Ok(());
    }
    let job = Job::helper(bench.builder.tools().preferred(), "clock", &[]);
    bench.reference.pipeline = Some(bench.helper(&job)?);
    let max_loops = bench.max_loops();
    let started = Clock::start(&mut Watch::new(bench, None, |_, _| Vec::new()), max_loops);
    match started {
        Ok(clock) => {
            // On a CPU, it would only take cores from the host's work.
            if bench.limits.kind != Kind::Cpu {
                let filler = program(bench, clock.loops() * FILLER_READINGS);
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
        groups: groups(bench),
        loops,
        ..Constants::default()
    };
    let pipeline = bench.reference.pipeline;
    let step = pipeline.map(|pipeline| constants.dispatch(pipeline, bench.limits));
    bench.program(Vec::new(), Vec::from_iter(step))
}

fn adds_per_second(bench: &Bench, speed: f64) -> f64 {
    speed * f64::from(groups(bench) * HELPER_WORKGROUP) * ADDS
}

/// The best of the run so far, in adds a second.
pub fn best(bench: &Bench) -> Option<f64> {
    let clock = bench.reference.clock.as_ref()?;
    Some(adds_per_second(bench, clock.best()))
}

/// Sums up the speeds that the clock gave for some rounds.
pub fn reading(bench: &Bench, speeds: &[f64]) -> Option<Reading> {
    let clock = bench.reference.clock.as_ref()?;
    Some(Reading {
        adds_per_second: adds_per_second(bench, quantile(speeds.iter().copied(), 0.5)),
        noise: clock.noise(),
    })
}
