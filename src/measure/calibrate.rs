//! Choosing a loop count, and keeping a given one away from the watchdog.

use super::Stopwatch;
use crate::model::device::unsupported::Unsupported;

/// Long enough for a steady time, and far from any watchdog.
const TARGET_NS: f64 = 3e6;
/// Enough for a latency, which has its fixed cost taken off.
const LATENCY_TARGET_NS: f64 = 0.5e6;
/// The most that calibration lets the slowest variant take.
const SLOWEST_NS: f64 = 100e6;
/// The loops should take this many times as long as the launch, the loads and the stores.
const OVER_FIXED: f64 = 40.0;
/// Windows resets a GPU after 2 s. This leaves room for an estimate that is too low.
pub const WATCHDOG_NS: f64 = 1.5e9;
/// What a refusal advises instead.
pub const ADVISED_NS: f64 = WATCHDOG_NS * 0.7;

/// Calibration's last step takes at least this long, and aims this much higher.
const LAST_STEP_NS: f64 = 0.75e6;
const OVERSHOOT: f64 = 1.15;
/// The shorter of a pair of dispatches takes this long, and this many times a single round's, so
/// that the loads and stores hide behind the loops as they do in a long one.
const PAIR_NS: f64 = 0.35e6;
const PAIR_OVER_SINGLE: f64 = 5.0;
/// The longer takes at least this many times that.
const PAIR_SPREAD: f64 = 1.8;
/// They differ by whole passes of a kernel's unrolled loop, whose last rounds cost more.
const UNROLLED: u32 = 8;

/// A kernel's time as a straight line in its loop count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub fixed_ns: f64,
    loop_ns: f64,
}

impl Cost {
    /// Raises the loops step by step, so that no dispatch is much longer than the one before.
    pub fn measure<S: Stopwatch>(
        watch: &mut S,
        kernel: usize,
        max_loops: u32,
    ) -> Result<Self, S::Error> {
        // Each step is the better of two runs, unless it is long.
        let mut single = best_of(1, watch, kernel, 1)?;
        if single < SLOWEST_NS {
            single = single.min(best_of(1, watch, kernel, 1)?);
        }
        let (mut loops, mut ns) = (1, single);
        // Until the loops, and not the fixed cost, make up most of the time. It goes little
        // further, so that a neighbour has no chance to interrupt.
        let enough_ns = (3.0 * single).clamp(LAST_STEP_NS, WATCHDOG_NS / 4.0);
        while loops < max_loops && ns < enough_ns {
            let growth = (OVERSHOOT * enough_ns / ns).min(4.0);
            loops = ((f64::from(loops) * growth).ceil() as u32).min(max_loops);
            ns = best_of(if ns < SLOWEST_NS { 2 } else { 1 }, watch, kernel, loops)?;
        }
        let slope = if loops == 1 {
            single
        } else {
            (ns - single) / f64::from(loops - 1)
        };
        let loop_ns = slope.max(ns / f64::from(loops) / 100.0).max(1e-3);
        Ok(Self {
            fixed_ns: (single - loop_ns).max(0.0),
            loop_ns,
        })
    }

    /// For loops that each pay the whole cost.
    pub fn of_each_loop(ns: f64) -> Self {
        Self {
            fixed_ns: 0.0,
            loop_ns: ns.max(1e-3),
        }
    }

    pub fn at(&self, loops: u32) -> f64 {
        self.fixed_ns + self.loop_ns * f64::from(loops)
    }

    fn loops_in(&self, ns: f64) -> f64 {
        ((ns - self.fixed_ns) / self.loop_ns).max(1.0)
    }

    /// Two loop counts whose times give the time of `loops`, if that is too long to slip between
    /// a neighbour's turns, and they are shorter. Their difference is free of the fixed cost.
    pub fn short_pair(&self, loops: u32) -> Option<[u32; 2]> {
        let shorter_ns = PAIR_NS.max(PAIR_OVER_SINGLE * self.at(1));
        let least = self.loops_in(shorter_ns).ceil() as u32;
        let longer = self.loops_in((0.95 * SHORT_NS).max(PAIR_SPREAD * shorter_ns)) as u32;
        let longer = longer.max(least.saturating_add(UNROLLED));
        let shorter = longer - (longer - least) / UNROLLED * UNROLLED;
        (longer < loops && self.at(loops) > SHORT_NS).then_some([shorter, longer])
    }

    /// Whether this many loops may be submitted. One round has run already.
    pub fn check_watchdog(&self, loops: u32) -> Result<(), Unsupported> {
        if loops > 1 && self.at(loops) > WATCHDOG_NS {
            return Err(Unsupported::Watchdog {
                loops,
                seconds: self.at(loops) / 1e9,
                safe_loops: self.loops_in(ADVISED_NS) as u32,
            });
        }
        Ok(())
    }
}

/// The shortest of some runs.
fn best_of<S: Stopwatch>(
    runs: usize,
    watch: &mut S,
    kernel: usize,
    loops: u32,
) -> Result<f64, S::Error> {
    let runs = watch.time_each(&vec![kernel; runs], loops)?;
    Ok(runs.iter().map(|run| run.ns).min().unwrap_or(0) as f64)
}

/// One count for all the kernels being compared. It is cut to three significant bits, so that
/// runs mostly agree on it, and differ little in their share of fixed cost where they don't.
pub fn common_loops(costs: &[Cost], max_loops: u32) -> u32 {
    loops_to_fill(TARGET_NS, costs, max_loops)
}

/// The same for one tile by itself.
pub fn latency_loops(costs: &[Cost], max_loops: u32) -> u32 {
    loops_to_fill(LATENCY_TARGET_NS, costs, max_loops)
}

fn loops_to_fill(target_ns: f64, costs: &[Cost], max_loops: u32) -> u32 {
    let fastest = costs
        .iter()
        .map(|cost| cost.loops_in(target_ns.max(OVER_FIXED * cost.fixed_ns)))
        .fold(1.0, f64::max);
    let ceiling = costs
        .iter()
        .map(|cost| cost.loops_in(SLOWEST_NS))
        .fold(f64::from(max_loops), f64::min);
    let loops = fastest.min(ceiling) as u32;
    let dropped = loops.ilog2().saturating_sub(2);
    loops >> dropped << dropped
}

/// NVIDIA's driver lets a submission run for 1 ms before it switches away.
pub const SHORT_NS: f64 = 0.95e6;
