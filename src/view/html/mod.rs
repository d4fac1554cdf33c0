//! One offline page for one or more runs: no script, and nothing to fetch.

mod page;
mod records;
mod speeds;
mod svg;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::HashSet;

use maud::{DOCTYPE, PreEscaped, html};

use super::difference::Difference;
use crate::model::program::readback;
use crate::results::file::{Device, Results};
use page::{Page, Run};

const SUBJECTS: &str = "subgroup-bench-runs";

/// What stands for a run's device and cases, whatever their figures.
fn subject(results: &Results) -> String {
    let device = results.about.device.as_ref().map(Device::label);
    let ids: Vec<_> = results.cases.iter().map(|case| &case.id).collect();
    let text = format!("{} {device:?} {ids:?}", results.about.mode);
    format!("{:032x}", readback::hash(text.as_bytes()))
}

/// Those of the runs in a page, from its start. None if it isn't a report.
pub fn subjects_in(page: &str) -> Option<HashSet<&str>> {
    let (_, rest) = page.split_once(&format!(r#"<meta name="{SUBJECTS}" content=""#))?;
    Some(rest.split_once('"')?.0.split(' ').collect())
}

pub fn render(runs: &[Run]) -> String {
    let all: Vec<_> = runs.iter().map(|&(_, results)| results).collect();
    let difference = Difference::of_runs(&all);
    let page = Page { runs, difference };
    let mut cases = all.iter().flat_map(|results| &results.cases);
    let has_timings = cases.any(|case| case.speed().is_some());
    let title = page.title(has_timings);
    let subjects: Vec<_> = all.iter().map(|results| subject(results)).collect();
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name=(SUBJECTS) content=(subjects.join(" "));
                title { (title) " · subgroup-bench" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                (page.header(&title))
                @for run in 0..runs.len() { (page.failures(run)) }
                (page.cautions())
                @if has_timings {
                    (verdict::render(&page))
                    h2 { "Speed" }
                    (speeds::render(&page))
                }
                h2 { "How it was run" }
                .cards { @for run in 0..runs.len() { (records::setup(&page, run)) } }
                h2 { "Every case" }
                @for run in 0..runs.len() { (records::cases(&page, run, !has_timings)) }
            }
        }
    };
    markup.into_string()
}
