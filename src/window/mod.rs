//! The window: the dashboard, or bare frames for a profiler.

mod app;
mod canvas;
mod dashboard;
pub mod dialog;
mod ending;
mod engine;
mod message;
mod request;
mod screen;
mod still;
mod watcher;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11;

use anyhow::{Result, anyhow};
use winit::event_loop::EventLoop;

use crate::error::Exit;
use crate::model::window_options::WindowOptions;
pub use request::Request;

/// A connection to the window system. Its event says that a message is waiting.
pub type Display = EventLoop<()>;

pub fn connect(options: &WindowOptions) -> Result<Display> {
    let mut builder = EventLoop::with_user_event();
    #[cfg(all(unix, not(target_vendor = "apple")))]
    if options.x11 {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    #[cfg(not(all(unix, not(target_vendor = "apple"))))]
    let _only_one_window_system = options;

    // winit panics, rather than fails, when a library of the window system is missing.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| builder.build()));
    std::panic::set_hook(hook);
    let built = built
        .map_err(|panic| anyhow!(panic.downcast_ref::<String>().cloned().unwrap_or_default()))?;
    // The message starts with a place in winit's source.
    built.map_err(|error| {
        let text = error.to_string();
        anyhow!(
            text.split_once(": ")
                .map_or(text.as_str(), |(_, cause)| cause)
                .trim_end_matches('.')
                .to_owned()
        )
    })
}

/// Where the window system's loss leaves no way to return, `leave` gets the result instead.
pub fn run(display: Display, request: Request, leave: ending::Leave) -> Result<Exit> {
    let mut app = app::App::new(request, display.create_proxy(), leave)?;
    let ran = display.run_app(&mut app);
    let broken = ran
        .err()
        .map(|error| anyhow!("the window system failed: {error}"));
    ending::finish(app.into_failure().or(broken))
}
