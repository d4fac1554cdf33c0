//! The menu that writes a winner out as shader source.

use std::path::Path;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use egui::{Button, Grid, Label, TextEdit, Ui};

use super::saved_runs::menu;
use crate::export::{self, Picked};
use crate::model::values::Language;
use crate::report::record::CaseRecord;
use crate::report::results::Results;

/// In points.
const WIDTH: f32 = 320.0;

pub struct ExportScan {
    pub name: String,
    pub folder: String,
    language: Language,
    /// The id of the case that was last exported, and how that went.
    outcome: Option<(String, Result<String>)>,
}

impl Default for ExportScan {
    fn default() -> Self {
        Self {
            name: "my_scan".into(),
            folder: "shaders".into(),
            language: Language::Hlsl,
            outcome: None,
        }
    }
}

impl ExportScan {
    pub fn show(&mut self, ui: &mut Ui, results: &Results, case: &CaseRecord) {
        menu(ui, "Export…", |ui| {
            ui.set_width(WIDTH);
            ui.add(Label::new(egui::RichText::new(&case.id).size(11.0).weak()).wrap());
            Grid::new("export").show(ui, |ui| self.fields(ui));
            ui.add_space(4.0);
            let button = Button::new("Write the files").fill(ui.visuals().selection.bg_fill);
            // In a row of its own, a menu doesn't stretch it.
            let row = ui.horizontal(|ui| {
                ui.spacing_mut().button_padding = egui::vec2(10.0, 4.0);
                ui.add(button)
            });
            if row.inner.clicked() {
                self.outcome = Some((case.id.clone(), self.write(results, case)));
            }
            match self.outcome.as_ref().filter(|(id, _)| *id == case.id) {
                Some((_, Ok(done))) => drop(ui.label(done)),
                Some((_, Err(error))) => {
                    ui.colored_label(ui.visuals().error_fg_color, format!("{error:#}"));
                }
                None => {}
            }
        });
    }

    fn fields(&mut self, ui: &mut Ui) {
        for (label, text) in [("Name", &mut self.name), ("Folder", &mut self.folder)] {
            ui.weak(label);
            ui.add_sized([WIDTH - 70.0, 20.0], TextEdit::singleline(text));
            ui.end_row();
        }
        ui.weak("Language");
        ui.horizontal(|ui| {
            for &language in Language::value_variants() {
                ui.selectable_value(&mut self.language, language, language.title());
            }
        });
        ui.end_row();
    }

    fn write(&self, results: &Results, case: &CaseRecord) -> Result<String> {
        let name = self
            .name
            .trim()
            .parse()
            .map_err(|why: String| anyhow!(why))?;
        let folder = std::path::absolute(Path::new(".").join(self.folder.trim()))?;
        let picked = Picked::from(results, Some(&case.id))?;
        let [scan, _] = export::write(results, &picked, &name, self.language, &folder)?;
        Ok(format!(
            "Wrote {}, with an example beside it",
            scan.display()
        ))
    }
}
