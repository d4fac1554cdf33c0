//! The exit status of a window, however it ends.
//!
//! When the window system goes away, winit may panic and Xlib may exit, even while they clean
//! up. Neither can be returned from, so the run is saved and the program ended on the spot.

use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use winit::window::Window;

use super::engine::Engine;
use crate::error::Exit;
use crate::model::outcome::notice::Notices;
use crate::run::tally;
use crate::stop::StopFlag;

/// Does what the caller would do once the window had returned, and ends the process.
pub type Leave = Box<dyn Fn(Result<Exit>) + Send + Sync>;

#[cfg(all(unix, not(target_vendor = "apple")))]
const SERVER_LOST: &str = "the connection to the X server was lost";

struct Ending {
    leave: Leave,
    interrupt: StopFlag,
    notices: Notices,
    engine: OnceLock<Engine>,
    #[cfg(all(unix, not(target_vendor = "apple")))]
    x11_window: OnceLock<u32>,
}

static ENDING: OnceLock<Ending> = OnceLock::new();

/// Call it once, on the event loop's thread.
pub fn set_up(leave: Leave, interrupt: &StopFlag, notices: &Notices) {
    ENDING.get_or_init(|| Ending {
        leave,
        interrupt: interrupt.clone(),
        notices: notices.clone(),
        engine: OnceLock::new(),
        #[cfg(all(unix, not(target_vendor = "apple")))]
        x11_window: OnceLock::new(),
    });
    let event_loop = std::thread::current().id();
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() == event_loop {
            let cause = panic.payload_as_str().unwrap_or_default();
            leave_now(finish(diagnose(anyhow!("the window failed: {cause}"))));
        }
        usual(panic);
    }));
    #[cfg(all(unix, not(target_vendor = "apple")))]
    crate::gpu::present::xlib::when_server_is_lost(|| {
        leave_now(finish(Some(anyhow!(SERVER_LOST))))
    });
}

pub fn watch_window(window: &Window) {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    if let Some((ending, id)) = ENDING.get().zip(super::x11::window_id(window)) {
        ending.x11_window.get_or_init(|| id);
    }
    #[cfg(not(all(unix, not(target_vendor = "apple"))))]
    let _only_x11_can_be_asked = window;
}

pub fn watch_engine(engine: &Engine) {
    if let Some(ending) = ENDING.get() {
        ending.engine.get_or_init(|| engine.clone());
    }
}

/// What a failure of the window comes to. On X11, many calls can be the first to fail when the
/// window or the server goes, so the server is asked which it was. Call it while the program
/// still holds the window.
pub fn diagnose(failure: anyhow::Error) -> Option<anyhow::Error> {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    if let Some(&window) = ENDING.get().and_then(|ending| ending.x11_window.get()) {
        match super::x11::fate_of(window) {
            super::x11::Fate::Alive => {}
            super::x11::Fate::Destroyed => return None,
            super::x11::Fate::ServerLost => return Some(anyhow!(SERVER_LOST)),
        }
    }
    Some(failure)
}

/// Waits for the engine to save what it has, and gives the exit status.
pub fn finish(failure: Option<anyhow::Error>) -> Result<Exit> {
    let Some(ending) = ENDING.get() else {
        return failure.map_or(Ok(Exit::Success), Err);
    };
    let ended_well = failure.is_none() && !ending.interrupt.is_raised();
    let exit = match ending.engine.get() {
        Some(engine) => engine.finish(ended_well),
        None => Ok(Exit::Success),
    };
    // A frame that is cut short by Ctrl-C fails in its own way.
    ending.interrupt.check()?;
    let exit = failure.map_or(exit, Err)?;
    if exit == Exit::Success {
        tally::check_layer(ending.notices.layer_errors())?;
    }
    Ok(exit)
}

fn leave_now(exit: Result<Exit>) -> ! {
    if let Some(ending) = ENDING.get() {
        (ending.leave)(exit);
    }
    std::process::exit(Exit::Machine as i32)
}
