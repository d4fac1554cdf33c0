//! Every warning about the machine, the run and its cases.

use egui::{CollapsingHeader, RichText, ScrollArea, Ui};
use indexmap::IndexSet;

use super::theme;
use crate::model::notice::Notice;
use crate::report::problems;
use crate::report::results::Results;
use crate::report::text::counted;

/// A driver may print without end. The terminal has them all.
const MAX_NOTICES: usize = 500;

#[derive(Default)]
pub struct Warnings {
    notices: IndexSet<String>,
    /// How many notices came before the first run. They hold for every run.
    lasting: Option<usize>,
    of_cases: Vec<String>,
}

impl Warnings {
    pub fn add(&mut self, notice: &Notice) {
        // The header has the first, and the second is about frames, which hide the dashboard.
        let is_elsewhere = matches!(notice, Notice::CpuDevice(_) | Notice::FrameLength { .. });
        if !is_elsewhere && self.notices.len() < MAX_NOTICES {
            self.notices.insert(notice.to_string());
        }
    }

    pub fn start_run(&mut self) {
        let lasting = *self.lasting.get_or_insert(self.notices.len());
        self.notices.truncate(lasting);
    }

    pub fn set_results(&mut self, results: &Results) {
        self.of_cases = problems::warnings(&results.cases);
    }

    pub fn show(&self, ui: &mut Ui) {
        let count = self.notices.len() + self.of_cases.len();
        if count == 0 {
            return;
        }
        let title = RichText::new(counted(count, "warning")).color(ui.visuals().warn_fg_color);
        theme::card(ui, |ui| {
            let header = CollapsingHeader::new(title)
                .id_salt("warnings")
                .default_open(true);
            header.show(ui, |ui| {
                ScrollArea::vertical()
                    .auto_shrink([false, true])
                    .min_scrolled_height(0.0)
                    .max_height(64.0)
                    .show(ui, |ui| {
                        for line in self.notices.iter().chain(&self.of_cases) {
                            ui.label(line);
                        }
                    });
            });
        });
    }
}
