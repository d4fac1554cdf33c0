//! What the dashboard does with a path, whether it was typed, chosen or dropped.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file_kinds::{FileTask, Format, USUAL_NAME};
use super::job::Job;
use super::{Action, Dashboard, RunFile};
use crate::model::axes::Axis;
use crate::model::settings::Mode;
use crate::shader::user;
use crate::view::{csv, html};
use crate::{files, workload};

impl Dashboard {
    pub(super) fn ask_for_dialog(&mut self, task: FileTask) {
        if std::mem::replace(&mut self.menus.is_dialog_open, true) {
            self.outcome = Some(Ok("A file dialog is already open".into()));
        } else {
            self.action = Some(Action::OpenDialog(task));
        }
    }

    pub(super) fn dialog_closed(&mut self, task: FileTask, path: Option<PathBuf>) {
        self.menus.is_dialog_open = false;
        match path {
            Some(path) => self.perform(task, &path, true),
            None => {
                let hint = "Nothing was chosen; if no dialog opened, type the path";
                self.outcome = Some(Ok(hint.into()));
            }
        }
    }

    pub(super) fn take_dropped_file(&mut self, ui: &egui::Ui) {
        let dropped = ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
        let Some(path) = dropped else { return };
        let task = match Format::of_file(&path) {
            None if self.is_doing(Job::Check) || !user::may_be_kernel(&path) => FileTask::Check,
            None => FileTask::OpenKernel,
            Some(_) if self.runs.shown.results.cases.is_empty() => FileTask::OpenRun,
            Some(_) => FileTask::Baseline,
        };
        self.perform(task, &path, false);
    }

    /// A dialog has asked before it names a file to replace.
    pub(super) fn perform(&mut self, task: FileTask, path: &Path, is_from_dialog: bool) {
        let mut words = None;
        let done = match task {
            FileTask::OpenRun => RunFile::load(path).map(|file| self.open_or_ask(file)),
            FileTask::Baseline => RunFile::load(path).map(|file| self.set_baseline(Some(file))),
            FileTask::OpenKernel => self.add_kernel(path),
            FileTask::Check => {
                self.open_check(path);
                Ok(())
            }
            FileTask::ChooseExportFolder => {
                self.export.folder.text = path.display().to_string();
                Ok(())
            }
            FileTask::Save(format) => {
                let saved = self.save(format, path, is_from_dialog);
                saved.map(|path| words = Some(format!("Saved {}", path.display())))
            }
        };
        self.outcome = match done {
            Ok(()) => words.map(Ok),
            Err(error) => Some(Err(format!("{error:#}"))),
        };
    }

    fn open_or_ask(&mut self, file: RunFile) {
        if self.runs.shown.is_unsaved {
            self.waiting = Some(file);
        } else {
            self.open(file);
        }
    }

    /// It replaces a kernel of the same name, and its comments choose the cases.
    fn add_kernel(&mut self, path: &Path) -> Result<()> {
        if !self.is_doing(Job::Scan) {
            self.select_cases_of(Job::Scan);
        }
        let mut settings = self.settings.clone();
        let name = user::name_of(path);
        settings.kernel.retain(|other| user::name_of(other) != name);
        settings.kernel.push(path.into());
        let kernels = user::load_all(&settings)?;
        user::set_to_handled(&mut settings.axes, &kernels, |_| true);
        if !workload::any_has(&settings.axes, Axis::Size) {
            settings.axes.size.clear();
        }
        self.settings = settings;
        self.fill_in_defaults();
        self.action = Some(Action::Run(Mode::Time));
        Ok(())
    }

    /// The path's own extension, if it has one of ours, wins over the chosen format.
    fn save(&mut self, chosen: Format, path: &Path, may_replace: bool) -> Result<PathBuf> {
        let unused = |stem: &Path, format: Format| {
            let path = files::unused_path(stem, format.extension().as_ref());
            (path, format)
        };
        let (path, format) = match Format::of_file(path) {
            _ if path.is_dir() => unused(&path.join(USUAL_NAME), chosen),
            Some(format) if may_replace => (path.into(), format),
            Some(format) => unused(&path.with_extension(""), format),
            None => unused(path, chosen),
        };
        files::check_writable(&path)?;
        files::write(&path, self.render(format)?)?;
        if format == Format::Json {
            self.runs.shown.is_unsaved = false;
            if let Some(file) = self.waiting.take() {
                self.open(file);
            }
        }
        Ok(std::path::absolute(&path).unwrap_or(path))
    }

    fn render(&self, format: Format) -> Result<Vec<u8>> {
        let shown = &self.runs.shown;
        match format {
            Format::Json => Ok(shown.results.to_json()?.into()),
            Format::Csv => csv::render(&shown.results),
            Format::Html => {
                let baseline = self.runs.baseline.iter();
                let mut runs: Vec<_> = baseline.map(|it| (Some(&*it.name), &it.results)).collect();
                runs.push((shown.file.as_deref(), &shown.results));
                Ok(html::render(&runs).into())
            }
        }
    }
}
