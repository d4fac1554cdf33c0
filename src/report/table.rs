//! A run as text for a terminal, fitted to its width.

use super::grid::{Grid, fitted};
use super::group::group_by;
use super::record::CaseRecord;
use super::results::Results;
use super::rows::{self, Row};
use super::text::{self, Width, counted, optional};
use super::{answer, facts};
use crate::model::axes::Axis;
use crate::model::outcome::{Cause, Status};
use crate::model::timing::Stop;

/// More variants than this are not set side by side.
const MAX_COLUMNS: usize = 5;

pub fn render(results: &Results, width: Width) -> String {
    let cases = &results.cases;
    let axes = results.varying_axes();
    let (rows, variants) = (rows::rows(cases), rows::variants(cases));
    let mut parts = vec![facts::heading(results, &axes, width)];
    if rows.iter().any(|row| !row.timed.is_empty()) {
        parts.push(fitted(&rows, &axes, width, each_case));
        let speeds = fitted(&rows, &axes, width, |rows, axes| {
            side_by_side(rows, axes, &variants)
        });
        parts.push(format!("G elements/s, side by side\n{speeds}"));
        parts.push(sampling(cases, width));
    } else if results.count(Status::Skipped) < cases.len() {
        parts.push(fitted(&rows, &axes, width, |rows, axes| {
            statuses(rows, axes, &variants)
        }));
    }
    let warnings = warnings(cases).into_iter();
    parts.push(
        warnings
            .map(|line| width.wrap("WARNING ", 8, &line))
            .collect(),
    );
    parts.extend([problems(results, width), what_to_ship(results, width)]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn outcome(case: &CaseRecord) -> String {
    let [fail, error, skipped] = text::NO_NUMBER;
    match (case.speed(), case.status) {
        (Some(speed), _) => text::giga(speed.value),
        (None, Status::Pass) => case.status.to_string(),
        (None, Status::Fail) => fail.into(),
        (None, Status::Skipped) if case.cause() == Some(Cause::Error) => error.into(),
        (None, Status::Skipped) => skipped.into(),
    }
}

/// The heading of the ratios: they are against native wherever it has a time.
pub fn versus(rows: &[&Row]) -> String {
    match rows::variants(rows.iter().filter_map(|row| Some(row.baseline()?.0))).as_slice() {
        [only] => format!("vs {only}"),
        _ => "vs first timed".into(),
    }
}

pub fn each_case(rows: &[&Row], axes: &[Axis]) -> Grid {
    let mut grid = Grid::new(
        axes,
        &["variant", "G/s", &versus(rows), "ceiling", "regs", "code"],
    );
    for row in rows {
        for (index, case) in row.cases.iter().enumerate() {
            let mut cells = if index == 0 {
                case.point.values(axes)
            } else {
                vec![String::new(); axes.len()]
            };
            cells.extend([
                case.variant.clone(),
                outcome(case),
                optional(row.speedup(case).as_ref().map(text::ratio)),
                text::ceiling(case),
                optional(case.registers()),
                optional(case.code_bytes()),
            ]);
            grid.push(cells);
        }
    }
    grid
}

fn statuses(rows: &[&Row], axes: &[Axis], variants: &[&str]) -> Grid {
    if variants.len() > MAX_COLUMNS {
        let mut grid = Grid::new(axes, &["variant", "status"]);
        for case in rows.iter().flat_map(|row| &row.cases) {
            let mut cells = case.point.values(axes);
            cells.extend([case.variant.clone(), outcome(case)]);
            grid.push(cells);
        }
        return grid;
    }
    let mut grid = Grid::new(axes, variants);
    for row in rows {
        grid.push(outcomes(row, axes, variants));
    }
    grid
}

/// A row's values on these axes, and then a cell for each variant.
fn outcomes(row: &Row, axes: &[Axis], variants: &[&str]) -> Vec<String> {
    let mut cells = row.point().values(axes);
    for &variant in variants {
        let case = row.cases.iter().find(|case| case.variant == variant);
        cells.push(optional(case.map(|case| outcome(case))));
    }
    cells
}

fn side_by_side(rows: &[&Row], axes: &[Axis], variants: &[&str]) -> Grid {
    let letters: usize = variants.iter().map(|name| name.len()).sum();
    let variants = if variants.len() > MAX_COLUMNS || letters > 36 {
        &[]
    } else {
        variants
    };
    let mut grid = Grid::new(axes, variants);
    grid.add_columns("", &["winner", &format!("best {}", versus(rows))]);
    for row in rows {
        let rivals = row.timed.iter().filter_map(|(case, _)| row.speedup(case));
        let best = rivals.max_by(|a, b| a.value.total_cmp(&b.value));
        let mut cells = outcomes(row, axes, variants);
        cells.extend([row.winner(), optional(best.as_ref().map(text::ratio))]);
        grid.push(cells);
    }
    grid
}

fn sampling(cases: &[CaseRecord], width: Width) -> String {
    let stopped = |stop| cases.iter().filter(|case| case.stop == Some(stop)).count();
    let mut note = format!(
        "Brackets hold 95% intervals; = is a tie, and ~ is too noisy to call. \
         Sampling reached a tight interval for {}",
        counted(stopped(Stop::Converged), "case")
    );
    match stopped(Stop::TimeLimit) {
        0 => note += ".",
        limited => note += &format!(", and the time limit for {limited}; --max-time raises it."),
    }
    width.wrap("", 0, &note)
}

/// One line for each kind of warning, with the first case that has it.
pub fn warnings(cases: &[CaseRecord]) -> Vec<String> {
    let mut all = Vec::new();
    for case in cases {
        for (index, warning) in case.warnings.iter().enumerate() {
            all.push((case.warning_kinds.get(index), &case.id, warning));
        }
    }
    let lines = group_by(all, |&(kind, _, _)| kind)
        .into_iter()
        .map(|alike| {
            let (_, id, warning) = alike[0];
            match alike.len() {
                1 => format!("{id}: {warning}"),
                count => format!("{id} (and {} more): {warning}", count - 1),
            }
        });
    lines.collect()
}

fn reason(case: &CaseRecord) -> &str {
    case.reason.as_deref().unwrap_or_default()
}

/// Every failure, each reason for a skip, and the totals.
pub fn problems(results: &Results, width: Width) -> String {
    let mut text = String::new();
    let mut skips = Vec::new();
    for case in &results.cases {
        match case.status {
            Status::Pass => {}
            Status::Fail => {
                text += &(width.wrap("FAIL ", 5, &case.id) + &width.wrap("     ", 5, reason(case)))
            }
            Status::Skipped => skips.push(case),
        }
    }
    for alike in group_by(skips, |case| &case.reason) {
        let which = if let [only] = alike.as_slice() {
            only.id.clone()
        } else {
            counted(alike.len(), "case")
        };
        let lead = match alike[0].cause() {
            Some(Cause::Error) => "ERROR   ",
            _ => "skipped ",
        };
        text += &width.wrap(lead, 8, &format!("{which}: {}", reason(alike[0])));
    }
    let [passed, failed, skipped] =
        [Status::Pass, Status::Fail, Status::Skipped].map(|status| results.count(status));
    let done = if results.about.mode == "compile" {
        "built"
    } else {
        "passed"
    };
    text + &format!(
        "Of {}, {passed} {done}, {failed} failed and {skipped} skipped.\n",
        counted(results.cases.len(), "case")
    )
}

fn what_to_ship(results: &Results, width: Width) -> String {
    let on_cpu = results
        .about
        .device
        .as_ref()
        .is_some_and(|device| device.is_cpu());
    let mut text = String::new();
    for answer in answer::answers(&results.cases) {
        if text.is_empty() {
            text += if on_cpu {
                "What to ship on this CPU driver (not on a GPU)\n"
            } else {
                "What to ship on this GPU\n"
            };
        }
        text += &width.wrap("  ", 4, &format!("{}: {}", answer.question, answer.advice));
        if !answer.defines.is_empty() {
            text += &width.wrap("      ", 6, &answer.defines);
        }
    }
    text
}
