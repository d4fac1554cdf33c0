//! Runs one build stage in a child process of this program.
//!
//! DXC can deadlock or race across threads, an old one crashes on load, and any tool can hang
//! on a strange shader. In a process of its own, each of those costs one kernel.

use std::ffi::OsString;
use std::io;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::front_end::{self, Locations};
use super::includes::FileRead;
use super::job::{Finish, Source};
use super::optimize;
use crate::child::{self, Child, NoReply};
use crate::model::build::BuildError;
use crate::stop::{StopFlag, Stopped};

/// The argument of a worker process.
pub const ROLE: &str = "--shader-worker";

#[derive(Serialize, Deserialize)]
pub enum Stage {
    FrontEnd(Source),
    Optimize(Vec<u32>, Finish),
    Validate(Vec<u32>),
    /// Asks spirv-opt and spirv-val for their version.
    Version,
    SlangVersion,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Output {
    pub words: Vec<u32>,
    pub version: String,
    pub ms: f64,
}

type Reply = Result<Output, BuildError>;

impl Stage {
    fn tool(&self) -> &'static str {
        match self {
            Self::FrontEnd(source) => front_end::of(source.compiler).name(),
            Self::Optimize(..) | Self::Version => "spirv-opt",
            Self::Validate(_) => "spirv-val",
            Self::SlangVersion => "slangc",
        }
    }

    fn run(&self, locations: &Locations, reads: &mut Vec<FileRead>) -> Reply {
        let start = Instant::now();
        let mut output = Output::default();
        match self {
            Self::FrontEnd(source) => {
                let words;
                (words, *reads) = front_end::compile(source, locations);
                output.words = words?;
            }
            Self::Optimize(module, finish) => output.words = optimize::optimize(module, finish)?,
            Self::Validate(module) => optimize::validate(module)?,
            Self::Version => output.version = optimize::version()?,
            Self::SlangVersion => output.version = front_end::slang::version(&locations.slangc)?,
        }
        output.ms = start.elapsed().as_secs_f64() * 1e3;
        Ok(output)
    }
}

/// The whole life of a worker: one stage in, one reply out.
pub fn serve() -> anyhow::Result<()> {
    let (requests, replies) = child::connect::<(Stage, Locations)>()?;
    let (stage, locations) = requests.recv()?;
    // Compilers recurse deeply, and a main thread on Windows has 1 MiB of stack.
    let thread = std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(move || {
            let mut reads = Vec::new();
            (stage.run(&locations, &mut reads), reads)
        })?;
    let reply = thread
        .join()
        .map_err(|_| anyhow::anyhow!("the compiler's bindings failed"))?;
    replies.send(&reply);
    Ok(())
}

#[derive(Clone)]
pub struct Workers {
    pub locations: Locations,
    /// The PATH on which spirv-opt, spirv-val and slangc are found.
    pub search_path: OsString,
    pub timeout: Duration,
    pub stop: StopFlag,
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
            .start(stage)
            .map_err(|error| BuildError::Tool(format!("{tool} can't be started: {error}")))?;
        match worker.receive(&mut self.timeout.clone(), &self.stop) {
            Ok(reply) => Ok(reply),
            Err(NoReply::Stopped) => Err(stopped),
            Err(NoReply::Died(how)) => Err(BuildError::Crashed { tool, how }),
            Err(NoReply::TimedOut) => {
                let seconds = self.timeout.as_secs_f64();
                Err(BuildError::TimedOut { tool, seconds })
            }
        }
    }

    fn start(&self, stage: &Stage) -> io::Result<Child<(Reply, Vec<FileRead>)>> {
        let mut command = child::command(ROLE)?;
        // A profiler that is injected into this process has no business in a compiler.
        command
            .env("PATH", &self.search_path)
            .env_remove("LD_PRELOAD");
        let worker = Child::spawn(command, |_| {})?;
        worker.send(&(stage, &self.locations))?;
        Ok(worker)
    }
}
