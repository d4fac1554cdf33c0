//! The acquire, submit and present that both kinds of frame share.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use ash::vk;

use super::swapchain::{self, Image, ImageUse, Swapchain};
use crate::gpu::commands::{Commands, Recorder, Submission};
use crate::gpu::device::{Gpu, Owned};
use crate::gpu::error::Doing;
use crate::gpu::surface::Surface;

/// How long a frame waits for an image before the event loop gets a turn.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Yes,
    /// The GPU or the swapchain wasn't ready: try again at once.
    Busy,
    /// The window has no area.
    Hidden,
}

/// What goes into a frame.
pub(super) trait Content {
    const USE: ImageUse;
    /// Called once for each swapchain, before the first frame with it.
    fn attach(&mut self, chain: &Swapchain) -> Result<()>;
    /// Work that needs the queue, before the frame's own commands.
    fn upload(&mut self, queue: vk::Queue, pool: vk::CommandPool) -> Result<()>;
    fn record(
        &mut self,
        recorder: &Recorder,
        index: usize,
        image: &Image,
        extent: vk::Extent2D,
    ) -> Result<()>;
}

pub struct Presenter {
    chain: Option<Swapchain>,
    /// The window size that the swapchain was made for; None once it is out of date.
    made_for: Option<[u32; 2]>,
    commands: Commands,
    acquired: Owned<vk::Semaphore>,
    surface: Surface,
    pub(super) format: vk::SurfaceFormatKHR,
    pub(super) gpu: Arc<Gpu>,
}

impl Presenter {
    pub fn new(gpu: &Arc<Gpu>, surface: Surface) -> Result<Self> {
        // SAFETY: the device was chosen for this surface.
        let formats = unsafe {
            surface
                .loader
                .get_physical_device_surface_formats(gpu.adapter.raw, surface.raw)
        };
        let formats = formats.doing("list the surface's formats")?;
        // egui blends in gamma space, and an sRGB format can't be a storage image.
        let plain = |offer: &&vk::SurfaceFormatKHR| {
            [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM].contains(&offer.format)
        };
        let format = *formats
            .iter()
            .find(plain)
            .or(formats.first())
            .context("the window's surface offers no format")?;
        let (commands, acquired) = (Commands::new(gpu)?, swapchain::semaphore(gpu)?);
        Ok(Self {
            chain: None,
            made_for: None,
            commands,
            acquired,
            surface,
            format,
            gpu: Arc::clone(gpu),
        })
    }

    /// Makes the next frame start a new swapchain, as a change of content must.
    pub fn reset(&mut self) {
        self.made_for = None;
    }

    pub(super) fn present<C: Content>(&mut self, content: &mut C) -> Result<Shown> {
        let _span = tracing::info_span!("present").entered();
        let gpu = Arc::clone(&self.gpu);
        let size = self.surface.window.inner_size().into();
        if self.made_for != Some(size) {
            self.chain = None;
            self.chain = Swapchain::new(&gpu, &self.surface, self.format, size, C::USE)?;
            self.made_for = self
                .chain
                .as_ref()
                .map(|chain| content.attach(chain).map(|()| size))
                .transpose()?;
        }
        let Some(chain) = &mut self.chain else {
            return Ok(Shown::Hidden);
        };
        content.upload(*gpu.queue.lock(), *self.commands.pool)?;

        // SAFETY: the last submission that waited on this semaphore has finished.
        let next = unsafe {
            chain.loader.acquire_next_image(
                chain.raw,
                PATIENCE.as_nanos() as u64,
                *self.acquired,
                vk::Fence::null(),
            )
        };
        let (index, suboptimal) = match next {
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => return Ok(Shown::Busy),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.made_for = None;
                return Ok(Shown::Busy);
            }
            other => other.doing("acquire a swapchain image")?,
        };
        let extent = chain.extent;
        let image = chain
            .images
            .get_mut(index as usize)
            .context("the driver gave an image that isn't in the swapchain")?;
        let rendered = [*image.rendered];
        let submission = Submission {
            wait: &[*self.acquired],
            signal: &rendered,
            ends_frame: None,
        };
        self.commands.submit(submission, |recorder| {
            content.record(recorder, index as usize, image, extent)
        })?;
        image.presented_before = true;

        let (chains, indices) = ([chain.raw], [index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&rendered)
            .swapchains(&chains)
            .image_indices(&indices);
        self.surface.window.pre_present_notify();
        // SAFETY: the queue is locked, and the image is acquired and in the present layout.
        let (shown, stale) = match unsafe { chain.loader.queue_present(*gpu.queue.lock(), &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => (Shown::Busy, true),
            other => (Shown::Yes, other.doing("present")?),
        };
        if stale || suboptimal {
            self.made_for = None;
        }
        Ok(shown)
    }
}
