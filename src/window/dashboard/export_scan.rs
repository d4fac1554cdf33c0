//! The menu that writes a winner out as shader source.

use egui::Ui;

use super::path_field::Entered;
use super::{Dashboard, FileTask, widgets};
use crate::results::record::CaseRecord;

impl Dashboard {
    pub(super) fn show_export(&mut self, ui: &mut Ui, case: &CaseRecord) {
        widgets::menu(ui, widgets::primary("Export…"), |ui| {
            match self.export.form(ui, case) {
                Some(Entered::Browse) => self.ask_for_dialog(FileTask::ChooseExportFolder),
                Some(Entered::Path(folder)) => {
                    let written = self.export.write(&self.runs.shown.results, case, &folder);
                    self.export.outcome = Some((case.id.clone(), written));
                }
                None => {}
            }
            match self.export.outcome.as_ref().filter(|it| it.0 == case.id) {
                Some((_, Ok(done))) => drop(ui.label(done)),
                Some((_, Err(error))) => {
                    ui.colored_label(ui.visuals().error_fg_color, format!("{error:#}"));
                }
                None => {}
            }
        });
    }
}
