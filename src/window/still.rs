//! The picture that stands in the window while capture frames run.

use egui::{CentralPanel, RichText, Ui};

use crate::text::counted;

/// The height of its text at the usual size of the window.
const HEIGHT: f32 = 170.0;

pub struct Still<'a> {
    /// In each frame; None while they are being prepared.
    pub cases: Option<usize>,
    pub device: &'a str,
    /// What Esc does.
    pub way_out: &'a str,
}

impl Still<'_> {
    pub fn show(&self, ui: &mut Ui) {
        let (heading, lines) = match self.cases {
            Some(cases) => (
                "Capture frames are running",
                [
                    format!(
                        "Each frame dispatches {}. Capture or trace any of them now.",
                        counted(cases, "case")
                    ),
                    "This picture stays still, so that your profiler sees only the scans.".into(),
                ],
            ),
            None => (
                "Preparing frames",
                [
                    "Each case is being built and checked.".into(),
                    "The window's title shows how far that has got.".into(),
                ],
            ),
        };
        CentralPanel::default().show(ui, |ui| {
            ui.add_space(((ui.available_height() - HEIGHT) / 2.0).max(0.0));
            ui.vertical_centered(|ui| {
                ui.label(RichText::new(heading).size(26.0).strong());
                ui.label(RichText::new(self.device).size(14.0).weak());
                ui.add_space(22.0);
                for line in lines {
                    ui.label(RichText::new(line).size(15.0));
                }
                ui.add_space(22.0);
                let accent = ui.visuals().hyperlink_color;
                ui.label(RichText::new(self.way_out).size(15.0).color(accent));
            });
        });
    }
}
