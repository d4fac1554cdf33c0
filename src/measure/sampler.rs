//! Warm-up, then interleaved samples in a shuffled order until the medians are known.

use super::Stopwatch;
use super::neighbour::punctual;
use super::stats::{self, Summary};
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::timing::Stop;
use crate::model::outcome::{CaseError, Outcome};

const MIN_ROUNDS: usize = 15;
/// Short dispatches can agree for a while by chance, so sampling goes on for this long, or half of its time.
const LEAST_S: f64 = 0.05;
const MAX_ROUNDS: usize = 1000;
/// Sampling stops once every median's interval is within this share of it.
const TIGHT: f64 = 0.0015;
/// Warm-up ends when two rounds agree with the two before them this closely.
const STEADY: f64 = 0.005;
const RACE_ROUNDS: usize = 7;
/// After this many rounds, a kernel leaves the race if its best time is this far behind some
/// other's worst.
const FIRST_HEAT: usize = 3;
const OUT_OF_THE_RACE: f64 = 1.02;
/// Kernels tie if the slower is within this factor.
pub const TIE: f64 = 1.01;

pub struct Samples {
    pub ns: Vec<u64>,
    pub stop: Stop,
    pub warmups: u32,
    /// The shortest submission, by the host's clock.
    host_ns: u64,
}

impl Samples {
    /// Holds the device's clock against the host's, each at its shortest. The host's includes
    /// the submission, so it is the longer one, but not by milliseconds and twentyfold.
    pub fn check_timestamps(&self) -> Result<Summary, Outcome> {
        let shortest = self.ns.iter().copied().min().unwrap_or(0);
        let times = Summary::of(&self.ns)
            .filter(|_| shortest > 0)
            .ok_or(Unsupported::TooShortToTime)?;
        let (device_ms, host_ms) = (shortest as f64 / 1e6, self.host_ns as f64 / 1e6);
        if device_ms > host_ms * 1.1 + 0.1 || host_ms > (20.0 * device_ms).max(2.0) {
            return Err(CaseError::Timestamps { device_ms, host_ms }.into());
        }
        Ok(times)
    }
}

fn is_tight(ns: &[u64]) -> bool {
    ns.len() >= MIN_ROUNDS && Summary::of(ns).is_some_and(|times| times.margin() <= TIGHT)
}

fn is_steady(ns: &[u64]) -> bool {
    let Some(last) = ns.last_chunk::<4>() else {
        return false;
    };
    let (before, after) = (stats::median(&last[..2]), stats::median(&last[2..]));
    (after - before).abs() <= STEADY * after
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
    /// Returns the nanoseconds that each took on the host's clock.
    fn round(&mut self, times: &mut [Vec<u64>]) -> Result<Vec<u64>, S::Error> {
        self.round_of((0..self.kernels.len()).collect(), times)
    }

    /// The same for the kernels at these places.
    fn round_of(
        &mut self,
        mut order: Vec<usize>,
        times: &mut [Vec<u64>],
    ) -> Result<Vec<u64>, S::Error> {
        let mut host_ns = vec![0; self.kernels.len()];
        self.rng.shuffle(&mut order);
        let kernels: Vec<_> = order.iter().map(|&index| self.kernels[index]).collect();
        for (index, elapsed) in order
            .into_iter()
            .zip(self.watch.time_each(&kernels, self.loops)?)
        {
            times[index].push(elapsed.ns);
            host_ns[index] = elapsed.host_ns;
        }
        Ok(host_ns)
    }

    /// Runs until the times are steady. Returns the rounds.
    fn warm_up(&mut self, most_s: f64) -> Result<u32, S::Error> {
        let start = self.watch.now_s();
        let mut times = vec![Vec::new(); self.kernels.len()];
        loop {
            self.round(&mut times)?;
            let steady = times.iter().all(|ns| is_steady(ns));
            if steady || self.watch.now_s() - start >= most_s {
                return Ok(times.first().map_or(0, Vec::len) as u32);
            }
        }
    }

    pub fn sample(&mut self, limit_s: f64) -> Result<Vec<Samples>, S::Error> {
        let warmups = self.warm_up(limit_s / 3.0)?;
        let start = self.watch.now_s();
        let mut times = vec![Vec::new(); self.kernels.len()];
        let mut host_ns = vec![u64::MAX; self.kernels.len()];
        self.watch.set_sampling(true);
        for rounds in 1..=MAX_ROUNDS {
            for (least, took) in host_ns.iter_mut().zip(self.round(&mut times)?) {
                *least = took.min(*least);
            }
            let spent_s = self.watch.now_s() - start;
            let out_of_time = rounds > stats::MIN_SAMPLES && spent_s >= limit_s;
            if out_of_time
                || spent_s >= LEAST_S.min(limit_s / 2.0) && times.iter().all(|ns| is_tight(ns))
            {
                break;
            }
        }
        self.watch.set_sampling(false);
        let samples = times.into_iter().zip(host_ns).map(|(ns, host_ns)| Samples {
            stop: if is_tight(&ns) {
                Stop::Converged
            } else {
                Stop::TimeLimit
            },
            ns,
            warmups,
            host_ns,
        });
        Ok(samples.collect())
    }

    /// The places of the fastest kernel and those that tie with it, in order.
    /// These times are thrown away: reporting a race's winning time would flatter it.
    pub fn fastest(&mut self) -> Result<Vec<usize>, S::Error> {
        let mut times = vec![Vec::new(); self.kernels.len()];
        let mut places: Vec<_> = (0..self.kernels.len()).collect();
        for rounds in 1..=RACE_ROUNDS {
            self.round_of(places.clone(), &mut times)?;
            if rounds == FIRST_HEAT {
                let worst_times = times.iter().filter_map(|ns| ns.iter().max());
                let limit = worst_times
                    .min()
                    .map_or(0.0, |&ns| ns as f64 * OUT_OF_THE_RACE);
                places.retain(|&place| times[place].iter().any(|&ns| ns as f64 <= limit));
            }
        }
        // A program may have come and gone unseen.
        let median = |place: usize| stats::median(&punctual(&times[place]));
        Ok(within(TIE, places, median))
    }
}

/// Those whose time is within this factor of the shortest.
pub fn within(factor: f64, mut places: Vec<usize>, time: impl Fn(usize) -> f64) -> Vec<usize> {
    let times = places.iter().map(|&place| time(place));
    let limit = times.fold(f64::INFINITY, f64::min) * factor;
    places.retain(|&place| time(place) <= limit);
    places
}
