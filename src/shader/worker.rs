//! Runs one build stage in a child process of this program.
//!
//! DXC can deadlock or race across threads, an old one crashes on load, and any tool can hang
//! on a strange shader. In a process of its own, each of those costs one kernel.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

use super::job::{Finish, FrontEnd};
use super::{BuildError, dxc, optimize, shaderc};
use crate::model::values::Compiler;
use crate::stop::StopFlag;

/// The first argument of a worker process.
pub const COMMAND: &str = "--shader-worker";
const DXC_VARIABLE: &str = "SUBGROUP_BENCH_WORKER_DXC";

#[derive(Serialize, Deserialize)]
pub enum Stage {
    FrontEnd(FrontEnd),
    Optimize(Vec<u32>, Finish),
    Validate(Vec<u32>),
}

/// A stage's module, and the milliseconds that it took.
type Reply = Result<(Vec<u32>, f64), BuildError>;

impl Stage {
    fn tool(&self) -> &'static str {
        match self {
            Self::FrontEnd(job) if job.compiler == Compiler::Dxc => "DXC",
            Self::FrontEnd(_) => "shaderc",
            Self::Optimize(..) => "spirv-opt",
            Self::Validate(_) => "spirv-val",
        }
    }

    fn run(&self) -> Reply {
        let start = Instant::now();
        let module = match self {
            Self::FrontEnd(job) => match job.compiler {
                Compiler::Dxc => dxc::compile(
                    std::env::var_os(DXC_VARIABLE).unwrap_or_default().as_ref(),
                    job,
                )?,
                Compiler::Shaderc => shaderc::compile(job)?,
            },
            Self::Optimize(module, finish) => optimize::optimize(module, finish)?,
            Self::Validate(module) => optimize::validate(module).map(|()| Vec::new())?,
        };
        Ok((module, start.elapsed().as_secs_f64() * 1e3))
    }
}

/// The whole life of a worker: one stage in, one reply out.
pub fn serve() -> anyhow::Result<()> {
    let stage: Stage = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    // Compilers recurse deeply, and a main thread on Windows has 1 MiB of stack.
    let thread = std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(move || stage.run())?;
    let reply = thread
        .join()
        .map_err(|_| anyhow::anyhow!("the compiler's bindings panicked"))?;
    Ok(io::stdout().write_all(&serde_json::to_vec(&reply)?)?)
}

#[derive(Clone)]
pub struct Workers {
    pub dxc: PathBuf,
    /// The PATH on which spirv-opt and spirv-val are found.
    pub search_path: std::ffi::OsString,
    pub timeout: Duration,
    pub stop: StopFlag,
}

impl Workers {
    pub fn run(&self, stage: &Stage) -> Reply {
        let tool = stage.tool();
        self.stop
            .check()
            .map_err(|stopped| BuildError::Tool(stopped.to_string()))?;
        self.supervise(stage)
            .unwrap_or_else(|error| Err(BuildError::Tool(format!("{tool} {error}"))))
    }

    fn supervise(&self, stage: &Stage) -> io::Result<Reply> {
        let unstarted = |error: io::Error| io::Error::other(format!("can't be started: {error}"));
        // Files, not pipes: nothing blocks, however much a tool prints.
        let scratch = || tempfile::tempfile().map_err(unstarted);
        let (mut request, reply, log) = (scratch()?, scratch()?, scratch()?);
        request
            .write_all(&serde_json::to_vec(stage)?)
            .map_err(unstarted)?;
        request.rewind()?;

        // The link outlives a rebuild that replaces the binary.
        let own = PathBuf::from("/proc/self/exe");
        let mut command = Command::new(if own.exists() {
            own
        } else {
            std::env::current_exe()?
        });
        command
            .arg(COMMAND)
            .env(DXC_VARIABLE, &self.dxc)
            .env("PATH", &self.search_path);
        // A profiler that is injected into this process has no business in a compiler.
        command
            .env_remove("LD_PRELOAD")
            .stdin(request)
            .stdout(reply.try_clone()?)
            .stderr(log.try_clone()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(unstarted)?;

        let deadline = Instant::now() + self.timeout;
        let status = loop {
            if let Some(status) = child.wait_timeout(Duration::from_millis(50))? {
                break status;
            }
            if self.stop.is_raised() || Instant::now() >= deadline {
                end(&mut child);
                let seconds = self.timeout.as_secs_f64();
                return Err(io::Error::other(format!(
                    "didn't finish in {seconds} s (see --compile-timeout)"
                )));
            }
        };
        serde_json::from_slice(&contents(reply)?).or_else(|_| {
            let log = String::from_utf8_lossy(&contents(log)?).into_owned();
            let words = log
                .lines()
                .find(|line| !line.is_empty())
                .map(|line| format!(": {line}"))
                .unwrap_or_default();
            Err(io::Error::other(format!("crashed ({status}){words}")))
        })
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Ends a worker, with the tool that it started. It may have ended already.
fn end(child: &mut Child) {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(
        nix::unistd::Pid::from_raw(child.id() as i32),
        nix::sys::signal::SIGKILL,
    );
    let _ = child.kill();
    let _ = child.wait();
}
