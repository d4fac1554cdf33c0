//! The top of the page: what to ship, and by what margin in each situation.

use maud::{Markup, html};

use super::page::{Page, signed};
use crate::model::axes::Axis;
use crate::model::outcome::timing::Situation;
use crate::results::answer::{self, Answer, Margin, QUESTION};
use crate::results::group::group_by;
use crate::results::situation;
use crate::text;
use crate::view::{command, figures};

/// An answer, and the number of its run.
type Line = (usize, Answer);

pub fn render(page: &Page) -> Markup {
    let mut lines = Vec::new();
    for (run, (_, results)) in page.runs.iter().enumerate() {
        for question in answer::questions(&results.cases) {
            lines.extend(question.answers.into_iter().map(|answer| (run, answer)));
        }
    }
    let can_export = lines.iter().any(|(_, answer)| answer.can_be_exported());
    let key = situation::timed_in(lines.iter().map(|(_, answer)| &answer.case));
    let questions = group_by(lines, |(_, answer)| answer.case.point.values(&QUESTION));
    let mut shared = questions.first().map_or(Vec::new(), |lines| needs(lines));
    for lines in &questions {
        let own = needs(lines);
        shared.retain(|need| own.contains(need));
    }
    let lead = (questions.len() > 1 && !shared.is_empty()).then_some("For every card: ");
    html! {
        .cards.verdicts { @for lines in questions { (question(page, lines, &shared)) } }
        .notes {
            dl {
                dt { "native" } dd { "the driver's own scan" }
                dt { "emulated" } dd { "the textbook scan, made of shuffles" }
                dt { "tuned" } dd { "the fastest form of the library on this device" }
                @for situation in key { dt { (situation) } dd { (situation.meaning()) } }
            }
            p {
                @if let Some(lead) = lead { b { (lead) } }
                (sentences(&shared))
                @if can_export { "Open a line for the command that exports it, from the run's folder." }
            }
        }
    }
}

fn needs(lines: &[Line]) -> Vec<String> {
    answer::each_need(lines.iter().map(|(_, answer)| answer))
}

/// With each flag as code.
fn sentences(all: &[String]) -> Markup {
    let words = all.iter().flat_map(|sentence| sentence.split(' '));
    html! { @for word in words { @if word.starts_with("--") { code { (word) } } @else { (word) } " " } }
}

/// `shared` are the needs that stand once, under all the cards.
fn question(page: &Page, mut lines: Vec<Line>, shared: &[String]) -> Markup {
    let mut own = needs(&lines);
    own.retain(|need| !shared.contains(need));
    lines.sort_by_key(|(_, answer)| answer.case.point.swept_value());
    let situations = situation::timed_in(lines.iter().map(|(_, answer)| &answer.case));
    let title = answer::title(&lines[0].1.case.point);
    html! {
        section.card.verdict.sizes[lines[0].1.case.point.swept_axis() == Axis::Size] style={ "--figures:" (situations.len()) } {
            h3 { (title) }
            .line.head { span {} span {} @for situation in &situations { span { (situation) } } }
            @for alike in group_by(lines, |(_, answer)| answer.items.clone()) {
                .alike { @for line in &alike { (advice(page, line, &situations)) } }
            }
            @if !own.is_empty() { p.needs { (sentences(&own)) } }
        }
    }
}

/// The whole sentence, the export command and the defines fold away under it.
fn advice(page: &Page, (run, answer): &Line, situations: &[Situation]) -> Markup {
    let file = page.runs[*run].0.unwrap_or("RUN.json");
    html! {
        details {
            summary.line {
                span.items { (answer.items) }
                span.pick.noisy[!answer.is_clear] { (page.badge(*run)) (answer.advice.headline) }
                @for &situation in situations {
                    @let found = answer.margins.iter().find(|it| it.situation == situation);
                    span.margin { @if let Some(found) = found { (margin(found, answer)) } }
                }
                @if !answer.advice.remarks.is_empty() {
                    span.remarks { (answer.advice.remarks.join("; ")) }
                }
            }
            p { (answer.advice.sentence) }
            @if answer.can_be_exported() {
                code.command { (command::export(file, &answer.case).join(" ")) }
                code { @for flag in answer.defines.split_whitespace() { span { (flag) } " " } }
            }
        }
    }
}

fn margin(margin: &Margin, answer: &Answer) -> Markup {
    html! {
        @if let Some(ratio) = &margin.ratio {
            @let (class, figure) = signed(ratio);
            b class=(class) title=(figures::ratio(ratio)) { (figure) }
            small { (margin.words) }
        } @else {
            b { (text::optional(margin.situation.figure(&answer.case))) }
        }
    }
}
