//! The page's SVG charts. Colours come from its style sheet, so that they follow the theme.

use maud::{Markup, html};

use super::rows::{Row, colour_index};
use super::situation::Situation;
use super::text::{number, round_number};
use crate::model::axes::Axis;

const WIDTH: f64 = 360.0;
const BARS_LEFT: f64 = 124.0;
const BAR_PITCH: f64 = 15.0;
const BAR_GAP: f64 = 8.0;
const LINES_LEFT: f64 = 50.0;
const LINES_BOTTOM: f64 = 170.0;

/// Round tick values from zero to at least `top`.
pub fn ticks(top: f64) -> Vec<f64> {
    let top = if top.is_normal() { top } else { 1.0 };
    let power = 10f64.powf((top / 5.0).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|m| m * power)
        .into_iter()
        .find(|step| top / step <= 5.0)
        .unwrap_or(10.0 * power);
    (0..=(top / step).ceil().min(10.0) as u32)
        .map(|index| f64::from(index) * step)
        .collect()
}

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

fn label(x: f64, y: f64, anchor: &str, text: &str) -> Markup {
    html! { text x=(coordinate(x)) y=(coordinate(y)) text-anchor=(anchor) { (text) } }
}

fn horizontal_line(class: &str, left: f64, right: f64, y: f64) -> Markup {
    html! { path class=(class) d=(format!("M{left:.1} {y:.1}H{right:.1}")) {} }
}

/// A bar for each variant in each row, with its interval. `top` fills the width.
pub fn bars(rows: &[Row], variants: &[&str], situation: Situation, top: f64) -> Markup {
    let mut parts = Vec::new();
    let mut y = 2.0;
    for row in rows {
        let point = row.point();
        let name = match point.swept_axis() {
            Axis::Size => point.value(Axis::Size),
            axis => point.describe(&[axis]),
        };
        parts.push(label(0.0, y + 10.0, "start", &name));
        let mark = if row.low_clock().is_some() {
            " marked"
        } else {
            ""
        };
        for (case, speed) in row.shown(situation) {
            let [length, low, high] = [speed.value, speed.low, speed.high]
                .map(|rate| (rate / top).min(1.0) * (WIDTH - BARS_LEFT - 48.0));
            let name: String = case.variant.chars().take(12).collect();
            parts.push(html! {
                (label(BARS_LEFT - 6.0, y + 10.0, "end", &name))
                rect class={ (class_of(&case.variant, variants)) (mark) } x=(BARS_LEFT) y=(y)
                    width=(coordinate(length)) height="12" rx="2" { title { (case.id) } }
                (horizontal_line("interval", BARS_LEFT + low, BARS_LEFT + high, y + 6.0))
                (label(BARS_LEFT + high + 5.0, y + 10.0, "start", &number(speed.value)))
            });
            y += BAR_PITCH;
        }
        y += BAR_GAP;
    }
    let body = html! { @for part in parts { (part) } };
    svg(y, &format!("Each variant: {}", situation.title()), body)
}

/// Where rows and rates lie in the line chart.
struct Scale {
    first_octave: f64,
    last_octave: f64,
    top: f64,
}

fn octave(row: &Row) -> f64 {
    f64::from(row.point().swept_value().max(1)).log2()
}

impl Scale {
    fn x(&self, row: &Row) -> f64 {
        let span = self.last_octave - self.first_octave;
        let share = if span > 0.0 {
            (octave(row) - self.first_octave) / span
        } else {
            0.5
        };
        LINES_LEFT + 12.0 + share * (WIDTH - LINES_LEFT - 30.0)
    }

    fn y(&self, rate: f64) -> f64 {
        LINES_BOTTOM - rate / self.top * (LINES_BOTTOM - 10.0)
    }

    fn points(&self, rows: &[Row], rate: impl Fn(&Row) -> Option<f64>) -> Vec<(f64, f64)> {
        rows.iter()
            .filter_map(|row| Some((self.x(row), self.y(rate(row)?))))
            .collect()
    }
}

/// The main throughput against items or size, on a scale that reaches `top`.
/// `rows` are in that order, and there is at least one.
pub fn lines(rows: &[Row], variants: &[&str], top: f64) -> Markup {
    let point = rows[0].point();
    let (situation, axis) = (Situation::main_of(point), point.swept_axis());
    let ticks = ticks(top);
    let scale = Scale {
        first_octave: rows.first().map_or(0.0, octave),
        last_octave: rows.last().map_or(0.0, octave),
        top: ticks.last().copied().unwrap_or(1.0),
    };
    let body = html! {
        @for tick in ticks {
            (horizontal_line("grid", LINES_LEFT, WIDTH, scale.y(tick)))
            (label(LINES_LEFT - 6.0, scale.y(tick) + 4.0, "end", &round_number(tick)))
        }
        @for row in rows {
            (label(scale.x(row), LINES_BOTTOM + 15.0, "middle", &row.point().value(axis)))
        }
        (label((LINES_LEFT + WIDTH) / 2.0, LINES_BOTTOM + 31.0, "middle", point.swept_unit()))
        (polyline("ceiling", &scale.points(rows, |row| row.ceiling(situation))))
        @for variant in variants {
            @let class = class_of(variant, variants);
            @let points = scale.points(rows, |row| row.shown_for(variant, situation));
            (polyline(&class, &points))
            @for (x, y) in points {
                circle class=(class) cx=(coordinate(x)) cy=(coordinate(y)) r="3" {}
            }
        }
    };
    svg(
        LINES_BOTTOM + 38.0,
        &format!("Throughput against {}", point.swept_unit()),
        body,
    )
}

/// A single point becomes a short level line.
fn polyline(class: &str, points: &[(f64, f64)]) -> Markup {
    let points = match *points {
        [(x, y)] => &[(x - 20.0, y), (x + 20.0, y)],
        _ => points,
    };
    let pairs: Vec<_> = points
        .iter()
        .map(|(x, y)| format!("{x:.1},{y:.1}"))
        .collect();
    html! { polyline class=(class) points=(pairs.join(" ")) {} }
}
