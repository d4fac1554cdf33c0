//! Choosing a loop count, and keeping a given one away from the watchdog.

use super::Stopwatch;
use crate::model::unsupported::Unsupported;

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
        // Until the loops, and not the fixed cost, make up most of the time.
        while loops < max_loops && ns < (3.0 * single).clamp(TARGET_NS / 4.0, WATCHDOG_NS / 4.0) {
            loops = loops.saturating_mul(4).min(max_loops);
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

    /// Whether this many loops may be submitted. One round has run already.
    pub fn check_watchdog(&self, loops: u32) -> Result<(), Unsupported> {
        if loops > 1 && self.at(loops) > WATCHDOG_NS {
            return Err(Unsupported::Watchdog {
                loops,
                seconds: self.at(loops) / 1e9,
                safe_loops: self.loops_in(WATCHDOG_NS * 0.7) as u32,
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
