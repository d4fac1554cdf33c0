//! Turning from one job to another.

use egui::{RichText, Ui};
use strum::VariantArray;

use super::job::Job;
use super::{Action, Dashboard, relevance};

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
            self.is_choosing_shader = self.check.is_none();
            return;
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
    fn select_cases_of(&mut self, job: Job) {
        let ops = &self.settings.axes.op;
        if ops.iter().all(|&op| Job::of(op) == job) {
            return;
        }
        if self.is_doing(job) {
            let before = self.settings.axes.clone();
            let axes = &mut self.settings.axes;
            axes.op.retain(|&op| Job::of(op) == job);
            return relevance::reset_what_ceased_to_apply(&before, axes);
        }
        let last_job = Job::of(ops[0]);
        let left = self.other_jobs.remove(&job);
        let settings = left.unwrap_or_else(|| job.settings_after(&self.settings));
        let last = std::mem::replace(&mut self.settings, settings);
        self.other_jobs.insert(last_job, last);
        self.fill_in_defaults();
    }
}
