//! The charts of the selected case's sweep.

mod bars;
pub mod canvas;
mod ceiling;

use egui::Ui;

use super::view::Focus;
use crate::model::outcome::timing::Situation;
use crate::view::chart::Chart;
use canvas::Names;

#[derive(Clone, Copy)]
pub enum Shown<'a> {
    Bars(&'a Chart),
    Ceiling(&'a Chart),
}

/// The bars of the chosen situation or of them all, and then the ceiling.
pub fn on_show(focus: &Focus, chosen: Situation, has_room_for_all: bool) -> Vec<Shown<'_>> {
    let bars = focus.charts.iter();
    let bars = bars.filter(|chart| has_room_for_all || chart.situation == chosen);
    let ceilings = focus.charts.iter().filter(|chart| chart.has_ceiling());
    let ceilings = ceilings.map(Shown::Ceiling);
    bars.map(Shown::Bars).chain(ceilings).collect()
}

impl Shown<'_> {
    /// Bars need more width than lines do.
    pub fn share_of_row(&self) -> f32 {
        match self {
            Self::Bars(_) => 1.35,
            Self::Ceiling(_) => 1.0,
        }
    }

    /// Fills the height. Returns the id of a case that was clicked.
    pub fn show(self, ui: &mut Ui, names: &Names) -> Option<String> {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 15.0;
        match self {
            Self::Bars(chart) => bars::show(ui, chart, names),
            Self::Ceiling(chart) => {
                ceiling::show(ui, chart, names);
                None
            }
        }
    }
}
