//! The notices of a run, as the status bar lists them.

use indexmap::IndexSet;

use crate::model::outcome::notice::Notice;

/// A driver may print without end. The terminal has them all.
pub const MAX_NOTICES: usize = 500;

/// About the machine, and about the last run on it.
#[derive(Default)]
pub struct Warnings {
    pub notices: IndexSet<String>,
    /// How many notices came before the first run. They hold for every run.
    lasting: Option<usize>,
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
}
