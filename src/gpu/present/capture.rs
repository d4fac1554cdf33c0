//! Capture frames in a window.

use anyhow::Result;
use ash::vk;

use super::presenter::{Content, Presenter, Shown};
use super::swapchain::{Image, Swapchain, WHOLE_IMAGE};
use crate::gpu::commands::Recorder;
use crate::gpu::device::IMAGE_BINDING;
use crate::gpu::frames::Frames;

impl Frames {
    pub fn present(&mut self, presenter: &mut Presenter) -> Result<Shown> {
        presenter.present(self)
    }
}

impl Content for Frames {
    const STORAGE: bool = true;

    /// The only descriptor write after set-up. No kernel reads or writes these images.
    fn attach(&mut self, chain: &Swapchain) -> Result<()> {
        let gpu = &self.compute.gpu;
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
            let write = vk::WriteDescriptorSet::default()
                .dst_set(self.compute.descriptor_set()?)
                .dst_binding(IMAGE_BINDING)
                .descriptor_type(vk::DescriptorType::STORAGE_IMAGE)
                .image_info(&views);
            // SAFETY: no submission is using the set, and the views have storage usage.
            unsafe { gpu.raw.update_descriptor_sets(&[write], &[]) };
        }
        Ok(())
    }

    fn record(
        &mut self,
        recorder: &Recorder,
        _: usize,
        image: &Image,
        _: vk::Extent2D,
    ) -> Result<()> {
        if !image.presented_before {
            let to_present = vk::ImageMemoryBarrier::default()
                .image(image.raw)
                .new_layout(vk::ImageLayout::PRESENT_SRC_KHR)
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .subresource_range(WHOLE_IMAGE);
            let all = vk::PipelineStageFlags::ALL_COMMANDS;
            // SAFETY: the buffer is recording, and the image has been acquired.
            unsafe {
                recorder.gpu.raw.cmd_pipeline_barrier(
                    recorder.raw,
                    all,
                    all,
                    Default::default(),
                    &[],
                    &[],
                    &[to_present],
                )
            };
        }
        Ok(Frames::record(self, recorder)?)
    }
}
