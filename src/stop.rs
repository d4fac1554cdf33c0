//! Asking a run to end early, from Ctrl-C or a button.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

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

    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_raised() {
            Err(Stopped)
        } else {
            Ok(())
        }
    }
}
