//! Puts frames on a window: the dashboard's, or bare ones for a profiler.

pub mod capture;
pub mod painter;
pub mod presenter;
mod swapchain;
#[cfg(all(unix, not(target_vendor = "apple")))]
pub mod xlib;
