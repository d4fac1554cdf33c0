//! The page's SVG charts. Colours come from its style sheet, so that they follow the theme.

use super::html::escape;
use super::rows::{Row, colour_index};
use super::text::{counted, giga, round_number};

const WIDTH: f64 = 420.0;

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

fn svg(height: f64, label: &str, body: &str) -> String {
    format!(
        "<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{label}\">{body}</svg>\n"
    )
}

fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>",
        escape(text)
    )
}

/// A bar for each variant at each item count, with its interval. `top` fills the width.
pub fn bars(rows: &[&Row], variants: &[&str], top: f64) -> String {
    let (left, pitch) = (124.0, 15.0);
    let x = |rate: f64| left + (rate / top).min(1.0) * (WIDTH - left - 48.0);
    let (mut body, mut y) = (String::new(), 2.0);
    for row in rows {
        body += &label(
            0.0,
            y + 10.0,
            "start",
            &counted(row.point().items as usize, "item"),
        );
        for (case, speed) in &row.timed {
            let (colour, name) = (
                colour_index(&case.variant, variants),
                case.variant.chars().take(12).collect::<String>(),
            );
            body += &label(left - 6.0, y + 10.0, "end", &name);
            body += &format!(
                "<rect class=\"c{colour}\" x=\"{left}\" y=\"{y}\" width=\"{:.1}\" height=\"12\" rx=\"2\"><title>{}</title></rect>\
                 <path class=\"interval\" d=\"M{:.1} {}H{:.1}\"/>",
                x(speed.value) - left,
                escape(&case.id),
                x(speed.low),
                y + 6.0,
                x(speed.high)
            );
            body += &label(x(speed.high) + 5.0, y + 10.0, "start", &giga(speed.value));
            y += pitch;
        }
        y += 8.0;
    }
    svg(y, "Throughput of each variant", &body)
}

/// Throughput against items, on a scale that reaches `top`. `rows` are in order of items.
pub fn lines(rows: &[&Row], variants: &[&str], top: f64) -> String {
    let (left, bottom) = (50.0, 170.0);
    let ticks = ticks(top);
    let top = ticks.last().copied().unwrap_or(1.0);
    let octave = |row: &Row| f64::from(row.point().items.max(1)).log2();
    let (first, last) = (
        rows.first().map_or(0.0, |row| octave(row)),
        rows.last().map_or(0.0, |row| octave(row)),
    );
    let share = |row: &Row| {
        if last > first {
            (octave(row) - first) / (last - first)
        } else {
            0.5
        }
    };
    let x = |row: &Row| left + 12.0 + share(row) * (WIDTH - left - 26.0);
    let y = |rate: f64| bottom - rate / top * (bottom - 10.0);

    let mut body = String::new();
    for tick in ticks {
        body += &format!(
            "<path class=\"grid\" d=\"M{left} {:.1}H{WIDTH}\"/>",
            y(tick)
        );
        body += &label(left - 6.0, y(tick) + 4.0, "end", &round_number(tick / 1e9));
    }
    body.extend(rows.iter().map(|row| {
        label(
            x(row),
            bottom + 15.0,
            "middle",
            &row.point().items.to_string(),
        )
    }));
    body += &label(
        (left + WIDTH) / 2.0,
        bottom + 31.0,
        "middle",
        "items per invocation",
    );

    let mut series = |class: &str, radius: f64, rate: &dyn Fn(&Row) -> Option<f64>| {
        let points: Vec<_> = rows
            .iter()
            .filter_map(|row| Some((x(row), y(rate(row)?))))
            .collect();
        let mut path: Vec<_> = points
            .iter()
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect();
        if let [(x, y)] = points[..] {
            path = vec![format!("{:.1},{y:.1} {:.1},{y:.1}", x - 20.0, x + 20.0)];
        }
        body += &format!(
            "<polyline class=\"{class}\" points=\"{}\"/>",
            path.join(" ")
        );
        body.extend(points.iter().map(|(x, y)| {
            format!("<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"/>")
        }));
    };
    series("ceiling", 0.0, &|row| row.ceiling());
    for &variant in variants {
        let rate = |row: &Row| row.speed_of(variant).map(|speed| speed.value);
        series(&format!("c{}", colour_index(variant, variants)), 3.0, &rate);
    }
    svg(
        bottom + 38.0,
        "Throughput against items per invocation",
        &body,
    )
}
