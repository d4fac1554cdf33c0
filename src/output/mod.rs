//! The one rule for a user's files: a file is replaced only by one that supersedes it. Any other is
//! kept under another name, or the write is refused.

pub mod file;
pub mod folder;
pub mod outputs;
pub mod saver;
pub mod seal;
mod superseded;

use std::path::Path;

use anyhow::Result;

use crate::error::bad_input;
use crate::files;
use crate::model::outcome::notice::Notices;
use file::OutputFile;
pub use superseded::Kind;

/// Refuses, before any work, a path that can't be written, or that is plainly a slip.
pub fn check(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<()> {
    files::check_writable(path)?;
    if kind != Kind::Results && superseded::holds_results(path) {
        return Err(bad_input(format!(
            "{} holds a run's results, which {kind} would overwrite; name another file",
            path.display()
        )));
    }
    check_apart(path, inputs)
}

pub fn check_apart(path: &Path, others: &[&Path]) -> Result<()> {
    if others.iter().any(|other| files::is_same(path, other)) {
        return Err(bad_input(format!(
            "{} is named twice, and would be overwritten",
            path.display()
        )));
    }
    Ok(())
}

/// For a file that is written all at once.
pub fn write(path: &Path, kind: Kind, contents: &[u8], notices: &Notices) -> Result<()> {
    let mut file = OutputFile::new(path, kind);
    let written = file.write_last(contents, true);
    file.finish(written.is_ok(), notices);
    written
}
