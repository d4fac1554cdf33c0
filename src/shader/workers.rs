//! Hands build stages to workers. They last, since a profiler enters each process that starts.

use std::ffi::OsString;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::TempDir;

use super::front_end::interface::Locations;
use super::includes::FileRead;
use super::worker::{ROLE, Reply, Stage};
use crate::child::{self, Child, NoReply};
use crate::model::program::build::BuildError;
use crate::stop::{StopFlag, Stopped};

pub struct Worker {
    process: Child<(Reply, Vec<FileRead>)>,
    /// For its temporary files, which it can't remove once it is killed. Dropped after it.
    _folder: TempDir,
}

/// There are as many as there have been stages at once.
#[derive(Clone)]
pub struct Workers {
    pub locations: Locations,
    /// The PATH on which spirv-opt, spirv-val and slangc are found.
    pub search_path: OsString,
    pub timeout: Duration,
    pub stop: StopFlag,
    pub idle: Arc<Mutex<Vec<Worker>>>,
}

impl Workers {
    /// A stop makes this fail too, so callers look at the flag before they report an error.
    pub fn run(&self, stage: &Stage) -> Reply {
        self.run_reading(stage)?.0
    }

    /// With the user's files that the stage looked for, whether it failed or not.
    pub fn run_reading(&self, stage: &Stage) -> Result<(Reply, Vec<FileRead>), BuildError> {
        let tool = stage.tool().to_owned();
        let stopped = BuildError::Tool(Stopped.to_string());
        if self.stop.is_raised() {
            return Err(stopped);
        }
        let mut worker = self
            .assign(stage)
            .map_err(|error| BuildError::Tool(format!("{tool} can't be started: {error}")))?;
        match worker
            .process
            .receive(&mut self.timeout.clone(), &self.stop)
        {
            Ok(reply) => {
                // A compiler that has rejected a shader may not have cleaned up after itself.
                if !matches!(reply.0, Err(BuildError::Source(_))) {
                    self.idle.lock().push(worker);
                }
                Ok(reply)
            }
            Err(NoReply::Stopped) => Err(stopped),
            Err(NoReply::Died(how)) => Err(BuildError::Crashed { tool, how }),
            Err(NoReply::TimedOut) => {
                let seconds = self.timeout.as_secs_f64();
                Err(BuildError::TimedOut { tool, seconds })
            }
        }
    }

    pub fn end_idle(&self) {
        self.idle.lock().clear();
    }

    fn assign(&self, stage: &Stage) -> io::Result<Worker> {
        // One that has died while it waited must not cost a kernel.
        let mut waiting = std::iter::from_fn(|| self.idle.lock().pop());
        let alive = waiting.find(|worker| worker.process.is_waiting());
        let worker = alive.map_or_else(|| self.start(), Ok)?;
        worker.process.send(&(stage, &self.locations))?;
        Ok(worker)
    }

    fn start(&self) -> io::Result<Worker> {
        let folder = tempfile::tempdir()?;
        let mut command = child::command(ROLE)?;
        // A profiler that is injected into this process has no business in a compiler.
        command
            .env("PATH", &self.search_path)
            .env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, folder.path())
            .env_remove("LD_PRELOAD");
        Ok(Worker {
            process: Child::spawn(command, |_| {})?,
            _folder: folder,
        })
    }
}
