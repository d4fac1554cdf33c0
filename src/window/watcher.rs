//! The thread that watches for Ctrl-C, and for changes to a user's shaders.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::message::{Message, Post};
use crate::files::stamp;
use crate::shader::includes::FileRead;
use crate::stop::StopFlag;

const WATCH_EVERY: Duration = Duration::from_millis(200);

/// Dropping it ends the thread.
pub struct Watcher {
    pub files: Vec<PathBuf>,
    reads: Sender<BTreeSet<FileRead>>,
}

impl Watcher {
    pub fn start(files: Vec<PathBuf>, interrupt: StopFlag, post: Post) -> Result<Self> {
        let (reads, received) = mpsc::channel();
        let own = files.clone();
        thread::Builder::new()
            .name("watcher".into())
            .spawn(move || watch(own, &interrupt, &received, &post))?;
        Ok(Self { files, reads })
    }

    /// Watches the files that a run's builds looked for, too.
    pub fn add(&self, reads: BTreeSet<FileRead>) {
        let _ = self.reads.send(reads);
    }
}

/// Polls, which works on every file system, and for editors that save by renaming.
fn watch(
    mut files: Vec<PathBuf>,
    interrupt: &StopFlag,
    reads: &Receiver<BTreeSet<FileRead>>,
    post: &Post,
) {
    let mut built = stamps(&files);
    let mut last = built.clone();
    loop {
        match reads.recv_timeout(WATCH_EVERY) {
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {}
            Ok(reads) => {
                for read in reads {
                    if !files.iter().any(|file| file == read.path()) {
                        files.push(read.path().into());
                        // One that has changed since it was read gets a stamp that no file has.
                        let now = stamp(read.path());
                        built.push(if read.is_current() {
                            now
                        } else {
                            Some((u64::MAX, None))
                        });
                    }
                }
            }
        }
        if interrupt.is_raised() {
            return post.send(Message::Interrupted);
        }
        let now = stamps(&files);
        // Only once the files hold still, so that half a save is never compiled.
        if now != built && now == last {
            built = now.clone();
            post.send(Message::KernelChanged);
        }
        last = now;
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Option<(u64, Option<SystemTime>)>> {
    files.iter().map(|file| stamp(file)).collect()
}
