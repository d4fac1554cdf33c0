//! The files that a run is asked to write.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::error::bad_input;
use crate::files;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Files")]
pub struct Outputs {
    /// Write the results, with raw samples, as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write one row for each case as CSV
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write a trace of the CPU and the GPU that Perfetto opens
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// With --validate, write each case's input and output; for one that fails, those of that pass
    #[arg(long, value_name = "DIR")]
    pub dump: Option<PathBuf>,
    /// For each failed case, write a folder with its smallest input and a C program that shows it
    #[arg(long, value_name = "DIR")]
    pub repro: Option<PathBuf>,
}

impl Outputs {
    fn files(&self) -> Vec<&Path> {
        let files = [&self.json, &self.csv, &self.trace].into_iter().flatten();
        files.map(PathBuf::as_path).collect()
    }

    /// Finds, before any work, a path that can't be written or that would replace an input.
    pub fn check(&self, inputs: &[&Path]) -> Result<()> {
        let files = self.files();
        for (index, path) in files.iter().enumerate() {
            files::check_writable(path)?;
            refuse_same(path, &files[..index])?;
        }
        self.check_apart_from(inputs)?;
        let mut folders = [&self.dump, &self.repro].into_iter().flatten();
        folders.try_for_each(|folder| files::make_folder(folder))
    }

    pub fn check_apart_from(&self, inputs: &[&Path]) -> Result<()> {
        let mut files = self.files().into_iter();
        files.try_for_each(|path| refuse_same(path, inputs))
    }
}

fn refuse_same(path: &Path, others: &[&Path]) -> Result<()> {
    if others.iter().any(|other| files::is_same(path, other)) {
        let path = path.display();
        return Err(bad_input(format!(
            "{path} is named twice, and would be overwritten"
        )));
    }
    Ok(())
}
