//! A user's own shader or job, in place of the runs: what it is checked with, and what was found.

mod form;
mod report;

use std::path::Path;

use egui::Ui;

use super::theme;
use crate::job::asked::request::Request;
use crate::model::settings::Settings;
use crate::results::check::Report;
use form::Form;
pub use form::Pressed;

pub struct Check {
    form: Form,
    /// Of the last check that came to its end, or else why none could be made.
    pub outcome: Option<Result<Report, String>>,
}

impl Check {
    pub fn new(path: &Path, settings: &Settings) -> Self {
        Self {
            form: Form::new(path, settings),
            outcome: None,
        }
    }

    pub fn file(&self) -> &Path {
        &self.form.file
    }

    /// What the fields ask for. If one can't be read, that is shown in place of a report.
    pub fn read(&mut self, settings: &Settings) -> Option<(Request, Settings)> {
        let asked = self.form.read(settings);
        asked.map_err(|why| self.outcome = Some(Err(why))).ok()
    }

    pub fn show(&mut self, ui: &mut Ui, is_stale: bool) -> Option<Pressed> {
        let mut pressed = None;
        theme::card(ui, |ui| pressed = self.form.show(ui));
        if is_stale {
            ui.multiply_opacity(theme::STALE_OPACITY);
        }
        match &self.outcome {
            Some(Ok(found)) => report::show(ui, found),
            Some(Err(why)) => report::show_error(ui, why),
            None => {}
        }
        pressed
    }
}
