//! Capture frames with no window. They run in this process, which is the one that a profiler started.

use anyhow::Result;

use super::renderdoc::Trigger;
use crate::gpu::adapter;
use crate::gpu::device::{Gpu, Patience};
use crate::gpu::frames::Frames;
use crate::gpu::instance::{self, Instance};
use crate::model::device::info::{DeviceId, WantedDevice};
use crate::model::outcome::notice::Notices;
use crate::model::program::Frame;
use crate::stop::StopFlag;

pub struct Headless<'a> {
    pub device: DeviceId,
    pub validation_layer: bool,
    /// None for as many as run until the interrupt.
    pub count: Option<u32>,
    pub trigger: Option<Trigger>,
    pub interrupt: &'a StopFlag,
    pub notices: &'a Notices,
}

impl Headless<'_> {
    /// An interrupt is one way to end them, and no error.
    pub fn run(self, frame: &Frame) -> Result<()> {
        let interrupt = self.interrupt;
        let ran = self.submit(frame);
        // A frame that is cut short fails in its own way.
        if interrupt.is_raised() { Ok(()) } else { ran }
    }

    fn submit(mut self, frame: &Frame) -> Result<()> {
        let layer = self
            .validation_layer
            .then(|| instance::sink_to(self.notices));
        let instance = Instance::new(layer, &[])?;
        let adapter = adapter::find(&instance, None, &WantedDevice::Exactly(self.device))?;
        let patience = Patience::for_frames(&adapter, self.interrupt);
        let gpu = Gpu::open(&instance, adapter.with_frame_boundaries(), patience)?;
        let mut frames = Frames::new(&gpu, frame)?;
        let mut ended = 0u32;
        while Some(ended) != self.count && !self.interrupt.is_raised() {
            if let Some(trigger) = &mut self.trigger {
                trigger.before_frame(ended);
            }
            frames.submit()?;
            ended = ended.saturating_add(1);
        }
        Ok(())
    }
}
