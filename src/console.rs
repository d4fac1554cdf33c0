//! Standard output and error, for `cli` and `window` alone. Nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use clap::builder::styling::AnsiColor;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::error::Exit;
use crate::model::outcome::notice::Notice;

static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("[{bar:24}] {pos}/{len} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::hidden().with_style(style.progress_chars("=> "))
});

/// Writes results. A reader that has left, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = io::stdout().lock();
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("can't write to standard output"),
    }
}

/// The columns of standard output: `COLUMNS`, or else the terminal's, if it is one.
pub fn columns() -> Option<usize> {
    let given = std::env::var("COLUMNS").ok();
    given
        .and_then(|text| text.trim().parse().ok())
        .filter(|&columns| columns > 0)
        .or_else(|| Some(terminal_size::terminal_size_of(io::stdout())?.0.0.into()))
}

pub fn note(text: impl Display) {
    // With standard error gone there is nowhere left to complain.
    BAR.suspend(|| drop(writeln!(anstream::stderr(), "{text}")));
}

pub fn warn(text: impl Display) {
    let style = AnsiColor::Yellow.on_default().bold();
    note(format_args!("{style}warning:{style:#} {text}"));
}

pub fn notice(notice: &Notice) {
    if notice.is_warning() {
        warn(notice);
    } else {
        note(notice);
    }
}

fn error(text: impl Display) {
    let style = AnsiColor::Red.on_default().bold();
    note(format_args!("{style}error:{style:#} {text}"));
}

fn is_interactive() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// A bar on a terminal, a line in a pipe.
pub fn progress(done: usize, total: usize, doing: &str) {
    if !is_interactive() {
        note(format_args!("[{done}/{total}] {doing}"));
    }
    progress_on_terminal(done, total, doing);
}

pub fn progress_on_terminal(done: usize, total: usize, doing: &str) {
    if !is_interactive() {
        return;
    }
    if BAR.is_hidden() {
        BAR.reset();
        BAR.set_draw_target(ProgressDrawTarget::stderr());
    }
    BAR.set_length(total as u64);
    BAR.set_position(done as u64);
    BAR.set_message(doing.to_owned());
}

pub fn end_progress() {
    BAR.finish_and_clear();
    BAR.set_draw_target(ProgressDrawTarget::hidden());
}

/// Prints what ended the program, if an error did.
pub fn conclude(result: Result<Exit>) -> Exit {
    end_progress();
    result.unwrap_or_else(|cause| {
        error(format_args!("{cause:#}"));
        Exit::of(&cause)
    })
}
