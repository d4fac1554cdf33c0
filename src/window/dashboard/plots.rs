//! The two charts of one sweep of items.

use egui::{Align2, Color32, RichText, Ui};
use egui_plot::{
    Bar, BarChart, GridMark, Line, LineStyle, MarkerShape, Plot, PlotPoint, Points, Text,
};

use super::theme;
use crate::model::axes::{self, AXES, Axis};
use crate::report::record::CaseRecord;
use crate::report::results::Results;
use crate::report::rows::{self, Row};
use crate::report::{charts, text};

const GIGA: f64 = 1e9;
/// Shapes tell the variants apart where colour doesn't.
const MARKERS: [MarkerShape; 4] = [
    MarkerShape::Square,
    MarkerShape::Diamond,
    MarkerShape::Circle,
    MarkerShape::Up,
];

/// The comparisons that differ from one case's only in their items.
pub struct Sweep<'a> {
    rows: Vec<Row<'a>>,
    baseline: Vec<Row<'a>>,
    variants: Vec<&'a str>,
}

/// A plot that only shows: dragging or scrolling over it moves the page, as users expect.
/// Its scale runs from zero to `top`.
pub fn still(ui: &Ui, id: &'static str, height: f32, top: f64) -> Plot<'static> {
    // Marks fade with their step, so these all claim a large one.
    let marks = move |_| {
        charts::ticks(top)
            .into_iter()
            .filter(|&tick| tick <= top)
            .map(|value| GridMark {
                value,
                step_size: top * 1e3,
            })
            .collect()
    };
    Plot::new(id)
        .include_y(0.0)
        .include_y(top)
        .set_margin_fraction(egui::vec2(0.02, 0.0))
        .y_grid_spacer(marks)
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

impl<'a> Sweep<'a> {
    pub fn around(case: &CaseRecord, results: &'a Results, baseline: Option<&'a Results>) -> Self {
        let sweep = |results: &'a Results, free: &[Axis]| {
            let fixed = axes::without(AXES, free);
            let mut rows = rows::rows(results.cases.iter().filter(|other| {
                fixed
                    .iter()
                    .all(|axis| other.point.value(*axis) == case.point.value(*axis))
            }));
            rows.retain(|row| !row.timed.is_empty());
            rows.sort_by_key(|row| row.point().items);
            rows.dedup_by_key(|row| row.point().items);
            rows
        };
        // A baseline from another GPU or compiler has no case with the same id, but still compares.
        let closest = |baseline| {
            let exact = sweep(baseline, &[Axis::Items]);
            if exact.is_empty() {
                sweep(baseline, &[Axis::Items, Axis::Subgroup, Axis::Compiler])
            } else {
                exact
            }
        };
        Self {
            rows: sweep(results, &[Axis::Items]),
            baseline: baseline.map(closest).unwrap_or_default(),
            variants: rows::variants(&results.cases),
        }
    }

    /// A chart of G elements/s over items, with `x` placing each row.
    fn plot(&self, still: Plot<'static>, x: fn(usize, &Row) -> f64) -> Plot<'static> {
        let ticks: Vec<_> = self
            .rows
            .iter()
            .enumerate()
            .map(|(index, row)| (x(index, row), row.point().items))
            .collect();
        let (marks, names) = (ticks.clone(), ticks.clone());
        let (first, last) = (
            ticks.first().map_or(0.0, |tick| tick.0),
            ticks.last().map_or(0.0, |tick| tick.0),
        );
        still
            .include_x(first - 0.3)
            .include_x(last + 0.3)
            .x_axis_label("items per invocation")
            .x_grid_spacer(move |_| {
                marks
                    .iter()
                    .map(|&(value, _)| GridMark {
                        value,
                        step_size: 100.0,
                    })
                    .collect()
            })
            .x_axis_formatter(move |mark, _| {
                text::optional(
                    names
                        .iter()
                        .find(|tick| tick.0 == mark.value)
                        .map(|tick| tick.1),
                )
            })
            .show_x(false)
            .show_y(false)
    }

    fn top(&self) -> f64 {
        self.rows
            .iter()
            .chain(&self.baseline)
            .flat_map(|row| &row.timed)
            .map(|(_, speed)| speed.high / GIGA)
            .fold(0.0, f64::max)
    }

    pub fn bars(&self, ui: &mut Ui, height: f32) {
        title(ui, "G elements/s", |ui| {
            for name in self.variants.iter().take(6) {
                ui.label(RichText::new("⏹").color(theme::colour(name, &self.variants)));
                ui.weak(*name);
            }
        });
        let ink = ui.visuals().text_color();
        let count: usize = self.rows.iter().map(|row| row.timed.len()).sum();
        let labelled = ui.available_width() / count.max(1) as f32 > 34.0;
        self.plot(still(ui, "bars", height, self.top() * 1.14), |index, _| {
            index as f64
        })
        .show(ui, |plot| {
            for (index, row) in self.rows.iter().enumerate() {
                let width = 0.86 / row.timed.len() as f64;
                let old = self
                    .baseline
                    .iter()
                    .find(|old| old.point().items == row.point().items);
                for (place, (case, speed)) in row.timed.iter().enumerate() {
                    let x = index as f64 - 0.43 + (place as f64 + 0.5) * width;
                    let bar = Bar::new(x, speed.value / GIGA)
                        .width(width * 0.88)
                        .fill(theme::colour(&case.variant, &self.variants))
                        .stroke(egui::Stroke::NONE);
                    plot.bar_chart(BarChart::new(&case.variant, vec![bar]));
                    let (low, high, cap) = (speed.low / GIGA, speed.high / GIGA, width / 8.0);
                    for ends in [
                        [[x, low], [x, high]],
                        [[x - cap, low], [x + cap, low]],
                        [[x - cap, high], [x + cap, high]],
                    ] {
                        plot.line(Line::new("", ends.to_vec()).color(ink).width(1.0));
                    }
                    if let Some(old) = old.and_then(|old| old.speed_of(&case.variant)) {
                        let level = vec![
                            [x - width / 2.0, old.value / GIGA],
                            [x + width / 2.0, old.value / GIGA],
                        ];
                        plot.line(
                            Line::new("", level)
                                .color(ink)
                                .style(LineStyle::dotted_dense()),
                        );
                    }
                    if labelled {
                        let place = PlotPoint::new(x, high + self.top() * 0.015);
                        plot.text(
                            Text::new(
                                "",
                                place,
                                RichText::new(text::giga(speed.value)).size(11.0).color(ink),
                            )
                            .anchor(Align2::CENTER_BOTTOM),
                        );
                    }
                }
            }
        });
    }

    pub fn lines(&self, ui: &mut Ui, height: f32) {
        let key = if self.baseline.is_empty() {
            "dashed: ceiling of the fastest"
        } else {
            "dashed: ceiling; dotted: baseline"
        };
        title(ui, "Throughput against items", |ui| drop(ui.weak(key)));
        let grey = ui.visuals().weak_text_color();
        let octave = |_: usize, row: &Row| f64::from(row.point().items.max(1)).log2();
        let series = |rows: &[Row], rate: &dyn Fn(&Row) -> Option<f64>| -> Vec<_> {
            rows.iter()
                .filter_map(|row| Some([octave(0, row), rate(row)? / GIGA]))
                .collect()
        };
        let mut ceiling = series(&self.rows, &|row| row.ceiling());
        if let [[x, y]] = ceiling[..] {
            ceiling = vec![[x - 0.2, y], [x + 0.2, y]];
        }
        // A ceiling far overhead leaves the chart, rather than flattening the rest.
        let rates = || ceiling.iter().map(|point| point[1]);
        let top = rates()
            .fold(0.0, f64::max)
            .min(2.0 * self.top())
            .max(rates().next().unwrap_or(0.0))
            .max(self.top());
        self.plot(still(ui, "lines", height, top * 1.08), octave)
            .show(ui, |plot| {
                plot.set_plot_bounds_y(0.0..=top * 1.08);
                plot.line(
                    Line::new("ceiling", ceiling)
                        .color(grey)
                        .style(LineStyle::dashed_loose()),
                );
                for &name in &self.variants {
                    let colour: Color32 = theme::colour(name, &self.variants);
                    let rate = |row: &Row| row.speed_of(name).map(|speed| speed.value);
                    plot.line(
                        Line::new("", series(&self.baseline, &rate))
                            .color(colour)
                            .style(LineStyle::dotted_dense()),
                    );
                    plot.line(
                        Line::new(name, series(&self.rows, &rate))
                            .color(colour)
                            .width(2.0),
                    );
                    let shape = MARKERS[rows::colour_index(name, &self.variants) % MARKERS.len()];
                    plot.points(
                        Points::new(name, series(&self.rows, &rate))
                            .color(colour)
                            .shape(shape)
                            .radius(4.0),
                    );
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
