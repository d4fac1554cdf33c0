//! What a chart shows, as plain figures. The dashboard and the page each draw it their way.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use crate::measure::stats::Speed;
use crate::model::outcome::Status;
use crate::model::outcome::timing::Situation;
use crate::results::change::Change;
use crate::results::situation;
use crate::results::sweep::Sweep;

/// A ceiling is drawn only if something reaches this percentage of it. Else it would squash the rest.
const NEAR_CEILING: f64 = 60.0;

/// One situation of a sweep, in one run or several.
pub struct Chart {
    pub situation: Situation,
    /// What its steps count.
    pub unit: &'static str,
    pub steps: Vec<Step>,
}

/// One count of items, or one size.
pub struct Step {
    /// Such as `4`.
    pub value: String,
    /// Such as `4 items`.
    pub name: String,
    /// By variant, and then by run.
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub id: String,
    pub variant: String,
    pub run: usize,
    /// In the situation's unit. None for a case that failed.
    pub figure: Option<Speed>,
    pub is_marked: bool,
    /// As a percentage of the ceiling of its step's fastest variant.
    pub of_ceiling: Option<f64>,
    /// From the chart's first run.
    pub change: Option<Change>,
}

/// A sweep, and the number of its run.
pub type Layer<'a> = (usize, &'a Sweep<'a>);

/// One variant's percentages of the ceiling in one run, by the index of the step.
pub struct Series<'a> {
    pub variant: &'a str,
    pub run: usize,
    pub points: Vec<[f64; 2]>,
}

/// One for each situation that was timed.
pub fn all(layers: &[Layer]) -> Vec<Chart> {
    let rows = || layers.iter().flat_map(|(_, sweep)| &sweep.rows);
    let points: BTreeMap<_, _> = rows()
        .map(|row| (row.point().swept_value(), row.point()))
        .collect();
    let situations = situation::timed_in(rows().flat_map(|row| &row.timed).copied());
    let chart = |situation| {
        let steps = points.iter().map(|(&swept_value, point)| Step {
            value: point.value(point.swept_axis()),
            name: point.describe(&[point.swept_axis()]),
            bars: bars(layers, swept_value, situation),
        });
        Chart {
            situation,
            unit: layers[0].1.point().swept_unit(),
            steps: steps.filter(|step| !step.bars.is_empty()).collect(),
        }
    };
    situations.into_iter().map(chart).collect()
}

fn bars(layers: &[Layer], swept_value: u32, situation: Situation) -> Vec<Bar> {
    let (first_run, first) = layers[0];
    let mut bars = Vec::new();
    for &(run, sweep) in layers {
        let Some(row) = sweep.row_at(swept_value) else {
            continue;
        };
        let ceiling = row.ceiling(situation).filter(|rate| rate.is_normal());
        for &case in &row.cases {
            let figure = situation.shown(case);
            if figure.is_none() && case.status != Status::Fail {
                continue;
            }
            let of_ceiling = figure.zip(ceiling).map(|(it, top)| 100.0 * it.value / top);
            let earlier = (run != first_run).then_some(first);
            bars.push(Bar {
                id: case.id.clone(),
                variant: case.variant.clone(),
                run,
                figure,
                is_marked: row.is_marked(),
                of_ceiling,
                change: earlier.and_then(|it| it.change_to(case, sweep.about, situation)),
            });
        }
    }
    let variants: IndexSet<_> = bars.iter().map(|bar| bar.variant.clone()).collect();
    bars.sort_by_key(|bar| variants.get_index_of(&bar.variant));
    bars
}

impl Chart {
    pub fn bars(&self) -> impl Iterator<Item = &Bar> {
        self.steps.iter().flat_map(|step| &step.bars)
    }

    /// The end of the highest interval.
    pub fn top(&self) -> f64 {
        let figures = self.bars().filter_map(|bar| bar.figure);
        figures.map(|figure| figure.high).fold(0.0, f64::max)
    }

    /// Whether the shares of the ceiling make lines, and so are worth a chart.
    pub fn has_ceiling(&self) -> bool {
        self.steps.len() > 1 && self.bars().any(|bar| bar.of_ceiling.is_some())
    }

    /// What its bars measure. With one step, also how near the last run comes to the ceiling.
    pub fn scale(&self) -> String {
        let scale = self.situation.scale();
        let last_run = self.bars().map(|bar| bar.run).max();
        let bars = self.bars().filter(|bar| Some(bar.run) == last_run);
        let best = bars.filter_map(|bar| bar.of_ceiling).reduce(f64::max);
        match best.filter(|_| !self.has_ceiling()) {
            Some(best) => format!("{scale}; up to {best:.0}% of {}", self.ceiling_name()),
            None => scale.into(),
        }
    }

    pub fn against_ceiling(&self) -> Vec<Series<'_>> {
        let mut lines = IndexMap::<_, Vec<_>>::new();
        for (index, step) in self.steps.iter().enumerate() {
            for bar in &step.bars {
                let points = lines.entry((bar.variant.as_str(), bar.run)).or_default();
                points.push(bar.of_ceiling.map(|percent| [index as f64, percent]));
            }
        }
        let mut all = Vec::new();
        for ((variant, run), points) in lines {
            // No line runs through a case that failed.
            for unbroken in points.split(Option::is_none).filter(|it| !it.is_empty()) {
                let points = unbroken.iter().flatten().copied().collect();
                all.push(Series {
                    variant,
                    run,
                    points,
                });
            }
        }
        all
    }

    /// The percentage that the scale of [`Self::against_ceiling`] must reach.
    pub fn ceiling_top(&self) -> f64 {
        let percentages = self.bars().filter_map(|bar| bar.of_ceiling);
        match percentages.fold(0.0, f64::max) {
            highest @ ..NEAR_CEILING => highest,
            highest => highest.max(100.0),
        }
    }

    /// What 100% stands for.
    pub fn ceiling_name(&self) -> &'static str {
        match self.situation {
            Situation::Buffer => "a copy's speed",
            _ => "the fastest's ceiling",
        }
    }
}

/// Round tick values from zero up to `top`.
pub fn ticks(top: f64) -> Vec<f64> {
    let top = if top.is_normal() { top } else { 1.0 };
    let power = 10f64.powf((top / 6.0).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|m| m * power)
        .into_iter()
        .find(|step| top / step <= 6.0)
        .unwrap_or(10.0 * power);
    (0..=(top / step).min(10.0) as u32)
        .map(|index| f64::from(index) * step)
        .collect()
}
