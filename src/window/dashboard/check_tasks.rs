//! How a check is opened, started and ended in the dashboard.

use std::path::Path;

use egui::{RichText, Ui};

use super::check::{Check, Pressed};
use super::path_field::Entered;
use super::{Action, Dashboard, FileTask, theme};
use crate::job::asked::request::Request;
use crate::model::settings::Settings;
use crate::results::check::Report;

const WIDEST_TEXT: f32 = 620.0;

impl Dashboard {
    /// The fields stay as they were for the same file.
    pub fn open_check(&mut self, path: &Path) {
        if self.checked_file() != Some(path) {
            self.check = Some(Check::new(path, &self.settings));
        }
        self.is_choosing_shader = false;
        self.action = Some(Action::Check);
    }

    /// Returns whether one was open.
    pub(super) fn close_check(&mut self) -> bool {
        self.is_choosing_shader = false;
        let was_open = self.check.is_some();
        self.left_check = self.check.take().or(self.left_check.take());
        was_open
    }

    /// Its files may have changed meanwhile.
    pub(super) fn return_to_check(&mut self) {
        if let Some(left) = self.left_check.take().filter(|_| self.check.is_none()) {
            self.check = Some(left);
            self.action = Some(Action::Check);
        }
        self.is_choosing_shader = self.check.is_none();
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
        if self.is_choosing_shader {
            return theme::card(ui, |ui| drop(ui.vertical(|ui| self.ask_for_shader(ui))));
        }
        let is_stale = self.progress.is_some();
        match self.check.as_mut().and_then(|it| it.show(ui, is_stale)) {
            Some(Pressed::Check) => self.action = Some(Action::Check),
            Some(Pressed::Another) => self.is_choosing_shader = true,
            None => {}
        }
    }

    fn ask_for_shader(&mut self, ui: &mut Ui) {
        ui.set_max_width(ui.available_width().min(WIDEST_TEXT));
        ui.label(
            RichText::new("Check a shader of your own")
                .heading()
                .strong(),
        );
        ui.label(
            "It runs in the simulator at 4 to 128 lanes, which finds races, overruns, hangs and \
             results that change with the GPU. It is checked again on each save.",
        );
        ui.weak("Name a compute shader in HLSL, GLSL, Slang, WGSL or SPIR-V, or a job in TOML. You can also drop one on the window.");
        if let Some(why) = &self.why_no_runs {
            ui.label(format!("No check can be made here: {why}"));
            return;
        }
        match self.menus.check.show(ui, "Check it", "job.toml") {
            Some(Entered::Browse) => self.ask_for_dialog(FileTask::Check),
            Some(Entered::Path(path)) => self.open_check(&path),
            None => {}
        }
    }
}
