//! Turns the samples of a situation into each kernel's figure.

use crate::measure::sampler::Samples;
use crate::measure::stats::{self, Summary};
use crate::model::outcome::timing::{Figure, Reading};
use crate::model::trial::Trial;

/// Latency is rough if the launch has a larger share of its samples.
const MAX_LAUNCH_SHARE: f64 = 0.5;

pub struct Sampled {
    pub trial: Trial,
    /// For each kernel.
    pub samples: Vec<Samples>,
    /// For each kernel: whether its samples were worked out from shorter dispatches.
    pub estimated: Vec<bool>,
    /// For each kernel: whether another program's work is in them.
    pub spoiled: Vec<bool>,
    pub reading: Option<Reading>,
}

impl Sampled {
    /// A kernel's whole dispatch. None if the device's timer is too coarse to see it.
    pub fn whole(&self, kernel: usize) -> Option<Figure> {
        let times = Summary::of(&self.samples[kernel].ns)?;
        Some(self.figure(kernel, [times.median, times.low, times.high], times.count))
    }

    fn figure(&self, kernel: usize, [median_ns, low, high]: [f64; 3], samples: usize) -> Figure {
        let elements = self.trial.work.elements;
        Figure {
            median_ns,
            interval_ns: [low, high],
            elements: elements.into(),
            elements_per_second: f64::from(elements) * 1e9 / median_ns,
            samples,
            estimated: self.estimated[kernel],
            reference: self.reading,
        }
    }
}

/// One tile by itself.
pub struct Latency {
    pub sampled: Sampled,
    /// For each kernel, the times of a dispatch with a single round.
    pub singles: Vec<Vec<u64>>,
}

impl Latency {
    /// Each round after the first. Noise only adds to a single round's time, so the shortest is
    /// taken off.
    pub fn figure(&self, kernel: usize) -> Option<Figure> {
        let (sampled, singles) = (&self.sampled, &self.singles[kernel]);
        let times = Summary::of(&sampled.samples[kernel].ns)?;
        let shortest = *singles.iter().min()? as f64;
        let longest = Summary::of(singles).map_or(shortest, |single| single.high);
        let median = Some(times.median - shortest).filter(|&ns| ns > 0.0)?;
        let low = (times.low - longest).max(median / 100.0);
        let rounds = f64::from(sampled.trial.loops - 1);
        let all = [median, low, times.high - shortest];
        Some(sampled.figure(kernel, all.map(|ns| ns / rounds), times.count))
    }

    pub fn is_rough(&self, kernel: usize) -> bool {
        let round_ns = self.figure(kernel).map_or(0.0, |figure| figure.median_ns);
        let whole_ns = stats::median(&self.sampled.samples[kernel].ns);
        round_ns * f64::from(self.sampled.trial.loops) < (1.0 - MAX_LAUNCH_SHARE) * whole_ns
    }
}
