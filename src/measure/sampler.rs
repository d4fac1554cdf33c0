//! Warm-up, then interleaved samples in a shuffled order until the medians are known.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Stopwatch;
use super::stats::{self, Summary};

const MIN_ROUNDS: usize = 15;
const MAX_ROUNDS: usize = 1000;
/// Sampling stops once every median's interval is within this share of it.
const TIGHT: f64 = 0.0015;
/// Warm-up ends when three rounds agree with the three before them this closely.
const STEADY: f64 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// The interval became tight.
    Converged,
    TimeLimit,
}

pub struct Samples {
    pub ns: Vec<u64>,
    pub stop: Stop,
    pub warmups: u32,
    /// Why these times can't be believed, if they can't.
    pub doubt: Option<String>,
}

/// Holds the device's clock against the host's, each at its shortest. The host's includes the
/// submission, so it is the longer one, but not by milliseconds and twentyfold.
fn doubt(ns: &[u64], host_s: f64) -> Option<String> {
    let device_s = *ns.iter().min()? as f64 / 1e9;
    if device_s == 0.0 {
        return Some(
            "the dispatch is too short for this device's timestamps; raise --loops".into(),
        );
    }
    (device_s > host_s * 1.1 + 1e-4 || host_s > (20.0 * device_s).max(2e-3)).then(|| {
        let (device, host) = (device_s * 1e3, host_s * 1e3);
        format!(
            "the timestamps can't be right: they give {device:.3} ms for a dispatch that the host saw take {host:.3} ms"
        )
    })
}

/// Kernels to run at one loop count.
pub struct Sampler<'a, S> {
    pub watch: &'a mut S,
    pub kernels: &'a [usize],
    pub loops: u32,
    pub rng: &'a mut fastrand::Rng,
}

impl<S: Stopwatch> Sampler<'_, S> {
    /// Times each kernel once. A fresh order each round keeps any one from always following
    /// another, and spreads drift over all of them alike.
    /// Returns the seconds that each took on the host's clock.
    fn round(&mut self, times: &mut [Vec<u64>]) -> Result<Vec<f64>> {
        let mut host_s = vec![0.0; self.kernels.len()];
        let mut order: Vec<_> = (0..self.kernels.len()).collect();
        self.rng.shuffle(&mut order);
        for index in order {
            let start = self.watch.now_s();
            times[index].push(self.watch.time(self.kernels[index], self.loops)?);
            host_s[index] = self.watch.now_s() - start;
        }
        Ok(host_s)
    }

    /// Runs for at least `least_s`, then until the times are steady. Returns the rounds.
    pub fn warm_up(&mut self, least_s: f64, most_s: f64) -> Result<u32> {
        let start = self.watch.now_s();
        let mut times = vec![Vec::new(); self.kernels.len()];
        loop {
            self.round(&mut times)?;
            let steady = times.iter().all(|times| {
                times.last_chunk::<6>().is_some_and(|last| {
                    let (before, after) = (stats::median(&last[..3]), stats::median(&last[3..]));
                    (after - before).abs() <= STEADY * after
                })
            });
            let spent = self.watch.now_s() - start;
            if spent >= least_s && (steady || spent >= most_s) {
                return Ok(times.first().map_or(0, Vec::len) as u32);
            }
        }
    }

    pub fn sample(&mut self, limit_s: f64) -> Result<Vec<Samples>> {
        let warmups = self.warm_up(0.0, limit_s / 3.0)?;
        let start = self.watch.now_s();
        let mut times = vec![Vec::new(); self.kernels.len()];
        let tight = |ns: &[u64]| {
            ns.len() >= MIN_ROUNDS && Summary::of(ns).is_some_and(|s| s.margin() <= TIGHT)
        };
        self.watch.set_sampling(true);
        let mut host_s = vec![f64::INFINITY; self.kernels.len()];
        for rounds in 1..=MAX_ROUNDS {
            host_s
                .iter_mut()
                .zip(self.round(&mut times)?)
                .for_each(|(least, took)| *least = least.min(took));
            let out_of_time = rounds > stats::MIN_SAMPLES && self.watch.now_s() - start >= limit_s;
            if out_of_time || times.iter().all(|ns| tight(ns)) {
                break;
            }
        }
        self.watch.set_sampling(false);
        let finish = |(ns, host_s): (Vec<u64>, f64)| {
            let stop = if tight(&ns) {
                Stop::Converged
            } else {
                Stop::TimeLimit
            };
            Samples {
                doubt: doubt(&ns, host_s),
                ns,
                stop,
                warmups,
            }
        };
        Ok(times.into_iter().zip(host_s).map(finish).collect())
    }

    /// The place of the fastest kernel. An earlier one wins a near tie, so that runs agree.
    /// These times are thrown away: reporting a race's winning time would flatter it.
    pub fn fastest(&mut self) -> Result<usize> {
        let mut times = vec![Vec::new(); self.kernels.len()];
        for _ in 0..7 {
            self.round(&mut times)?;
        }
        let medians: Vec<_> = times.iter().map(|ns| stats::median(ns)).collect();
        let best = medians.iter().copied().fold(f64::INFINITY, f64::min);
        Ok(medians
            .iter()
            .position(|&median| median <= best * 1.002)
            .unwrap_or(0))
    }
}
