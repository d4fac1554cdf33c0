//! A window's surface.

use std::ffi::CStr;
use std::sync::Arc;

use anyhow::Result;
use ash::{khr, vk};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle};
use winit::window::Window;

use super::adapter::Presents;
use super::error::Doing;
use super::instance::Instance;

pub struct Surface {
    pub(super) raw: vk::SurfaceKHR,
    pub(super) loader: khr::surface::Instance,
    _instance: Arc<Instance>,
    pub(super) window: Arc<Window>,
}

/// Those that an instance needs to make surfaces on this display.
pub fn extensions(display: RawDisplayHandle) -> Result<Vec<&'static CStr>> {
    let names = ash_window::enumerate_required_extensions(display);
    let names = names.doing("use this window system")?.iter();
    // SAFETY: each points to one of ash's constant names.
    Ok(names.map(|&name| unsafe { CStr::from_ptr(name) }).collect())
}

impl Surface {
    pub fn new(instance: &Arc<Instance>, window: &Arc<Window>) -> Result<Self> {
        let (display, handle) = (
            window.display_handle()?.as_raw(),
            window.window_handle()?.as_raw(),
        );
        // SAFETY: the instance has this display's extensions, and the surface holds the window.
        let raw = unsafe {
            ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None)
        };
        Ok(Self {
            raw: raw.doing("make a surface for the window")?,
            loader: khr::surface::Instance::new(&instance.entry, &instance.raw),
            _instance: Arc::clone(instance),
            window: Arc::clone(window),
        })
    }
}

impl Presents for Surface {
    fn supports(&self, device: vk::PhysicalDevice, family: u32) -> bool {
        // SAFETY: the device is of this surface's instance, and has this queue family.
        unsafe {
            self.loader
                .get_physical_device_surface_support(device, family, self.raw)
        }
        .unwrap_or(false)
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: the presenter drops its swapchain before its surface.
        unsafe { self.loader.destroy_surface(self.raw, None) }
    }
}
