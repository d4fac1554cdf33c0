//! What the table holds: a line of cells for each case.

use super::runs::Runs;
use crate::measure::stats::Ratio;
use crate::model::axes::{Axis, count};
use crate::model::outcome::Cause;
use crate::model::outcome::timing::Situation;
use crate::results::change::Change;
use crate::results::file::About;
use crate::results::record::CaseRecord;
use crate::results::rows;
use crate::results::situation::SITUATIONS;
use crate::results::sweep::Counterparts;
use crate::text::{self, optional};
use crate::view::figures;
use crate::view::table::versus;

#[derive(Default)]
pub struct Cell {
    /// With a ratio, the words that follow it.
    pub text: String,
    /// What it sorts by, if not by its text.
    pub number: Option<f64>,
    pub ratio: Option<Ratio>,
}

impl Cell {
    fn new(text: Option<impl ToString>, number: Option<f64>) -> Self {
        Self {
            text: optional(text),
            number,
            ratio: None,
        }
    }

    fn ratio(ratio: Ratio, words: String) -> Self {
        Self {
            text: words,
            number: Some(ratio.value),
            ratio: Some(ratio),
        }
    }

    fn share(share: Option<f64>) -> Self {
        Self::new(Some(text::percent(share)), share)
    }

    fn figure(case: &CaseRecord, situation: Situation) -> Self {
        let value = situation.shown(case).map(|shown| shown.value);
        Self::new(situation.figure(case), value)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Axis,
    /// The variant and how it did, which are always in view.
    Outcome,
    /// Something that the case's details have too.
    Extra,
}

pub struct Line {
    pub id: String,
    /// For each axis, how its value reads in a heading.
    pub phrases: Vec<String>,
    pub cause: Option<Cause>,
    pub cells: Vec<Cell>,
}

/// The columns, and the lines. The chosen situation comes first, with its ratios.
pub fn of(runs: &Runs, situation: Situation) -> (Vec<(String, Role)>, Vec<Line>) {
    let results = &runs.shown.results;
    let (axes, rows) = (results.varying_axes(), rows::rows(&results.cases));
    let baseline = runs.baseline.as_ref();
    let counterparts = baseline.map(|old| Counterparts::new(results, &old.results));
    let mut lines = Vec::new();
    for row in &rows {
        let old = counterparts.as_ref().and_then(|all| all.of(row.point()));
        for case in &row.cases {
            let change = old.and_then(|old| old.change_to(case, &results.about, situation));
            let ratio = row.speedup(case, situation);
            lines.push(line(case, &results.about, &axes, situation, ratio, change));
        }
    }
    let mut outcomes = vec!["variant".into(), "status".into(), situation.to_string()];
    outcomes.extend([versus(&rows), "vs baseline".into()]);
    outcomes.extend(others(situation).map(|each| each.to_string()));
    let extras = [
        "time",
        "ceiling",
        "harness",
        "registers",
        "form",
        "clock",
        "reason",
    ];
    let mut columns = Vec::from_iter(axes.iter().map(|axis| (axis.to_string(), Role::Axis)));
    columns.extend(outcomes.into_iter().map(|name| (name, Role::Outcome)));
    columns.extend(extras.map(|name| (name.into(), Role::Extra)));
    (columns, lines)
}

fn others(chosen: Situation) -> impl Iterator<Item = Situation> {
    SITUATIONS.into_iter().filter(move |&each| each != chosen)
}

fn line(
    case: &CaseRecord,
    about: &About,
    axes: &[Axis],
    situation: Situation,
    ratio: Option<Ratio>,
    change: Option<Change>,
) -> Line {
    let mut cells = Vec::new();
    for value in case.point.values(axes) {
        let number = count::parse(&value).ok().map(|count| count as f64);
        cells.push(Cell::new(Some(&value), number));
    }
    // A figure says that its case passed.
    let status = match case.cause() {
        None if case.speed().is_some() => None,
        None => Some(about.word_for_pass().into()),
        Some(Cause::Unsupported) => Some(case.status.to_string()),
        Some(cause) => Some(format!("✖ {cause}")),
    };
    let ratio = ratio.map(|ratio| Cell::ratio(ratio, figures::verdict(&ratio)));
    let change = change.map(|it| Cell::ratio(it.ratio, it.finding.to_string()));
    cells.extend([
        Cell::new(Some(&case.variant), None),
        Cell::new(status, None),
        Cell::figure(case, situation),
        ratio.unwrap_or_default(),
        change.unwrap_or_default(),
    ]);
    cells.extend(others(situation).map(|each| Cell::figure(case, each)));
    let (time, registers) = (case.microseconds(), case.registers());
    cells.extend([
        Cell::new(time.map(|time| text::number(time) + " us"), time),
        Cell::new(Some(figures::ceiling(case)), case.ceiling_share()),
        Cell::share(case.harness_share()),
        Cell::new(registers, registers.map(|count| count as f64)),
        Cell::new(case.form.as_ref(), None),
        Cell::share(case.low_clock()),
        Cell::new(case.reason.as_deref().map(text::printable), None),
    ]);
    Line {
        id: case.id.clone(),
        phrases: axes
            .iter()
            .map(|&axis| case.point.describe(&[axis]))
            .collect(),
        cause: case.cause(),
        cells,
    }
}
