//! Xlib, whose display a Vulkan surface is made from, exits the process with status 1 when it
//! loses the server. This takes that over.

use std::ffi::c_int;
use std::sync::OnceLock;

use x11_dl::xlib::{Display, Xlib};

static ON_LOST: OnceLock<fn() -> !> = OnceLock::new();

unsafe extern "C" fn on_io_error(_: *mut Display) -> c_int {
    ON_LOST.get().map_or(0, |on_lost| on_lost())
}

/// Xlib lets no caller go on after that, so `on_lost` has to end the process.
pub fn when_server_is_lost(on_lost: fn() -> !) {
    let Ok(xlib) = Xlib::open() else { return };
    ON_LOST.get_or_init(|| on_lost);
    // SAFETY: the handler is a plain function that never unwinds, and the window's own
    // connection keeps the library loaded.
    unsafe { (xlib.XSetIOErrorHandler)(Some(on_io_error)) };
}
