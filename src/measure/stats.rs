//! Medians, their confidence intervals, and verdicts. No distribution is assumed.

use serde::{Deserialize, Serialize};

use crate::model::outcome::warning::Warning;

/// With fewer samples, not even their full range holds the median 95% of the time.
pub const MIN_SAMPLES: usize = 6;
/// Differences below this count as none, unless `--threshold` says otherwise.
pub const THRESHOLD: f64 = 0.02;
/// A cold time counts for this share, since a scan's input has usually just been written.
pub const COLD_WEIGHT: f64 = 1.0 / 3.0;
/// An interval is tight if it is narrower than the threshold and this, or than a quarter of the
/// threshold.
const TIGHT: f64 = 0.02;
/// Nor does a difference of less than this in a dispatch. An H200 times one in steps of 0.2 us,
/// and where its commands lie in memory moves it by a step or so.
const RESOLUTION_NS: f64 = 350.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub count: usize,
    pub median: f64,
    /// The 95% interval of the median, widened to cover any drift.
    pub low: f64,
    pub high: f64,
    /// The change from the first half of the samples to the second, where it is beyond chance.
    pub drift: Option<f64>,
    pub outliers: usize,
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

fn middle(sorted: &[f64]) -> f64 {
    let at = |index: usize| sorted.get(index).copied().unwrap_or(0.0);
    (at(sorted.len().saturating_sub(1) / 2) + at(sorted.len() / 2)) / 2.0
}

pub fn median(samples: &[u64]) -> f64 {
    middle(&sorted(samples.iter().map(|&ns| ns as f64)))
}

/// The geometric mean of a figure in the caches and a cold one, with the cold one's weight.
pub fn weighted(warm: f64, cold: f64) -> f64 {
    warm * (cold / warm).powf(COLD_WEIGHT)
}

/// The mean of the middle half.
pub fn middle_mean(values: impl Iterator<Item = u64>) -> u64 {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    let middle = &values[values.len() / 4..values.len() - values.len() / 4];
    middle.iter().sum::<u64>() / middle.len().max(1) as u64
}

/// The value that this share of the values lie below. Zero if there are none.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let values = sorted(values.into_iter());
    let index = (values.len() as f64 * share) as usize;
    values.get(index).copied().unwrap_or(0.0)
}

/// The order statistics that hold the median with at least 95% confidence.
fn interval(sorted: &[f64]) -> (f64, f64) {
    let n = sorted.len() as f64;
    // The normal approximation of the binomial, with its continuity correction.
    let skip = ((n - 1.96 * n.sqrt() - 1.0) / 2.0).max(0.0) as usize;
    (sorted[skip], sorted[sorted.len() - 1 - skip])
}

impl Summary {
    /// Summarizes times in the order that they were taken. None without a time above zero.
    pub fn of(samples: &[u64]) -> Option<Self> {
        let order = |part: &[u64]| sorted(part.iter().map(|&ns| ns as f64));
        let all = order(samples);
        let median = Some(middle(&all)).filter(|&median| median > 0.0)?;
        let (mut low, mut high) = interval(&all);

        let (early, late) = samples.split_at(samples.len() / 2);
        let (early, late) = (order(early), order(late));
        let mut drift = None;
        if early.len() >= MIN_SAMPLES {
            let (before, after) = (middle(&early), middle(&late));
            let (a, b) = (interval(&early), interval(&late));
            let change = (after - before) / median;
            if (a.1 < b.0 || b.1 < a.0) && change.abs() > 0.01 {
                drift = Some(change);
                (low, high) = (low.min(a.0).min(b.0), high.max(a.1).max(b.1));
            }
        }

        // Five robust standard deviations, but never a difference too small to matter.
        let spread = middle(&sorted(all.iter().map(|ns| (ns - median).abs())));
        let fence = (5.0 * 1.4826 * spread).max(0.05 * median);
        let outliers = all.iter().filter(|&ns| (ns - median).abs() > fence).count();
        Some(Self {
            count: all.len(),
            median,
            low: low.max(1.0),
            high,
            drift,
            outliers,
        })
    }

    /// The longer arm of the interval, as a share of the median.
    pub fn margin(&self) -> f64 {
        (self.high - self.median).max(self.median - self.low) / self.median
    }

    /// What is wrong with these samples.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::from_iter(self.drift.map(Warning::Drift));
        if self.outliers * 10 > self.count {
            warnings.push(Warning::Outliers {
                count: self.outliers,
                samples: self.count,
            });
        }
        warnings
    }
}

/// A rate, with its interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Speed {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub samples: usize,
    /// The least difference that its dispatch can show, as a share.
    pub resolution: f64,
    /// Another program's work is in it, so it gets no verdict.
    pub shares_device: bool,
}

pub fn resolution(dispatch_ns: f64) -> f64 {
    RESOLUTION_NS / dispatch_ns
}

impl Speed {
    /// `work` for each second.
    pub fn of(work: f64, times: &Summary) -> Self {
        let rate = |ns: f64| work * 1e9 / ns;
        Self {
            value: rate(times.median),
            low: rate(times.high),
            high: rate(times.low),
            samples: times.count,
            resolution: resolution(times.median),
            shares_device: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Faster,
    Slower,
    Same,
    #[strum(to_string = "too noisy")]
    TooNoisy,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ratio {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub verdict: Verdict,
    /// The verdict is "same" for a tight interval that lies across the threshold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_tie: bool,
}

impl Ratio {
    /// How many times as fast `new` is as `old`. It is faster or slower only if its whole
    /// interval is past the threshold, and the same only if that rules out a clear difference.
    pub fn of(new: &Speed, old: &Speed, threshold: f64) -> Self {
        Self::widened(new, old, threshold, [1.0, 1.0])
    }

    /// The same, with the ends of the interval multiplied by these factors.
    pub fn widened(new: &Speed, old: &Speed, threshold: f64, factors: [f64; 2]) -> Self {
        let threshold = threshold.max(new.resolution).max(old.resolution);
        let value = new.value / old.value;
        // Independent errors add in quadrature, on a logarithmic scale.
        let down = (new.value / new.low)
            .ln()
            .hypot((old.high / old.value).ln());
        let up = (new.high / new.value)
            .ln()
            .hypot((old.value / old.low).ln());
        let low = value * (-down).exp() * factors[0];
        let high = value * up.exp() * factors[1];
        let is_within = low >= 1.0 / (1.0 + threshold) && high <= 1.0 + threshold;
        let is_tight = high / low - 1.0 < threshold.min(TIGHT).max(threshold / 4.0);
        let shares_device = new.shares_device || old.shares_device;
        let verdict = if new.samples.min(old.samples) < MIN_SAMPLES || shares_device {
            Verdict::TooNoisy
        } else if low > 1.0 + threshold {
            Verdict::Faster
        } else if high < 1.0 / (1.0 + threshold) {
            Verdict::Slower
        } else if is_within || is_tight {
            Verdict::Same
        } else {
            Verdict::TooNoisy
        };
        Self {
            value,
            low,
            high,
            verdict,
            near_tie: verdict == Verdict::Same && !is_within,
        }
    }
}
