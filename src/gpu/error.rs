//! A failed Vulkan call, and what it was for.

use std::fmt::Display;

use ash::vk;

#[derive(Debug, thiserror::Error)]
#[error("can't {doing}: {} (VK_{code:?})", cause(*.code))]
pub struct VulkanError {
    doing: String,
    code: vk::Result,
}

impl VulkanError {
    pub fn is_device_lost(&self) -> bool {
        self.code == vk::Result::ERROR_DEVICE_LOST
    }

    pub fn is_out_of_memory(&self) -> bool {
        matches!(
            self.code,
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY
        )
    }
}

fn cause(code: vk::Result) -> &'static str {
    match code {
        vk::Result::ERROR_DEVICE_LOST => "the device was lost",
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => "out of device memory; lower --elements",
        vk::Result::ERROR_OUT_OF_HOST_MEMORY => "out of host memory; lower --elements",
        vk::Result::ERROR_INCOMPATIBLE_DRIVER => "no Vulkan driver was found; install your GPU's",
        vk::Result::TIMEOUT => "the device stopped answering",
        _ => "the driver refused",
    }
}

pub(super) type VkResult<T> = Result<T, VulkanError>;

pub(super) trait Doing<T> {
    /// Says what the call was for, in words that follow "can't".
    fn doing(self, what: impl Display) -> VkResult<T>;
}

impl<T> Doing<T> for Result<T, vk::Result> {
    fn doing(self, what: impl Display) -> VkResult<T> {
        self.map_err(|code| VulkanError {
            doing: what.to_string(),
            code,
        })
    }
}
