//! What every chart has: its caption, its axes and its grid.

use egui::text::LayoutJob;
use egui::{Align, Color32, FontSelection, Label, RichText, Ui};
use egui_plot::{GridMark, Plot};

use crate::text;
use crate::view::chart::{self, Chart};
use crate::window::dashboard::widgets::{self, one_line};

pub struct Names<'a> {
    /// Of the sweep.
    pub title: &'a str,
    pub variants: Vec<&'a str>,
    pub baseline: Option<&'a str>,
}

/// Which figure of which cases a chart shows, and its key.
pub fn caption(ui: &mut Ui, chart: &Chart, scale: &str, names: &Names, key: &[(Color32, String)]) {
    ui.horizontal(|ui| {
        ui.strong(chart.situation.to_string());
        one_line(ui, RichText::new(scale).weak());
    });
    let small = |text: &str| RichText::new(text).size(11.5);
    let letters: usize = key.iter().map(|(_, name)| name.len() + 4).sum();
    let width = (letters + names.title.len()) as f32 * widgets::LETTER * 0.9;
    let entry = |ui: &mut Ui, (colour, name): &(Color32, String)| {
        let (mut job, style) = (LayoutJob::default(), ui.style());
        for part in [small("⏹ ").color(*colour), small(name).weak()] {
            part.append_to(&mut job, style, FontSelection::Default, Align::Center);
        }
        ui.add(Label::new(job).extend());
    };
    let title = |ui: &mut Ui, _: &mut ()| drop(one_line(ui, small(names.title).weak()));
    if key.is_empty() || width < ui.available_width() {
        let key = |ui: &mut Ui, _: &mut ()| key.iter().rev().for_each(|it| entry(ui, it));
        widgets::split_line(ui, &mut (), key, title);
    } else {
        title(ui, &mut ());
        ui.horizontal_wrapped(|ui| key.iter().for_each(|it| entry(ui, it)));
    }
    // The label of a tick at the very top stands half above the plot.
    ui.add_space(7.0);
}

/// A grid mark that is always drawn: marks fade as their step shrinks, so it claims a large one.
pub fn firm_mark(value: f64) -> GridMark {
    GridMark {
        value,
        step_size: 1e6,
    }
}

/// A plot that fills the height and only shows: dragging or scrolling over it moves the page, as
/// users expect. Its scale runs from zero to `top`.
pub fn still<'a>(ui: &Ui, top: f64) -> Plot<'a> {
    let ticks = chart::ticks(top);
    // On a low chart their labels would touch.
    let every = 1 + usize::from(ui.available_height() < 25.0 * ticks.len() as f32);
    let ticks: Vec<_> = ticks.into_iter().step_by(every).collect();
    Plot::new("plot")
        .include_y(0.0)
        .include_y(top)
        .set_margin_fraction(egui::Vec2::ZERO)
        .y_grid_spacer(move |_| ticks.iter().copied().map(firm_mark).collect())
        .y_axis_formatter(|mark, _| text::round_number(mark.value))
        .grid_color(ui.visuals().widgets.noninteractive.bg_stroke.color)
        .height(ui.available_height())
        .min_size(egui::Vec2::splat(32.0))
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

/// The same, with each step of a chart at its index.
pub fn over_steps<'a>(ui: &Ui, chart: &'a Chart, top: f64) -> Plot<'a> {
    let count = chart.steps.len();
    let longest = chart.steps.iter().map(|step| step.name.len()).max();
    let has_room = ui.available_width() / count as f32 > longest.unwrap_or(0) as f32 * 8.0;
    still(ui, top)
        .include_x(-0.5)
        .include_x(count as f64 - 0.5)
        .x_grid_spacer(move |_| (0..count).map(|index| firm_mark(index as f64)).collect())
        .x_axis_formatter(move |mark, _| {
            let step = chart.steps.get(mark.value as usize);
            text::optional(step.map(|it| if has_room { &it.name } else { &it.value }))
        })
        .show_x(false)
        .show_y(false)
}
