//! The window with its device, and the two things that it can show.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::Window;

use super::dashboard::{self, Dashboard};
use super::request::Request;
use crate::exec::supervised::GpuLock;
use crate::gpu::adapter;
use crate::gpu::device::{Gpu, Patience};
use crate::gpu::error::VulkanError;
use crate::gpu::frames::Frames;
use crate::gpu::instance::{self, Instance};
use crate::gpu::present::painter::Painter;
use crate::gpu::present::presenter::{Presenter, Shown};
use crate::gpu::surface::Surface;
use crate::model::device_info::{DeviceId, WantedDevice};
use crate::model::notice::Notices;
use crate::model::program::Frame;
use crate::stop::StopFlag;

const TITLE: &str = "subgroup-bench";
/// How long a frame waits for a sample to end before the event loop gets a turn.
const LOCK_WAIT: Duration = Duration::from_millis(50);
const MAX_LOSSES: u32 = 3;
/// A GPU that is being reset takes a few seconds to come back.
const REOPEN_PAUSES: u32 = 3;

/// Everything that belongs to the window's device.
struct Canvas {
    /// Shown in place of the dashboard while there is one.
    frame: Option<Frames>,
    /// None under `--capture`, so that a profiler sees no drawing resource at all.
    ui: Option<(egui_winit::State, Painter)>,
    presenter: Presenter,
    gpu: Arc<Gpu>,
}

impl Canvas {
    fn open(
        instance: &Arc<Instance>,
        window: &Arc<Window>,
        wanted: &WantedDevice,
        with_ui: bool,
        interrupt: &StopFlag,
    ) -> Result<Self> {
        let surface = Surface::new(instance, window)?;
        let adapter = adapter::find(instance, Some(&surface), wanted)?;
        let patience = Patience::for_frames(&adapter, interrupt);
        let gpu = Gpu::open(instance, adapter, patience)?;
        let presenter = Presenter::new(&gpu, surface)?;
        let mut ui = None;
        if with_ui {
            let painter = Painter::new(&presenter)?;
            let context = egui::Context::default();
            dashboard::style(&context);
            let input = egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                window,
                Some(window.scale_factor() as f32),
                window.theme(),
                Some(painter.max_texture_side()),
            );
            ui = Some((input, painter));
        }
        Ok(Self {
            frame: None,
            ui,
            presenter,
            gpu,
        })
    }
}

pub struct Screen {
    canvas: Canvas,
    instance: Arc<Instance>,
    gpu_lock: GpuLock,
    interrupt: StopFlag,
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
        let (settings, with_ui) = (request.settings, !request.capture);
        let size = if with_ui {
            LogicalSize::new(1280, 720)
        } else {
            LogicalSize::new(640, 360)
        };
        let attributes = Window::default_attributes()
            .with_title(TITLE)
            .with_inner_size(size);
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .context("can't open a window")?,
        );
        let layer = settings
            .validation_layer
            .then(|| instance::sink_to(notices));
        let instance = Instance::new(layer, Some(window.display_handle()?.as_raw()))?;
        let canvas = Canvas::open(
            &instance,
            &window,
            &settings.wanted_device(),
            with_ui,
            request.interrupt,
        )?;
        Ok(Self {
            canvas,
            instance,
            gpu_lock,
            interrupt: request.interrupt.clone(),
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
        let old_context = self
            .canvas
            .ui
            .as_ref()
            .map(|(input, _)| input.egui_ctx().clone());
        // A window can have only one swapchain.
        drop(self.canvas);
        let mut pauses = REOPEN_PAUSES;
        let canvas = loop {
            match Canvas::open(
                &self.instance,
                &self.window,
                &wanted,
                old_context.is_some(),
                &self.interrupt,
            ) {
                Err(_) if pauses > 0 => self.interrupt.sleep(Duration::from_secs(1))?,
                other => break other?,
            }
            pauses -= 1;
        };
        // A new context uploads its fonts again. It takes over the user's choice of theme.
        if let Some((old, (input, _))) = old_context.zip(canvas.ui.as_ref()) {
            input.egui_ctx().set_theme(old.theme());
        }
        Ok(Self {
            canvas,
            losses: self.losses + 1,
            ..self
        })
    }

    pub fn device(&self) -> DeviceId {
        self.canvas.gpu.adapter.info.id.clone()
    }

    pub fn shows_frames(&self) -> bool {
        self.canvas.frame.is_some()
    }

    /// Shows capture frames, or with none, the dashboard.
    pub fn show(&mut self, frame: Option<Frame>) -> Result<()> {
        let canvas = &mut self.canvas;
        canvas.frame = None;
        canvas.presenter.reset();
        let Some(frame) = frame else {
            self.window.set_title(TITLE);
            return Ok(());
        };
        canvas.frame = Some(Frames::new(&canvas.gpu, &frame)?);
        let back = match canvas.ui {
            Some(_) => "Esc returns to the dashboard",
            None => "Esc closes",
        };
        self.window.set_title(&format!(
            "{TITLE}: capture frames, blank on purpose; {back}"
        ));
        Ok(())
    }

    /// Returns whether the event calls for a redraw.
    pub fn handle(&mut self, event: &WindowEvent) -> bool {
        let is_wanted =
            !self.shows_frames() || matches!(event, WindowEvent::ScaleFactorChanged { .. });
        match &mut self.canvas.ui {
            Some((input, _)) if is_wanted => input.on_window_event(&self.window, event).repaint,
            _ => false,
        }
    }

    /// Presents a frame, if there is anything to show yet. Also returns how soon the next is due.
    pub fn draw(&mut self, dashboard: &mut Dashboard) -> Result<Option<(Shown, Duration)>> {
        let canvas = &mut self.canvas;
        if let Some(frame) = &mut canvas.frame {
            let shown = match self.gpu_lock.try_lock_for(LOCK_WAIT) {
                Some(_held) => frame.present(&mut canvas.presenter)?,
                None => Shown::Busy,
            };
            return Ok(Some((shown, Duration::ZERO)));
        }
        let Some((input, painter)) = &mut canvas.ui else {
            return Ok(None);
        };
        // The dashboard takes its input even while it can't draw, so that Stop always works.
        let context = input.egui_ctx().clone();
        let output = context.run_ui(input.take_egui_input(&self.window), |ui| dashboard.show(ui));
        input.handle_platform_output(&self.window, output.platform_output);
        let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
        let delay = viewport.map_or(Duration::MAX, |root| root.repaint_delay);
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        painter.set(output.textures_delta, primitives, output.pixels_per_point);
        let shown = match self.gpu_lock.try_lock_for(LOCK_WAIT) {
            Some(_held) => painter.paint(&mut canvas.presenter)?,
            None => Shown::Busy,
        };
        if shown == Shown::Yes {
            self.losses = 0;
        }
        Ok(Some((shown, delay)))
    }
}
