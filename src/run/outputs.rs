//! The files that a run is asked to write.

use std::path::PathBuf;

use anyhow::Result;

use crate::error::bad_input;
use crate::files;

#[derive(Clone, Debug, Default, clap::Args)]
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
    /// With --validate, write each case's input and output elements
    #[arg(long, value_name = "DIR")]
    pub dump: Option<PathBuf>,
}

impl Outputs {
    /// Finds, before any work, a path that can't be written or that would replace an input.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let paths: Vec<_> = [&self.json, &self.csv, &self.trace]
            .into_iter()
            .flatten()
            .collect();
        for (index, path) in paths.iter().enumerate() {
            files::check_writable(path)?;
            if inputs
                .iter()
                .chain(paths[..index].iter().copied())
                .any(|other| files::is_same(path, other))
            {
                return Err(bad_input(format!(
                    "{} is named twice, and would be overwritten",
                    path.display()
                )));
            }
        }
        self.dump.as_deref().map_or(Ok(()), files::make_folder)
    }
}
