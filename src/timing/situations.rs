//! Samples the kernels of a comparison in each situation. All use super::figures::{Latency, Sampled};
use super::figures::{Latency, Sampled};
use super::measurer::Measurer;
use super::places::Places;
use crate::contest::candidate::Candidate;
use crate::context::error::{StepError, StepResult};
use crate::context::timeline::Purpose;
use crate::measure::calibrate::{self, Cost};
use crate::measure::sampler::Sampler;
use crate::measure::{Stopwatch, stats};
use crate::model::axes::Work;
use crate::model::trial::Trial;
use crate::shader::inspect;
use crate::workload;
use crate::workload::harness::{INPUT, OUTPUT};

const MAX_TIME_S: f64 = 0.5;
/// Latency and once have far shorter samples, and get this share of `--max-time` each.
const SHORT_SHARE: f64 = 0.125;
/// The harness's own loops are unrolled, so any driver lets them run this many rounds.
const UNROLLED_LOOPS: u32 = 1 << 16;
const HARNESS_LOOPS: usize = 2;
/// What latency has taken off is timed this often.
const LAUNCH_RUNS: usize = 9;
const LATENCY_TRIES: usize = 6;
/// A buffer or a loop count grows by this factor at a time, while a dispatch should take less
/// than this.
const GROWTH: u32 = 8;
const LONGEST_NS: u64 = 400_000_000;

/// An error, and the place of the kernel that it came from.
pub struct Blame(pub usize, pub StepError);

pub struct Situations<'s, 'm, 'a> {
    pub measurer: &'s mut Measurer<'m, 'a>,
    pub kernels: &'s [&'s Candidate],
    /// A search's samples are thrown away, and profilers see them as warm-ups.
    pub is_search: bool,
}

impl Situations<'_, '_, '_> {
    pub fn repeated(&mut self, trial: &Trial) -> Result<Sampled, Blame> {
        self.sample(trial, Purpose::Sample, self.limit_s())
    }

    /// One scan after the caches have been emptied. None for work that has no such figure.
    pub fn cold(&mut self, limit_s: f64) -> Result<Option<Sampled>, Blame> {
        if !self.is_cached() {
            return Ok(None);
        }
        let trial = self.measurer.trial(1);
        self.sample(&trial, Purpose::Cold, limit_s).map(Some)
    }

    fn is_cached(&self) -> bool {
        let Measurer { work, context, .. } = &*self.measurer;
        self.measurer.outline().is_cached(work, context.limits)
    }

    /// In seconds, for the repeated figure.
    pub fn limit_s(&self) -> f64 {
        self.measurer
            .context
            .plan
            .settings
            .max_time
            .unwrap_or(MAX_TIME_S)
    }

    /// None for work that has no smaller part.
    pub fn latency(&mut self) -> Result<Option<Latency>, Blame> {
        let work = &self.measurer.work;
        let shaders = self.kernels.iter().flat_map(|it| &it.built.shaders);
        let modules: Vec<_> = shaders.map(|shader| &shader.body).collect();
        let Some(alone) = workload::of(work).alone(work, &modules) else {
            return Ok(None);
        };
        let mut most = self.measurer.context.limits.max_loops();
        if modules
            .iter()
            .all(|module| inspect::count_loops(&module.words) <= HARNESS_LOOPS)
        {
            most = most.max(UNROLLED_LOOPS);
        }
        let costs = self.each(|measurer, kernel| {
            Cost::measure(&mut measurer.watch(&alone, vec![kernel.kernel()]), 0, most)
        })?;
        let mut loops = calibrate::latency_loops(&costs, most).max(2);
        // A stall during calibration leaves too few loops to stand out from the launch.
        for _ in 1..LATENCY_TRIES {
            let latency = self.latency_at(&alone, loops)?;
            let kernels = || 0..self.kernels.len();
            let times = latency.sampled.samples.iter();
            let longest = times
                .map(|samples| stats::median(&samples.ns))
                .fold(0.0, f64::max);
            let can_grow = loops < most && longest * f64::from(GROWTH) < LONGEST_NS as f64;
            if can_grow && kernels().any(|kernel| latency.is_rough(kernel)) {
                loops = most.min(loops * GROWTH);
            } else if kernels().all(|kernel| latency.figure(kernel).is_some()) {
                return Ok(Some(latency));
            }
        }
        self.latency_at(&alone, loops).map(Some)
    }

    fn latency_at(&mut self, alone: &Work, loops: u32) -> Result<Latency, Blame> {
        let trial = self.measurer.context.plan.trial(alone, loops);
        self.each(|it, kernel| it.checker.whole(it.context, kernel, &trial))?;
        let sampled = self.sample(&trial, Purpose::Latency, self.limit_s() * SHORT_SHARE)?;
        let singles = self.each(|measurer, kernel| {
            let times = measurer
                .watch(alone, vec![kernel.kernel()])
                .time_each(&[0; LAUNCH_RUNS], 1)?;
            Ok(times.iter().map(|time| time.ns).collect())
        })?;
        Ok(Latency { sampled, singles })
    }

    /// None where `repeated` was this very trial.
    pub fn once(&mut self, repeated: &Trial) -> Result<Option<Sampled>, Blame> {
        let work = self.uncached(&repeated.work)?;
        let trial = self.measurer.context.plan.trial(&work, 1);
        if trial == *repeated {
            return Ok(None);
        }
        let checked = self.each(|it, kernel| it.checker.sampled(it.context, kernel, &trial))?;
        if checked.iter().any(|it| it.checksum != checked[0].checksum) {
            self.each(|it, kernel| it.checker.whole(it.context, kernel, &trial))?;
        }
        self.sample(&trial, Purpose::Once, self.limit_s() * SHORT_SHARE)
            .map(Some)
    }

    /// The work over a buffer too large for the caches, or as near as stays clear of a watchdog.
    fn uncached(&mut self, work: &Work) -> Result<Work, Blame> {
        let wanted = work.filling(self.measurer.context.limits.uncached_bytes());
        let mut work = *work;
        while work != wanted {
            let times = self.each(|measurer, kernel| {
                Ok(measurer
                    .watch(&work, vec![kernel.kernel()])
                    .time_each(&[0], 1)?[0]
                    .ns)
            })?;
            if times.into_iter().max() > Some(LONGEST_NS / u64::from(GROWTH)) {
                break;
            }
            work.elements = work.elements.saturating_mul(GROWTH).min(wanted.elements);
        }
        Ok(work)
    }

    fn each<T>(
        &mut self,
        mut step: impl FnMut(&mut Measurer, &Candidate) -> StepResult<T>,
    ) -> Result<Vec<T>, Blame> {
        let mut all = Vec::new();
        for (index, kernel) in self.kernels.iter().enumerate() {
            all.push(step(self.measurer, kernel).map_err(|error| Blame(index, error))?);
        }
        Ok(all)
    }

    pub fn sample(
        &mut self,
        trial: &Trial,
        purpose: Purpose,
        limit_s: f64,
    ) -> Result<Sampled, Blame> {
        let mut sampled = self.sample_once(trial, purpose, limit_s)?;
        if self.measurer.lookout().look_interrupted(&sampled.samples) {
            sampled = self.sample_once(trial, purpose, limit_s)?;
        }
        (self.measurer.lookout()).mark_spoiled(&sampled.samples, &mut sampled.spoiled);
        Ok(sampled)
    }

    fn places(&mut self, trial: &Trial) -> Places {
        let output = &self.measurer.checker.expected(trial).outputs[0];
        let bytes = trial
            .work
            .bytes()
            .max(output.elements.bytes_of(output.room));
        let timed = self.kernels.iter().flat_map(|it| &it.twins.plain);
        let Measurer {
            context, pipelines, ..
        } = &self.measurer;
        Places::new(bytes, context.limits, timed.copied().collect(), pipelines)
    }

    fn sample_once(
        &mut self,
        trial: &Trial,
        purpose: Purpose,
        limit_s: f64,
    ) -> Result<Sampled, Blame> {
        let is_calibrated = self.measurer.loops.is_none() && trial.loops > 1;
        let places = (self.is_cached() && trial.loops == 1).then(|| self.places(trial));
        let uncached_bytes = self.measurer.context.limits.uncached_bytes();
        let all: Vec<_> = (0..self.kernels.len()).collect();
        let mut rng = self.measurer.fork_rng();
        let kernels = self.kernels.iter().map(|it| it.kernel()).collect();
        let mut watch = self.measurer.watch(&trial.work, kernels);
        watch.may_shorten = purpose == Purpose::Latency || is_calibrated;
        watch.places = places;
        if purpose == Purpose::Cold {
            // Through a buffer that the scan doesn't read.
            let buffer = if trial.work.is_in_place() {
                INPUT
            } else {
                OUTPUT
            };
            watch.evicts = Some((buffer, uncached_bytes / 4 * 4));
        }
        watch.sampling_for = if self.is_search {
            Purpose::WarmUp
        } else {
            purpose
        };
        let mut sampler = Sampler {
            watch: &mut watch,
            kernels: &all,
            loops: trial.loops,
            rng: &mut rng,
        };
        let sampled = match sampler.sample(limit_s) {
            Ok(samples) => Ok(Sampled {
                trial: *trial,
                samples,
                estimated: all.iter().map(|&it| watch.is_estimated(it)).collect(),
                spoiled: all.iter().map(|&it| watch.is_spoiled(it)).collect(),
                reading: watch.reading(),
            }),
            Err(error) => Err(Blame(watch.culprit, error)),
        };
        watch.finish();
        sampled
    }
}
