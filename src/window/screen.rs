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
use crate::gpu::adapter;
use crate::gpu::capture::CaptureFrame;
use crate::gpu::device::Gpu;
use crate::gpu::instance::Instance;
use crate::gpu::painter::Painter;
use crate::gpu::presenter::{Presenter, Shown, Surface};
use crate::model::settings::Settings;

const TITLE: &str = "subgroup-bench";

pub struct Screen {
    /// Shown in place of the dashboard while there is one.
    frame: Option<CaptureFrame>,
    /// None under `--capture`, so that a profiler sees no drawing resource at all.
    ui: Option<(egui_winit::State, Painter)>,
    presenter: Presenter,
    pub gpu: Arc<Gpu>,
    pub window: Arc<Window>,
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, settings: &Settings, with_ui: bool) -> Result<Self> {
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
        let instance = Instance::new(
            settings.validation_layer,
            Some(window.display_handle()?.as_raw()),
        )?;
        let surface = Surface::new(&instance, &window)?;
        let adapter = adapter::choose(
            &adapter::list(&instance, Some(&surface))?,
            settings.device.as_deref(),
        )?;
        let gpu = Gpu::open(&instance, adapter)?;
        let presenter = Presenter::new(&gpu, surface)?;
        let ui = with_ui
            .then(|| Painter::new(&presenter))
            .transpose()?
            .map(|painter| {
                let context = egui::Context::default();
                dashboard::style(&context);
                let (scale, side) = (
                    Some(window.scale_factor() as f32),
                    Some(painter.max_texture_side()),
                );
                (
                    egui_winit::State::new(
                        context,
                        egui::ViewportId::ROOT,
                        &window,
                        scale,
                        window.theme(),
                        side,
                    ),
                    painter,
                )
            });
        Ok(Self {
            frame: None,
            ui,
            presenter,
            gpu,
            window,
        })
    }

    pub fn shows_frames(&self) -> bool {
        self.frame.is_some()
    }

    pub fn show(&mut self, frame: Option<CaptureFrame>) {
        let back = if self.ui.is_some() {
            "Esc returns to the dashboard"
        } else {
            "Esc closes"
        };
        self.window
            .set_title(&frame.as_ref().map_or(TITLE.into(), |_| {
                format!("{TITLE}: capture frames, blank on purpose; {back}")
            }));
        self.frame = frame;
        self.presenter.reset();
    }

    /// Returns whether the event calls for a redraw.
    pub fn handle(&mut self, event: &WindowEvent) -> bool {
        match &mut self.ui {
            Some((input, _)) if self.frame.is_none() => {
                input.on_window_event(&self.window, event).repaint
            }
            Some((input, _)) if matches!(event, WindowEvent::ScaleFactorChanged { .. }) => {
                input.on_window_event(&self.window, event).repaint
            }
            _ => false,
        }
    }

    /// Presents a frame, if there is anything to show yet. Also returns how soon the next is due.
    pub fn draw(&mut self, dashboard: &mut Dashboard) -> Result<Option<(Shown, Duration)>> {
        if let Some(frame) = &mut self.frame {
            return Ok(Some((frame.present(&mut self.presenter)?, Duration::ZERO)));
        }
        let Some((input, painter)) = &mut self.ui else {
            return Ok(None);
        };
        let context = input.egui_ctx().clone();
        let output = context.run_ui(input.take_egui_input(&self.window), |ui| dashboard.show(ui));
        input.handle_platform_output(&self.window, output.platform_output);
        let delay = output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |root| root.repaint_delay);
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        Ok(Some((
            painter.paint(
                &mut self.presenter,
                output.textures_delta,
                primitives,
                output.pixels_per_point,
            )?,
            delay,
        )))
    }
}
