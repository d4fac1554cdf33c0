//! What to ship for one question and one count of items, with its margin in each situation.

use egui::{RichText, Ui};

use super::Dashboard;
use super::tile::Tile;
use super::view::Focus;
use super::widgets::{self, one_line};
use crate::results::answer::{self, Answer, Question};
use crate::text;

/// The share of the card's width that three tiles take, and the most that one does.
const TILES: f32 = 0.66;
const WIDEST_TILE: f32 = 300.0;
/// In a narrower card the tiles go under the advice.
const LEAST_SIDE_BY_SIDE: f32 = 700.0;

impl Dashboard {
    pub(super) fn show_verdict(&mut self, ui: &mut Ui, focus: &Focus, is_roomy: bool) {
        let questions = std::mem::take(&mut self.view.questions);
        if let Some(place @ (question, answer)) = focus.answer {
            if let Some(other) = choose(ui, &questions, place) {
                self.view.select(other.case.id.clone());
            }
            self.show_answer(ui, focus, &questions[question].answers[answer], is_roomy);
        } else if questions.is_empty() {
            ui.label(RichText::new("Nothing was timed").heading().strong());
            ui.weak(
                "A verdict needs a case that passed in a timed run. The table has each outcome.",
            );
        } else {
            ui.label(RichText::new("Nothing to ship here").heading().strong());
            ui.weak("No variant of the selected case has a timing. The table says why.");
            if ui.button("Back to the verdict").clicked() {
                self.view.select(questions[0].answers[0].case.id.clone());
            }
        }
        self.view.questions = questions;
    }

    fn show_answer(&mut self, ui: &mut Ui, focus: &Focus, answer: &Answer, is_roomy: bool) {
        let width = ui.available_width();
        let large = (width / 48.0).clamp(19.0, 30.0);
        if width < LEAST_SIDE_BY_SIDE {
            ui.scope(|ui| self.show_advice(ui, answer, large));
            widgets::columns(ui, &[1.0; 3], |ui, index| {
                self.show_tile(ui, focus, answer, index, large)
            });
        } else {
            let tile = (width * TILES / 3.0).min(WIDEST_TILE);
            let shares = [width - 3.0 * tile, tile, tile, tile];
            widgets::columns(ui, &shares, |ui, index| match index {
                0 => self.show_advice(ui, answer, large),
                _ => self.show_tile(ui, focus, answer, index - 1, large),
            });
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        let lines = if is_roomy { 2 } else { 1 };
        if !answer.advice.remarks.is_empty() {
            widgets::clamped(ui, RichText::new(answer.advice.remarks.join("; ")), 2);
        }
        if answer.has_verdict {
            let needs = RichText::new(answer::needs([answer]));
            widgets::clamped(ui, needs.size(11.5).weak(), lines);
        }
    }

    /// A whole buffer has one or two.
    fn show_tile(&mut self, ui: &mut Ui, focus: &Focus, answer: &Answer, index: usize, large: f32) {
        let Some(margin) = answer.margins.get(index) else {
            return;
        };
        let baseline = self.runs.baseline.as_ref().map(|file| file.name.as_str());
        let tile = Tile {
            margin,
            figure: text::optional(margin.situation.figure(&answer.case)),
            change: focus.changes[index].zip(baseline),
            is_chosen: margin.situation == self.view.situation,
        };
        if tile.show(ui, large) {
            self.view.choose(margin.situation);
        }
    }

    fn show_advice(&mut self, ui: &mut Ui, answer: &Answer, large: f32) {
        ui.spacing_mut().item_spacing.y = 4.0;
        let headline = RichText::new(headline(answer));
        let fits = headline.text().len() as f32 * large * 0.5 < ui.available_width();
        let headline = headline.size(if fits { large } else { 15.0 });
        let headline = match answer.is_clear {
            true => headline.strong(),
            false => headline.color(ui.visuals().warn_fg_color),
        };
        widgets::clamped(ui, headline, 3).on_hover_text(&answer.advice.sentence);
        if fits {
            let what = format!("{}, {}", answer::title(&answer.case.point), answer.items);
            one_line(ui, RichText::new(what).weak());
        }
        if !answer.can_be_exported() {
            return;
        }
        ui.horizontal(|ui| {
            self.show_export(ui, &answer.case);
            let copy = ui.button("Copy defines").on_hover_text(&answer.defines);
            if copy.clicked() {
                ui.ctx().copy_text(answer.defines.clone());
                self.outcome = Some(Ok("Copied the defines".into()));
            }
        });
    }
}

/// With a capital, unless it starts with the variant's name.
fn headline(answer: &Answer) -> String {
    let mut words = answer.advice.headline.clone();
    if !words.starts_with(&answer.case.variant) {
        words[..1].make_ascii_uppercase();
    }
    words
}

/// Offers the other questions, and the other counts of items. Returns one that was turned to.
fn choose<'a>(
    ui: &mut Ui,
    questions: &'a [Question],
    (question, answer): (usize, usize),
) -> Option<&'a Answer> {
    let answers = &questions[question].answers;
    let names: Vec<_> = questions.iter().map(|it| it.name.as_str()).collect();
    let counts: Vec<_> = answers.iter().map(|it| it.items.as_str()).collect();
    let row = ui.horizontal(|ui| {
        let other_question = widgets::choice(ui, &names, question, ui.available_width() * 0.72);
        ui.add(egui::Separator::default().spacing(14.0));
        let other_count = widgets::choice(ui, &counts, answer, ui.available_width());
        (other_question, other_count)
    });
    match row.inner {
        (Some(other), _) => {
            let theirs = &questions[other].answers;
            let same = theirs.iter().find(|it| it.items == answers[answer].items);
            same.or(theirs.first())
        }
        (None, other) => answers.get(other?),
    }
}
