//! A user's own shader or job, in place of the runs: what it is checked with, and what was found.

mod form;
mod report;

use std::path::Path;

use egui::Ui;

use super::{Action, Dashboard, theme};
use crate::job::asked::request::Request;
use crate::model::settings::Settings;
use crate::results::check::Report;
use form::{Form, Pressed};

pub struct Check {
    form: Form,
    /// Of the last check that came to its end, or else why none could be made.
    outcome: Option<Result<Report, String>>,
}

impl Dashboard {
    /// The fields stay as they were for the same file.
    pub fn open_check(&mut self, path: &Path) {
        if self.checked_file() != Some(path) {
            let form = Form::new(path, &self.settings);
            self.check = Some(Check {
                form,
                outcome: None,
            });
        }
        self.action = Some(Action::Check);
    }

    pub fn checked_file(&self) -> Option<&Path> {
        self.check.as_ref().map(|check| check.form.file.as_path())
    }

    /// What the fields ask for. If one can't be read, that is shown in place of a report.
    pub fn start_check(&mut self) -> Option<(Request, Settings)> {
        let check = self.check.as_mut()?;
        let asked = check.form.read(&self.settings);
        let asked = asked.map_err(|why| check.outcome = Some(Err(why))).ok()?;
        (self.progress, self.outcome) = (Some((0.0, "starting".into())), None);
        self.warnings.start_run();
        Some(asked)
    }

    /// None if it was stopped.
    pub(super) fn end_check(&mut self, outcome: Option<Result<Report, String>>) {
        self.progress = None;
        if let Some(check) = &mut self.check {
            check.outcome = outcome.or(check.outcome.take());
        }
    }

    pub(super) fn show_check(&mut self, ui: &mut Ui) {
        let Some(check) = &mut self.check else { return };
        let mut pressed = None;
        theme::card(ui, |ui| pressed = check.form.show(ui));
        if self.progress.is_some() {
            ui.multiply_opacity(theme::STALE_OPACITY);
        }
        match &check.outcome {
            Some(Ok(found)) => report::show(ui, found),
            Some(Err(why)) => report::show_error(ui, why),
            None => {}
        }
        match pressed {
            Some(Pressed::Check) => self.action = Some(Action::Check),
            Some(Pressed::Close) => (self.check, self.action) = (None, Some(Action::Stop)),
            None => {}
        }
    }
}
