//! One offline page for one or more runs: no script, and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::answer::{self, QUESTION};
use super::group::group_by;
use super::results::Results;
use super::rows::{self, Row};
use super::text::Width;
use super::{charts, facts, table};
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
                    h2 { "Throughput" }
                    (throughput(runs))
                    h2 { "What to ship" }
                    .cards { @for run in runs { (answers(run)) } }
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
    html! {
        section.card {
            (heading(run))
            @for answer in answer::answers(&results.cases) {
                div {
                    b { (answer.question) } ": " (answer.advice)
                    code { @for flag in answer.defines.split_whitespace() { span { (flag) } " " } }
                }
            }
        }
    }
}

/// One run's comparisons that differ only in their items.
struct Sweep<'a> {
    /// In order of items.
    rows: Vec<Row<'a>>,
    subtitle: String,
}

fn sweeps<'a>(run: &Run<'a>, is_one_of_several: bool) -> Vec<Sweep<'a>> {
    let (file, results) = run;
    let others = axes::without(&results.varying_axes(), &[Axis::Items]);
    let named = axes::without(&others, &QUESTION);
    let mut timed = rows::rows(&results.cases);
    timed.retain(|row| !row.timed.is_empty());

    let mut sweeps = Vec::new();
    for mut rows in group_by(timed, |row| row.point().values(&others)) {
        rows.sort_by_key(|row| row.point().items);
        let mut subtitle = rows[0].point().describe(&named);
        if is_one_of_several {
            subtitle = format!("{} ({file}) {subtitle}", device_name(run));
        }
        sweeps.push(Sweep { rows, subtitle });
    }
    sweeps
}

fn throughput(runs: &[Run]) -> Markup {
    let variants = rows::variants(runs.iter().flat_map(|(_, results)| &results.cases));
    let all = runs.iter().flat_map(|run| sweeps(run, runs.len() > 1));
    let questions = group_by(all, |sweep| sweep.rows[0].point().values(&QUESTION));
    html! {
        p.legend {
            "G elements/s; higher is better."
            @for name in &variants { i class=(charts::class_of(name, &variants)) {} (name) }
            i.ceiling {} "ceiling of the fastest"
        }
        @for sweeps in questions { (question(&sweeps, &variants)) }
    }
}

/// A card for each sweep, all on one scale.
fn question(sweeps: &[Sweep], variants: &[&str]) -> Markup {
    let (mut fastest, mut ceiling) = (0.0f64, 0.0f64);
    for row in sweeps.iter().flat_map(|sweep| &sweep.rows) {
        ceiling = ceiling.max(row.ceiling().unwrap_or(0.0));
        for (_, speed) in &row.timed {
            fastest = fastest.max(speed.high);
        }
    }
    let title = [Axis::Op, Axis::Scan, Axis::Type, Axis::Scope];
    html! {
        .cards {
            @for sweep in sweeps {
                section.card {
                    h3 { (sweep.rows[0].point().describe(&title)) small { (sweep.subtitle) } }
                    .charts {
                        (charts::bars(&sweep.rows, variants, fastest))
                        (charts::lines(&sweep.rows, variants, fastest.max(ceiling)))
                    }
                }
            }
        }
    }
}

fn every_case(run @ (_, results): &Run) -> Markup {
    let rows = rows::rows(&results.cases);
    let rows: Vec<_> = rows.iter().collect();
    let grid = table::each_case(&rows, &results.varying_axes()).without_empty_columns();
    let numeric: Vec<_> = (0..grid.columns.len())
        .map(|column| grid.is_numeric(column))
        .collect();
    html! {
        section.card.table {
            (heading(run))
            table {
                thead { tr {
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
            pre { (table::problems(results, Width::USUAL)) }
        }
    }
}
