//! Comparisons that differ only in their items or their size, and their like in another run.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;

use super::answer::QUESTION;
use super::change::Change;
use super::file::{About, Results};
use super::group::group_by;
use super::record::CaseRecord;
use super::rows::{self, Row};
use crate::model::axes::{self, AXES, Axis, Point};
use crate::model::outcome::timing::Situation;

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

/// The axes on which these points could differ from others, and still do the same job, each with
/// its values.
pub fn choices<'a>(
    points: impl IntoIterator<Item = &'a Point>,
) -> IndexMap<Axis, BTreeSet<String>> {
    let open = axes::without(AXES, &[&QUESTION[..], &[Axis::Size]].concat());
    let mut all: IndexMap<_, _> = open.into_iter().map(|it| (it, BTreeSet::new())).collect();
    for point in points {
        for (&axis, values) in &mut all {
            values.extend((axis != point.swept_axis()).then(|| point.value(axis)));
        }
    }
    all
}

/// Another run's sweeps, by the points of this one. An axis on which the two runs share no value
/// is left out of the match, so that another GPU or compiler still compares.
pub struct Counterparts<'a> {
    /// By workload.
    free: HashMap<&'static str, Vec<Axis>>,
    sweeps: HashMap<Vec<String>, Sweep<'a>>,
}

impl<'a> Counterparts<'a> {
    pub fn new(own: &Results, other: &'a Results) -> Self {
        let mut free = HashMap::new();
        for workload in other.points().map(|point| point.outline().name) {
            free.entry(workload).or_insert_with(|| {
                let is_alike = |point: &&Point| point.outline().name == workload;
                let [mut own, other] =
                    [own, other].map(|run| choices(run.points().filter(is_alike)));
                own.retain(|axis, values| values.is_disjoint(&other[axis]));
                own.into_keys().collect()
            });
        }
        let sweeps = HashMap::new();
        let mut counterparts = Self { free, sweeps };
        for sweep in all(other) {
            let key = counterparts.key(sweep.point());
            counterparts.sweeps.entry(key).or_insert(sweep);
        }
        counterparts
    }

    fn key(&self, point: &Point) -> Vec<String> {
        let free = self.free.get(point.outline().name);
        key(point, free.map_or(&[], Vec::as_slice))
    }

    /// The first, if there are several.
    pub fn of(&self, point: &Point) -> Option<&Sweep<'a>> {
        self.sweeps.get(&self.key(point))
    }
}
