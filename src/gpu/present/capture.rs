//! Capture frames in a window. Each image is painted once, and later frames are bare.

use anyhow::Result;
use ash::vk;

use super::painter::Painter;
use super::presenter::{Content, Presenter, Shown};
use super::swapchain::{Image, ImageUse, Swapchain};
use crate::gpu::commands::Recorder;
use crate::gpu::frames::Frames;
use crate::gpu::layouts::IMAGE_BINDING;

pub struct Captured<'a> {
    pub frames: &'a Frames,
    /// Has the still picture.
    pub painter: &'a mut Painter,
}

impl Captured<'_> {
    pub fn present(mut self, presenter: &mut Presenter) -> Result<Shown> {
        presenter.present(&mut self)
    }
}

impl Content for Captured<'_> {
    const USE: ImageUse = ImageUse::Still;

    /// The only descriptor write after set-up. No kernel reads or writes these images.
    fn attach(&mut self, chain: &Swapchain) -> Result<()> {
        let gpu = &self.frames.compute.gpu;
        if chain.is_storage {
            let describe = |image: &Image| {
                vk::DescriptorImageInfo::default()
                    .image_view(*image.view)
                    .image_layout(vk::ImageLayout::GENERAL)
            };
            // Every slot is written, so that none keeps a view of the swapchain before.
            let views: Vec<_> = chain
                .images
                .iter()
                .cycle()
                .take(gpu.image_slots as usize)
                .map(describe)
                .collect();
            for set in self.frames.compute.descriptor_sets() {
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(IMAGE_BINDING)
                    .descriptor_type(vk::DescriptorType::STORAGE_IMAGE)
                    .image_info(&views);
                // SAFETY: no submission is using the set, and the views have storage usage.
                unsafe { gpu.raw.update_descriptor_sets(&[write], &[]) };
            }
        }
        self.painter.attach(chain)
    }

    fn upload(&mut self, queue: vk::Queue, pool: vk::CommandPool) -> Result<()> {
        self.painter.upload(queue, pool)
    }

    fn record(
        &mut self,
        recorder: &Recorder,
        index: usize,
        image: &Image,
        extent: vk::Extent2D,
    ) -> Result<()> {
        if !image.presented_before {
            self.painter.record(recorder, index, image, extent)?;
        }
        Ok(self.frames.record(recorder)?)
    }
}
