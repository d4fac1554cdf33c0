//! Tells a window that was closed from outside from a server that is gone.

use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::ConnectionExt;

pub enum Fate {
    Alive,
    /// By another program, which is a way to close it.
    Destroyed,
    ServerLost,
}

/// None unless the window is an X11 one.
pub fn window_id(window: &Window) -> Option<u32> {
    match window.window_handle().ok()?.as_raw() {
        RawWindowHandle::Xlib(handle) => handle.window.try_into().ok(),
        _ => None,
    }
}

/// Asks over a new connection, since the window's own may be broken.
pub fn fate_of(window: u32) -> Fate {
    let Ok((server, _)) = x11rb::connect(None) else {
        return Fate::ServerLost;
    };
    let asked = server.get_geometry(window).map_err(ReplyError::from);
    match asked.and_then(|answer| answer.reply()) {
        Ok(_) => Fate::Alive,
        Err(ReplyError::X11Error(_)) => Fate::Destroyed,
        Err(ReplyError::ConnectionError(_)) => Fate::ServerLost,
    }
}
