//! Draws egui's output into the swapchain.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use egui_ash_renderer::{Options, RenderMode, Renderer};

use super::presenter::{Content, Presenter, Shown};
use super::swapchain::{Image, ImageUse, Swapchain};
use crate::gpu::commands::Recorder;
use crate::gpu::device::{Gpu, Owned};
use crate::gpu::error::Doing;

pub struct Painter {
    renderer: Renderer<egui_ash_renderer::allocator::DefaultAllocator>,
    framebuffers: Vec<Owned<vk::Framebuffer>>,
    pass: Owned<vk::RenderPass>,
    /// Changes from frames that weren't drawn wait here.
    textures: egui::TexturesDelta,
    primitives: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    gpu: Arc<Gpu>,
}

impl Painter {
    pub fn new(presenter: &Presenter) -> Result<Self> {
        let (gpu, format) = (&presenter.gpu, presenter.format.format);
        let attachments = [vk::AttachmentDescription::default()
            .format(format)
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
            .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
            .final_layout(vk::ImageLayout::PRESENT_SRC_KHR)];
        let colour = [
            vk::AttachmentReference::default().layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
        ];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colour)];
        let after_acquire = [vk::SubpassDependency::default()
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT)
            .dst_stage_mask(vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT)
            .dst_access_mask(
                vk::AccessFlags::COLOR_ATTACHMENT_READ | vk::AccessFlags::COLOR_ATTACHMENT_WRITE,
            )];
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&after_acquire);
        // SAFETY: the device is alive, and `info`'s targets outlive the call.
        let pass = gpu.own(
            unsafe { gpu.raw.create_render_pass(&info, None) }.doing("make a render pass")?,
            ash::Device::destroy_render_pass,
        );

        let srgb_framebuffer =
            [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB].contains(&format);
        let options = Options {
            in_flight_frames: 1,
            srgb_framebuffer,
            ..Options::default()
        };
        let mode = RenderMode::RenderPass(*pass);
        let renderer = Renderer::with_default_allocator(
            &gpu.instance.raw,
            gpu.adapter.raw,
            gpu.raw.clone(),
            mode,
            options,
        );
        Ok(Self {
            renderer: renderer.context("can't set up drawing")?,
            framebuffers: Vec::new(),
            pass,
            textures: egui::TexturesDelta::default(),
            primitives: Vec::new(),
            pixels_per_point: 1.0,
            gpu: Arc::clone(gpu),
        })
    }

    pub fn max_texture_side(&self) -> usize {
        self.gpu.adapter.max_texture_side as usize
    }

    /// Says what the next frame shows.
    pub fn set(
        &mut self,
        textures: egui::TexturesDelta,
        primitives: Vec<egui::ClippedPrimitive>,
        pixels_per_point: f32,
    ) {
        self.textures.append(textures);
        (self.primitives, self.pixels_per_point) = (primitives, pixels_per_point);
    }

    /// Returns once the GPU has nothing left to do for the frame.
    pub fn paint(&mut self, presenter: &mut Presenter) -> Result<Shown> {
        let shown = presenter.present(self)?;
        // A present may leave the GPU work, such as a copy to another GPU's display.
        self.gpu.wait_until_idle()?;
        if shown == Shown::Yes {
            for id in std::mem::take(&mut self.textures.free) {
                self.renderer.free_texture(id)?;
            }
        }
        Ok(shown)
    }
}

impl Content for Painter {
    const USE: ImageUse = ImageUse::Drawn;

    fn attach(&mut self, chain: &Swapchain) -> Result<()> {
        self.framebuffers.clear();
        for image in &chain.images {
            let views = [*image.view];
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(*self.pass)
                .attachments(&views)
                .width(chain.extent.width)
                .height(chain.extent.height)
                .layers(1);
            // SAFETY: the view has the pass's format. The framebuffer is never used after its view.
            let raw = unsafe { self.gpu.raw.create_framebuffer(&info, None) }
                .doing("make a framebuffer")?;
            self.framebuffers
                .push(self.gpu.own(raw, ash::Device::destroy_framebuffer));
        }
        Ok(())
    }

    fn upload(&mut self, queue: vk::Queue, pool: vk::CommandPool) -> Result<()> {
        for (id, changes) in std::mem::take(&mut self.textures.set) {
            for change in changes {
                self.renderer
                    .set_texture(queue, pool, id, &change)
                    .context("can't upload a texture")?;
            }
        }
        Ok(())
    }

    fn record(
        &mut self,
        recorder: &Recorder,
        index: usize,
        _: &Image,
        extent: vk::Extent2D,
    ) -> Result<()> {
        let clear = [vk::ClearValue {
            color: vk::ClearColorValue {
                float32: [0.0, 0.0, 0.0, 1.0],
            },
        }];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(*self.pass)
            .framebuffer(*self.framebuffers[index])
            .render_area(extent.into())
            .clear_values(&clear);
        // SAFETY: the buffer is recording, and the pass is ended below.
        unsafe {
            self.gpu
                .raw
                .cmd_begin_render_pass(recorder.raw, &begin, vk::SubpassContents::INLINE)
        };
        let drawn = self.renderer.cmd_draw(
            recorder.raw,
            extent,
            self.pixels_per_point,
            &self.primitives,
        );
        // SAFETY: ends the pass above.
        unsafe { self.gpu.raw.cmd_end_render_pass(recorder.raw) };
        drawn.context("can't draw")
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        // egui asserts that no change is dropped by accident.
        self.textures.clear();
    }
}
