//! Turning from one job to another.

use egui::{RichText, Ui};
use strum::VariantArray;

use super::job::Job;
use super::{Action, Dashboard};

impl Dashboard {
    /// A command line can ask for several at once.
    pub(super) fn is_doing(&self, job: Job) -> bool {
        match self.check.is_some() || self.is_choosing_shader {
            true => job == Job::Check,
            false => self.settings.axes.op.iter().any(|&op| Job::of(op) == job),
        }
    }

    pub(super) fn show_jobs(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 4.0;
        for &job in Job::VARIANTS {
            let name = RichText::new(job.to_string()).size(15.0);
            if ui.selectable_label(self.is_doing(job), name).clicked() {
                self.turn_to(job);
            }
        }
    }

    fn turn_to(&mut self, job: Job) {
        if job == Job::Check {
            return self.return_to_check();
        }
        if self.close_check() {
            self.action = Some(Action::Stop);
        }
        self.select_cases_of(job);
        self.controls_open = Some(true);
    }

    /// So that Run repeats the kind of work that is on show.
    pub(super) fn follow_shown_run(&mut self) {
        let job = Job::of_run(&self.runs.shown.results);
        if let Some(job) = job.filter(|&job| !self.is_doing(job)) {
            self.select_cases_of(job);
        }
    }

    /// Each job gets its settings back as they were left.
    pub(super) fn select_cases_of(&mut self, job: Job) {
        let last = self.settings.clone();
        for &op in &last.axes.op {
            let own = Job::of(op);
            self.left_settings.insert(own, own.part_of(&last));
        }
        let left = self.left_settings.remove(&job);
        self.settings = left.unwrap_or_else(|| job.settings_after(&last));
        if !last.kernel.is_empty() && self.settings.kernel.is_empty() {
            // They are no longer watched.
            self.runs.outdate_kernels();
        }
        self.fill_in_defaults();
    }
}
