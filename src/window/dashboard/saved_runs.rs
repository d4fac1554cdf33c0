//! Saving the run shown, and loading another as a baseline.

use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, PopupCloseBehavior, TextEdit, Ui};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::report::results::Results;
use crate::report::{csv, html};

const DEFAULT_NAME: &str = "subgroup-bench";

/// What a file dialog is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Browse {
    SaveFolder,
    Baseline,
}

#[derive(Clone, Copy)]
enum Format {
    Json,
    Csv,
    Html,
}

const FORMATS: [(Format, &str, &str); 3] = [
    (Format::Json, "JSON", "json"),
    (Format::Csv, "CSV", "csv"),
    (Format::Html, "HTML report", "html"),
];

fn render(format: Format, results: &Results, baseline: Option<&Results>) -> Result<Vec<u8>> {
    match format {
        Format::Json => Ok(results.to_json()?.into()),
        Format::Csv => csv::render(results),
        Format::Html => {
            let mut runs = vec![("this run".to_owned(), results)];
            runs.extend(baseline.map(|baseline| ("baseline".to_owned(), baseline)));
            Ok(html::render(&runs).into())
        }
    }
}

#[derive(Default)]
pub struct SavedRuns {
    /// The path to save under, without its extension.
    pub name: String,
    pub baseline_path: String,
    /// How the last action went.
    pub outcome: Option<Result<String, String>>,
    /// A dialog that the user has just asked for.
    pub wants_dialog: Option<Browse>,
    is_dialog_open: bool,
    to_load: Option<PathBuf>,
}

pub fn menu(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(name).config(config).ui(ui, contents);
}

impl SavedRuns {
    /// Returns whether the baseline changed.
    pub fn show(&mut self, ui: &mut Ui, results: &Results, baseline: &mut Option<Results>) -> bool {
        ui.add_enabled_ui(!results.cases.is_empty(), |ui| {
            menu(ui, "Save…", |ui| {
                self.save_menu(ui, results, baseline.as_ref())
            });
        });
        let had_baseline = baseline.is_some();
        menu(ui, "Baseline…", |ui| self.baseline_menu(ui, baseline));

        let dropped = ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
        let Some(path) = self.to_load.take().or(dropped) else {
            return had_baseline != baseline.is_some();
        };
        let loaded = Results::load(&path).map(|saved| {
            let device = baseline
                .insert(saved)
                .about
                .device
                .clone()
                .unwrap_or_default();
            format!("Baseline: {}, {}", device.name, device.driver)
        });
        self.report(loaded);
        true
    }

    pub fn dialog_closed(&mut self, purpose: Browse, path: Option<PathBuf>) {
        self.is_dialog_open = false;
        let Some(path) = path else {
            self.outcome = Some(Ok(
                "Nothing was chosen; if no dialog opened, type the path".into()
            ));
            return;
        };
        match purpose {
            Browse::SaveFolder => {
                let name = Path::new(self.name.trim())
                    .file_name()
                    .unwrap_or(DEFAULT_NAME.as_ref());
                self.name = path.join(name).display().to_string();
                self.outcome = Some(Ok(format!("Runs will be saved in {}", path.display())));
            }
            Browse::Baseline => {
                self.baseline_path = path.display().to_string();
                self.to_load = Some(path);
            }
        }
    }

    fn save_menu(&mut self, ui: &mut Ui, results: &Results, baseline: Option<&Results>) {
        ui.add(TextEdit::singleline(&mut self.name).hint_text(DEFAULT_NAME));
        self.dialog_button(ui, "Choose a folder…", Browse::SaveFolder);
        ui.separator();
        for (format, label, extension) in FORMATS {
            if ui.button(label).clicked() {
                let path = self.unused_path(extension);
                let saved =
                    render(format, results, baseline).and_then(|bytes| files::write(&path, bytes));
                let path = std::path::absolute(&path).unwrap_or(path);
                self.report(saved.map(|()| format!("Saved {}", path.display())));
                ui.close();
            }
        }
    }

    fn baseline_menu(&mut self, ui: &mut Ui, baseline: &mut Option<Results>) {
        ui.weak("A saved run to overlay. Dropping one on the window works too.");
        ui.add(TextEdit::singleline(&mut self.baseline_path).hint_text("run.json"));
        if ui.button("Load").clicked() {
            self.to_load = Some(self.baseline_path.trim().into());
            ui.close();
        }
        if self.dialog_button(ui, "Choose a file…", Browse::Baseline) {
            ui.close();
        }
        if baseline.is_some() && ui.button("Clear").clicked() {
            (*baseline, self.outcome) = (None, None);
            ui.close();
        }
    }

    fn dialog_button(&mut self, ui: &mut Ui, label: &str, purpose: Browse) -> bool {
        let clicked = ui
            .add_enabled(!self.is_dialog_open, Button::new(label))
            .clicked();
        if clicked {
            (self.wants_dialog, self.is_dialog_open) = (Some(purpose), true);
        }
        clicked
    }

    /// A path that doesn't exist yet, so that saving never replaces an earlier run.
    fn unused_path(&self, extension: &str) -> PathBuf {
        let name = match self.name.trim() {
            "" => DEFAULT_NAME,
            name => name.strip_suffix(&format!(".{extension}")).unwrap_or(name),
        };
        files::unused_path(Path::new(name), extension.as_ref())
    }

    fn report(&mut self, outcome: Result<String>) {
        self.outcome = Some(outcome.map_err(|error| format!("{error:#}")));
    }
}
