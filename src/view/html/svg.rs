//! The page's charts. Colours come from its style sheet, so that they follow the theme.

use maud::{Markup, html};

use super::page::{letter, signed};
use crate::results::rows::colour_index;
use crate::text::{number, round_number};
use crate::view::chart::{self, Bar, Chart};
use crate::view::figures;

const WIDTH: f64 = 310.0;
/// A wide letter of a label. A name of still wider ones runs into the card's margin.
const LETTER: f64 = 7.4;
const DIGIT: f64 = 7.2;
/// Longer names lose their start, since tuned forms differ at the end.
const NAME_LETTERS: usize = 18;
const BAR_HEIGHT: f64 = 12.0;
const BAR_PITCH: f64 = 15.0;
const FIGURE_WIDTH: f64 = 48.0;
const RATIO_WIDTH: f64 = 58.0;
const LINES_LEFT: f64 = 40.0;
const LINES_TOP: f64 = 18.0;
const LINES_BOTTOM: f64 = 176.0;
/// The style sheet has this many kinds of dashes.
const DASHES: usize = 4;

/// The style sheet's class for a variant's colour.
pub fn class_of(variant: &str, variants: &[&str]) -> String {
    format!("c{}", colour_index(variant, variants))
}

fn coordinate(value: f64) -> String {
    format!("{value:.1}")
}

fn svg(height: f64, label: &str, body: Markup) -> Markup {
    html! { svg viewBox={ "0 0 " (WIDTH) " " (height) } role="img" aria-label=(label) { (body) } }
}

fn label(x: f64, y: f64, class: &str, text: &str) -> Markup {
    html! { text x=(coordinate(x)) y=(coordinate(y)) class=(class) { (text) } }
}

fn level(class: &str, left: f64, right: f64, y: f64) -> Markup {
    html! { path class=(class) d=(format!("M{left:.1} {y:.1}H{right:.1}")) {} }
}

fn short_name(variant: &str) -> String {
    match variant.chars().count().checked_sub(NAME_LETTERS) {
        None | Some(0) => variant.into(),
        Some(extra) => "…".chars().chain(variant.chars().skip(extra + 1)).collect(),
    }
}

/// Where the bars start, and the length of the figure `top`.
struct Track {
    left: f64,
    length: f64,
    top: f64,
}

impl Track {
    fn x(&self, figure: f64) -> f64 {
        self.left + (figure / self.top).min(1.0) * self.length
    }

    fn bar(&self, bar: &Bar, y: f64, variants: &[&str]) -> Markup {
        let (middle, text_y) = (y + BAR_HEIGHT / 2.0, y + 10.0);
        let Some(figure) = bar.figure else {
            return label(self.left, text_y, "fail", "✖ FAIL");
        };
        let mark = if bar.is_marked { " marked" } else { "" };
        let [end, low, high] = [figure.value, figure.low, figure.high].map(|it| self.x(it));
        html! {
            rect class={ (class_of(&bar.variant, variants)) (mark) } x=(coordinate(self.left)) y=(y)
                width=(coordinate(end - self.left)) height=(BAR_HEIGHT) rx="2" { title { (bar.id) } }
            (level("interval", low, high, middle))
            text.ink x=(coordinate(high + 5.0)) y=(text_y) {
                (number(figure.value))
                @if let Some(change) = bar.change {
                    @let (class, ratio) = signed(&change.ratio);
                    tspan class=(class) dx="7" {
                        (ratio) title { (figures::change(&change)) }
                    }
                }
            }
        }
    }
}

/// A bar for each variant and run in each step, with its interval. `top` fills the width.
pub fn bars(chart: &Chart, variants: &[&str], top: f64, is_overlay: bool) -> Markup {
    let names = chart.bars().map(|bar| bar.variant.chars().count());
    let names_end = names.max().unwrap_or(0).min(NAME_LETTERS) as f64 * LETTER + 4.0;
    let (letters, ratios, gap) = match is_overlay {
        true => (14.0, RATIO_WIDTH, 4.0),
        false => (0.0, 0.0, 0.0),
    };
    let left = names_end + 6.0 + letters;
    let figures = chart.bars().filter_map(|bar| bar.figure);
    let longest = figures.map(|it| number(it.value).len()).max().unwrap_or(0);
    let figure_width = FIGURE_WIDTH.max(longest as f64 * DIGIT + 5.0);
    let length = WIDTH - left - figure_width - ratios;
    let track = Track { left, length, top };
    let (mut parts, mut y) = (Vec::new(), 0.0);
    for step in &chart.steps {
        parts.push(label(0.0, y + 12.0, "step", &step.name));
        y += BAR_PITCH + 3.0;
        for alike in step.bars.chunk_by(|a, b| a.variant == b.variant) {
            let name = short_name(&alike[0].variant);
            parts.push(label(names_end, y + 10.0, "end", &name));
            for bar in alike {
                if is_overlay {
                    parts.push(label(left - 8.0, y + 10.0, "middle run", &letter(bar.run)));
                }
                parts.push(track.bar(bar, y, variants));
                y += BAR_PITCH;
            }
            y += gap;
        }
        y += 5.0;
    }
    let body = html! { @for part in parts { (part) } };
    svg(
        y,
        &format!("Each variant: {}", chart.situation.title()),
        body,
    )
}

/// Each variant's share of the ceiling, step by step. Each of the `runs` has its own dashes.
pub fn against_ceiling(chart: &Chart, variants: &[&str], runs: &[usize]) -> Markup {
    let top = chart.ceiling_top().max(f64::MIN_POSITIVE);
    let pitch = (WIDTH - LINES_LEFT) / chart.steps.len() as f64;
    let x = |index: f64| LINES_LEFT + (index + 0.5) * pitch;
    let y = |percent: f64| LINES_BOTTOM - (percent / top).min(1.0) * (LINES_BOTTOM - LINES_TOP);
    let dashes = |run: usize| format!("d{}", runs.partition_point(|&it| it < run) % DASHES);
    let key_y = LINES_BOTTOM + 50.0;
    let body = html! {
        @for tick in chart::ticks(top) {
            (level("grid", LINES_LEFT, WIDTH, y(tick)))
            (label(LINES_LEFT - 6.0, y(tick) + 4.0, "end", &(round_number(tick) + "%")))
        }
        @if top >= 100.0 {
            (level("ceiling", LINES_LEFT, WIDTH, y(100.0)))
            (label(WIDTH, y(100.0) - 6.0, "end", "ceiling"))
        }
        @for (index, step) in chart.steps.iter().enumerate() {
            (label(x(index as f64), LINES_BOTTOM + 15.0, "middle", &step.value))
        }
        (label((LINES_LEFT + WIDTH) / 2.0, LINES_BOTTOM + 31.0, "middle", chart.unit))
        @for series in chart.against_ceiling() {
            @let points = series.points.iter().map(|&[index, percent]| [x(index), y(percent)].map(coordinate));
            g class={ (class_of(series.variant, variants)) " " (dashes(series.run)) } {
                polyline points=(points.clone().map(|it| it.join(",")).collect::<Vec<_>>().join(" ")) {}
                @for [x, y] in points { circle cx=(x) cy=(y) r="3" {} }
            }
        }
        @for (place, &run) in runs.iter().enumerate().filter(|_| runs.len() > 1) {
            @let left = LINES_LEFT + place as f64 * 60.0;
            (label(left, key_y, "run", &letter(run)))
            (level(&format!("key {}", dashes(run)), left + 13.0, left + 45.0, key_y - 4.0))
        }
    };
    let height = if runs.len() > 1 {
        key_y + 6.0
    } else {
        key_y - 12.0
    };
    svg(
        height,
        &format!("Share of the ceiling against {}", chart.unit),
        body,
    )
}
