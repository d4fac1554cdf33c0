//! Samples the kernels of a group in each situation. All three use the same pipelines.

use super::bench::Bench;
use super::checker::Checker;
use super::dispatcher::{StepError, StepResult};
use super::entry::Candidate;
use super::timeline::Purpose;
use super::watch::Watch;
use crate::measure::Stopwatch;
use crate::measure::calibrate::{self, Cost};
use crate::measure::sampler::{Sampler, Samples};
use crate::measure::stats::Summary;
use crate::model::axes::Work;
use crate::model::timing::{Figure, Reading};
use crate::model::trial::Trial;
use crate::workload;

const MAX_TIME_S: f64 = 0.5;
/// Latency and once have far shorter samples, and get this share of `--max-time` each.
const SHORT_SHARE: f64 = 0.2;
/// The library has no long loops of its own, so any driver lets it run this many rounds.
const LIBRARY_LOOPS: u32 = 1 << 12;
/// The buffer grows by this factor at a time, while a round over it should take less than this.
const GROWTH: u32 = 8;
const LONGEST_ROUND_NS: u64 = 400_000_000;

/// An error, and the place of the kernel that it came from.
pub struct Blame(pub usize, pub StepError);

pub struct Sampled {
    pub trial: Trial,
    /// For each kernel.
    pub samples: Vec<Samples>,
    pub reading: Option<Reading>,
}

pub struct Situations<'s, 'a> {
    pub bench: &'s mut Bench<'a>,
    pub checker: &'s mut Checker,
    pub kernels: &'s [&'s Candidate],
}

impl Situations<'_, '_> {
    pub fn repeated(&mut self, trial: &Trial) -> Result<Sampled, Blame> {
        self.sample(trial, Purpose::Sample, 1.0)
    }

    /// The time of one round for each kernel, and the samples that it came from.
    pub fn latency(&mut self, work: &Work) -> Result<(Vec<Option<Figure>>, Sampled), Blame> {
        let modules: Vec<_> = self.kernels.iter().map(|kernel| &kernel.module).collect();
        let alone = workload::of(work).alone(work, &modules);
        let mut most = self.bench.max_loops();
        if !self.kernels.iter().any(|kernel| kernel.code.is_custom()) {
            most = most.max(LIBRARY_LOOPS);
        }
        let costs = self.each(|bench, _, kernel| {
            Cost::measure(&mut Watch::over(bench, &alone, [kernel]), 0, most)
        })?;
        let trial = self
            .bench
            .trial(&alone, calibrate::latency_loops(&costs, most));
        self.each(|bench, checker, kernel| checker.whole(bench, kernel, &trial))?;

        let sampled = self.sample(&trial, Purpose::Latency, SHORT_SHARE)?;
        let figures = sampled.samples.iter().zip(costs);
        let figures = figures.map(|(samples, cost)| figure(&trial, samples, cost.fixed_ns));
        Ok((figures.collect(), sampled))
    }

    /// None where `repeated` was this very trial.
    pub fn once(&mut self, repeated: &Trial) -> Result<Option<Sampled>, Blame> {
        let work = self.uncached(&repeated.work)?;
        let trial = self.bench.trial(&work, 1);
        if trial == *repeated {
            return Ok(None);
        }
        let sums = self.each(|bench, checker, kernel| checker.sampled(bench, kernel, &trial))?;
        if sums.iter().any(|&sum| sum != sums[0]) {
            self.each(|bench, checker, kernel| checker.whole(bench, kernel, &trial))?;
        }
        self.sample(&trial, Purpose::Once, SHORT_SHARE).map(Some)
    }

    /// The work over a buffer too large for the caches, or as near as stays clear of a watchdog.
    fn uncached(&mut self, work: &Work) -> Result<Work, Blame> {
        let wanted = work.filling(self.bench.limits.uncached_bytes());
        let mut work = *work;
        while work != wanted {
            let times = self.each(|bench, _, kernel| {
                Ok(Watch::over(bench, &work, [kernel]).time_each(&[0], 1)?[0].ns)
            })?;
            if times.into_iter().max() > Some(LONGEST_ROUND_NS / u64::from(GROWTH)) {
                break;
            }
            work.elements = work.elements.saturating_mul(GROWTH).min(wanted.elements);
        }
        Ok(work)
    }

    fn each<T>(
        &mut self,
        mut step: impl FnMut(&mut Bench, &mut Checker, &Candidate) -> StepResult<T>,
    ) -> Result<Vec<T>, Blame> {
        let mut all = Vec::new();
        for (index, kernel) in self.kernels.iter().enumerate() {
            all.push(step(self.bench, self.checker, kernel).map_err(|error| Blame(index, error))?);
        }
        Ok(all)
    }

    fn sample(&mut self, trial: &Trial, purpose: Purpose, share: f64) -> Result<Sampled, Blame> {
        let limit_s = self.bench.settings.max_time.unwrap_or(MAX_TIME_S) * share;
        let places: Vec<_> = (0..self.kernels.len()).collect();
        let mut rng = self.bench.rng.fork();
        let mut watch = Watch::over(self.bench, &trial.work, self.kernels.iter().copied());
        watch.sampling_for = purpose;
        let mut sampler = Sampler {
            watch: &mut watch,
            kernels: &places,
            loops: trial.loops,
            rng: &mut rng,
        };
        match sampler.sample(limit_s) {
            Ok(samples) => Ok(Sampled {
                trial: *trial,
                samples,
                reading: watch.reading(),
            }),
            Err(error) => Err(Blame(watch.culprit, error)),
        }
    }
}

/// The time of one round, once `fixed_ns` is taken off each dispatch. None if the device's
/// timer is too coarse to see it.
pub fn figure(trial: &Trial, samples: &Samples, fixed_ns: f64) -> Option<Figure> {
    let times = Summary::of(&samples.ns)?;
    // On a noisy device, a sample can be shorter than the estimate of the fixed cost.
    let [median_ns, low, high] = [times.median, times.low, times.high]
        .map(|ns| (ns - fixed_ns).max(ns / 100.0) / f64::from(trial.loops));
    Some(Figure {
        median_ns,
        interval_ns: [low, high],
        elements: trial.work.elements.into(),
        elements_per_second: f64::from(trial.work.elements) * 1e9 / median_ns,
        samples: times.count,
    })
}
