//! One offline page for one or more runs: no script, and nothing to fetch.

mod records;
mod speeds;
mod svg;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::HashSet;

use indexmap::IndexSet;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::difference::Difference;
use super::{command, facts, problems};
use crate::measure::stats::{Ratio, Verdict};
use crate::model::program::readback;
use crate::model::settings::Mode;
use crate::results::file::{Device, Results};
use crate::text;

const SUBJECTS: &str = "subgroup-bench-runs";

/// A run, and the name of the file that it came from, if it did.
pub type Run<'a> = (Option<&'a str>, &'a Results);

struct Page<'a> {
    runs: &'a [Run<'a>],
    difference: Difference,
}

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
                @for run in 0..runs.len() { (page.alerts(run)) }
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

impl Page<'_> {
    fn has_several(&self) -> bool {
        self.runs.len() > 1
    }

    fn title(&self, has_timings: bool) -> String {
        let devices = self
            .runs
            .iter()
            .filter_map(|run| run.1.about.device.as_ref());
        let names: IndexSet<_> = devices.map(|device| &device.name).collect();
        let place = match names.len() {
            0 => "with no device".into(),
            1 => format!("on {}", names[0]),
            count => format!("on {count} devices"),
        };
        match has_timings {
            true => format!("What to ship {place}"),
            false if self.runs.iter().all(|run| run.1.about.is(Mode::Compile)) => {
                format!("Scans built {place}, and not run")
            }
            false => format!("Scans checked {place}"),
        }
    }

    fn header(&self, title: &str) -> Markup {
        let mut common = self.difference.common.clone();
        common.retain(|fact| !title.ends_with(fact));
        html! {
            header {
                p.brand { "subgroup-bench" }
                h1 { (title) }
                p.soft { (common.join(" · ")) }
                @if self.has_several() {
                    p { "These " (self.runs.len()) " runs " (self.difference.summary()) ":" }
                    ul.runs { @for run in 0..self.runs.len() { li { (self.name(run)) } } }
                }
            }
        }
    }

    /// The letter that stands for a run, if there are several.
    fn badge(&self, run: usize) -> Markup {
        html! { @if self.has_several() { b.badge { (letter(run)) } } }
    }

    fn name(&self, run: usize) -> Markup {
        self.labelled(run, &self.difference.label(run))
    }

    /// Its letter, what sets it apart, and its file.
    fn labelled(&self, run: usize, label: &str) -> Markup {
        let file = self.runs[run].0.unwrap_or("this run");
        html! {
            (self.badge(run))
            @if label.is_empty() { span { (file) } } @else { span { (label) " " small { (file) } } }
        }
    }

    /// Whatever a reader must know before trusting a run's figures.
    fn alerts(&self, run: usize) -> Markup {
        let results = self.runs[run].1;
        let mut alerts = facts::of(&results.about);
        alerts.retain(|fact| fact.is_alert);
        html! {
            @for failure in problems::failures(&results.cases) {
                section.failure {
                    h3 { (self.badge(run)) (failure.headline) }
                    p { (problems::reason(&failure.first)) }
                    code { (failure.first.id) }
                    @if !failure.first.rerun.is_empty() {
                        details {
                            summary { "The command that runs it again" }
                            code.command { (command::line(&failure.first.rerun)) }
                        }
                    }
                }
            }
            @if !alerts.is_empty() {
                p.caution {
                    (self.badge(run))
                    @for fact in alerts { (fact.value) " " }
                }
            }
        }
    }
}

fn letter(run: usize) -> String {
    let letter = ('A'..='Z').nth(run);
    letter.map_or_else(|| (run + 1).to_string(), String::from)
}

/// A ratio with a sign, and the class that colours it.
fn signed(ratio: &Ratio) -> (&'static str, String) {
    let (class, sign) = match ratio.verdict {
        Verdict::Faster => ("faster", '▲'),
        Verdict::Slower => ("slower", '▼'),
        Verdict::Same => ("same", '='),
        Verdict::TooNoisy => ("noisy", '?'),
    };
    (class, format!("{sign} {}", text::times(ratio.value)))
}
