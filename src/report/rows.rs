//! Cases regrouped into the comparisons that they came from.

use super::grid::HasPoint;
use super::group::group_by;
use super::record::{self, CaseRecord};
use crate::measure::stats::{Ratio, Speed, THRESHOLD, Verdict};
use crate::model::axes::{AXES, Axis, Point};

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
    let built_in = ["native", "emulated", "tuned"];
    let others = variants.iter().filter(|name| !built_in.contains(name));
    match built_in
        .iter()
        .chain(others)
        .position(|&name| name == variant)
    {
        Some(index @ ..3) => index,
        other => 3 + other.unwrap_or(3).saturating_sub(3) % 4,
    }
}

pub type Timed<'a> = (&'a CaseRecord, Speed);

/// The variants of one piece of work.
pub struct Row<'a> {
    pub cases: Vec<&'a CaseRecord>,
    pub timed: Vec<Timed<'a>>,
}

pub fn rows<'a>(cases: impl IntoIterator<Item = &'a CaseRecord>) -> Vec<Row<'a>> {
    let row = |cases: Vec<_>| Row {
        timed: cases
            .iter()
            .filter_map(|&case: &&CaseRecord| Some((case, case.speed()?)))
            .collect(),
        cases,
    };
    group_by(cases, |case| &case.point)
        .into_iter()
        .map(row)
        .collect()
}

impl HasPoint for Row<'_> {
    fn point(&self) -> &Point {
        Row::point(self)
    }
}

impl<'a> Row<'a> {
    pub fn point(&self) -> &'a Point {
        &self.cases[0].point
    }

    /// What ratios are taken against.
    pub fn baseline(&self) -> Option<&Timed<'a>> {
        record::baseline(&self.timed, |(case, _)| &case.variant)
    }

    /// A case's ratio to the baseline, unless it is the baseline.
    pub fn speedup(&self, case: &CaseRecord) -> Option<Ratio> {
        let (baseline, old) = self.baseline()?;
        let (_, new) = self.timed.iter().find(|(timed, _)| timed.id == case.id)?;
        (baseline.id != case.id).then(|| Ratio::of(new, old, THRESHOLD))
    }

    pub fn fastest(&self) -> Option<&Timed<'a>> {
        self.timed
            .iter()
            .max_by(|a, b| a.1.value.total_cmp(&b.1.value))
    }

    pub fn speed_of(&self, variant: &str) -> Option<Speed> {
        self.timed
            .iter()
            .find(|(case, _)| case.variant == variant)
            .map(|&(_, speed)| speed)
    }

    /// The ceiling over the fastest variant, which is the one to judge the rest by.
    pub fn ceiling(&self) -> Option<f64> {
        Some(self.fastest()?.0.ceiling.as_ref()?.elements_per_second)
    }

    /// The fastest variant and those that it doesn't clearly beat, in the run's order.
    pub fn leaders(&self) -> Vec<(&Timed<'a>, Verdict)> {
        let Some((best, speed)) = self.fastest() else {
            return Vec::new();
        };
        let verdict = |timed: &Timed| {
            if timed.0.id == best.id {
                Verdict::Same
            } else {
                Ratio::of(speed, &timed.1, THRESHOLD).verdict
            }
        };
        self.timed
            .iter()
            .map(|timed| (timed, verdict(timed)))
            .filter(|&(_, verdict)| verdict != Verdict::Faster)
            .collect()
    }

    /// `tuned`, `emulated = tuned`, or `native ~ tuned` where it is too noisy to say.
    pub fn winner(&self) -> String {
        let leaders = self.leaders();
        let noisy = leaders
            .iter()
            .any(|&(_, verdict)| verdict == Verdict::TooNoisy);
        let names: Vec<_> = leaders
            .iter()
            .map(|((case, _), _)| case.variant.as_str())
            .collect();
        match names.as_slice() {
            [_, _, _, ..] if noisy => "too noisy".into(),
            [_, _, _, ..] => format!("{}-way tie", names.len()),
            _ => names.join(if noisy { " ~ " } else { " = " }),
        }
    }
}
