//! One situation's figures, as a bar for each case.

use egui::{Align2, Color32, RichText, Stroke, Ui};
use egui_plot::{BarChart, Line, LineStyle, PlotPoint, PlotUi, Text};
use indexmap::IndexSet;

use super::canvas::{Names, caption, over_steps};
use crate::measure::stats::Speed;
use crate::text;
use crate::view::chart::{Bar, Chart};
use crate::window::dashboard::theme;
use crate::window::dashboard::view::{BASELINE, SHOWN};

/// The share of the space between two steps that their bars fill.
const GROUP_WIDTH: f64 = 0.88;
/// Of a bar that was timed at a low clock.
const MARKED_OPACITY: f32 = 0.55;
/// The palette repeats after this many, and the pointer names any bar.
const MAX_KEYS: usize = 7;
/// In points: the room that the tallest bar's figure needs, and that the axes take.
const HEADROOM: f64 = 17.0;
const AXES: f64 = 36.0;

/// Where one variant stands in one step.
struct Slot<'a> {
    x: f64,
    width: f64,
    /// The baseline's, the shown run's, or both.
    bars: &'a [Bar],
}

fn slots(chart: &Chart) -> Vec<Slot<'_>> {
    let mut slots = Vec::new();
    for (index, step) in chart.steps.iter().enumerate() {
        let variants: Vec<_> = step.bars.chunk_by(|a, b| a.variant == b.variant).collect();
        let width = GROUP_WIDTH / variants.len() as f64;
        for (place, bars) in variants.into_iter().enumerate() {
            let x = index as f64 - GROUP_WIDTH / 2.0 + (place as f64 + 0.5) * width;
            slots.push(Slot { x, width, bars });
        }
    }
    slots
}

/// What all the slots of a chart are drawn with.
struct Pen<'a> {
    variants: &'a [&'a str],
    ink: Color32,
    grey: Color32,
    red: Color32,
    /// None if the bars are too narrow for their figures.
    font_size: Option<f32>,
    has_baseline: bool,
    top: f64,
}

impl Slot<'_> {
    fn of_run(&self, run: usize) -> Option<&Bar> {
        self.bars.iter().find(|bar| bar.run == run)
    }

    /// A bar between two shares of the slot's width.
    fn fill(&self, plot: &mut PlotUi, [from, to]: [f64; 2], height: f64, colour: Color32) {
        let bar = egui_plot::Bar::new(self.at((from + to) / 2.0), height)
            .width((to - from) * self.width)
            .fill(colour)
            .stroke(Stroke::NONE);
        plot.bar_chart(BarChart::new("", vec![bar]).allow_hover(false));
    }

    fn at(&self, share: f64) -> f64 {
        self.x + (share - 0.5) * self.width
    }

    fn draw(&self, plot: &mut PlotUi, pen: &Pen) {
        if let Some(old) = self.of_run(BASELINE).and_then(|bar| bar.figure) {
            self.fill(plot, [0.04, 0.2], old.value, pen.grey);
        }
        let Some(bar) = self.of_run(SHOWN) else {
            return;
        };
        let span = [if pen.has_baseline { 0.2 } else { 0.06 }, 0.94];
        let middle = self.at((span[0] + span[1]) / 2.0);
        let Some(figure) = bar.figure else {
            return self.draw_failure(plot, span, pen);
        };
        let mut colour = theme::colour(&bar.variant, pen.variants);
        if bar.is_marked {
            colour = colour.gamma_multiply(MARKED_OPACITY);
        }
        self.fill(plot, span, figure.value, colour);
        draw_interval(plot, middle, &figure, pen);
        if let Some(size) = pen.font_size {
            let number = RichText::new(text::number(figure.value));
            let place = PlotPoint::new(middle, figure.high);
            let label = Text::new("", place, number.size(size).color(pen.ink));
            plot.text(label.anchor(Align2::CENTER_BOTTOM));
        }
    }

    /// An outline, which can't be taken for a tall bar.
    fn draw_failure(&self, plot: &mut PlotUi, span: [f64; 2], pen: &Pen) {
        let ([left, right], top) = (span.map(|share| self.at(share)), pen.top);
        self.fill(plot, span, top, pen.red.gamma_multiply(0.12));
        let outline = vec![[left, 0.0], [left, top], [right, top], [right, 0.0]];
        plot.line(
            Line::new("", outline)
                .color(pen.red)
                .style(LineStyle::dashed_dense()),
        );
        let word = RichText::new(pen.font_size.map_or("✖", |_| "FAIL"));
        let word = word.size(pen.font_size.unwrap_or(11.0)).color(pen.red);
        plot.text(Text::new(
            "",
            PlotPoint::new((left + right) / 2.0, top / 2.0),
            word,
        ));
    }
}

fn draw_interval(plot: &mut PlotUi, x: f64, figure: &Speed, pen: &Pen) {
    // A shorter one would be a speck.
    if figure.high - figure.low > pen.top / 100.0 {
        let ends = vec![[x, figure.low], [x, figure.high]];
        plot.line(Line::new("", ends).color(pen.ink).width(1.5));
    }
}

pub fn show(ui: &mut Ui, chart: &Chart, names: &Names) -> Option<String> {
    let grey = ui.visuals().weak_text_color().gamma_multiply(0.6);
    let has_baseline = chart.bars().any(|bar| bar.run == BASELINE);
    let variants: IndexSet<_> = chart.bars().map(|bar| &bar.variant).collect();
    let entry = |name: &&String| (theme::colour(name, &names.variants), name.to_string());
    let mut key: Vec<_> = variants.iter().take(MAX_KEYS).map(entry).collect();
    if let more @ 1.. = variants.len() - key.len() {
        key.push((Color32::TRANSPARENT, format!("and {more} more")));
    }
    key.extend(
        names
            .baseline
            .filter(|_| has_baseline)
            .map(|it| (grey, it.into())),
    );
    let mut scale = chart.scale();
    if chart.bars().any(|bar| bar.is_marked && bar.run == SHOWN) {
        scale += "; pale at a low clock or on a shared device";
    }
    caption(ui, chart, &scale, names, &key);

    let slots = slots(chart);
    let height = (f64::from(ui.available_height()) - AXES / 2.0).max(2.0 * HEADROOM);
    let pen = Pen {
        variants: &names.variants,
        ink: ui.visuals().text_color(),
        grey,
        red: ui.visuals().error_fg_color,
        font_size: font_size(chart, &slots, f64::from(ui.available_width()) - AXES),
        has_baseline,
        top: chart.top(),
    };
    let plot = over_steps(ui, chart, pen.top * height / (height - HEADROOM));
    let drawn = plot.show(ui, |plot| {
        slots.iter().for_each(|slot| slot.draw(plot, &pen));
        let pointer = plot.pointer_coordinate()?;
        let mut slots = slots.iter();
        slots
            .find(|slot| (pointer.x - slot.x).abs() < slot.width / 2.0)?
            .of_run(SHOWN)
    });
    let bar = drawn.inner?;
    let response = drawn.response.on_hover_text_at_pointer(hint(bar, chart));
    response.clicked().then(|| bar.id.clone())
}

/// The largest at which the longest figure fits its slot, if that can be read.
fn font_size(chart: &Chart, slots: &[Slot], plot_width: f64) -> Option<f32> {
    let figures = chart.bars().filter_map(|bar| bar.figure);
    let letters = figures.map(|it| text::number(it.value).len()).max()?;
    let narrowest = slots.iter().map(|slot| slot.width).reduce(f64::min)?;
    let room = narrowest * plot_width / chart.steps.len() as f64;
    let size = (room / (letters as f64 * 0.56)).min(12.0).floor();
    (size >= 8.0).then_some(size as f32)
}

fn hint(bar: &Bar, chart: &Chart) -> String {
    let Some(figure) = bar.figure else {
        return format!("{} failed", bar.variant);
    };
    let [value, low, high] = [figure.value, figure.low, figure.high].map(text::number);
    let unit = chart.situation.unit();
    format!("{}: {value} {unit} ({low} to {high})", bar.variant)
}
