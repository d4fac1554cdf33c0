//! What a check found: its verdict, each finding, and what ran.

use std::convert::identity;

use egui::text::LayoutJob;
use egui::{Align, Color32, FontSelection, Layout, RichText, ScrollArea, Stroke, Ui};

use crate::model::outcome::Status;
use crate::results::check::{Finding, Report};
use crate::text::Width;
use crate::view::check;
use crate::view::grid::Grid;
use crate::window::dashboard::{theme, widgets};

/// A compiler points at a column.
pub fn show_error(ui: &mut Ui, why: &str) {
    let colour = ui.visuals().error_fg_color;
    theme::card_frame(ui)
        .stroke(Stroke::new(1.0, colour))
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(why).monospace().color(colour));
        });
}

pub fn show(ui: &mut Ui, report: &Report) {
    let fill = match report.status {
        Status::Fail => theme::FAILURE,
        _ => theme::ACCENT,
    };
    theme::banner(fill).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(
            RichText::new(check::verdict(report))
                .size(15.0)
                .color(Color32::WHITE),
        );
        ui.label(RichText::new(check::device(report)).color(Color32::WHITE));
    });
    for note in check::notes(report) {
        theme::banner(theme::caution(ui)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.colored_label(ui.visuals().warn_fg_color, note);
        });
    }
    for finding in &report.findings {
        theme::card(ui, |ui| show_finding(ui, finding));
    }
    for grid in [
        check::times(report),
        check::buffers(report),
        check::dispatches(report),
    ] {
        if !grid.rows.is_empty() {
            theme::card(ui, |ui| show_grid(ui, &grid));
        }
    }
}

/// What stands between backticks is set as code.
fn with_code(ui: &Ui, text: &str, style: impl Fn(RichText) -> RichText) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (index, part) in text.split('`').enumerate() {
        let part = RichText::new(part);
        let part = if index % 2 == 1 {
            part.monospace()
        } else {
            part
        };
        style(part).append_to(&mut job, ui.style(), FontSelection::Default, Align::Center);
    }
    job
}

fn show_finding(ui: &mut Ui, finding: &Finding) {
    let copy = |ui: &mut Ui, _: &mut ()| {
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(check::finding(finding, Width::USUAL));
        }
    };
    widgets::split_line(ui, &mut (), copy, |ui, _| {
        widgets::one_line(ui, RichText::new(&finding.location).monospace().strong());
    });
    let colour = ui.visuals().error_fg_color;
    ui.label(with_code(ui, &finding.message, |it| {
        it.size(15.0).color(colour)
    }));
    for side in &finding.sides {
        ui.horizontal_wrapped(|ui| {
            ui.label(
                RichText::new(&side.location)
                    .monospace()
                    .color(theme::accent_line(ui)),
            );
            ui.label(with_code(ui, &side.text, identity));
        });
    }
    ui.weak(check::where_it_shows(finding));
    if let Some(help) = &finding.help {
        ui.label(with_code(ui, help, identity));
    }
}

fn show_grid(ui: &mut Ui, grid: &Grid) {
    let id = &grid.columns[0].name;
    let cell = |ui: &mut Ui, column: usize, text: LayoutJob| {
        let side = if grid.is_numeric(column) {
            Align::Max
        } else {
            Align::Min
        };
        ui.with_layout(Layout::top_down(side), |ui| {
            ui.add(egui::Label::new(text).extend())
        });
    };
    ScrollArea::horizontal().id_salt(id).show(ui, |ui| {
        egui::Grid::new(id).spacing([20.0, 2.0]).show(ui, |ui| {
            for (column, title) in grid.columns.iter().enumerate() {
                cell(ui, column, with_code(ui, &title.name, RichText::weak));
            }
            for row in &grid.rows {
                ui.end_row();
                for (column, text) in row.iter().enumerate() {
                    cell(ui, column, with_code(ui, text, identity));
                }
            }
        });
    });
}
