//! The files that a run writes, kept up to date as its cases finish.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use crate::error::bad_input;
use crate::files;
use crate::report::csv;
use crate::report::results::Results;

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

pub struct Saver<'a> {
    pub outputs: &'a Outputs,
    next_checkpoint: Instant,
}

impl<'a> Saver<'a> {
    pub fn new(outputs: &'a Outputs) -> Self {
        Self {
            outputs,
            next_checkpoint: Instant::now(),
        }
    }

    /// Saves the JSON, unless that would take over a twentieth of the run: rewriting a growing
    /// file after every case would make a long run quadratic.
    pub fn checkpoint(&mut self, results: &Results) -> Result<()> {
        let start = Instant::now();
        let due = start >= self.next_checkpoint && results.has_findings();
        if let Some(path) = self
            .outputs
            .json
            .as_deref()
            .filter(|path| due && !files::is_stream(path))
        {
            files::write(path, results.to_json()?)?;
            self.next_checkpoint = start + start.elapsed() * 20;
        }
        Ok(())
    }

    /// Saves everything, however the run ended. One that broke off with nothing found leaves old files alone.
    pub fn finish<T>(
        self,
        results: &mut Results,
        ran: Result<T>,
    ) -> (Option<T>, Option<anyhow::Error>) {
        results.about.partial = ran.is_err();
        let save = || -> Result<()> {
            let json = self
                .outputs
                .json
                .as_ref()
                .map(|path| files::write(path, results.to_json()?));
            let csv = self
                .outputs
                .csv
                .as_ref()
                .map(|path| files::write(path, csv::render(results)?));
            json.into_iter().chain(csv).collect()
        };
        let saved = if ran.is_err() && !results.has_findings() {
            Ok(())
        } else {
            save()
        };
        match ran {
            Ok(value) => (Some(value), saved.err()),
            Err(error) => (None, Some(error)),
        }
    }
}
