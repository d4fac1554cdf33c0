//! RenderDoc's in-application trigger.

use anyhow::{Context, Result};

pub struct Trigger {
    trigger_capture: Box<dyn FnMut()>,
    frame: Option<u32>,
}

#[cfg(not(target_vendor = "apple"))]
fn connect() -> Option<Box<dyn FnMut()>> {
    let mut api = renderdoc::RenderDoc::<renderdoc::V100>::new().ok()?;
    Some(Box::new(move || api.trigger_capture()))
}

/// RenderDoc doesn't run there.
#[cfg(target_vendor = "apple")]
fn connect() -> Option<Box<dyn FnMut()>> {
    None
}

impl Trigger {
    pub fn new(frame: u32) -> Result<Self> {
        Ok(Self {
            trigger_capture: connect()
                .context("--renderdoc-frame needs the program to be started from RenderDoc")?,
            frame: Some(frame),
        })
    }

    /// A triggered capture starts as the next frame ends, and takes the one after it.
    pub fn before_frame(&mut self, ended: u32) {
        if self.frame.take_if(|frame| *frame - 2 == ended).is_some() {
            (self.trigger_capture)();
        }
    }
}
