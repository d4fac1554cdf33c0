//! Saving the run shown, and loading another as a baseline.

use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{PopupCloseBehavior, TextEdit, Ui};

use crate::files;
use crate::report::results::Results;
use crate::report::{csv, html};

const DEFAULT_NAME: &str = "subgroup-bench";

type Render = fn(&Results, Option<&Results>) -> Result<Vec<u8>>;

const FORMATS: [(&str, &str, Render); 3] = [
    ("JSON", "json", |results, _| Ok(results.to_json()?.into())),
    ("CSV", "csv", |results, _| csv::render(results)),
    ("HTML report", "html", |results, baseline| {
        let baseline = baseline.map(|baseline| ("baseline".to_owned(), baseline));
        Ok(html::render(
            &[("this run".to_owned(), results)]
                .into_iter()
                .chain(baseline)
                .collect::<Vec<_>>(),
        )
        .into())
    }),
];

#[derive(Default)]
pub struct Export {
    /// The path to save under, without its extension.
    pub name: String,
    pub baseline_path: String,
    /// How the last action went.
    pub outcome: Option<Result<String, String>>,
}

/// A path that doesn't exist yet, so that saving never replaces an earlier run.
fn unused_path(name: &str, extension: &str) -> PathBuf {
    let name = Some(name.trim())
        .filter(|name| !name.is_empty())
        .unwrap_or(DEFAULT_NAME);
    let name = name.strip_suffix(&format!(".{extension}")).unwrap_or(name);
    files::unused_path(Path::new(name), extension.as_ref())
}

fn menu(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(name).config(config).ui(ui, contents);
}

impl Export {
    /// Returns whether the baseline changed.
    pub fn show(&mut self, ui: &mut Ui, results: &Results, baseline: &mut Option<Results>) -> bool {
        ui.add_enabled_ui(!results.cases.is_empty(), |ui| {
            menu(ui, "Save…", |ui| {
                ui.add(TextEdit::singleline(&mut self.name).hint_text(DEFAULT_NAME));
                for (label, extension, render) in FORMATS {
                    if ui.button(label).clicked() {
                        let path = unused_path(&self.name, extension);
                        let saved = render(results, baseline.as_ref())
                            .and_then(|bytes| files::write(&path, bytes));
                        let path = std::path::absolute(&path).unwrap_or(path);
                        self.report(saved.map(|()| format!("Saved {}", path.display())));
                        ui.close();
                    }
                }
            });
        });

        let mut wanted = ui.input(|input| {
            input
                .raw
                .dropped_files
                .first()
                .map(|file| file.path().to_owned())
        });
        let mut changed = false;
        menu(ui, "Baseline…", |ui| {
            ui.weak("A saved run to overlay. Dropping one on the window works too.");
            ui.add(TextEdit::singleline(&mut self.baseline_path).hint_text("run.json"));
            if ui.button("Load").clicked() {
                wanted = Some(Path::new(self.baseline_path.trim()).to_owned());
                ui.close();
            }
            if baseline.is_some() && ui.button("Clear").clicked() {
                (*baseline, self.outcome, changed) = (None, None, true);
                ui.close();
            }
        });
        if let Some(path) = wanted {
            let loaded = Results::load(&path).map(|saved| {
                let device = saved.about.device.clone().unwrap_or_default();
                (*baseline, changed) = (Some(saved), true);
                format!("Baseline: {}, {}", device.name, device.driver)
            });
            self.report(loaded);
        }
        changed
    }

    fn report(&mut self, outcome: Result<String>) {
        self.outcome = Some(outcome.map_err(|error| format!("{error:#}")));
    }
}
