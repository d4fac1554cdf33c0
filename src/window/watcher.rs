//! The thread that watches for Ctrl-C, and for changes to kernel files.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::message::{Message, Post};
use crate::shader::user;
use crate::stop::StopFlag;

const WATCH_EVERY: Duration = Duration::from_millis(200);

/// Dropping it ends the thread.
pub struct Watcher {
    _alive: Sender<()>,
}

impl Watcher {
    pub fn start(kernels: Vec<PathBuf>, interrupt: StopFlag, post: Post) -> Result<Self> {
        let (alive, dropped) = mpsc::channel();
        thread::Builder::new()
            .name("watcher".into())
            .spawn(move || watch(&kernels, &interrupt, &dropped, &post))?;
        Ok(Self { _alive: alive })
    }
}

/// Polls, which works on every file system, and for editors that save by renaming.
fn watch(kernels: &[PathBuf], interrupt: &StopFlag, dropped: &Receiver<()>, post: &Post) {
    let mut files = files_of(kernels);
    let mut built = stamps(&files);
    let mut last = built.clone();
    while dropped.recv_timeout(WATCH_EVERY) == Err(RecvTimeoutError::Timeout) {
        if interrupt.is_raised() {
            return post.send(Message::Interrupted);
        }
        let now = stamps(&files);
        // Only once the files hold still, so that half a save is never compiled.
        if now != built && now == last {
            files = files_of(kernels);
            built = stamps(&files);
            post.send(Message::KernelChanged);
        }
        last = now;
    }
}

fn files_of(kernels: &[PathBuf]) -> Vec<PathBuf> {
    kernels
        .iter()
        .flat_map(|path| user::files_of(path))
        .collect()
}

/// Each file's size and time, if it is there.
fn stamps(files: &[PathBuf]) -> Vec<Option<(u64, SystemTime)>> {
    let stamps = files.iter().map(|file| {
        let metadata = file.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    });
    stamps.collect()
}
