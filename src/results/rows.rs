//! Cases regrouped into the comparisons that they came from.

use super::group::group_by;
use super::record::{self, BUILT_IN, CaseRecord};
use crate::measure::stats::Ratio;
use crate::model::axes::{AXES, Axis, Point};
use crate::model::outcome::timing::Situation;

/// The axes on which the points are not all alike.
pub fn varying<'a>(points: impl IntoIterator<Item = &'a Point>) -> Vec<Axis> {
    let points: Vec<_> = points.into_iter().collect();
    let mut axes = AXES.to_vec();
    axes.retain(|&axis| {
        points
            .windows(2)
            .any(|pair| pair[0].value(axis) != pair[1].value(axis))
    });
    axes
}

pub fn variants<'a>(cases: impl IntoIterator<Item = &'a CaseRecord>) -> Vec<&'a str> {
    group_by(cases, |case| &case.variant)
        .iter()
        .map(|group| group[0].variant.as_str())
        .collect()
}

/// A variant's place in the palette: the built-in ones keep theirs in every chart.
pub fn colour_index(variant: &str, variants: &[&str]) -> usize {
    let others = variants.iter().filter(|name| !BUILT_IN.contains(name));
    match BUILT_IN
        .iter()
        .chain(others)
        .position(|&name| name == variant)
    {
        Some(index @ ..3) => index,
        other => 3 + other.unwrap_or(3).saturating_sub(3) % 4,
    }
}

/// The variants of one piece of work.
pub struct Row<'a> {
    pub cases: Vec<&'a CaseRecord>,
    pub timed: Vec<&'a CaseRecord>,
}

pub fn rows<'a>(cases: impl IntoIterator<Item = &'a CaseRecord>) -> Vec<Row<'a>> {
    let row = |cases: Vec<_>| Row {
        timed: cases
            .iter()
            .copied()
            .filter(|case: &&CaseRecord| case.speed().is_some())
            .collect(),
        cases,
    };
    group_by(cases, |case| &case.point)
        .into_iter()
        .map(row)
        .collect()
}

impl<'a> Row<'a> {
    pub fn point(&self) -> &'a Point {
        &self.cases[0].point
    }

    /// What ratios are taken against.
    pub fn baseline(&self) -> Option<&'a CaseRecord> {
        record::baseline(&self.timed, |case| &case.variant).copied()
    }

    /// The baseline, unless that is this case.
    pub fn baseline_for(&self, case: &CaseRecord) -> Option<&'a CaseRecord> {
        self.baseline().filter(|baseline| baseline.id != case.id)
    }

    pub fn speedup(&self, case: &CaseRecord, situation: Situation) -> Option<Ratio> {
        situation.ratio(case, self.baseline_for(case)?)
    }

    pub fn fastest(&self, situation: Situation) -> Option<&'a CaseRecord> {
        situation.fastest(self.timed.iter().copied())
    }

    pub fn case_of(&self, variant: &str) -> Option<&'a CaseRecord> {
        let mut cases = self.cases.iter().copied();
        cases.find(|case| case.variant == variant)
    }

    /// In G/s, the ceiling over the fastest variant, which is the one to judge the rest by.
    /// Only the main situation has one.
    pub fn ceiling(&self, situation: Situation) -> Option<f64> {
        let bound = self.fastest(situation)?.ceiling.as_ref()?;
        (situation == Situation::main_of(self.point())).then_some(bound.elements_per_second / 1e9)
    }

    /// How much of the fastest repeated time the harness would take by itself.
    pub fn harness_share(&self) -> Option<f64> {
        self.fastest(Situation::Repeated)?.harness_share()
    }

    pub fn shares_device(&self) -> bool {
        self.timed.iter().any(|case| case.shares_device())
    }

    /// Whether it is set against no other row.
    pub fn is_marked(&self) -> bool {
        self.shares_device() || self.low_clock().is_some()
    }

    pub fn low_clock(&self) -> Option<f64> {
        let clocks = self.timed.iter().filter_map(|case| case.low_clock());
        clocks.reduce(f64::min)
    }
}
