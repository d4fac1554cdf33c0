//! What to ship for one question and one count of items, with its margin in each situation.

use egui::{Align, Layout, RichText, Sense, Stroke, Ui, UiBuilder, vec2};

use super::view::Focus;
use super::widgets::{self, one_line};
use super::{Dashboard, theme};
use crate::report::answer::{self, Answer, Margin, Question};
use crate::report::change::Change;
use crate::report::text;

/// The share of the card's width that three tiles take, and the most that one does.
const TILES: f32 = 0.64;
const WIDEST_TILE: f32 = 290.0;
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
        let (width, gap) = (ui.available_width(), ui.spacing().item_spacing.x);
        let is_stacked = width < LEAST_SIDE_BY_SIDE;
        let share = if is_stacked {
            width - 2.0 * gap
        } else {
            width * TILES
        };
        let tile_width = (share / 3.0).min(WIDEST_TILE).floor();
        let rest = width - (tile_width + gap) * 3.0;
        let large = (width / 48.0).clamp(19.0, 30.0);
        let column = |ui: &mut Ui, width: f32, contents: &mut dyn FnMut(&mut Ui)| {
            ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), |ui| {
                ui.set_width(width);
                contents(ui)
            });
        };
        if is_stacked {
            column(ui, width, &mut |ui| self.show_advice(ui, answer, large));
        }
        ui.horizontal_top(|ui| {
            if !is_stacked {
                column(ui, rest, &mut |ui| self.show_advice(ui, answer, large));
            }
            for (margin, &change) in answer.margins.iter().zip(&focus.changes) {
                let baseline = self.runs.baseline.as_ref().map(|file| file.name.as_str());
                let tile = Tile {
                    margin,
                    figure: text::optional(margin.situation.figure(&answer.case)),
                    change: change.zip(baseline),
                    is_chosen: margin.situation == self.view.situation,
                };
                let mut is_clicked = false;
                column(ui, tile_width, &mut |ui| is_clicked = tile.show(ui, large));
                if is_clicked {
                    self.view.choose(margin.situation);
                }
            }
        });
        ui.spacing_mut().item_spacing.y = 2.0;
        let lines = if is_roomy { 2 } else { 1 };
        if !answer.advice.remarks.is_empty() {
            widgets::clamped(ui, RichText::new(answer.advice.remarks.join("; ")), 2);
        }
        let needs = RichText::new(answer::needs([answer]));
        widgets::clamped(ui, needs.size(11.5).weak(), lines);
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
        if answer.case.is_custom() {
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

/// One situation. A click chooses it for the charts and the table.
struct Tile<'a> {
    margin: &'a Margin,
    figure: String,
    /// From the baseline of this name.
    change: Option<(Change, &'a str)>,
    is_chosen: bool,
}

impl Tile<'_> {
    fn show(&self, ui: &mut Ui, large: f32) -> bool {
        let situation = self.margin.situation;
        let clickable = UiBuilder::new().sense(Sense::click());
        let tile = ui.scope_builder(clickable, |ui| {
            let edge = match (self.is_chosen, ui.response().hovered()) {
                (true, _) => Stroke::new(1.0, theme::accent_line(ui)),
                (_, true) => ui.visuals().widgets.hovered.bg_stroke,
                _ => ui.visuals().widgets.noninteractive.bg_stroke,
            };
            let frame = theme::card_frame(ui).inner_margin(vec2(9.0, 5.0));
            let fill = match self.is_chosen {
                true => ui.visuals().selection.bg_fill.gamma_multiply(0.35),
                false => ui.visuals().extreme_bg_color,
            };
            frame
                .fill(fill)
                .stroke(edge)
                .show(ui, |ui| self.contents(ui, large));
        });
        tile.response.on_hover_text(situation.meaning()).clicked()
    }

    fn contents(&self, ui: &mut Ui, large: f32) {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing = vec2(6.0, 0.0);
        ui.spacing_mut().interact_size.y = 15.0;
        let Margin {
            situation,
            ratio,
            words,
        } = self.margin;
        let figure = |ui: &mut Ui, _: &mut ()| {
            if ui.available_width() > 125.0 {
                ui.label(&self.figure);
            }
        };
        widgets::split_line(ui, &mut (), figure, |ui, _| {
            one_line(ui, RichText::new(situation.to_string()).strong());
        });
        match ratio {
            Some(ratio) => one_line(ui, widgets::ratio(ui, ratio, "").size(large))
                .on_hover_text(text::ratio(ratio)),
            None => one_line(ui, RichText::new(&self.figure).size(large)),
        };
        let change = |ui: &mut Ui, _: &mut ()| {
            if let Some((change, name)) = self.change {
                let hint = format!("{} against {name}", text::change(&change));
                let is_wide = ui.available_width() > 200.0;
                let words = if is_wide { "vs baseline" } else { "vs base" };
                let ratio = widgets::ratio(ui, &change.ratio, words).size(11.5);
                ui.label(ratio).on_hover_text(hint);
            }
        };
        widgets::split_line(ui, &mut (), change, |ui, _| {
            one_line(ui, RichText::new(words).size(11.5).weak());
        });
    }
}
