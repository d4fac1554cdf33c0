//! An X server for one test.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::*;

/// A display of its own, which lasts as long as the process beside it.
pub fn with_display(sandbox: Sandbox) -> Option<(Sandbox, Running)> {
    for tool in ["Xvfb", "xdotool"] {
        if !have(tool, on_path(tool).is_some()) {
            return None;
        }
    }
    let server = Command::new("Xvfb")
        .args("-displayfd 1 -noreset -nolisten tcp -screen 0 2600x1500x24".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Running(server.unwrap());
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap())
        .read_line(&mut number)
        .unwrap();
    let display = format!(":{}", number.trim());
    Some((sandbox.with("DISPLAY", display), server))
}

pub fn xdotool(sandbox: &Sandbox, action: &str) {
    // The window may not be there yet, or any more.
    sandbox
        .program("xdotool", &format!("search --name subgroup-bench {action}"))
        .stderr(Stdio::null())
        .status()
        .unwrap();
}
