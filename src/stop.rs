//! Asking a run to end early, from Ctrl-C or a button.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

#[derive(Clone, Debug, Default)]
pub struct StopFlag(Arc<AtomicBool>);

/// The error with which a stopped run unwinds.
#[derive(Debug, thiserror::Error)]
#[error("stopped before the end")]
pub struct Stopped;

impl StopFlag {
    pub fn set(&self, raised: bool) {
        self.0.store(raised, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Sleeps, unless the flag is raised first.
    pub fn sleep(&self, duration: Duration) -> Result<(), Stopped> {
        let start = Instant::now();
        while !self.is_raised() && start.elapsed() < duration {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.check()
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_raised() {
            Err(Stopped)
        } else {
            Ok(())
        }
    }
}
