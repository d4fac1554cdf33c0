//! One offline page for one or more runs: no script, and nothing to fetch.

use compact_str::CompactString;

use super::answer::{self, QUESTION};
use super::group::group_by;
use super::results::Results;
use super::rows::{self, Row};
use super::text::optional;
use super::{charts, table};
use crate::model::axes::{self, Axis};

/// A run, and the name of the file that it came from.
pub type Run<'a> = (String, &'a Results);

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

pub fn render(runs: &[Run]) -> String {
    let cards = |card: fn(&Run) -> String| {
        format!(
            "<div class=\"cards\">{}</div>\n",
            runs.iter().map(card).collect::<String>()
        )
    };
    let timed = runs
        .iter()
        .any(|(_, results)| results.cases.iter().any(|case| case.speed().is_some()));
    let findings = timed.then(|| {
        format!(
            "<h2>Throughput</h2>\n{}<h2>What to ship</h2>\n{}",
            throughput(runs),
            cards(answers)
        )
    });
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>subgroup-bench report</title>\n<style>\n{}</style>\n</head>\n<body>\n\
         <h1>subgroup-bench report</h1>\n{}{}<h2>Every case</h2>\n{}</body>\n</html>\n",
        include_str!("page.css"),
        cards(setup),
        optional(findings),
        runs.iter().map(cases).collect::<String>()
    )
}

fn card(class: &str, title: &str, subtitle: &str, body: &str) -> String {
    format!(
        "<section class=\"card {class}\"><h3>{}<small>{}</small></h3>\n{body}</section>\n",
        escape(title),
        escape(subtitle)
    )
}

fn device_name<'a>((file, results): &'a Run) -> &'a str {
    results
        .about
        .device
        .as_ref()
        .map_or(file, |device| &device.name)
}

fn setup(run @ (file, results): &Run) -> String {
    let work = table::work_fact(&results.cases, &results.varying_axes());
    let fact = |table::Fact {
                    name,
                    value,
                    is_alert,
                }| {
        let class = if is_alert { " class=\"alert\"" } else { "" };
        format!("<dt{class}>{name}</dt><dd{class}>{}</dd>", escape(&value))
    };
    let facts: String = table::facts(&results.about)
        .into_iter()
        .chain([work])
        .map(fact)
        .collect();
    card("", device_name(run), file, &format!("<dl>{facts}</dl>"))
}

fn answers(run @ (file, results): &Run) -> String {
    let entry = |answer: answer::Answer| {
        let defines: String = answer
            .defines
            .split_whitespace()
            .map(|flag| format!("<span>{}</span> ", escape(flag)))
            .collect();
        format!(
            "<div><b>{}</b>: {}<code>{defines}</code></div>",
            escape(&answer.question),
            escape(&answer.advice)
        )
    };
    card(
        "",
        device_name(run),
        file,
        &answer::answers(&results.cases)
            .into_iter()
            .map(entry)
            .collect::<String>(),
    )
}

/// For each question, a card for each run and sweep of items, all on one scale.
fn throughput(runs: &[Run]) -> String {
    let variants = rows::variants(runs.iter().flat_map(|(_, results)| &results.cases));
    let key = |name: &&str| {
        format!(
            "<i class=\"c{}\"></i>{}",
            rows::colour_index(name, &variants),
            escape(name)
        )
    };
    let mut page = format!(
        "<p class=\"legend\">G elements/s; higher is better.{}<i class=\"ceiling\"></i>ceiling of the fastest</p>\n",
        variants.iter().map(key).collect::<String>()
    );
    let others: Vec<_> = runs
        .iter()
        .map(|(_, results)| {
            axes::without(
                &results.varying_axes(),
                &[&QUESTION[..], &[Axis::Items]].concat(),
            )
        })
        .collect();
    let all: Vec<_> = (runs.iter().enumerate())
        .flat_map(|(run, (_, results))| {
            rows::rows(&results.cases)
                .into_iter()
                .map(move |row| (run, row))
        })
        .filter(|(_, row)| !row.timed.is_empty())
        .collect();
    for question in group_by(&all, |(_, row)| row.point().values(&QUESTION)) {
        let highest = |rate: fn(&Row) -> Option<f64>| {
            question
                .iter()
                .filter_map(|(_, row)| rate(row))
                .fold(0.0, f64::max)
        };
        let top = highest(|row| {
            row.timed
                .iter()
                .map(|(_, speed)| speed.high)
                .reduce(f64::max)
        });
        page += "<div class=\"cards\">";
        for sweep in group_by(&question, |(run, row)| {
            (*run, row.point().values(&others[*run]))
        }) {
            let (index, first) = (sweep[0].0, sweep[0].1.cases[0]);
            let mut rows: Vec<_> = sweep.iter().map(|(_, row)| row).collect();
            rows.sort_by_key(|row| row.point().items);
            let run = (runs.len() > 1)
                .then(|| format!("{} ({})", device_name(&runs[index]), runs[index].0));
            let subtitle = format!("{} {}", optional(run), first.point.describe(&others[index]));
            let lines = charts::lines(&rows, &variants, top.max(highest(|row| row.ceiling())));
            let body = format!(
                "<div class=\"charts\">{}{lines}</div>",
                charts::bars(&rows, &variants, top)
            );
            page += &card(
                "",
                &first
                    .point
                    .describe(&[Axis::Op, Axis::Scan, Axis::Type, Axis::Scope]),
                subtitle.trim(),
                &body,
            );
        }
        page += "</div>\n";
    }
    page
}

fn cases(run @ (file, results): &Run) -> String {
    let rows = rows::rows(&results.cases);
    let grid = table::each_case(&rows.iter().collect::<Vec<_>>(), &results.varying_axes())
        .without_empty_columns();
    let classes: Vec<_> = (0..grid.header.len())
        .map(|column| {
            if grid.is_numeric(column) {
                " class=\"number\""
            } else {
                ""
            }
        })
        .collect();
    let cells = |tag: &str, row: &[CompactString]| -> String {
        row.iter()
            .zip(&classes)
            .map(|(cell, class)| format!("<{tag}{class}>{}</{tag}>", escape(cell)))
            .collect()
    };
    let line = |row: &Vec<CompactString>| {
        format!(
            "<tr{}>{}</tr>\n",
            if row[0].is_empty() {
                ""
            } else {
                " class=\"first\""
            },
            cells("td", row)
        )
    };
    let body = format!(
        "<table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table><pre>{}</pre>",
        cells(
            "th",
            &grid.header.iter().map(Into::into).collect::<Vec<_>>()
        ),
        grid.rows.iter().map(line).collect::<String>(),
        escape(&table::problems(results))
    );
    card("table", device_name(run), file, &body)
}
