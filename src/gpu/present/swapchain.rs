//! One swapchain, with the views and semaphores that live exactly as long.

use std::sync::Arc;

use ash::{khr, vk};

use crate::gpu::device::{Gpu, Owned};
use crate::gpu::error::{Doing, VkResult};
use crate::gpu::surface::Surface;

#[derive(Clone, Copy, PartialEq)]
pub enum ImageUse {
    /// Drawn afresh for each frame.
    Drawn,
    /// Drawn once, so covered parts must last too; and storage images, if the surface allows that.
    Still,
}

pub struct Image {
    pub view: Owned<vk::ImageView>,
    /// One for each image: a present is only known to be done with its semaphore once that
    /// image has been acquired again.
    pub rendered: Owned<vk::Semaphore>,
    pub presented_before: bool,
}

pub struct Swapchain {
    pub raw: vk::SwapchainKHR,
    pub loader: khr::swapchain::Device,
    pub images: Vec<Image>,
    pub extent: vk::Extent2D,
    pub is_storage: bool,
    gpu: Arc<Gpu>,
}

const WHOLE_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

pub fn semaphore(gpu: &Arc<Gpu>) -> VkResult<Owned<vk::Semaphore>> {
    // SAFETY: the device is alive.
    let raw =
        unsafe { gpu.raw.create_semaphore(&Default::default(), None) }.doing("make a semaphore")?;
    Ok(gpu.own(raw, ash::Device::destroy_semaphore))
}

/// The size of the images, or None while the window has no area.
fn extent(offer: &vk::SurfaceCapabilitiesKHR, [width, height]: [u32; 2]) -> Option<vk::Extent2D> {
    let (least, most) = (offer.min_image_extent, offer.max_image_extent);
    let extent = if offer.current_extent.width == u32::MAX {
        // The surface takes its size from the swapchain, as on Wayland.
        vk::Extent2D {
            width: width.max(least.width).min(most.width),
            height: height.max(least.height).min(most.height),
        }
    } else {
        offer.current_extent
    };
    [width, height, extent.width, extent.height]
        .iter()
        .all(|&side| side > 0)
        .then_some(extent)
}

impl Swapchain {
    /// None while the window has no area. The surface must have no other swapchain.
    pub fn new(
        gpu: &Arc<Gpu>,
        surface: &Surface,
        format: vk::SurfaceFormatKHR,
        size: [u32; 2],
        image_use: ImageUse,
    ) -> VkResult<Option<Self>> {
        let doing = "make a swapchain";
        // SAFETY: the surface and the device are alive, and belong to one instance.
        let (offer, features) = unsafe {
            (
                surface
                    .loader
                    .get_physical_device_surface_capabilities(gpu.adapter.raw, surface.raw)
                    .doing(doing)?,
                gpu.instance
                    .raw
                    .get_physical_device_format_properties(gpu.adapter.raw, format.format)
                    .optimal_tiling_features,
            )
        };
        let Some(extent) = extent(&offer, size) else {
            return Ok(None);
        };
        let is_storage = image_use == ImageUse::Still
            && offer
                .supported_usage_flags
                .contains(vk::ImageUsageFlags::STORAGE)
            && features.contains(vk::FormatFeatureFlags::STORAGE_IMAGE);
        let most = if offer.max_image_count == 0 {
            u32::MAX
        } else {
            offer.max_image_count
        };
        // The lowest bit on offer, which is opaque where there is a choice.
        let alphas = offer.supported_composite_alpha.as_raw();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((offer.min_image_count + 1).min(most))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(
                if is_storage {
                    vk::ImageUsageFlags::STORAGE
                } else {
                    vk::ImageUsageFlags::empty()
                } | vk::ImageUsageFlags::COLOR_ATTACHMENT,
            )
            .pre_transform(offer.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(
                alphas & alphas.wrapping_neg(),
            ))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(image_use == ImageUse::Drawn);
        let loader = khr::swapchain::Device::new(&gpu.instance.raw, &gpu.raw);
        // SAFETY: every value in `info` is one that the surface offers.
        let raw = match unsafe { loader.create_swapchain(&info, None) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(None),
            other => other.doing(doing)?,
        };
        let mut chain = Self {
            raw,
            loader,
            images: Vec::new(),
            extent,
            is_storage,
            gpu: Arc::clone(gpu),
        };
        // SAFETY: the swapchain is alive.
        for image in unsafe { chain.loader.get_swapchain_images(raw) }.doing(doing)? {
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format.format)
                .subresource_range(WHOLE_IMAGE);
            // SAFETY: `drop` destroys the view before the swapchain that owns its image.
            let view = gpu.own(
                unsafe { gpu.raw.create_image_view(&info, None) }.doing(doing)?,
                ash::Device::destroy_image_view,
            );
            chain.images.push(Image {
                view,
                rendered: semaphore(gpu)?,
                presented_before: false,
            });
        }
        Ok(Some(chain))
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        if self.gpu.is_hung() {
            return;
        }
        // SAFETY: the queue is held, and once it is idle, or lost, no present uses the images.
        unsafe {
            let _ = self.gpu.raw.queue_wait_idle(*self.gpu.queue.lock());
            self.images.clear();
            self.loader.destroy_swapchain(self.raw, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extent_follows_the_surface_or_else_the_window() {
        let sized = |side| vk::Extent2D {
            width: side,
            height: side,
        };
        let offer = |current| vk::SurfaceCapabilitiesKHR {
            current_extent: sized(current),
            min_image_extent: sized(1),
            max_image_extent: sized(1000),
            ..Default::default()
        };
        assert_eq!(extent(&offer(640), [800, 600]), Some(sized(640)));
        assert_eq!(
            extent(&offer(u32::MAX), [2000, 600]),
            Some(vk::Extent2D {
                width: 1000,
                height: 600
            })
        );
        assert_eq!(extent(&offer(0), [800, 600]), None);
        assert_eq!(extent(&offer(u32::MAX), [0, 0]), None);
    }
}
