//! Keeps a run's files up to date as its cases finish.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::Kind;
use super::file::OutputFile;
use super::outputs::Outputs;
use crate::files;
use crate::model::outcome::notice::{Notice, Notices};
use crate::results::file::Results;
use crate::view::csv;

/// One serves all the runs of a process.
pub struct Saver {
    json: Option<OutputFile>,
    csv: Option<OutputFile>,
    /// Where the JSON can be read back from.
    pub json_file: Option<PathBuf>,
    pub outputs: Outputs,
    notices: Notices,
    next_checkpoint: Instant,
    has_warned: bool,
}

impl Saver {
    pub fn new(outputs: &Outputs, notices: &Notices) -> Self {
        let file = |path: &Option<PathBuf>, kind| Some(OutputFile::new(path.as_ref()?, kind));
        Self {
            json: file(&outputs.json, Kind::Results),
            csv: file(&outputs.csv, Kind::Csv),
            json_file: outputs.json.clone().filter(|path| !files::is_stream(path)),
            outputs: outputs.clone(),
            notices: notices.clone(),
            next_checkpoint: Instant::now(),
            has_warned: false,
        }
    }

    /// Saves the JSON, unless that would take over a twentieth of the run: rewriting a growing
    /// file after every case would make a long run quadratic.
    pub fn checkpoint(&mut self, results: &Results) {
        let start = Instant::now();
        let Some(json) = &mut self.json else { return };
        if start < self.next_checkpoint || !results.has_findings() || json.is_stream() {
            return;
        }
        let written = results
            .to_json()
            .and_then(|text| json.checkpoint(text.as_bytes()));
        self.next_checkpoint = start + start.elapsed() * 20;
        if let Err(error) = written
            && !self.has_warned
        {
            self.has_warned = true;
            self.notices
                .send(Notice::NoCheckpoint(format!("{error:#}")));
        }
    }

    /// Writes every file, even if one fails.
    pub fn save(&mut self, results: &Results, is_good: bool) -> Result<()> {
        let json = self
            .json
            .as_mut()
            .map(|file| file.write_last(results.to_json()?.as_bytes(), is_good));
        let csv = self
            .csv
            .as_mut()
            .map(|file| file.write_last(&csv::render(results)?, is_good));
        match (json, csv) {
            (Some(Err(first)), Some(Err(second))) => anyhow::bail!("{first:#}; {second:#}"),
            (Some(Err(error)), _) | (_, Some(Err(error))) => Err(error),
            _ => Ok(()),
        }
    }

    pub fn finish(&mut self, ended_well: bool) {
        for file in self.json.iter_mut().chain(&mut self.csv) {
            file.finish(ended_well, &self.notices);
        }
        (self.next_checkpoint, self.has_warned) = (Instant::now(), false);
    }

    pub fn warn_unsaved(&self, error: &anyhow::Error) {
        self.notices.send(Notice::NotSaved(format!("{error:#}")));
    }
}
