//! The dashboard's state and layout. It knows nothing of threads or Vulkan: it is given each
//! [`Update`], and asks for an [`Action`].

mod controls;
mod details;
mod export_scan;
mod findings;
mod header;
mod plots;
mod saved_runs;
mod table;
#[cfg(test)]
mod tests;
mod theme;
mod warnings;

use std::collections::HashMap;
use std::path::PathBuf;

use egui::{CentralPanel, Panel, ScrollArea, Ui};

use crate::model::device_info::DeviceInfo;
use crate::model::notice::Notice;
use crate::model::settings::Mode;
use crate::model::settings::Settings;
use crate::plan;
use crate::report::record::CaseRecord;
use crate::report::results::Results;
use crate::report::situation::{self, Situation};
use crate::shader::toolchain::Tools;
pub use details::Listings;
pub use saved_runs::Browse;
pub use theme::style;

/// Below this width the controls fold away, and below the next the panes stack.
const NARROW: f32 = 900.0;
const STACKED: f32 = 700.0;
/// A run's SPIR-V and ISA are kept up to this many bytes.
const KEPT_BYTES: usize = 128 << 20;

pub struct Machine {
    pub device: DeviceInfo,
    pub tools: Tools,
}

pub enum Update {
    Ready(Box<Machine>),
    Notice(Box<Notice>),
    DialogClosed(Browse, Option<PathBuf>),
    /// A run has been asked for.
    Starting,
    Started(Box<Results>),
    Progress {
        done: usize,
        total: usize,
        doing: String,
    },
    Case(Box<CaseRecord>, Listings),
    /// Without results, those from before the run stay.
    Ended {
        results: Option<Box<Results>>,
        error: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Run(Mode),
    Stop,
    OpenDialog(Browse),
}

#[derive(Default)]
struct Run {
    results: Results,
    listings: HashMap<String, Listings>,
    bytes: usize,
}

#[derive(Default)]
pub struct Dashboard {
    /// What the controls select.
    pub settings: Settings,
    pub action: Option<Action>,
    machine: Option<Machine>,
    /// The share that is done, and what is being done.
    progress: Option<(f32, String)>,
    error: Option<String>,
    shown: Run,
    /// A run that has no case yet, and so doesn't replace the one shown.
    starting: Option<Results>,
    last_good: Option<Run>,
    baseline: Option<Results>,
    /// The id of the case that the user picked.
    selected: Option<String>,
    /// The one that the charts and the ratios show.
    situation: Situation,
    controls_open: Option<bool>,
    findings: findings::Findings,
    warnings: warnings::Warnings,
    table: table::Table,
    details: details::Details,
    saved_runs: saved_runs::SavedRuns,
    export: export_scan::ExportScan,
    /// Whether the findings and the table are behind the results.
    stale: bool,
}

impl Dashboard {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    pub fn is_ready(&self) -> bool {
        self.machine.is_some()
    }

    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Ready(machine) => {
                let offer = plan::Machine {
                    limits: &machine.device.limits,
                    missing: machine.tools.missing(),
                };
                self.settings = plan::resolve(&self.settings, &offer, Mode::Time);
                self.machine = Some(*machine);
            }
            Update::Notice(notice) => self.warnings.add(&notice),
            Update::DialogClosed(purpose, path) => self.saved_runs.dialog_closed(purpose, path),
            Update::Starting => {
                self.warnings.start_run();
                self.progress = Some((0.0, "starting".into()));
            }
            Update::Started(results) => self.starting = Some(*results),
            Update::Progress { done, total, doing } => {
                self.progress = Some((done as f32 / total.max(1) as f32, doing))
            }
            Update::Case(record, listings) => {
                if let Some(results) = self.starting.take() {
                    self.last_good = Some(std::mem::replace(
                        &mut self.shown,
                        Run {
                            results,
                            ..Run::default()
                        },
                    ));
                    self.error = None;
                }
                if self.shown.bytes < KEPT_BYTES {
                    self.shown.bytes += listings.bytes();
                    self.shown.listings.insert(record.id.clone(), listings);
                }
                self.shown.results.cases.push(*record);
                self.stale = true;
            }
            Update::Ended { results, error } => {
                match (results, self.last_good.take()) {
                    (Some(results), _) => self.shown.results = *results,
                    (None, Some(last_good)) => self.shown = last_good,
                    (None, None) => {}
                }
                (self.progress, self.starting, self.error, self.stale) = (None, None, error, true);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if std::mem::take(&mut self.stale) {
            self.findings = findings::Findings::of(&self.shown.results);
            self.warnings.set_results(&self.shown.results);
            self.table
                .fill(&self.shown.results, self.baseline.as_ref(), self.situation);
        }
        let mut open = self.controls_open.unwrap_or(ui.available_width() >= NARROW);
        Panel::top("header").frame(theme::panel(ui)).show(ui, |ui| {
            if header::show(ui, self, &mut open) {
                self.controls_open = Some(open);
            }
        });
        if open {
            Panel::left("controls")
                .frame(theme::panel(ui))
                .resizable(false)
                .exact_size(252.0)
                .show(ui, |ui| {
                    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                        controls::show(ui, &mut self.settings, self.machine.as_ref())
                    });
                });
        }
        CentralPanel::default()
            .frame(theme::page(ui))
            .show(ui, |ui| {
                let height = ui.available_height();
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.show_results(ui, height));
            });
    }

    fn show_results(&mut self, ui: &mut Ui, height: f32) {
        let top = ui.cursor().top();
        if let Some(error) = &self.error {
            theme::card(ui, |ui| {
                let text = egui::RichText::new(error)
                    .monospace()
                    .color(ui.visuals().error_fg_color);
                ScrollArea::vertical()
                    .id_salt("error")
                    .max_height(110.0)
                    .show(ui, |ui| ui.label(text));
            });
        }
        self.warnings.show(ui);
        let cases = &self.shown.results.cases;
        let find = |id: &String| cases.iter().find(|case| case.id == *id);
        let picked = self
            .selected
            .as_ref()
            .and_then(find)
            .or_else(|| self.findings.first_id().and_then(find));
        let Some(case) = picked.or(cases.first()) else {
            let waiting = if self.progress.is_some() {
                "Results appear here as they finish."
            } else {
                "Choose the cases, then press Run."
            };
            ui.add_space(height / 3.0);
            ui.vertical_centered(|ui| ui.weak(waiting));
            return;
        };

        let export =
            |ui: &mut Ui, advised: &CaseRecord| self.export.show(ui, &self.shown.results, advised);
        let mut clicked = theme::card(ui, |ui| self.findings.show(ui, case, export));
        if choose_situation(ui, &mut self.situation, case, cases) {
            self.stale = true;
            ui.ctx().request_repaint();
        }
        let sweep = plots::Sweep::around(
            case,
            &self.shown.results,
            self.baseline.as_ref(),
            self.situation,
        );
        let plot_height = (height * 0.24).clamp(130.0, 340.0);
        pair(ui, 0.5, |ui, left| {
            theme::card(ui, |ui| {
                if left {
                    sweep.bars(ui, plot_height)
                } else {
                    sweep.lines(ui, plot_height)
                }
            })
        });
        let rest = (height - (ui.cursor().top() - top) - 2.0 * theme::CARD_MARGIN - 4.0).max(180.0);
        pair(ui, 0.7, |ui, left| {
            theme::card(ui, |ui| {
                ui.set_height(rest);
                if left {
                    clicked = self.table.show(ui, &case.id).or(clicked.take());
                } else {
                    self.details
                        .show(ui, case, self.shown.listings.get(&case.id));
                }
            });
        });
        self.selected = clicked.or(self.selected.take());
    }
}

/// Offers those that cases like this one have. Returns whether another is now chosen.
fn choose_situation(
    ui: &mut Ui,
    chosen: &mut Situation,
    case: &CaseRecord,
    cases: &[CaseRecord],
) -> bool {
    let before = *chosen;
    let is_buffer = case.point.is_whole_buffer();
    if (before == Situation::Buffer) != is_buffer {
        *chosen = Situation::main_of(&case.point);
    }
    let cases = cases
        .iter()
        .filter(|other| other.point.is_whole_buffer() == is_buffer);
    ui.horizontal_wrapped(|ui| {
        for situation in situation::timed_in(cases) {
            ui.selectable_value(chosen, situation, situation.to_string());
        }
        ui.weak(chosen.meaning());
    });
    *chosen != before
}

/// Two panes side by side, the left one `share` of the width; or stacked, where that is tight.
fn pair(ui: &mut Ui, share: f32, mut pane: impl FnMut(&mut Ui, bool)) {
    let width = ui.available_width();
    if width < STACKED {
        pane(ui, true);
        return pane(ui, false);
    }
    let width = width - ui.spacing().item_spacing.x;
    ui.horizontal_top(|ui| {
        for (left, share) in [(true, share), (false, 1.0 - share)] {
            ui.allocate_ui_with_layout(
                egui::vec2(width * share, 0.0),
                egui::Layout::top_down(egui::Align::Min),
                |ui| pane(ui, left),
            );
        }
    });
}
