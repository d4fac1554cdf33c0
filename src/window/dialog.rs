//! The desktop's file dialogs. Each runs in a child process, so that it never holds up the
//! window, and so that neither it nor a helper that draws it outlives the program.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::dashboard::FileTask;
use crate::child::{self, Child};
use crate::stop::StopFlag;

/// The argument of the child process.
pub const ROLE: &str = "--file-dialog";

/// None if the user cancels, or the desktop has no dialogs.
pub fn ask(task: FileTask) -> Option<PathBuf> {
    let mut dialog = Child::spawn(child::command(ROLE).ok()?, |_| {}).ok()?;
    dialog.send(&task).ok()?;
    let mut patience = Duration::MAX;
    dialog.receive(&mut patience, &StopFlag::default()).ok()?
}

pub fn serve() -> Result<()> {
    let (requests, replies) = child::connect()?;
    let dialog = rfd::FileDialog::new().set_directory(std::env::current_dir()?);
    let runs = |title| {
        let dialog = dialog.clone().set_title(title);
        dialog.add_filter("Saved runs", &["json"])
    };
    let path = match requests.recv()? {
        FileTask::OpenRun => runs("Open a run").pick_file(),
        FileTask::Baseline => runs("Open a baseline").pick_file(),
        // Any extension that isn't another language's is HLSL, so there is no filter.
        FileTask::OpenKernel => dialog.set_title("Open a kernel").pick_file(),
        FileTask::Check => dialog.set_title("Check a shader or a job").pick_file(),
        FileTask::Save(format) => dialog
            .set_title("Save the run")
            .add_filter(format.title(), &[format.extension()])
            .set_file_name(format.usual_file())
            .save_file(),
        FileTask::ChooseExportFolder => dialog.set_title("Export the scan to").pick_folder(),
    };
    replies.send(&path);
    Ok(())
}
