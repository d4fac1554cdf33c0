//! The header's menus, each of which asks for a path.

use egui::{Button, RichText, Ui};

use super::file_kinds::{FORMATS, FileTask};
use super::job::Job;
use super::path_field::Entered;
use super::{Dashboard, widgets};

/// In points: a baseline's name takes no more.
const WIDEST_NAME: f32 = 200.0;
/// What the menus' whole names take.
const WHOLE_NAMES: f32 = 340.0;

impl Dashboard {
    pub(super) fn show_file_menus(&mut self, ui: &mut Ui) {
        let [run, kernel] = match ui.available_width() < WHOLE_NAMES {
            true => ["Open…", "Kernel…"],
            false => ["Open run…", "Open kernel…"],
        }
        .map(Button::new);
        widgets::menu(ui, run, |ui| {
            ui.weak("A run that --json or Save wrote, on any machine.");
            let entered = self.menus.run.show(ui, "Open", "run.json");
            self.submit(ui, FileTask::OpenRun, entered);
        });
        ui.add_enabled_ui(self.is_ready() && self.is_doing(Job::Scan), |ui| {
            widgets::menu(ui, kernel, |ui| {
                ui.weak("Your scan in HLSL, GLSL, Slang or WGSL. It runs now, and on each save.");
                let entered = self.menus.kernel.show(ui, "Open", "my_scan.hlsl");
                self.submit(ui, FileTask::OpenKernel, entered);
            });
        });
        ui.add_enabled_ui(!self.runs.shown.results.cases.is_empty(), |ui| {
            widgets::menu(ui, Button::new("Save…"), |ui| self.save_menu(ui));
        });
        let button = match &self.runs.baseline {
            Some(file) => Button::new(format!("Baseline: {}", file.name)).selected(true),
            None => Button::new("Baseline…"),
        };
        ui.scope(|ui| {
            ui.set_max_width(WIDEST_NAME.min(ui.available_width()));
            widgets::menu(ui, button.truncate(), |ui| self.baseline_menu(ui));
        });
        if let Some(focus) = &self.view.focus {
            widgets::one_line(ui, RichText::new(&focus.baseline_label).weak());
        }
    }

    fn save_menu(&mut self, ui: &mut Ui) {
        let names = FORMATS.map(|format| (format, format.title()));
        ui.horizontal(|ui| widgets::tabs(ui, &mut self.menus.format, &names));
        let format = self.menus.format;
        let entered = self.menus.save.show(ui, "Save", &format.usual_file());
        self.submit(ui, FileTask::Save(format), entered);
    }

    fn baseline_menu(&mut self, ui: &mut Ui) {
        ui.weak("A saved run to compare with. You can also drop one on the window.");
        let entered = self.menus.baseline.show(ui, "Compare", "old.json");
        self.submit(ui, FileTask::Baseline, entered);
        if self.runs.baseline.is_some() && ui.button("Remove the baseline").clicked() {
            self.set_baseline(None);
            ui.close();
        }
    }

    fn submit(&mut self, ui: &Ui, task: FileTask, entered: Option<Entered>) {
        match entered {
            None => return,
            Some(Entered::Browse) => self.ask_for_dialog(task),
            Some(Entered::Path(path)) => self.perform(task, &path, false),
        }
        ui.close();
    }
}
