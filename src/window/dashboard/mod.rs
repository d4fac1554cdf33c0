//! The dashboard's state. It knows nothing of threads or Vulkan: it is given each [`Update`], and
//! asks for an [`Action`].

mod banners;
mod check;
mod check_tasks;
mod code;
mod controls;
mod details;
mod export_form;
mod export_scan;
mod file_kinds;
mod file_menus;
mod file_tasks;
mod header;
mod job;
mod job_tabs;
mod layout;
mod path_field;
mod plots;
mod relevance;
mod runs;
mod status_bar;
mod table;
mod table_columns;
mod table_lines;
#[cfg(test)]
mod tests;
mod theme;
mod tile;
mod verdict;
mod view;
mod warnings;
mod widgets;

use std::collections::HashMap;
use std::path::PathBuf;

use crate::model::device::info::DeviceInfo;
use crate::model::outcome::notice::Notice;
use crate::model::settings::{Mode, Settings};
use crate::plan;
use crate::results::check::Report;
use crate::results::file::Results;
use crate::results::record::CaseRecord;
use crate::results::run_file::RunFile;
use crate::shader::toolchain::Tools;
pub use file_kinds::FileTask;
pub use runs::Listings;
pub use theme::style;

pub struct Machine {
    pub device: DeviceInfo,
    pub tools: Tools,
}

pub enum Update {
    Ready(Box<Machine>),
    /// In place of `Ready`, with the reason.
    CantRun(String),
    Notice(Box<Notice>),
    DialogClosed(FileTask, Option<PathBuf>),
    /// A kernel file, or one that it includes, has been saved.
    KernelChanged,
    /// A run of the selected cases has been asked for.
    Starting,
    Started(Box<Results>),
    Progress {
        done: usize,
        total: usize,
        doing: String,
    },
    Case(Box<CaseRecord>, Listings),
    /// Without results, those from before the run stay.
    Ended {
        results: Option<Box<Results>>,
        error: Option<String>,
    },
    /// Holds a report or why there is none, unless the check was stopped.
    Checked(Option<Result<Box<Report>, String>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Run(Mode),
    Check,
    Stop,
    OpenDialog(FileTask),
}

#[derive(Default)]
pub struct Dashboard {
    /// What the controls select.
    pub settings: Settings,
    pub action: Option<Action>,
    /// What they selected for the jobs that the user has turned away from.
    left_settings: HashMap<job::Job, Settings>,
    machine: Option<Machine>,
    why_no_runs: Option<String>,
    /// The share that is done, and what is being done.
    progress: Option<(f32, String)>,
    run_error: Option<String>,
    /// Of the last thing that the user did with a file or the clipboard.
    outcome: Option<Result<String, String>>,
    runs: runs::Runs,
    /// Shown in place of the runs.
    check: Option<check::Check>,
    /// The one that the user has turned away from.
    left_check: Option<check::Check>,
    /// Whether the page asks for a file to check.
    is_choosing_shader: bool,
    /// A file that would take an unsaved run's place, until the user decides.
    waiting: Option<RunFile>,
    view: view::View,
    controls_open: Option<bool>,
    tab: view::Tab,
    warnings: warnings::Warnings,
    table: table::Table,
    details: details::Details,
    menus: file_kinds::FileMenus,
    export: export_form::ExportScan,
}

impl Dashboard {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    /// Says that every run is written to `--json`.
    pub fn set_runs_are_saved(&mut self, are_saved: bool) {
        self.runs.are_saved = are_saved;
    }

    /// The files whose saving starts what is on show again.
    pub fn watched_files(&self) -> Vec<PathBuf> {
        let checked = self.checked_file().map(|file| vec![file.into()]);
        checked.unwrap_or_else(|| self.settings.kernel.clone())
    }

    pub fn is_ready(&self) -> bool {
        self.machine.is_some()
    }

    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Ready(machine) => {
                self.machine = Some(*machine);
                self.fill_in_defaults();
            }
            Update::CantRun(why) => self.why_no_runs = Some(why),
            Update::Notice(notice) => self.warnings.add(&notice),
            Update::DialogClosed(task, path) => self.dialog_closed(task, path),
            Update::KernelChanged => self.runs.outdate_kernels(),
            Update::Checked(outcome) => self.end_check(outcome.map(|it| it.map(|report| *report))),
            Update::Starting => {
                // The first run starts by itself, and the user may have turned to a check by then.
                if !self.is_choosing_shader {
                    self.close_check();
                }
                self.warnings.start_run();
                self.runs.expect(&self.settings);
                (self.progress, self.outcome) = (Some((0.0, "starting".into())), None);
            }
            Update::Started(results) => self.runs.start(*results),
            Update::Progress { done, total, doing } => {
                self.progress = Some((done as f32 / total.max(1) as f32, doing))
            }
            Update::Case(record, listings) => {
                self.runs.add(*record, listings);
                self.run_error = None;
            }
            Update::Ended { results, error } => {
                // The error may be that the file couldn't be written.
                let may_be_unsaved = results.is_some() && error.is_some();
                self.runs.end(results.map(|results| *results));
                self.runs.shown.is_unsaved |= may_be_unsaved && self.runs.shown.file.is_none();
                (self.progress, self.run_error) = (None, error);
            }
        }
    }

    /// Shows a saved run, in place of any that is under way.
    pub fn open(&mut self, file: RunFile) {
        self.runs.open(file);
        self.waiting = None;
        self.close_check();
        self.follow_shown_run();
        (self.run_error, self.controls_open) = (None, Some(false));
        self.action = Some(Action::Stop);
    }

    pub fn set_baseline(&mut self, baseline: Option<RunFile>) {
        self.runs.set_baseline(baseline);
    }

    fn fill_in_defaults(&mut self) {
        let Some(machine) = &self.machine else { return };
        let offer = plan::cases::Machine {
            limits: &machine.device.limits,
            missing: machine.tools.missing(),
        };
        self.settings = plan::resolve(&self.settings, &offer, Mode::Time);
    }
}
