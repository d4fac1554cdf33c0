//! The runs of a page, and its heading.

use indexmap::IndexSet;
use maud::{Markup, html};

use crate::measure::stats::{Ratio, Verdict};
use crate::model::settings::Mode;
use crate::results::file::Results;
use crate::results::group::group_by;
use crate::text;
use crate::view::difference::Difference;
use crate::view::{command, facts, problems};

/// A run, and the name of the file that it came from, if it did.
pub type Run<'a> = (Option<&'a str>, &'a Results);

pub struct Page<'a> {
    pub runs: &'a [Run<'a>],
    pub difference: Difference,
}

impl Page<'_> {
    pub fn has_several(&self) -> bool {
        self.runs.len() > 1
    }

    pub fn title(&self, has_timings: bool) -> String {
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

    pub fn header(&self, title: &str) -> Markup {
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
    pub fn badge(&self, run: usize) -> Markup {
        html! { @if self.has_several() { b.badge { (letter(run)) } } }
    }

    pub fn name(&self, run: usize) -> Markup {
        self.labelled(run, &self.difference.label(run))
    }

    /// Its letter, what sets it apart, and its file.
    pub fn labelled(&self, run: usize, label: &str) -> Markup {
        let file = self.runs[run].0.unwrap_or("this run");
        html! {
            (self.badge(run))
            @if label.is_empty() { span { (file) } } @else { span { (label) " " small { (file) } } }
        }
    }

    pub fn failures(&self, run: usize) -> Markup {
        html! {
            @for failure in problems::failures(&self.runs[run].1.cases) {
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
        }
    }

    /// Whatever a reader must know before trusting the figures, each with the runs that it is of.
    pub fn cautions(&self) -> Markup {
        let mut cautions = Vec::new();
        for (run, (_, results)) in self.runs.iter().enumerate() {
            let mut alerts = facts::of(&results.about);
            alerts.retain(|fact| fact.is_alert);
            cautions.extend(alerts.into_iter().map(|fact| (run, fact.value)));
        }
        html! {
            @for same in group_by(cautions, |(_, words)| words.clone()) {
                p.caution { @for (run, _) in &same { (self.badge(*run)) } (same[0].1) }
            }
        }
    }
}

pub fn letter(run: usize) -> String {
    let letter = ('A'..='Z').nth(run);
    letter.map_or_else(|| (run + 1).to_string(), String::from)
}

/// A ratio with a sign, and the class that colours it.
pub fn signed(ratio: &Ratio) -> (&'static str, String) {
    let (class, sign) = match ratio.verdict {
        Verdict::Faster => ("faster", '▲'),
        Verdict::Slower => ("slower", '▼'),
        Verdict::Same => ("same", '='),
        Verdict::TooNoisy => ("noisy", '?'),
    };
    (class, format!("{sign} {}", text::times(ratio.value)))
}
