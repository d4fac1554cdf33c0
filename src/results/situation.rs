//! The situations that a scan is timed in, and how each one's figure is read and shown.

use super::record::CaseRecord;
use crate::measure::stats::{self, COLD_WEIGHT, Ratio, Speed, THRESHOLD};
use crate::model::axes::Point;
use crate::model::outcome::timing::{Figure, Situation};
use crate::text;

const SHARED_MARK: &str = "*";

pub const SITUATIONS: [Situation; 5] = [
    Situation::Repeated,
    Situation::Latency,
    Situation::Once,
    Situation::Buffer,
    Situation::Cold,
];

/// Those in which any of these cases has a figure. Files from before latency have only the first.
pub fn timed_in<'a>(cases: impl IntoIterator<Item = &'a CaseRecord> + Clone) -> Vec<Situation> {
    let mut situations = SITUATIONS.to_vec();
    situations.retain(|situation| {
        let mut cases = cases.clone().into_iter();
        cases.any(|case| situation.speed(case).is_some())
    });
    situations
}

/// The columns of these cases' tables, and what they mean.
pub fn key<'a>(
    cases: impl IntoIterator<Item = &'a CaseRecord> + Clone,
) -> Vec<(String, &'static str)> {
    let situations = timed_in(cases.clone()).into_iter();
    let mut key: Vec<_> = situations
        .map(|each| (each.to_string(), each.meaning()))
        .collect();
    if cases.clone().into_iter().any(CaseRecord::shares_device) {
        let meaning = "another program interrupted the case, so no verdict rests on it";
        key.push((SHARED_MARK.into(), meaning));
    }
    if cases
        .clone()
        .into_iter()
        .any(|case| case.low_clock().is_some())
    {
        let meaning = "the device's speed as a share of its best, where it couldn't be held there";
        key.push(("clock".into(), meaning));
    }
    if cases.into_iter().any(|case| case.harness_share().is_some()) {
        let meaning =
            "the time with no scan, as a share of the repeated one; a high share hides differences";
        key.push(("harness".into(), meaning));
    }
    key
}

impl Situation {
    /// The one that a case's samples and ceiling are of.
    pub fn main_of(point: &Point) -> Self {
        point.outline().situations[0]
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Latency => "ns",
            _ => "G/s",
        }
    }

    /// Such as `latency, ns`.
    pub fn title(self) -> String {
        format!("{self}, {}", self.unit())
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Repeated => "scans in a loop, in registers, on the whole device",
            Self::Latency => "one scan, with nothing else running",
            Self::Once => {
                "load, scan and store a large buffer, as a shader that is bound by memory does"
            }
            Self::Buffer => "one scan or sort of it, with its launch and every pass and barrier",
            Self::Cold => "the same with nothing in the caches, as after other work in a frame",
        }
    }

    /// What a chart of it shows.
    pub fn scale(self) -> &'static str {
        match self {
            Self::Latency => "ns; lower is better",
            _ => "G elements/s; higher is better",
        }
    }

    /// The main situations have none: they are read from the case's samples.
    pub fn own_figure(self, case: &CaseRecord) -> Option<Figure> {
        match self {
            Self::Repeated | Self::Buffer => None,
            Self::Latency => case.latency,
            Self::Once => case.once,
            Self::Cold => case.cold,
        }
    }

    /// Elements a second.
    pub fn speed(self, case: &CaseRecord) -> Option<Speed> {
        let main = case.speed()?;
        match self {
            Self::Repeated | Self::Buffer => (self == Self::main_of(&case.point)).then_some(main),
            Self::Latency | Self::Once | Self::Cold => {
                let figure = self.own_figure(case)?;
                let mut speed = speed_of(&figure)?;
                speed.shares_device = main.shares_device;
                // A latency is a small part of its dispatch.
                if self != Self::Latency {
                    speed.resolution = stats::resolution(figure.median_ns);
                }
                Some(speed)
            }
        }
    }

    /// The figure in this situation's unit.
    pub fn shown(self, case: &CaseRecord) -> Option<Speed> {
        let speed = self.speed(case)?;
        let [value, low, high] = match case.latency {
            Some(time) if self == Self::Latency => {
                [time.median_ns, time.interval_ns[0], time.interval_ns[1]]
            }
            _ => [speed.value, speed.low, speed.high].map(|rate| rate / 1e9),
        };
        Some(Speed {
            value,
            low,
            high,
            ..speed
        })
    }

    pub fn cell(self, case: &CaseRecord) -> String {
        let marked = |shown: Speed| format!("{}{}", mark(&shown), text::number(shown.value));
        text::optional(self.shown(case).map(marked))
    }

    pub fn fastest<'a>(
        self,
        cases: impl Iterator<Item = &'a CaseRecord>,
    ) -> Option<&'a CaseRecord> {
        let speeds = cases.filter_map(|case| Some((case, self.speed(case)?.value)));
        Some(speeds.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    /// The figure with its unit, such as `85.4 ns`.
    pub fn figure(self, case: &CaseRecord) -> Option<String> {
        let shown = self.shown(case)?;
        let number = text::number(shown.value);
        Some(format!("{}{number} {}", mark(&shown), self.unit()))
    }

    /// How many times as fast `new` is as `old`. As in the search, a cold time counts for less.
    pub fn ratio(self, new: &CaseRecord, old: &CaseRecord) -> Option<Ratio> {
        let threshold = match self {
            Self::Cold => THRESHOLD / COLD_WEIGHT,
            _ => THRESHOLD,
        };
        Some(Ratio::of(&self.speed(new)?, &self.speed(old)?, threshold))
    }
}

fn mark(speed: &Speed) -> &'static str {
    if speed.shares_device { SHARED_MARK } else { "" }
}

/// None for times that no run could have given.
fn speed_of(figure: &Figure) -> Option<Speed> {
    let [shortest, longest] = figure.interval_ns;
    let times = [figure.median_ns, longest, shortest];
    let [value, low, high] = times.map(|ns| figure.elements.max(1) as f64 * 1e9 / ns);
    let is_possible = times.iter().all(|ns| (1e-9..1e18).contains(ns));
    is_possible.then_some(Speed {
        value,
        low,
        high,
        samples: figure.samples,
        ..Speed::default()
    })
}
