//! The form that exports a case.

use std::path::Path;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use egui::{Label, RichText, TextEdit, Ui};

use super::path_field::{self, Entered, PathField};
use super::widgets;
use crate::export::{Export, Picked};
use crate::model::axes::values::Language;
use crate::results::file::Results;
use crate::results::record::CaseRecord;

pub const USUAL_FOLDER: &str = "shaders";

pub struct ExportScan {
    pub name: String,
    pub folder: PathField,
    /// Until one is chosen, it is the case's own.
    language: Option<Language>,
    /// The id of the case that was last exported, and how that went.
    pub outcome: Option<(String, Result<String>)>,
}

impl Default for ExportScan {
    fn default() -> Self {
        Self {
            name: "my_scan".into(),
            folder: PathField::default(),
            language: None,
            outcome: None,
        }
    }
}

impl ExportScan {
    fn language_for(&self, case: &CaseRecord) -> Language {
        self.language.unwrap_or(case.language())
    }

    pub fn form(&mut self, ui: &mut Ui, case: &CaseRecord) -> Option<Entered> {
        ui.add(Label::new(RichText::new(&case.id).size(11.0).weak()).wrap());
        let languages = Language::value_variants().iter();
        let languages: Vec<_> = languages.map(|&it| (it, it.title())).collect();
        let mut language = self.language_for(case);
        ui.horizontal(|ui| widgets::tabs(ui, &mut language, &languages));
        if language != self.language_for(case) {
            self.language = Some(language);
        }
        ui.weak("The name that its files and functions start with");
        let name = ui.add(TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY));
        let is_entered = path_field::is_submitted(ui, &name);
        ui.weak("The folder");
        let entered = self.folder.show(ui, "Write the files", USUAL_FOLDER);
        entered.or(is_entered.then(|| Entered::Path(self.folder.path(USUAL_FOLDER))))
    }

    pub fn write(&self, results: &Results, case: &CaseRecord, folder: &Path) -> Result<String> {
        let name = self.name.trim().parse();
        let name = name.map_err(|why: String| anyhow!(why))?;
        let folder = std::path::absolute(folder)?;
        let picked = Picked::from(results, Some(&case.id))?;
        let export = Export {
            results,
            picked: &picked,
            name: &name,
            language: self.language_for(case),
        };
        let written = export.write(&folder, None)?;
        Ok(format!(
            "Wrote {}, with an example beside it",
            written[0].display()
        ))
    }
}
