//! Every Vulkan call. Objects are owned by types that keep the device alive and destroy them
//! on drop, and every submission is waited for, so nothing is ever destroyed while in use.

#![expect(unsafe_code, reason = "this module is the boundary with Vulkan")]

pub mod adapter;
mod buffer;
pub mod capture;
mod commands;
pub mod device;
pub mod instance;
pub mod painter;
pub mod pipeline;
pub mod presenter;
mod swapchain;
mod timer;
pub mod workspace;

use std::fmt;

use ash::vk;

/// A failed Vulkan call, and what it was for.
#[derive(Debug)]
pub struct VulkanError {
    doing: String,
    code: vk::Result,
}

impl VulkanError {
    /// Whether the run can't go on, as opposed to one pipeline being refused.
    pub fn is_fatal(&self) -> bool {
        self.cause().is_some()
    }

    fn cause(&self) -> Option<&'static str> {
        Some(match self.code {
            vk::Result::ERROR_DEVICE_LOST => {
                "the device was lost: the driver reset it, or a kernel faulted"
            }
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => "out of device memory; lower --elements",
            vk::Result::ERROR_OUT_OF_HOST_MEMORY => "out of host memory; lower --elements",
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => {
                "no Vulkan driver was found; install your GPU's"
            }
            vk::Result::TIMEOUT => "the device stopped answering; a kernel may never end",
            _ => return None,
        })
    }
}

impl fmt::Display for VulkanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = self.cause().unwrap_or("the driver refused");
        write!(f, "can't {}: {cause} (VK_{:?})", self.doing, self.code)
    }
}

impl std::error::Error for VulkanError {}

type VkResult<T> = Result<T, VulkanError>;

trait Doing<T> {
    fn doing(self, what: impl fmt::Display) -> VkResult<T>;
}

impl<T> Doing<T> for Result<T, vk::Result> {
    fn doing(self, what: impl fmt::Display) -> VkResult<T> {
        self.map_err(|code| VulkanError {
            doing: what.to_string(),
            code,
        })
    }
}

fn text(name: Result<&std::ffi::CStr, std::ffi::FromBytesUntilNulError>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn offers(extensions: &[vk::ExtensionProperties], name: &std::ffi::CStr) -> bool {
    extensions
        .iter()
        .any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
