//! The end of the page: each run's set-up, and the table of its cases.

use maud::{Markup, html};

use super::page::Page;
use crate::results::file::Results;
use crate::results::rows;
use crate::results::situation::{self, SITUATIONS};
use crate::text::{Width, counted};
use crate::view::{facts, problems, table};

pub fn setup(page: &Page, run: usize) -> Markup {
    let results = page.runs[run].1;
    let mut facts = facts::of(&results.about);
    facts.push(facts::work(&results.cases, &results.varying_axes()));
    html! {
        section.card {
            h3 { (page.name(run)) }
            dl {
                @for fact in facts {
                    dt.alert[fact.is_alert] { (fact.name) }
                    dd.alert[fact.is_alert] { (fact.value) }
                }
                dt { "When" } dd { (facts::when(&results.about)) }
            }
        }
    }
}

pub fn cases(page: &Page, run: usize, is_open: bool) -> Markup {
    let results = page.runs[run].1;
    html! {
        section.card.cases {
            h3 { (page.name(run)) }
            details open[is_open] {
                summary { "The table of " (counted(results.cases.len(), "case")) }
                .scrolls { (every_case(results)) }
                dl { @for (name, meaning) in situation::key(&results.cases) {
                    dt { (name) } dd { (meaning) }
                } }
            }
            pre {
                @for line in problems::warnings(&results.cases, |_| true) { "WARNING " (line) "\n" }
                (problems::render(results, Width::USUAL))
            }
        }
    }
}

fn every_case(results: &Results) -> Markup {
    let rows = rows::rows(&results.cases);
    let (axes, versus) = (results.varying_axes(), table::versus(&rows));
    let rows: Vec<_> = rows.iter().collect();
    let grid = match rows.iter().any(|row| !row.timed.is_empty()) {
        true => table::detailed(&rows, &axes, &SITUATIONS, &versus).without_empty_columns(),
        false => table::statuses(&rows, &axes, &rows::variants(&results.cases)),
    };
    let numeric: Vec<_> = (0..grid.columns.len())
        .map(|column| grid.is_numeric(column))
        .collect();
    html! {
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
    }
}
