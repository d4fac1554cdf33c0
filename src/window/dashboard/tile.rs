//! The verdict's margin in one situation. A click chooses that situation for the other panes.

use egui::{RichText, Sense, Stroke, Ui, UiBuilder, vec2};

use super::theme;
use super::widgets::{self, one_line};
use crate::results::answer::Margin;
use crate::results::change::Change;
use crate::view::figures;

pub struct Tile<'a> {
    pub margin: &'a Margin,
    pub figure: String,
    /// From the baseline of this name.
    pub change: Option<(Change, &'a str)>,
    pub is_chosen: bool,
}

impl Tile<'_> {
    /// Returns whether it was clicked.
    pub fn show(&self, ui: &mut Ui, large: f32) -> bool {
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
                .on_hover_text(figures::ratio(ratio)),
            None => one_line(ui, RichText::new(&self.figure).size(large)),
        };
        let change = |ui: &mut Ui, _: &mut ()| {
            if let Some((change, name)) = self.change {
                let hint = format!("{} against {name}", figures::change(&change));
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
