//! Where the panes go, at each size of the window.

use egui::{CentralPanel, Panel, ScrollArea, Ui, vec2};

use super::job::Job;
use super::plots::canvas;
use super::view::{Focus, Tab};
use super::{Action, Dashboard, banners, controls, header, plots, status_bar, theme, widgets};
use crate::model::settings::Mode;

/// In a narrower window the controls start folded.
const NARROW: f32 = 1000.0;
const CONTROLS_WIDTH: f32 = 268.0;
/// With less room than this, the panes under the verdict take turns.
const ROOMY: egui::Vec2 = vec2(820.0, 520.0);
/// From this width, every situation has its chart.
const WIDE: f32 = 1500.0;
/// The page scrolls rather than give a pane less.
const LEAST_PANE: f32 = 130.0;

impl Dashboard {
    pub fn show(&mut self, ui: &mut Ui) {
        self.take_dropped_file(ui);
        if self.runs.has_changed {
            self.export.outcome = None;
        }
        if self.view.refresh(&mut self.runs) {
            self.table.fill(&self.runs, self.view.situation);
        }
        let is_open = !self.is_doing(Job::Check)
            && self.controls_open.unwrap_or(ui.available_width() >= NARROW);
        let frame = theme::panel(ui);
        Panel::top("header")
            .frame(frame)
            .show(ui, |ui| header::show(ui, self, is_open));
        Panel::bottom("status")
            .frame(frame.inner_margin(vec2(12.0, 3.0)))
            .show(ui, |ui| status_bar::show(ui, self));
        if is_open {
            let panel = Panel::left("controls").frame(frame).resizable(false);
            panel.exact_size(CONTROLS_WIDTH).show(ui, |ui| {
                let area = ScrollArea::vertical().auto_shrink(false);
                area.show(ui, |ui| controls::show(ui, self));
            });
        }
        CentralPanel::default()
            .frame(theme::page(ui))
            .show(ui, |ui| {
                let room = ui.available_size();
                let area = ScrollArea::vertical().auto_shrink(false);
                area.show(ui, |ui| self.show_page(ui, room));
            });
        if self.view.is_behind() || self.runs.has_changed {
            ui.ctx().request_repaint();
        }
    }

    fn show_page(&mut self, ui: &mut Ui, room: egui::Vec2) {
        let bottom = ui.cursor().top() + room.y;
        let is_roomy = room.x >= ROOMY.x && room.y >= ROOMY.y;
        banners::errors(ui, self);
        banners::unsaved(ui, self);
        if self.is_doing(Job::Check) {
            return self.show_check(ui);
        }
        let Some(focus) = self.view.focus.take() else {
            let waiting = match self.progress {
                Some(_) => "Results appear here as they finish.",
                None => "Choose the cases and press Run, or open a saved run.",
            };
            ui.add_space(room.y / 3.0);
            ui.vertical_centered(|ui| ui.weak(waiting));
            return;
        };
        if let Some(id) = banners::failure(ui, &self.view.failures, &focus.case, is_roomy) {
            self.view.select(id);
            self.tab = Tab::Details;
        }
        let stale = self.runs.stale_flags(&self.settings);
        if !stale.is_empty() {
            if banners::stale(ui, &stale) {
                self.action = Some(Action::Run(Mode::Time));
            }
            ui.multiply_opacity(theme::STALE_OPACITY);
        }
        if self.details.is_enlarged {
            filling_card(ui, bottom, |ui| self.show_details(ui, &focus));
        } else {
            theme::card(ui, |ui| self.show_verdict(ui, &focus, is_roomy));
            match is_roomy {
                true => self.show_side_by_side(ui, &focus, bottom),
                false => filling_card(ui, bottom, |ui| self.show_in_turn(ui, &focus)),
            }
        }
        self.view.focus = Some(focus);
    }

    fn show_side_by_side(&mut self, ui: &mut Ui, focus: &Focus, bottom: f32) {
        let (width, top) = (ui.available_width(), ui.cursor().top());
        // Panes that start between two pixels end past the page, which would then scroll.
        let chart_bottom = (top + ((bottom - top) * 0.5).min(400.0)).floor();
        let shown = plots::on_show(focus, self.view.situation, width >= WIDE);
        let shares: Vec<_> = shown.iter().map(plots::Shown::share_of_row).collect();
        widgets::columns(ui, &shares, |ui, index| {
            filling_card(ui, chart_bottom, |ui| {
                self.show_plot(ui, focus, shown[index])
            });
        });
        let details = (width * 0.3).max(330.0);
        widgets::columns(ui, &[width - details, details], |ui, index| {
            filling_card(ui, bottom, |ui| match index {
                0 => self.show_table(ui, focus),
                _ => self.show_details(ui, focus),
            });
        });
    }

    fn show_in_turn(&mut self, ui: &mut Ui, focus: &Focus) {
        let tabs = [
            (Tab::Table, "Table"),
            (Tab::Charts, "Charts"),
            (Tab::Details, "Details"),
        ];
        ui.horizontal(|ui| widgets::tabs(ui, &mut self.tab, &tabs));
        match self.tab {
            Tab::Table => self.show_table(ui, focus),
            Tab::Details => self.show_details(ui, focus),
            Tab::Charts => {
                let shown = plots::on_show(focus, self.view.situation, false);
                let shares: Vec<_> = shown.iter().map(plots::Shown::share_of_row).collect();
                let height = ui.available_height();
                widgets::columns(ui, &shares, |ui, index| {
                    ui.set_height(height);
                    self.show_plot(ui, focus, shown[index]);
                });
            }
        }
    }

    fn show_plot(&mut self, ui: &mut Ui, focus: &Focus, shown: plots::Shown) {
        let names = canvas::Names {
            title: &focus.title,
            variants: self.view.variants.iter().map(String::as_str).collect(),
            baseline: self.runs.baseline.as_ref().map(|file| file.name.as_str()),
        };
        if let Some(id) = shown.show(ui, &names) {
            self.view.select(id);
        }
    }

    fn show_table(&mut self, ui: &mut Ui, focus: &Focus) {
        if let Some(id) = self.table.show(ui, &focus.case.id) {
            self.view.select(id);
        }
    }

    fn show_details(&mut self, ui: &mut Ui, focus: &Focus) {
        let listings = self.runs.shown.listings.get(&focus.case.id);
        self.details.show(ui, &focus.case, listings);
    }
}

/// A card that reaches down to `bottom`.
fn filling_card(ui: &mut Ui, bottom: f32, contents: impl FnOnce(&mut Ui)) {
    let height = bottom - ui.cursor().top() - 2.0 * theme::CARD_EDGE;
    theme::card(ui, |ui| {
        ui.set_height(height.max(LEAST_PANE));
        contents(ui);
    });
}
