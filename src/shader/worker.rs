//! A child process of this program that runs build stages, one after another.
//!
//! DXC can deadlock or race across threads, an old one crashes on load, and any tool can hang
//! on a strange shader. In a process of its own, each of those costs one kernel.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::front_end::interface::Locations;
use super::front_end::naga::{self, Wgsl};
use super::includes::FileRead;
use super::job::{Finish, Source};
use super::{front_end, optimize};
use crate::child;
use crate::model::program::build::BuildError;

/// The argument of a worker process.
pub const ROLE: &str = "--shader-worker";

#[derive(Serialize, Deserialize)]
pub enum Stage {
    FrontEnd(Source),
    Wgsl(Wgsl),
    Optimize(Vec<u32>, Finish),
    /// With whether blocks may have scalar layout.
    Validate(Vec<u32>, bool),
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

pub type Reply = Result<Output, BuildError>;

impl Stage {
    pub fn tool(&self) -> &'static str {
        match self {
            Self::FrontEnd(source) => front_end::of(source.compiler).name(),
            Self::Optimize(..) | Self::Version => "spirv-opt",
            Self::Wgsl(_) => "naga",
            Self::Validate(..) => "spirv-val",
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
            Self::Wgsl(wgsl) => output.words = naga::compile(wgsl)?,
            Self::Validate(module, is_scalar) => optimize::validate(module, *is_scalar)?,
            Self::Version => output.version = optimize::version()?,
            Self::SlangVersion => output.version = front_end::slang::version(&locations.slangc)?,
        }
        output.ms = start.elapsed().as_secs_f64() * 1e3;
        Ok(output)
    }
}

/// Each reply comes with the user's files that the stage looked for.
pub fn serve() -> anyhow::Result<()> {
    let (requests, replies) = child::connect::<(Stage, Locations)>()?;
    // Compilers recurse deeply, and a main thread on Windows has 1 MiB of stack.
    let thread = std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(move || {
            for (stage, locations) in requests {
                let mut reads = Vec::new();
                let reply = stage.run(&locations, &mut reads);
                replies.send(&(reply, reads));
            }
        })?;
    thread
        .join()
        .map_err(|_| anyhow::anyhow!("the compiler's bindings failed"))
}
