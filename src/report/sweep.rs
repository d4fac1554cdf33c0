//! Comparisons that differ only in their items or their size, and their like in another run.

use std::collections::{BTreeSet, HashMap};

use super::answer::QUESTION;
use super::change::Change;
use super::group::group_by;
use super::record::CaseRecord;
use super::results::{About, Results};
use super::rows::{self, Row};
use super::situation::Situation;
use crate::model::axes::{self, AXES, Axis, Point};

pub struct Sweep<'a> {
    /// Never empty, and in order of items or size.
    pub rows: Vec<Row<'a>>,
    pub about: &'a About,
}

/// The point's values, but for those on the swept axis and the `free` ones.
fn key(point: &Point, free: &[Axis]) -> Vec<String> {
    point.values(&axes::without(
        AXES,
        &[free, &[point.swept_axis()]].concat(),
    ))
}

/// Those with a timing.
pub fn all(results: &Results) -> Vec<Sweep<'_>> {
    let groups = group_by(rows::rows(&results.cases), |row| key(row.point(), &[]));
    let sweeps = groups.into_iter().map(|rows| Sweep::new(rows, results));
    sweeps.flatten().collect()
}

impl<'a> Sweep<'a> {
    fn new(mut rows: Vec<Row<'a>>, results: &'a Results) -> Option<Self> {
        rows.sort_by_key(|row| row.point().swept_value());
        let about = &results.about;
        let is_timed = rows.iter().any(|row| !row.timed.is_empty());
        is_timed.then_some(Self { rows, about })
    }

    /// The one that holds this point, if it has a timing.
    pub fn around(point: &Point, results: &'a Results) -> Option<Self> {
        let wanted = key(point, &[]);
        let mut rows = rows::rows(&results.cases);
        rows.retain(|row| key(row.point(), &[]) == wanted);
        Self::new(rows, results)
    }

    pub fn point(&self) -> &'a Point {
        self.rows[0].point()
    }

    pub fn row_at(&self, swept_value: u32) -> Option<&Row<'a>> {
        let mut rows = self.rows.iter();
        rows.find(|row| row.point().swept_value() == swept_value)
    }

    /// How a case of another run compares with its like here.
    pub fn change_to(&self, new: &CaseRecord, of: &About, situation: Situation) -> Option<Change> {
        let row = self.row_at(new.point.swept_value())?;
        let is_same_device = self.about.has_device_of(of);
        Change::of(row.case_of(&new.variant)?, new, situation, is_same_device)
    }
}

/// The axes on which a run may differ from another, and still do the same job.
pub fn choices() -> Vec<Axis> {
    axes::without(AXES, &[&QUESTION[..], &[Axis::Items, Axis::Size]].concat())
}

pub fn values_on(axis: Axis, results: &Results) -> BTreeSet<String> {
    let cases = results.cases.iter();
    cases.map(|case| case.point.value(axis)).collect()
}

/// Another run's sweeps, by the points of this one. An axis on which the two runs share no value
/// is left out of the match, so that another GPU or compiler still compares.
pub struct Counterparts<'a> {
    free: Vec<Axis>,
    sweeps: HashMap<Vec<String>, Sweep<'a>>,
}

impl<'a> Counterparts<'a> {
    pub fn new(own: &Results, other: &'a Results) -> Self {
        let mut free = choices();
        free.retain(|&axis| values_on(axis, own).is_disjoint(&values_on(axis, other)));
        let mut sweeps = HashMap::new();
        for sweep in all(other) {
            sweeps.entry(key(sweep.point(), &free)).or_insert(sweep);
        }
        Self { free, sweeps }
    }

    pub fn of(&self, point: &Point) -> Option<&Sweep<'a>> {
        self.sweeps.get(&key(point, &self.free))
    }
}
