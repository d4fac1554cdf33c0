//! The files that a run is asked to write.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Kind;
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
    fn files(&self) -> impl Iterator<Item = (&Path, Kind)> {
        let all = [
            (&self.json, Kind::Results),
            (&self.csv, Kind::Csv),
            (&self.trace, Kind::Trace),
        ];
        let all = all.into_iter();
        all.filter_map(|(path, kind)| Some((path.as_deref()?, kind)))
    }

    /// Finds, before any work, a path that can't be written or that would replace an input.
    pub fn check(&self, inputs: &[&Path]) -> Result<()> {
        let mut taken = inputs.to_vec();
        for (path, kind) in self.files() {
            super::check(path, kind, &taken)?;
            taken.push(path);
        }
        let mut folders = [&self.dump, &self.repro].into_iter().flatten();
        folders.try_for_each(|folder| files::make_folder(folder))
    }

    pub fn check_apart_from(&self, inputs: &[&Path]) -> Result<()> {
        let mut files = self.files();
        files.try_for_each(|(path, _)| super::check_apart(path, inputs))
    }
}
