//! Everything that belongs to the window's device.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use winit::window::Window;

use super::dashboard;
use crate::gpu::adapter;
use crate::gpu::device::{Gpu, Patience};
use crate::gpu::frames::Frames;
use crate::gpu::instance::Instance;
use crate::gpu::present::capture::Captured;
use crate::gpu::present::painter::Painter;
use crate::gpu::present::presenter::{Presenter, Shown};
use crate::gpu::surface::Surface;
use crate::model::device::info::WantedDevice;
use crate::stop::StopFlag;

pub struct Canvas {
    /// While there are any, the picture is still.
    pub frames: Option<Frames>,
    pub input: egui_winit::State,
    painter: Painter,
    pub presenter: Presenter,
    pub gpu: Arc<Gpu>,
}

impl Canvas {
    pub fn open(
        instance: &Arc<Instance>,
        window: &Arc<Window>,
        wanted: &WantedDevice,
        interrupt: &StopFlag,
    ) -> Result<Self> {
        let surface = Surface::new(instance, window)?;
        let adapter = adapter::find(instance, Some(&surface), wanted)?;
        let patience = Patience::for_frames(&adapter, interrupt);
        let gpu = Gpu::open(instance, adapter, patience)?;
        let presenter = Presenter::new(&gpu, surface)?;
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
        Ok(Self {
            frames: None,
            input,
            painter,
            presenter,
            gpu,
        })
    }

    /// Sets the picture. Returns how soon it wants to be laid out again.
    pub fn lay_out(&mut self, window: &Window, show: impl FnMut(&mut egui::Ui)) -> Duration {
        let _span = tracing::info_span!("lay out").entered();
        let context = self.input.egui_ctx().clone();
        let output = context.run_ui(self.input.take_egui_input(window), show);
        self.input
            .handle_platform_output(window, output.platform_output);
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        self.painter
            .set(output.textures_delta, primitives, output.pixels_per_point);
        let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
        viewport.map_or(Duration::MAX, |root| root.repaint_delay)
    }

    pub fn present(&mut self) -> Result<Shown> {
        let painter = &mut self.painter;
        match &self.frames {
            Some(frames) => Captured { frames, painter }.present(&mut self.presenter),
            None => painter.paint(&mut self.presenter),
        }
    }
}
