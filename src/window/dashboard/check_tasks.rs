//! How a check is opened, started and ended in the dashboard.

use std::path::Path;

use egui::Ui;

use super::check::{Check, Pressed};
use super::{Action, Dashboard};
use crate::job::asked::request::Request;
use crate::model::settings::Settings;
use crate::results::check::Report;

impl Dashboard {
    /// The fields stay as they were for the same file.
    pub fn open_check(&mut self, path: &Path) {
        if self.checked_file() != Some(path) {
            self.check = Some(Check::new(path, &self.settings));
        }
        self.action = Some(Action::Check);
    }

    pub fn checked_file(&self) -> Option<&Path> {
        self.check.as_ref().map(Check::file)
    }

    pub fn start_check(&mut self) -> Option<(Request, Settings)> {
        let asked = self.check.as_mut()?.read(&self.settings)?;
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
        let is_stale = self.progress.is_some();
        match self.check.as_mut().and_then(|it| it.show(ui, is_stale)) {
            Some(Pressed::Check) => self.action = Some(Action::Check),
            Some(Pressed::Close) => (self.check, self.action) = (None, Some(Action::Stop)),
            None => {}
        }
    }
}
