//! A card of charts for each sweep, with every run that has its like on the same axes.

use std::collections::HashSet;

use maud::{Markup, html};

use super::page::{Page, letter};
use super::svg;
use crate::model::axes;
use crate::results::answer::{self, QUESTION};
use crate::results::group::group_by;
use crate::results::rows;
use crate::results::sweep::{self, Counterparts};
use crate::view::chart::{self, Chart, Layer};
use crate::view::difference::Difference;

struct Card {
    title: String,
    /// Its values on the other axes that vary.
    subtitle: String,
    runs: Vec<usize>,
    difference: Difference,
    charts: Vec<Chart>,
}

pub fn render(page: &Page) -> Markup {
    let cases = page.runs.iter().flat_map(|(_, results)| &results.cases);
    let variants = rows::variants(cases.clone());
    let any_marked = cases
        .into_iter()
        .any(|case| case.low_clock().is_some() || case.shares_device());
    html! {
        p.legend {
            @for name in &variants { span { i class=(svg::class_of(name, &variants)) {} (name) } }
            span { i.whisker {} "95% interval" }
            @if any_marked { span { i.marked {} "pale: at a low clock, or on a shared device" } }
            @if page.has_several() {
                span { b.faster { "▲" } " faster " b.slower { "▼" } " slower " b.same { "=" } " same "
                    b.noisy { "?" } " can't tell" }
            }
        }
        .sweeps {
            @for alike in group_by(cards(page), |card| card.title.clone()) {
                @for each in &alike { (card(page, each, &alike, &variants)) }
            }
        }
    }
}

fn cards(page: &Page) -> Vec<Card> {
    let mut cards = Vec::new();
    let mut overlaid = HashSet::new();
    for (run, &(_, results)) in page.runs.iter().enumerate() {
        let later = page.runs.iter().enumerate().skip(run + 1);
        let later: Vec<_> = later
            .map(|(run, other)| (run, Counterparts::new(results, other.1)))
            .collect();
        let varying = axes::without(&results.varying_axes(), &QUESTION);
        for sweep in sweep::all(results) {
            let point = sweep.point();
            if overlaid.contains(&(run, point.clone())) {
                continue;
            }
            let mut layers: Vec<Layer> = vec![(run, &sweep)];
            for (run, counterparts) in &later {
                layers.extend(counterparts.of(point).map(|like| (*run, like)));
            }
            overlaid.extend(
                layers
                    .iter()
                    .map(|&(run, like)| (run, like.point().clone())),
            );
            cards.push(Card {
                title: answer::title(point),
                subtitle: point.describe(&axes::without(&varying, &[point.swept_axis()])),
                runs: layers.iter().map(|&(run, _)| run).collect(),
                difference: Difference::of_sweeps(layers.iter().map(|&(_, sweep)| sweep)),
                charts: chart::all(&layers),
            });
        }
    }
    cards
}

/// The cards that are `alike` share each situation's scale.
fn card(page: &Page, card: &Card, alike: &[Card], variants: &[&str]) -> Markup {
    let top = |chart: &Chart| {
        let charts = alike.iter().flat_map(|card| &card.charts);
        let same = charts.filter(|other| other.situation == chart.situation);
        same.map(Chart::top).fold(0.0, f64::max)
    };
    html! {
        section.card.sweep.half[card.charts.len() == 1] {
            h3 { (card.title) " " small { (card.subtitle) } }
            @if page.has_several() {
                ul.runs.inline {
                    @for (place, &run) in card.runs.iter().enumerate() {
                        li { (page.labelled(run, &card.difference.label(place))) }
                    }
                    @if card.runs.len() > 1 { li.soft { "Ratios are of speed, to " (letter(card.runs[0])) } }
                }
            }
            .charts {
                @for chart in &card.charts {
                    figure {
                        figcaption { b { (chart.situation) } ", " (chart.scale()) }
                        (svg::bars(chart, variants, top(chart), card.runs.len() > 1))
                    }
                }
                @for chart in card.charts.iter().filter(|it| it.has_ceiling()) {
                    figure {
                        figcaption { b { (chart.situation) } ", % of " (chart.ceiling_name()) }
                        (svg::against_ceiling(chart, variants, &card.runs))
                    }
                }
            }
        }
    }
}
