//! Times kernels beside another program on the same device.
//!
//! A driver switches to that program in the middle of a dispatch, and the timestamps span the gap.
//! A short dispatch slips between its turns. So a long one is worked out from two short ones where
//! its loops allow, and any that was interrupted is run again.

use std::collections::HashMap;

use super::calibrate::{Cost, SHORT_NS};
use super::stats::median;
use super::{Run, Stopwatch};
use crate::model::program::Elapsed;

/// A neighbour is looked for with dispatches of these lengths. Equal ones can fall into step with
/// its turns, and miss them all. The last is longer than a frame at 60 Hz.
const LOOKS_NS: [f64; 4] = [3e6, 5e6, 8e6, 18e6];
/// A length can be had clean if half of so many dispatches of it are.
const TRIALS: usize = 6;
/// A neighbour that takes a share of a longer dispatch takes that share of this one too.
const LONGEST_TRIAL_NS: f64 = 100e6;
/// A dispatch was interrupted if it is behind its shortest run by this time and this share.
const TURN_NS: f64 = 100e3;
const TURN_SHARE: f64 = 0.015;
const SPOILED_SHARE: f64 = 0.05;
/// The runs that a dispatch needs before its shortest is believed, and the most for one time.
const LEAST_RUNS: u32 = 3;
const MAX_RUNS: u32 = 8;

pub trait Device {
    type Error;

    /// Runs each by itself.
    fn time_runs(&mut self, runs: &[Run]) -> Result<Vec<Elapsed>, Self::Error>;

    /// Runs a dispatch whose time is known to be about this long, and says whether it took longer.
    fn is_interrupted(&mut self, ns: f64) -> Result<bool, Self::Error>;
}

/// Whether there is one that would interrupt dispatches of up to this length.
pub fn is_present<D: Device>(device: &mut D, longest_ns: f64) -> Result<bool, D::Error> {
    let longer = (2.0 * longest_ns).min(2.0 * LONGEST_TRIAL_NS);
    let longer = Some(longer).filter(|&ns| LOOKS_NS.iter().all(|&usual| ns > usual));
    for ns in LOOKS_NS.into_iter().chain(longer) {
        if device.is_interrupted(ns)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_late(ns: u64, shortest: u64) -> bool {
    ns.saturating_sub(shortest) as f64 > TURN_NS.max(TURN_SHARE * shortest as f64)
}

/// Those of the times of one dispatch that aren't late.
pub fn punctual(times: &[u64]) -> Vec<u64> {
    let shortest = times.iter().copied().min().unwrap_or(0);
    Vec::from_iter(times.iter().copied().filter(|&ns| !is_late(ns, shortest)))
}

/// Whether enough of them are late to move their median.
pub fn look_interrupted(times: &[u64]) -> bool {
    4 * punctual(times).len() < 3 * times.len()
}

/// Whether their median is further behind the shortest than a kernel varies by itself.
pub fn look_spoiled(times: &[u64]) -> bool {
    let shortest = times.iter().copied().min().unwrap_or(0) as f64;
    median(times) - shortest > TURN_NS.max(SPOILED_SHARE * shortest)
}

/// The lengths of dispatch that are known to get through, and known not to.
#[derive(Clone, Copy)]
pub struct Gaps {
    clean_ns: f64,
    interrupted_ns: f64,
}

impl Default for Gaps {
    fn default() -> Self {
        Self {
            clean_ns: SHORT_NS,
            interrupted_ns: f64::INFINITY,
        }
    }
}

impl Gaps {
    /// A dispatch that is interrupted every time may well take the same time every time, so its
    /// own runs can't show this.
    fn fit<D: Device>(&mut self, device: &mut D, ns: f64) -> Result<bool, D::Error> {
        let ns = ns.min(LONGEST_TRIAL_NS);
        let (mut clean, mut interrupted) = (0, 0);
        while self.clean_ns < ns && ns < self.interrupted_ns {
            match device.is_interrupted(ns)? {
                true => interrupted += 1,
                false => clean += 1,
            }
            if 2 * clean >= TRIALS {
                self.clean_ns = ns;
            } else if 2 * interrupted > TRIALS {
                self.interrupted_ns = ns;
            }
        }
        Ok(ns <= self.clean_ns)
    }
}

/// What one dispatch has taken so far.
#[derive(Clone, Copy)]
struct Seen {
    shortest: u64,
    runs: u32,
}

/// How a kernel's times were had.
#[derive(Clone, Copy, Default)]
struct Tally {
    times: u32,
    interrupted: u32,
    is_estimated: bool,
}

/// For one set of kernels.
#[derive(Default)]
pub struct Neighbour {
    pub gaps: Gaps,
    seen: HashMap<Run, Seen>,
    costs: HashMap<usize, Cost>,
    tallies: HashMap<usize, Tally>,
}

impl Neighbour {
    pub fn with(gaps: Gaps) -> Self {
        Self {
            gaps,
            ..Self::default()
        }
    }

    /// Whether enough of a kernel's times have the neighbour's work in them to move their median.
    pub fn has_spoiled(&self, kernel: usize) -> bool {
        let tally = self.tallies.get(&kernel);
        tally.is_some_and(|tally| 4 * tally.interrupted > tally.times)
    }

    /// Whether a kernel's times were worked out from shorter dispatches.
    pub fn has_estimated(&self, kernel: usize) -> bool {
        (self.tallies.get(&kernel)).is_some_and(|tally| tally.is_estimated)
    }

    /// What each kernel would take at these loops with the device to itself. `may_shorten` says
    /// that its time is a straight line in the loops, and that the user didn't ask for these.
    pub fn time_each<D: Device>(
        &mut self,
        device: &mut D,
        kernels: &[usize],
        loops: u32,
        may_shorten: bool,
    ) -> Result<Vec<Elapsed>, D::Error> {
        let mut runs = Vec::new();
        for &kernel in kernels {
            let mut counts = vec![loops];
            if may_shorten && let Some(pair) = self.cost(device, kernel, loops)?.short_pair(loops) {
                counts = pair.into();
            }
            runs.extend(counts.into_iter().map(|loops| Run { kernel, loops }));
        }
        let times = self.time_clean(device, &runs)?;

        let mut all = Vec::new();
        let mut timed = runs.into_iter().zip(times);
        while let Some((run, (mut elapsed, mut is_clean))) = timed.next() {
            let tally = self.tallies.entry(run.kernel).or_default();
            if run.loops != loops
                && let Some((longer, (second, is_second_clean))) = timed.next()
            {
                // Too long a first time would make the estimate too short.
                let first = match is_clean {
                    true => elapsed.ns,
                    false => self.seen[&run].shortest,
                };
                let steps = f64::from(loops - longer.loops) / f64::from(longer.loops - run.loops);
                let more = (second.ns.saturating_sub(first) as f64 * steps) as u64;
                elapsed = second;
                elapsed.ns += more;
                elapsed.host_ns += more;
                is_clean &= is_second_clean;
                tally.is_estimated = true;
            }
            tally.times += 1;
            tally.interrupted += u32::from(!is_clean);
            all.push(elapsed);
        }
        Ok(all)
    }

    fn cost<D: Device>(
        &mut self,
        device: &mut D,
        kernel: usize,
        most: u32,
    ) -> Result<Cost, D::Error> {
        if let Some(&cost) = self.costs.get(&kernel) {
            return Ok(cost);
        }
        let cost = Cost::measure(&mut Whole(self, device), kernel, most)?;
        self.costs.insert(kernel, cost);
        Ok(cost)
    }

    /// Repeats each run until it is clean, if it can be. Returns its time, and whether it is.
    fn time_clean<D: Device>(
        &mut self,
        device: &mut D,
        runs: &[Run],
    ) -> Result<Vec<(Elapsed, bool)>, D::Error> {
        let mut times = vec![(Elapsed::default(), false); runs.len()];
        let mut waiting: Vec<_> = (0..runs.len()).collect();
        for _ in 0..MAX_RUNS {
            let again: Vec<_> = waiting.iter().map(|&place| runs[place]).collect();
            for (place, elapsed) in std::mem::take(&mut waiting)
                .into_iter()
                .zip(device.time_runs(&again)?)
            {
                let seen = self.note(runs[place], elapsed.ns);
                let is_believed =
                    seen.runs >= LEAST_RUNS || seen.shortest as f64 > LONGEST_TRIAL_NS;
                let is_hopeless = is_believed && !self.gaps.fit(device, seen.shortest as f64)?;
                let is_clean = is_believed && !is_hopeless && !is_late(elapsed.ns, seen.shortest);
                times[place] = (elapsed, is_clean);
                if !is_clean && !is_hopeless {
                    waiting.push(place);
                }
            }
            if waiting.is_empty() {
                break;
            }
        }
        Ok(times)
    }

    fn note(&mut self, run: Run, ns: u64) -> Seen {
        let seen = self.seen.entry(run).or_insert(Seen {
            shortest: ns,
            runs: 0,
        });
        seen.shortest = seen.shortest.min(ns);
        seen.runs += 1;
        *seen
    }
}

/// Times whole dispatches, for a kernel's cost.
struct Whole<'a, D>(&'a mut Neighbour, &'a mut D);

impl<D: Device> Stopwatch for Whole<'_, D> {
    type Error = D::Error;

    fn time_each(&mut self, kernels: &[usize], loops: u32) -> Result<Vec<Elapsed>, D::Error> {
        let runs = Run::each(kernels, loops);
        let times = self.0.time_clean(self.1, &runs)?;
        Ok(times.into_iter().map(|(elapsed, _)| elapsed).collect())
    }

    /// Calibration has no time limit.
    fn now_s(&self) -> f64 {
        0.0
    }
}
