//! The window, and the two things that it can show.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

use super::canvas::Canvas;
use super::dashboard::Dashboard;
use super::request::Request;
use super::still::Still;
use crate::exec::supervised::{GpuLock, REOPEN_PAUSE, REOPEN_TRIES};
use crate::gpu::error::VulkanError;
use crate::gpu::frames::Frames;
use crate::gpu::instance::{self, Instance};
use crate::gpu::present::presenter::Shown;
use crate::gpu::surface;
use crate::model::device::info::{DeviceId, WantedDevice};
use crate::model::outcome::notice::Notices;
use crate::model::program::Frame;
use crate::stop::StopFlag;

/// Also the window's class on X11, and its app id on Wayland.
const TITLE: &str = "subgroup-bench";
/// How long a frame waits for a sample to end before the event loop gets a turn.
const LOCK_WAIT: Duration = Duration::from_millis(50);
const MAX_LOSSES: u32 = 3;

pub struct Screen {
    canvas: Canvas,
    instance: Arc<Instance>,
    gpu_lock: GpuLock,
    interrupt: StopFlag,
    has_dashboard: bool,
    is_wayland: bool,
    /// The size and the scale that the still picture was laid out for.
    still_for: Option<(PhysicalSize<u32>, f64)>,
    /// Times in a row that the device was lost with no frame shown.
    losses: u32,
    pub window: Arc<Window>,
}

impl Screen {
    pub fn open(
        event_loop: &ActiveEventLoop,
        request: &Request,
        gpu_lock: GpuLock,
        notices: &Notices,
    ) -> Result<Self> {
        let (settings, has_dashboard) = (request.settings, !request.capture);
        let size = match has_dashboard {
            true => LogicalSize::new(1280, 720),
            false => LogicalSize::new(640, 360),
        };
        let attributes = Window::default_attributes()
            .with_title(TITLE)
            .with_inner_size(size);
        #[cfg(all(unix, not(target_vendor = "apple")))]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes, TITLE, TITLE,
        );
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.context("can't open a window")?);
        let layer = settings
            .validation_layer
            .then(|| instance::sink_to(notices));
        let display = window.display_handle()?.as_raw();
        let instance = Instance::new(layer, &surface::extensions(display)?)?;
        let wanted = settings.wanted_device();
        Ok(Self {
            canvas: Canvas::open(&instance, &window, &wanted, request.interrupt)?,
            instance,
            gpu_lock,
            interrupt: request.interrupt.clone(),
            has_dashboard,
            is_wayland: matches!(display, RawDisplayHandle::Wayland(_)),
            still_for: None,
            losses: 0,
            window,
        })
    }

    /// Capture frames aren't retried: they run kernels, and may be what lost the device.
    pub fn can_reopen_after(&self, error: &anyhow::Error) -> bool {
        let is_lost = error
            .downcast_ref()
            .is_some_and(VulkanError::is_device_lost);
        is_lost && !self.shows_frames() && self.losses < MAX_LOSSES
    }

    pub fn reopen(self) -> Result<Self> {
        let wanted = WantedDevice::Exactly(self.device());
        let theme = self.canvas.input.egui_ctx().theme();
        // A window can have only one swapchain.
        drop(self.canvas);
        let mut pauses = REOPEN_TRIES - 1;
        let canvas = loop {
            match Canvas::open(&self.instance, &self.window, &wanted, &self.interrupt) {
                Err(_) if pauses > 0 => self.interrupt.sleep(REOPEN_PAUSE)?,
                other => break other?,
            }
            pauses -= 1;
        };
        // A new context uploads its fonts again. It takes over the user's choice of theme.
        canvas.input.egui_ctx().set_theme(theme);
        Ok(Self {
            canvas,
            still_for: None,
            losses: self.losses + 1,
            ..self
        })
    }

    pub fn device(&self) -> DeviceId {
        self.canvas.gpu.adapter.info.id.clone()
    }

    pub fn shows_frames(&self) -> bool {
        self.canvas.frames.is_some()
    }

    fn way_out(&self) -> &'static str {
        match self.has_dashboard {
            true => "Esc returns to the dashboard",
            false => "Esc closes",
        }
    }

    /// Shows capture frames, or with none, the dashboard.
    pub fn show(&mut self, frame: Option<Frame>) -> Result<()> {
        (self.canvas.frames, self.still_for) = (None, None);
        self.canvas.presenter.reset();
        let Some(frame) = frame else {
            self.window.set_title(TITLE);
            return Ok(());
        };
        self.canvas.frames = Some(Frames::new(&self.canvas.gpu, &frame)?);
        let title = format!("{TITLE}: capture frames; {}", self.way_out());
        self.window.set_title(&title);
        Ok(())
    }

    /// Without a dashboard, only the title can tell it.
    pub fn show_progress(&self, done: usize, total: usize) {
        if !self.has_dashboard && !self.shows_frames() {
            let title = format!("{TITLE}: preparing, {done} of {total}; {}", self.way_out());
            self.window.set_title(&title);
        }
    }

    /// Returns whether the event calls for a redraw.
    pub fn handle(&mut self, event: &WindowEvent) -> bool {
        let takes_input = self.has_dashboard && !self.shows_frames();
        (takes_input
            || matches!(
                event,
                WindowEvent::ScaleFactorChanged { .. } | WindowEvent::Resized(_)
            ))
            && self
                .canvas
                .input
                .on_window_event(&self.window, event)
                .repaint
    }

    /// Presents a frame, if there is any to count yet. Also returns how soon the next is due.
    pub fn draw(&mut self, dashboard: &mut Dashboard) -> Result<Option<(Shown, Duration)>> {
        let mut delay = Duration::ZERO;
        if self.shows_frames() {
            self.update_still();
        } else if self.has_dashboard {
            // It takes its input even while it can't draw, so that Stop always works.
            delay = self.canvas.lay_out(&self.window, |ui| dashboard.show(ui));
        } else {
            // A profiler counts every present, but Wayland shows no window before the first.
            if self.is_wayland && self.update_still() && self.present()? != Shown::Yes {
                self.still_for = None;
            }
            return Ok(None);
        }
        Ok(Some((self.present()?, delay)))
    }

    /// Returns whether it had to be laid out afresh.
    fn update_still(&mut self) -> bool {
        let shape = (self.window.inner_size(), self.window.scale_factor());
        if self.still_for.replace(shape) == Some(shape) {
            return false;
        }
        let still = Still {
            cases: self.canvas.frames.as_ref().map(|frames| frames.cases),
            device: &self.device().name,
            way_out: self.way_out(),
        };
        self.canvas.lay_out(&self.window, |ui| still.show(ui));
        self.canvas.presenter.reset();
        true
    }

    fn present(&mut self) -> Result<Shown> {
        let shown = match self.gpu_lock.try_lock_for(LOCK_WAIT) {
            Some(_held) => self.canvas.present()?,
            None => Shown::Busy,
        };
        if shown == Shown::Yes {
            self.losses = 0;
        }
        Ok(shown)
    }
}
