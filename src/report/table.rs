//! A run as text for a terminal, in 100 columns.

use super::answer;
use super::grid::{Grid, fitted};
use super::group::group_by;
use super::record::CaseRecord;
use super::results::{About, Results};
use super::rows::{self, Row};
use super::text::{self, counted, optional, wrap};
use crate::model::axes::{self, AXES, Axis, Point};
use crate::model::count;
use crate::model::notice::CPU_WARNING;
use crate::model::outcome::{Cause, Status};
use crate::model::timing::Stop;

/// More variants than this are not set side by side.
const MAX_COLUMNS: usize = 5;

pub fn render(results: &Results) -> String {
    let cases = &results.cases;
    let (axes, rows) = (
        rows::varying(cases.iter().map(|case| &case.point)),
        rows::rows(cases),
    );
    let variants = rows::variants(cases);
    let mut parts = vec![heading(results, &axes)];
    if rows.iter().any(|row| !row.timed.is_empty()) {
        parts.push(fitted(&rows, &axes, each_case));
        parts.push(
            "G elements/s, side by side\n".to_owned()
                + &fitted(&rows, &axes, |rows, axes| {
                    side_by_side(rows, axes, &variants)
                }),
        );
        parts.push(sampling(cases));
    } else if results.count(Status::Skipped) < cases.len() {
        parts.push(fitted(&rows, &axes, |rows, axes| {
            statuses(rows, axes, &variants)
        }));
    }
    parts.push(
        warnings(cases)
            .iter()
            .map(|line| wrap("WARNING ", 8, line))
            .collect(),
    );
    parts.extend([problems(results), what_to_ship(results)]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// One line about a run's set-up.
pub struct Fact {
    pub name: &'static str,
    pub value: String,
    pub is_alert: bool,
}

impl Fact {
    fn new(name: &'static str, value: String) -> Self {
        Self {
            name,
            value,
            is_alert: false,
        }
    }

    fn alert(name: &'static str, value: String) -> Self {
        Self {
            name,
            value,
            is_alert: true,
        }
    }
}

pub fn facts(about: &About) -> Vec<Fact> {
    let mut facts = Vec::new();
    if let Some(device) = &about.device {
        facts.push(Fact::new(
            "Device",
            format!("{} ({}), {}", device.name, device.kind, device.driver),
        ));
        facts.extend(
            device
                .is_cpu()
                .then(|| Fact::alert("WARNING", CPU_WARNING.to_owned())),
        );
    }
    let tools: Vec<_> = about
        .tools
        .iter()
        .map(|(name, version)| format!("{name} {version}"))
        .collect();
    facts.extend((!tools.is_empty()).then(|| Fact::new("Tools", tools.join("; "))));
    for ceilings in &about.ceilings {
        let rates = [
            (ceilings.shuffles_per_second, "G shuffles/s"),
            (Some(ceilings.adds_per_second), "G adds/s"),
            (ceilings.copy_bytes_per_second, "GB/s copied"),
            (Some(ceilings.store_bytes_per_second), "GB/s stored"),
        ];
        let rates: Vec<_> = rates
            .iter()
            .filter_map(|(rate, unit)| Some(format!("{} {unit}", text::giga((*rate)?))))
            .collect();
        let which = format!(
            " (subgroup {}, {} KiB)",
            ceilings.subgroup,
            ceilings.buffer_bytes >> 10
        );
        facts.push(Fact::new(
            "Ceilings",
            rates.join(", ") + if about.ceilings.len() > 1 { &which } else { "" },
        ));
    }
    if about.layer_errors > 0 {
        let errors = counted(about.layer_errors as usize, "error");
        facts.push(Fact::alert(
            "Layer",
            format!("The validation layer reported {errors}."),
        ));
    }
    facts.extend(
        about
            .partial
            .then(|| Fact::alert("Partial", "The run ended before its last case.".to_owned())),
    );
    facts
}

/// What all cases have in common with the one at `point`. `sizes` has the elements and the
/// loops of each that ran.
pub fn common_work(
    point: &Point,
    varying: &[Axis],
    sizes: impl Iterator<Item = (u64, u64)>,
) -> String {
    let (elements, loops): (Vec<_>, Vec<_>) = sizes.unzip();
    let mut parts = vec![point.describe(&axes::without(AXES, varying))];
    parts.extend(range(elements, "element"));
    parts.extend(range(loops, "loop"));
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}

fn range(mut values: Vec<u64>, noun: &str) -> Option<String> {
    values.retain(|&value| value > 0);
    let (&least, &most) = (values.iter().min()?, values.iter().max()?);
    Some(match (least, most) {
        (1, 1) => format!("1 {noun}"),
        _ if least == most => format!("{} {noun}s", count::show(least)),
        _ => format!("{} to {} {noun}s", count::show(least), count::show(most)),
    })
}

pub fn work_fact(cases: &[CaseRecord], varying: &[Axis]) -> Fact {
    let ran = cases.iter().filter(|case| case.status != Status::Skipped);
    let sizes = ran.map(|case| (case.elements, case.loops));
    let work = cases
        .first()
        .map(|first| common_work(&first.point, varying, sizes));
    Fact::new("Work", work.unwrap_or("none".into()))
}

pub fn heading(results: &Results, varying: &[Axis]) -> String {
    let facts = facts(&results.about)
        .into_iter()
        .chain([work_fact(&results.cases, varying)]);
    facts
        .map(|fact| wrap(&format!("{:<10}", fact.name), 10, &fact.value))
        .collect()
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
    grid.header
        .extend(["winner".to_owned(), format!("best {}", versus(rows))]);
    for row in rows {
        let rivals = row.timed.iter().filter_map(|(case, _)| row.speedup(case));
        let best = rivals.max_by(|a, b| a.value.total_cmp(&b.value));
        let mut cells = outcomes(row, axes, variants);
        cells.extend([row.winner(), optional(best.as_ref().map(text::ratio))]);
        grid.push(cells);
    }
    grid
}

fn sampling(cases: &[CaseRecord]) -> String {
    let stopped = |stop| cases.iter().filter(|case| case.stop == Some(stop)).count();
    let mut note = format!(
        "Brackets hold 95% intervals; = is a tie, and ~ is too noisy to call. Sampling reached a tight interval for {}",
        counted(stopped(Stop::Converged), "case")
    );
    match stopped(Stop::TimeLimit) {
        0 => note += ".",
        limited => note += &format!(", and the time limit for {limited}; --max-time raises it."),
    }
    wrap("", 0, &note)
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

/// Every failure, each reason for a skip, and the totals.
pub fn problems(results: &Results) -> String {
    let with = |status| {
        results
            .cases
            .iter()
            .filter(move |case| case.status == status)
    };
    let reason = |case: &CaseRecord| case.reason.clone().unwrap_or_default();
    let mut text: String = with(Status::Fail)
        .map(|case| wrap("FAIL ", 5, &case.id) + &wrap("     ", 5, &reason(case)))
        .collect();
    for alike in group_by(with(Status::Skipped), |case| &case.reason) {
        let which = if let [only] = alike.as_slice() {
            only.id.clone()
        } else {
            counted(alike.len(), "case")
        };
        let lead = match alike[0].cause() {
            Some(Cause::Error) => "ERROR   ",
            _ => "skipped ",
        };
        text += &wrap(lead, 8, &format!("{which}: {}", reason(alike[0])));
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

fn what_to_ship(results: &Results) -> String {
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
        text += &wrap("  ", 4, &format!("{}: {}", answer.question, answer.advice));
        if !answer.defines.is_empty() {
            text += &wrap("      ", 6, &answer.defines);
        }
    }
    text
}
