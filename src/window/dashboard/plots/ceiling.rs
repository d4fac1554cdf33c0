//! How near each variant comes to the ceiling, step by step.

use egui::{Align2, RichText, Ui};
use egui_plot::{HLine, Line, LineStyle, MarkerShape, PlotPoint, Points, Text};

use super::canvas::{Names, caption, over_steps};
use crate::results::rows;
use crate::text;
use crate::view::chart::Chart;
use crate::window::dashboard::theme;
use crate::window::dashboard::view::BASELINE;

/// Shapes tell the variants apart where colour doesn't.
const MARKERS: [MarkerShape; 4] = [
    MarkerShape::Square,
    MarkerShape::Diamond,
    MarkerShape::Circle,
    MarkerShape::Up,
];

pub fn show(ui: &mut Ui, chart: &Chart, names: &Names) {
    let lines = chart.against_ceiling();
    let mut scale = format!("% of {}", chart.ceiling_name());
    if lines.iter().any(|line| line.run == BASELINE) {
        scale += "; baseline dotted";
    }
    caption(ui, chart, &scale, names, &[]);

    let (top, grey) = (chart.ceiling_top(), ui.visuals().weak_text_color());
    let plot = over_steps(ui, chart, top * 1.14);
    let plot = plot.y_axis_formatter(|mark, _| text::round_number(mark.value) + "%");
    plot.show(ui, |plot| {
        if top >= 100.0 {
            plot.hline(HLine::new("", 100.0).color(grey));
            let end = PlotPoint::new(chart.steps.len() as f64 - 0.5, 100.0);
            let name = RichText::new("ceiling").size(11.0).color(grey);
            plot.text(Text::new("", end, name).anchor(Align2::RIGHT_BOTTOM));
        }
        for series in lines {
            let colour = theme::colour(series.variant, &names.variants);
            let line = Line::new("", series.points.clone()).color(colour);
            let is_old = series.run == BASELINE;
            plot.line(match is_old {
                true => line.style(LineStyle::dotted_dense()),
                false => line.width(2.0),
            });
            let index = rows::colour_index(series.variant, &names.variants);
            let markers = Points::new("", series.points).color(colour).radius(4.0);
            plot.points(
                markers
                    .shape(MARKERS[index % MARKERS.len()])
                    .filled(!is_old),
            );
        }
    });
}
