//! What a command that builds shaders sets up once for its process.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::error::Exit;
use crate::stop::StopFlag;

/// `timeout` signals a program and then its group, which is one request to stop and not two.
const SAME_INTERRUPT: Duration = Duration::from_secs(1);

/// Left to itself, rayon panics where it can't have its threads.
pub fn start_threads() -> Result<()> {
    rayon::ThreadPoolBuilder::new()
        .build_global()
        .context("can't start threads")
}

/// The first signal raises the flag, and a later one ends the program at once.
pub fn catch_interrupts() -> StopFlag {
    let interrupt = StopFlag::default();
    let flag = interrupt.clone();
    let mut first = None;
    // Without a handler Ctrl-C still ends the program, and the last checkpoint is on disk.
    let _ = ctrlc::set_handler(move || {
        if first.get_or_insert_with(Instant::now).elapsed() > SAME_INTERRUPT {
            std::process::exit(Exit::Interrupted as i32);
        }
        flag.set(true);
    });
    interrupt
}
