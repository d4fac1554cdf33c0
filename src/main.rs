//! On this GPU and this driver, which subgroup scan should I ship, and is it even correct?
//! docs/architecture.md has the map of the modules.

#![cfg_attr(
    not(feature = "window"),
    allow(dead_code, reason = "the default build finds what nothing uses")
)]

mod capture;
mod check;
mod child;
mod cli;
mod console;
mod contest;
mod context;
mod error;
mod exec;
mod export;
mod files;
mod gpu;
mod job;
mod library;
mod measure;
mod model;
mod output;
mod plan;
mod repro;
mod results;
mod run;
mod shader;
mod simulate;
mod stop;
#[cfg(test)]
mod testing;
mod text;
mod timing;
mod tune;
mod view;
#[cfg(feature = "window")]
mod window;
mod workload;

use std::process::ExitCode;

use error::Exit;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let exit = match words.get(1).and_then(|word| word.to_str()) {
        Some(shader::worker::ROLE) => shader::worker::serve().map(|()| Exit::Success),
        Some(exec::server::ROLE) => exec::server::serve().map(|()| Exit::Success),
        #[cfg(feature = "window")]
        Some(window::dialog::ROLE) => window::dialog::serve().map(|()| Exit::Success),
        _ => cli::run(words),
    };
    ExitCode::from(console::conclude(exit) as u8)
}
