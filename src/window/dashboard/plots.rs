//! The two charts of one sweep of items, or of sizes.

use egui::{Align2, Color32, RichText, Stroke, Ui};
use egui_plot::{
    Bar, BarChart, GridMark, Line, LineStyle, MarkerShape, Plot, PlotPoint, PlotUi, Points, Text,
};

use super::theme;
use crate::measure::stats::Speed;
use crate::model::axes::{self, AXES, Axis, Point};
use crate::report::record::CaseRecord;
use crate::report::results::Results;
use crate::report::rows::{self, Row};
use crate::report::situation::Situation;
use crate::report::{chart, text};

/// The share of the space between two rows that their bars fill.
const GROUP_WIDTH: f64 = 0.86;
/// In points. Narrower bars go without their figures.
const LABEL_WIDTH: f32 = 34.0;
/// Of a bar that was timed at a low clock.
const MARKED_OPACITY: f32 = 0.55;
/// Shapes tell the variants apart where colour doesn't.
const MARKERS: [MarkerShape; 4] = [
    MarkerShape::Square,
    MarkerShape::Diamond,
    MarkerShape::Circle,
    MarkerShape::Up,
];

/// The comparisons that differ from one case's only in their items, or their size.
pub struct Sweep<'a> {
    rows: Vec<Row<'a>>,
    baseline: Vec<Row<'a>>,
    variants: Vec<&'a str>,
    situation: Situation,
    point: Point,
}

/// A grid mark that is always drawn: marks fade as their step shrinks, so it claims a large one.
fn firm_mark(value: f64) -> GridMark {
    GridMark {
        value,
        step_size: 1e6,
    }
}

/// A plot that only shows: dragging or scrolling over it moves the page, as users expect.
/// Its scale runs from zero to `top`.
pub fn still(ui: &Ui, id: &'static str, height: f32, top: f64) -> Plot<'static> {
    let ticks = chart::ticks(top);
    Plot::new(id)
        .include_y(0.0)
        .include_y(top)
        .set_margin_fraction(egui::vec2(0.02, 0.0))
        .y_grid_spacer(move |_| ticks.iter().copied().map(firm_mark).collect())
        .y_axis_formatter(|mark, _| text::round_number(mark.value))
        .grid_color(ui.visuals().widgets.noninteractive.bg_stroke.color)
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_background(false)
        .show_crosshair(false)
        .show_grid([false, true])
        .y_axis_min_width(30.0)
}

/// The timed rows that differ from `point` only on the `free` axes, one for each swept value.
fn rows_around<'a>(point: &Point, results: &'a Results, free: &[Axis]) -> Vec<Row<'a>> {
    let fixed = axes::without(AXES, free);
    let wanted = point.values(&fixed);
    let cases = results.cases.iter();
    let mut rows = rows::rows(cases.filter(|case| case.point.values(&fixed) == wanted));
    rows.retain(|row| !row.timed.is_empty());
    rows.sort_by_key(|row| row.point().swept_value());
    rows.dedup_by_key(|row| row.point().swept_value());
    rows
}

/// A baseline from another GPU or compiler has no case with the same id, but still compares.
fn closest_rows<'a>(point: &Point, baseline: &'a Results) -> Vec<Row<'a>> {
    let exact = rows_around(point, baseline, &[point.swept_axis()]);
    if exact.is_empty() {
        rows_around(
            point,
            baseline,
            &[point.swept_axis(), Axis::Subgroup, Axis::Compiler],
        )
    } else {
        exact
    }
}

/// A row's place on a scale where items or sizes double at each step.
fn octave(row: &Row) -> f64 {
    f64::from(row.point().swept_value().max(1)).log2()
}

fn series(rows: &[Row], rate: impl Fn(&Row) -> Option<f64>) -> Vec<[f64; 2]> {
    rows.iter()
        .filter_map(|row| Some([octave(row), rate(row)?]))
        .collect()
}

fn variant_series(rows: &[Row], variant: &str, situation: Situation) -> Vec<[f64; 2]> {
    series(rows, |row| row.shown_for(variant, situation))
}

/// Where one bar stands.
#[derive(Clone, Copy)]
struct Slot {
    x: f64,
    width: f64,
}

impl Slot {
    fn level(self, y: f64, share_of_width: f64) -> Vec<[f64; 2]> {
        let half = self.width * share_of_width / 2.0;
        vec![[self.x - half, y], [self.x + half, y]]
    }

    fn draw_bar(self, plot: &mut PlotUi, name: &str, speed: &Speed, colour: Color32) {
        let bar = Bar::new(self.x, speed.value)
            .width(self.width * 0.88)
            .fill(colour)
            .stroke(Stroke::NONE);
        plot.bar_chart(BarChart::new(name, vec![bar]));
    }

    fn draw_interval(self, plot: &mut PlotUi, speed: &Speed, ink: Color32) {
        let (low, high) = (speed.low, speed.high);
        let stem = vec![[self.x, low], [self.x, high]];
        for ends in [stem, self.level(low, 0.25), self.level(high, 0.25)] {
            plot.line(Line::new("", ends).color(ink).width(1.0));
        }
    }

    fn draw_figure(self, plot: &mut PlotUi, speed: &Speed, gap: f64, ink: Color32) {
        let place = PlotPoint::new(self.x, speed.high + gap);
        let figure = RichText::new(text::number(speed.value))
            .size(11.0)
            .color(ink);
        plot.text(Text::new("", place, figure).anchor(Align2::CENTER_BOTTOM));
    }
}

fn baseline_line(points: Vec<[f64; 2]>, colour: Color32) -> Line<'static> {
    Line::new("", points)
        .color(colour)
        .style(LineStyle::dotted_dense())
}

impl<'a> Sweep<'a> {
    pub fn around(
        case: &CaseRecord,
        results: &'a Results,
        baseline: Option<&'a Results>,
        situation: Situation,
    ) -> Self {
        let baseline = baseline.map(|baseline| closest_rows(&case.point, baseline));
        Self {
            rows: rows_around(&case.point, results, &[case.point.swept_axis()]),
            baseline: baseline.unwrap_or_default(),
            variants: rows::variants(&results.cases),
            situation,
            point: case.point.clone(),
        }
    }

    /// Adds the scale of items or sizes, with each row at its place.
    fn over_items(&self, plot: Plot<'static>, places: Vec<f64>) -> Plot<'static> {
        let items = self
            .rows
            .iter()
            .map(|row| row.point().value(self.point.swept_axis()));
        let labels: Vec<_> = places.iter().copied().zip(items).collect();
        plot.include_x(places.first().unwrap_or(&0.0) - 0.3)
            .include_x(places.last().unwrap_or(&0.0) + 0.3)
            .x_axis_label(self.point.swept_unit())
            .x_grid_spacer(move |_| places.iter().copied().map(firm_mark).collect())
            .x_axis_formatter(move |mark, _| {
                let label = labels.iter().find(|(place, _)| *place == mark.value);
                text::optional(label.map(|(_, items)| items))
            })
            .show_x(false)
            .show_y(false)
    }

    fn highest(&self) -> f64 {
        self.rows
            .iter()
            .chain(&self.baseline)
            .flat_map(|row| row.shown(self.situation))
            .map(|(_, speed)| speed.high)
            .fold(0.0, f64::max)
    }

    fn baseline_speed(&self, case: &CaseRecord) -> Option<f64> {
        let mut rows = self.baseline.iter();
        let row = rows.find(|row| row.point().swept_value() == case.point.swept_value())?;
        row.shown_for(&case.variant, self.situation)
    }

    pub fn bars(&self, ui: &mut Ui, height: f32) {
        title(ui, self.situation.scale(), |ui| {
            for name in self.variants.iter().take(6) {
                ui.label(RichText::new("⏹").color(theme::colour(name, &self.variants)));
                ui.weak(*name);
            }
            if self.rows.iter().any(|row| row.low_clock().is_some()) {
                ui.weak(" pale: low clock");
            }
        });
        let (ink, highest) = (ui.visuals().text_color(), self.highest());
        let count: usize = self.rows.iter().map(|row| row.timed.len()).sum();
        let has_figures = ui.available_width() / count.max(1) as f32 > LABEL_WIDTH;
        let places = (0..self.rows.len()).map(|index| index as f64).collect();
        let chart = self.over_items(still(ui, "bars", height, highest * 1.14), places);
        chart.show(ui, |plot| {
            for (index, row) in self.rows.iter().enumerate() {
                let left = index as f64 - GROUP_WIDTH / 2.0;
                let width = GROUP_WIDTH / row.timed.len() as f64;
                for (place, (case, speed)) in row.shown(self.situation).iter().enumerate() {
                    let x = left + (place as f64 + 0.5) * width;
                    let slot = Slot { x, width };
                    let mut colour = theme::colour(&case.variant, &self.variants);
                    if case.low_clock().is_some() {
                        colour = colour.gamma_multiply(MARKED_OPACITY);
                    }
                    slot.draw_bar(plot, &case.variant, speed, colour);
                    slot.draw_interval(plot, speed, ink);
                    if let Some(old) = self.baseline_speed(case) {
                        plot.line(baseline_line(slot.level(old, 1.0), ink));
                    }
                    if has_figures {
                        slot.draw_figure(plot, speed, highest * 0.015, ink);
                    }
                }
            }
        });
    }

    /// A ceiling far overhead leaves the chart, rather than flattening the rest.
    fn top_with(&self, ceiling: &[[f64; 2]]) -> f64 {
        let first = ceiling.first().map_or(0.0, |&[_, rate]| rate);
        let peak = ceiling.iter().map(|&[_, rate]| rate).fold(0.0, f64::max);
        let highest = self.highest();
        peak.min(2.0 * highest).max(first).max(highest)
    }

    pub fn lines(&self, ui: &mut Ui, height: f32) {
        let mut ceiling = series(&self.rows, |row| row.ceiling(self.situation));
        let key = match (ceiling.is_empty(), self.baseline.is_empty()) {
            (false, true) => "dashed: ceiling of the fastest",
            (false, false) => "dashed: ceiling; dotted: baseline",
            (true, false) => "dotted: baseline",
            (true, true) => "",
        };
        title(ui, &format!("Against {}", self.point.swept_axis()), |ui| {
            drop(ui.weak(key))
        });
        if let [[x, y]] = ceiling[..] {
            ceiling = vec![[x - 0.2, y], [x + 0.2, y]];
        }
        let top = self.top_with(&ceiling) * 1.08;
        let ceiling = Line::new("ceiling", ceiling)
            .color(ui.visuals().weak_text_color())
            .style(LineStyle::dashed_loose());
        let places = self.rows.iter().map(octave).collect();
        let chart = self.over_items(still(ui, "lines", height, top), places);
        chart.show(ui, |plot| {
            plot.set_plot_bounds_y(0.0..=top);
            plot.line(ceiling);
            for &name in &self.variants {
                let colour = theme::colour(name, &self.variants);
                let shape = MARKERS[rows::colour_index(name, &self.variants) % MARKERS.len()];
                let points = variant_series(&self.rows, name, self.situation);
                let old = variant_series(&self.baseline, name, self.situation);
                plot.line(baseline_line(old, colour));
                plot.line(Line::new(name, points.clone()).color(colour).width(2.0));
                let markers = Points::new(name, points).color(colour).shape(shape);
                plot.points(markers.radius(4.0));
            }
        });
    }
}

fn title(ui: &mut Ui, name: &str, key: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.strong(name);
        ui.spacing_mut().item_spacing.x = 4.0;
        key(ui);
    });
}
