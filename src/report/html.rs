//! One offline page for one or more runs: no script, and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::answer::{self, Answer, QUESTION};
use super::group::group_by;
use super::results::Results;
use super::rows::{self, Row};
use super::situation::{self, SITUATIONS, Situation};
use super::text::Width;
use super::{charts, command, facts, problems, table};
use crate::model::axes::{self, Axis};

/// A run, and the name of the file that it came from.
pub type Run<'a> = (String, &'a Results);

pub fn render(runs: &[Run]) -> String {
    let mut cases = runs.iter().flat_map(|(_, results)| &results.cases);
    let has_timings = cases.any(|case| case.speed().is_some());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "subgroup-bench report" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "subgroup-bench report" }
                .cards { @for run in runs { (setup(run)) } }
                @if has_timings {
                    h2 { "What to ship" }
                    .cards { @for run in runs { (answers(run)) } }
                    h2 { "Speed" }
                    (speeds(runs))
                }
                h2 { "Every case" }
                @for run in runs { (every_case(run)) }
            }
        }
    };
    page.into_string()
}

fn device_name<'a>((file, results): &'a Run) -> &'a str {
    let device = results.about.device.as_ref();
    device.map_or(file, |device| &device.name)
}

fn heading(run: &Run) -> Markup {
    html! { h3 { (device_name(run)) small { (run.0) } } }
}

fn setup(run @ (_, results): &Run) -> Markup {
    let mut facts = facts::of(&results.about);
    facts.push(facts::work(&results.cases, &results.varying_axes()));
    html! {
        section.card {
            (heading(run))
            dl {
                @for fact in facts {
                    dt.alert[fact.is_alert] { (fact.name) }
                    dd.alert[fact.is_alert] { (fact.value) }
                }
            }
        }
    }
}

fn answers(run @ (_, results): &Run) -> Markup {
    let questions = answer::questions(&results.cases);
    let all = || questions.iter().flat_map(|question| &question.answers);
    let mut needs = answer::needs(all());
    if all().any(|answer| !answer.case.is_custom()) {
        needs += " Open a line for the command that exports it.";
    }
    // A run from the dashboard has a title in place of a file's name.
    let file = if run.0.contains('.') {
        &run.0
    } else {
        "RUN.json"
    };
    html! {
        section.card {
            (heading(run))
            @for question in &questions {
                h4 { (question.name) }
                dl { @for answer in &question.answers {
                    dt.number { (answer.items) }
                    dd { (advice(answer, file)) }
                } }
            }
            @if !questions.is_empty() { p.needs { (needs) } }
        }
    }
}

/// Its export command and its defines fold away under it.
fn advice(answer: &Answer, file: &str) -> Markup {
    html! {
        @if answer.defines.is_empty() { (answer.advice) } @else {
            details {
                summary { (answer.advice) }
                code.command { (command::export(file, &answer.case).join(" ")) }
                code { @for flag in answer.defines.split_whitespace() { span { (flag) } " " } }
            }
        }
    }
}

/// One run's comparisons that differ only in their items, or their size.
struct Sweep<'a> {
    /// In that order.
    rows: Vec<Row<'a>>,
    subtitle: String,
}

fn sweeps<'a>(run: &Run<'a>, is_one_of_several: bool) -> Vec<Sweep<'a>> {
    let (file, results) = run;
    let varying = results.varying_axes();
    let others = |row: &Row| axes::without(&varying, &[row.point().swept_axis()]);
    let mut timed = rows::rows(&results.cases);
    timed.retain(|row| !row.timed.is_empty());

    let mut sweeps = Vec::new();
    for mut rows in group_by(timed, |row| row.point().values(&others(row))) {
        rows.sort_by_key(|row| row.point().swept_value());
        let named = axes::without(&others(&rows[0]), &QUESTION);
        let mut subtitle = rows[0].point().describe(&named);
        if is_one_of_several {
            subtitle = format!("{} ({file}) {subtitle}", device_name(run));
        }
        sweeps.push(Sweep { rows, subtitle });
    }
    sweeps
}

fn speeds(runs: &[Run]) -> Markup {
    let cases = runs.iter().flat_map(|(_, results)| &results.cases);
    let (variants, key) = (rows::variants(cases.clone()), situation::key(cases.clone()));
    let any_marked = cases.into_iter().any(|case| case.low_clock().is_some());
    let all = runs.iter().flat_map(|run| sweeps(run, runs.len() > 1));
    let questions = group_by(all, |sweep| sweep.rows[0].point().values(&QUESTION));
    html! {
        dl.key { @for (name, meaning) in key { dt { (name) } dd { (meaning) } } }
        p.legend {
            @for name in &variants { i class=(charts::class_of(name, &variants)) {} (name) }
            i.ceiling {} "ceiling of the fastest"
            @if any_marked { i.marked {} "pale: at a low clock" }
        }
        @for sweeps in questions { (question(&sweeps, &variants)) }
    }
}

/// A card for each sweep, all on one scale for each situation.
fn question(sweeps: &[Sweep], variants: &[&str]) -> Markup {
    let rows = || sweeps.iter().flat_map(|sweep| &sweep.rows);
    let tops = SITUATIONS.map(|situation| {
        let figures = rows().flat_map(|row| row.shown(situation));
        figures.map(|(_, figure)| figure.high).fold(0.0, f64::max)
    });
    let main = Situation::main_of(sweeps[0].rows[0].point());
    let ceilings = rows().filter_map(|row| row.ceiling(main));
    let highest = ceilings.fold(tops[main as usize], f64::max);
    let (is_buffer, against) = match main {
        Situation::Buffer => (
            true,
            " against its size, G elements/s, with a copy as the ceiling",
        ),
        _ => (false, " against the ceiling"),
    };
    let title = [Axis::Op, Axis::Scan, Axis::Type, Axis::Scope];
    html! {
        @for sweep in sweeps {
            section.card.sweep {
                h3 { (sweep.rows[0].point().describe(&title)) small { (sweep.subtitle) } }
                .charts.sizes[is_buffer] {
                    @for (situation, top) in SITUATIONS.into_iter().zip(tops) {
                        @if sweep.rows.iter().any(|row| !row.shown(situation).is_empty()) {
                            figure {
                                figcaption { b { (situation) } ", " (situation.scale()) }
                                (charts::bars(&sweep.rows, variants, situation, top))
                            }
                        }
                    }
                    figure {
                        figcaption { b { (main) } (against) }
                        (charts::lines(&sweep.rows, variants, highest))
                    }
                }
            }
        }
    }
}

fn every_case(run @ (_, results): &Run) -> Markup {
    let rows = rows::rows(&results.cases);
    let (axes, versus) = (results.varying_axes(), table::versus(&rows));
    let rows: Vec<_> = rows.iter().collect();
    let grid = table::detailed(&rows, &axes, &SITUATIONS, &versus).without_empty_columns();
    let numeric: Vec<_> = (0..grid.columns.len())
        .map(|column| grid.is_numeric(column))
        .collect();
    html! {
        section.card.table {
            (heading(run))
            table {
                thead { tr {
                    @for group in grid.groups() {
                        th.group[!group[0].group.is_empty()] colspan=(group.len()) { (group[0].group) }
                    }
                } tr {
                    @for (column, &number) in grid.columns.iter().zip(&numeric) {
                        th.number[number] { (column.name) }
                    }
                } }
                tbody {
                    @for row in &grid.rows {
                        tr.first[!row[0].is_empty()] {
                            @for (cell, &number) in row.iter().zip(&numeric) {
                                td.number[number] { (cell.as_str()) }
                            }
                        }
                    }
                }
            }
            pre {
                @for line in problems::warnings(&results.cases) { "WARNING " (line) "\n" }
                (problems::render(results, Width::USUAL))
            }
        }
    }
}
