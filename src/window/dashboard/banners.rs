//! What must be seen before the verdict: errors, a failing kernel, and results that are stale.

use egui::{Button, Color32, RichText, ScrollArea, Stroke, Ui};

use super::widgets::{self, one_line};
use super::{Dashboard, theme};
use crate::results::answer;
use crate::results::record::CaseRecord;
use crate::text;
use crate::view::command;
use crate::view::problems::{self, Failure};

/// Of the last run, and of the last thing done with a file.
pub fn errors(ui: &mut Ui, dashboard: &mut Dashboard) {
    if let Some(Err(why)) = &dashboard.outcome
        && error(ui, "file", RichText::new(why))
    {
        dashboard.outcome = None;
    }
    // A compiler points at a column.
    if let Some(why) = &dashboard.run_error
        && error(ui, "run", RichText::new(why).monospace())
    {
        dashboard.run_error = None;
    }
}

/// Asks before a file takes the place of a run that isn't saved.
pub fn unsaved(ui: &mut Ui, dashboard: &mut Dashboard) {
    let Some(file) = &dashboard.waiting else {
        return;
    };
    let words = format!(
        "This run isn't saved. Save it as JSON, and {} opens.",
        file.name
    );
    let buttons = |ui: &mut Ui, dashboard: &mut Dashboard| {
        if ui.button("Cancel").clicked() {
            dashboard.waiting = None;
        }
        if ui.button("Discard it and open").clicked()
            && let Some(file) = dashboard.waiting.take()
        {
            dashboard.open(file);
        }
    };
    theme::banner(theme::caution(ui)).show(ui, |ui| {
        widgets::split_line(ui, dashboard, buttons, |ui, _| {
            one_line(ui, RichText::new(words).color(ui.visuals().warn_fg_color));
        });
    });
}

/// Returns whether it was dismissed.
fn error(ui: &mut Ui, id: &str, why: RichText) -> bool {
    let colour = ui.visuals().error_fg_color;
    let frame = theme::card_frame(ui).stroke(Stroke::new(1.0, colour));
    let mut is_dismissed = false;
    frame.show(ui, |ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            is_dismissed = ui.button("Dismiss").clicked();
            ui.vertical(|ui| {
                let area = ScrollArea::vertical().id_salt(id).max_height(110.0);
                let label = egui::Label::new(why.color(colour)).selectable(true);
                area.auto_shrink([false, true])
                    .min_scrolled_height(0.0)
                    .show(ui, |ui| ui.add(label));
            });
        });
    });
    is_dismissed
}

/// Tells of the selected case's variant if that fails, or else of the first that does. Returns
/// the id of a failed case that the user asks to see.
pub fn failure(
    ui: &mut Ui,
    failures: &[Failure],
    selected: &CaseRecord,
    is_roomy: bool,
) -> Option<String> {
    let mut all = failures.iter();
    let own = all.position(|failure| failure.first.variant == selected.variant);
    let index = own.unwrap_or(0);
    let failure = failures.get(index)?;
    let (case, mut wanted) = (&failure.first, None);
    let white = |text: &str| RichText::new(text).color(Color32::WHITE);
    let button = |ui: &mut Ui, name: &str| {
        let button = Button::new(white(name)).fill(Color32::from_black_alpha(70));
        ui.add(button.stroke((1.0, Color32::from_white_alpha(140))))
    };
    theme::banner(theme::FAILURE).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let buttons = |ui: &mut Ui, wanted: &mut Option<String>| {
            let next = &failures[(index + 1) % failures.len()].first;
            let others = format!("{} more failing", failures.len() - 1);
            if failures.len() > 1 && button(ui, &others).clicked() {
                *wanted = Some(next.id.clone());
            }
            if !case.rerun.is_empty() && button(ui, "Copy its command").clicked() {
                ui.ctx().copy_text(command::line(&case.rerun));
            }
            if button(ui, "Show the case").clicked() {
                *wanted = Some(case.id.clone());
            }
        };
        widgets::split_line(ui, &mut wanted, buttons, |ui, _| {
            let size = if is_roomy { 22.0 } else { 18.0 };
            one_line(ui, white(&format!("✖ {}", failure.headline)).size(size));
        });
        let items = case.point.describe(&[case.point.swept_axis()]);
        let place = format!("{}, {items}", answer::title(&case.point));
        let reason = format!("{place}: {}", text::printable(problems::reason(case)));
        widgets::clamped(ui, white(&reason).size(13.5), 2);
    });
    wanted
}

/// Returns whether the user asks for a new run.
pub fn stale(ui: &mut Ui, flags: &[String]) -> bool {
    let mut is_asked = false;
    let button = |ui: &mut Ui, is_asked: &mut bool| {
        *is_asked = ui.add(widgets::primary("Run again")).clicked();
    };
    theme::banner(theme::caution(ui)).show(ui, |ui| {
        widgets::split_line(ui, &mut is_asked, button, |ui, _| {
            let changed = text::listed(flags);
            let words = format!("Stale: these results are from before a change of {changed}.");
            one_line(ui, RichText::new(words).color(ui.visuals().warn_fg_color));
        });
    });
    is_asked
}
