//! The window: the dashboard, or bare frames for a profiler.

mod app;
mod dashboard;
mod engine;
mod message;
mod profilers;
mod screen;
mod watcher;

use anyhow::{Result, anyhow};
use winit::event_loop::EventLoop;

use crate::error::Exit;
use crate::model::count;
use crate::model::settings::Settings;
use crate::run::outputs::Outputs;
use crate::stop::StopFlag;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Window")]
pub struct WindowOptions {
    /// Close the window after this many presents
    #[arg(long, value_name = "N", value_parser = count::within::<1, { u32::MAX }>)]
    pub frames: Option<u32>,
    /// Use X11 or Xwayland even where Wayland is on offer, as most profilers need
    #[arg(long)]
    pub x11: bool,
    /// When started from RenderDoc, capture the Nth frame, from 2 on
    #[arg(long, value_name = "N", value_parser = count::within::<2, { u32::MAX }>)]
    pub renderdoc_frame: Option<u32>,
}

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

/// What the window is opened for.
pub struct Request<'a> {
    pub options: &'a WindowOptions,
    pub capture: bool,
    pub settings: &'a Settings,
    pub outputs: &'a Outputs,
    pub interrupt: &'a StopFlag,
}

pub fn run(display: Display, request: Request) -> Result<Exit> {
    let mut app = app::App::new(request, display.create_proxy())?;
    let ran = display.run_app(&mut app);
    let exit = app.close();
    ran.map_err(|error| anyhow!("the window system failed: {error}"))
        .and(exit)
}
