//! The desktop's file dialogs. Each runs in a child process, so that it never holds up the
//! window, and so that neither it nor a helper that draws it outlives the program.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::dashboard::Browse;
use crate::child::{self, Child};
use crate::stop::StopFlag;

/// The argument of the child process.
pub const ROLE: &str = "--file-dialog";

/// None if the user cancels, or the desktop has no dialogs.
pub fn ask(purpose: Browse) -> Option<PathBuf> {
    let mut dialog = Child::spawn(child::command(ROLE).ok()?, |_| {}).ok()?;
    dialog.send(&purpose).ok()?;
    let mut patience = Duration::MAX;
    dialog.receive(&mut patience, &StopFlag::default()).ok()?
}

pub fn serve() -> Result<()> {
    let (requests, replies) = child::connect()?;
    let dialog = rfd::FileDialog::new().set_directory(std::env::current_dir()?);
    let path = match requests.recv()? {
        Browse::SaveFolder => dialog.set_title("Save runs in").pick_folder(),
        Browse::Baseline => dialog
            .set_title("Open a baseline")
            .add_filter("Saved runs", &["json"])
            .pick_file(),
    };
    replies.send(&path);
    Ok(())
}
