//! A run's cases as tables.

use super::figures;
use super::grid::{Grid, fitted, try_fitted};
use crate::model::axes::Axis;
use crate::model::outcome::timing::Situation;
use crate::model::outcome::{Cause, Status};
use crate::results::record::{BUILT_IN, CaseRecord};
use crate::results::rows::{self, Row};
use crate::results::situation::SITUATIONS;
use crate::text::{self, Width, optional, percent};

/// More variants than this have their statuses listed, and not set side by side.
const MAX_COLUMNS: usize = 5;
/// The letters that a built-in variant's name is cut to, where room is short.
const SHORT_NAME: usize = 3;

/// A figure. The main situation also says why a case has none.
fn outcome(case: &CaseRecord, situation: Situation) -> String {
    let [fail, error, skipped] = text::NO_NUMBER;
    if case.speed().is_some() || situation != Situation::main_of(&case.point) {
        return situation.cell(case);
    }
    match case.status {
        Status::Pass => case.status.to_string(),
        Status::Fail => fail.into(),
        Status::Skipped if case.cause() == Some(Cause::Error) => error.into(),
        Status::Skipped => skipped.into(),
    }
}

/// The heading of the ratios: they are against native wherever it has a time.
pub fn versus(rows: &[Row]) -> String {
    match rows::variants(rows.iter().filter_map(Row::baseline)).as_slice() {
        [only] => format!("vs {only}"),
        _ => "vs first timed".into(),
    }
}

/// The cells that name a case. Only the first of a row repeats its place.
fn named(row: &Row, case: &CaseRecord, axes: &[Axis]) -> Vec<String> {
    let mut cells = case.point.values(axes);
    if case.id != row.cases[0].id {
        cells.fill(String::new());
    }
    cells.push(case.variant.clone());
    cells
}

/// A line for each case, with its ratios, and its ceiling and code beside the repeated figure.
pub fn detailed(rows: &[&Row], axes: &[Axis], situations: &[Situation], versus: &str) -> Grid {
    let mut grid = Grid::new(axes, &["variant"]);
    for &situation in situations {
        let group = situation.to_string();
        grid.add_columns(&group, &[situation.unit(), versus]);
        if situation == Situation::Repeated {
            grid.add_columns(&group, &["ceiling", "harness"]);
        } else if situation == Situation::Buffer {
            grid.add_columns(&group, &["us", "ceiling"]);
        }
    }
    grid.add_columns("", &["regs", "code", "clock"]);
    for row in rows {
        for case in &row.cases {
            let main = Situation::main_of(&case.point);
            let has_code = situations.contains(&main);
            let mut cells = named(row, case, axes);
            for &situation in situations {
                let ratio = row.speedup(case, situation);
                cells.push(outcome(case, situation));
                cells.push(optional(ratio.as_ref().map(figures::ratio)));
                let ceiling = optional((situation == main).then(|| figures::ceiling(case)));
                if situation == Situation::Repeated {
                    cells.extend([ceiling, percent(case.harness_share())]);
                } else if situation == Situation::Buffer {
                    cells.extend([optional(case.microseconds().map(text::number)), ceiling]);
                }
            }
            let code = [case.registers(), case.code_bytes()];
            cells.extend(code.map(|number| optional(number.filter(|_| has_code))));
            cells.push(percent(case.low_clock()));
            grid.push(cells);
        }
    }
    grid
}

/// Every figure once: a line for each row where that fits, or else for each case.
pub fn compact(rows: &[Row], axes: &[Axis], width: Width) -> String {
    let variants = rows::variants(rows.iter().flat_map(|row| &row.cases).copied());
    let short: Vec<_> = variants.iter().map(|name| short_name(name)).collect();
    let side_by_side = [&variants, &short].into_iter().find_map(|names| {
        try_fitted(rows, axes, width, |rows, axes| {
            each_row(rows, axes, &variants, names)
        })
    });
    side_by_side.unwrap_or_else(|| fitted(rows, axes, width, each_case))
}

fn short_name(variant: &str) -> &str {
    if BUILT_IN.contains(&variant) {
        &variant[..SHORT_NAME]
    } else {
        variant
    }
}

fn each_row(rows: &[&Row], axes: &[Axis], variants: &[&str], names: &[&str]) -> Grid {
    let mut grid = Grid::new(axes, &[]);
    for situation in SITUATIONS {
        grid.add_columns(&situation.title(), names);
        if situation == Situation::Repeated {
            grid.add_columns(&situation.title(), &["harness"]);
        } else if situation == Situation::Buffer {
            grid.add_columns(&situation.title(), &["copy"]);
        }
    }
    grid.add_columns("", &["clock"]);
    for row in rows {
        let mut cells = row.point().values(axes);
        for situation in SITUATIONS {
            cells.extend(outcomes(row, variants, situation));
            if situation == Situation::Repeated {
                cells.push(percent(row.harness_share()));
            } else if situation == Situation::Buffer {
                cells.push(optional(row.ceiling(situation).map(text::number)));
            }
        }
        cells.push(percent(row.low_clock()));
        grid.push(cells);
    }
    grid
}

fn each_case(rows: &[&Row], axes: &[Axis]) -> Grid {
    let mut grid = Grid::new(axes, &["variant"]);
    grid.add_columns("repeated", &["G/s", "harness"]);
    for situation in &SITUATIONS[1..] {
        grid.add_columns(&situation.to_string(), &[situation.unit()]);
    }
    grid.add_columns("", &["clock"]);
    for row in rows {
        for case in &row.cases {
            let [repeated, latency, once, buffer, cold] =
                SITUATIONS.map(|each| outcome(case, each));
            let (harness, clock) = (percent(case.harness_share()), percent(case.low_clock()));
            let mut cells = named(row, case, axes);
            cells.extend([repeated, harness, latency, once, buffer, cold, clock]);
            grid.push(cells);
        }
    }
    grid
}

/// For a run with no timings.
pub fn statuses(rows: &[&Row], axes: &[Axis], variants: &[&str]) -> Grid {
    if variants.len() > MAX_COLUMNS {
        let mut grid = Grid::new(axes, &["variant", "status"]);
        for case in rows.iter().flat_map(|row| &row.cases) {
            let mut cells = case.point.values(axes);
            cells.extend([
                case.variant.clone(),
                outcome(case, Situation::main_of(&case.point)),
            ]);
            grid.push(cells);
        }
        return grid;
    }
    let mut grid = Grid::new(axes, variants);
    for row in rows {
        let mut cells = row.point().values(axes);
        cells.extend(outcomes(row, variants, Situation::main_of(row.point())));
        grid.push(cells);
    }
    grid
}

/// A cell for each variant.
fn outcomes(row: &Row, variants: &[&str], situation: Situation) -> Vec<String> {
    let cases = variants.iter().map(|variant| row.case_of(variant));
    cases
        .map(|case| optional(case.map(|case| outcome(case, situation))))
        .collect()
}
