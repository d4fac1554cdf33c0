//! The bottom of the window: progress or totals, what was last done, and the warnings.

use egui::{Button, ProgressBar, RichText, ScrollArea, Theme, Ui};

use super::Dashboard;
use super::job::Job;
use super::widgets::{self, one_line};
use crate::model::outcome::Status;
use crate::text::counted;
use crate::view::facts;

pub fn show(ui: &mut Ui, dashboard: &Dashboard) {
    let shown = &dashboard.runs.shown;
    let mut warnings = dashboard.view.warnings.clone();
    match shown.file {
        // This machine's notices say nothing of a saved run.
        Some(_) => warnings.extend(facts::layer_errors(&shown.results.about)),
        None => warnings.extend(dashboard.warnings.notices.iter().cloned()),
    }
    let right = |ui: &mut Ui, _: &mut ()| {
        theme_button(ui);
        warnings_menu(ui, &warnings);
    };
    widgets::split_line(ui, &mut (), right, |ui, _| {
        progress_or_totals(ui, dashboard);
        if let Some(Ok(done)) = &dashboard.outcome {
            ui.separator();
            one_line(ui, done);
        } else if let Some(first) = warnings.first() {
            ui.separator();
            one_line(ui, RichText::new(first).weak());
        }
    });
}

fn theme_button(ui: &mut Ui) {
    let (name, other) = match ui.visuals().dark_mode {
        true => ("Light", Theme::Light),
        false => ("Dark", Theme::Dark),
    };
    if ui.button(name).clicked() {
        ui.ctx().set_theme(other);
    }
}

fn warnings_menu(ui: &mut Ui, warnings: &[String]) {
    if warnings.is_empty() {
        return;
    }
    let name = RichText::new(format!("⚠ {}", counted(warnings.len(), "warning")));
    let button = Button::new(name.color(ui.visuals().warn_fg_color));
    widgets::menu(ui, button, |ui| {
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for warning in warnings {
                ui.label(warning);
            }
        });
    });
}

fn progress_or_totals(ui: &mut Ui, dashboard: &Dashboard) {
    let results = &dashboard.runs.shown.results;
    if let Some((share, doing)) = &dashboard.progress {
        let bar = ProgressBar::new(*share).desired_width(120.0);
        ui.add(bar.desired_height(8.0));
        one_line(ui, RichText::new(doing).weak());
    } else if !results.cases.is_empty() && !dashboard.is_doing(Job::Check) {
        let [passed, failed, skipped] =
            [Status::Pass, Status::Fail, Status::Skipped].map(|status| results.count(status));
        let (early, colour) = match (results.about.partial, failed) {
            (false, 0) => ("", ui.visuals().weak_text_color()),
            (false, _) => ("", ui.visuals().error_fg_color),
            (true, _) => ("Stopped early: ", ui.visuals().warn_fg_color),
        };
        let done = results.about.word_for_pass();
        let totals = format!("{early}{passed} {done}, {failed} failed, {skipped} skipped");
        ui.colored_label(colour, totals);
    }
}
