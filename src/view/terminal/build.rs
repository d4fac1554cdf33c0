//! What the shader builds cost, and how that grows with shader size.

use crate::model::axes::{self, AXES, Axis};
use crate::model::program::build::{BuildStats, BuildTotals};
use crate::results::file::Results;
use crate::results::group::group_by;
use crate::results::record::CaseRecord;
use crate::results::rows::{self, Row};
use crate::text::{Width, counted, optional};
use crate::view::facts::heading;
use crate::view::grid::{Grid, fitted};
use crate::view::problems;

/// An exponent above this is worse than linear, and not just noise.
const LINEAR: f64 = 1.2;

pub fn render(results: &Results, width: Width) -> String {
    let (axes, rows) = (results.varying_axes(), rows::rows(&results.cases));
    let mut parts = vec![heading(results, &axes, width)];
    if results.cases.iter().any(|case| case.build.is_some()) {
        parts.push(
            width.wrap("", 0, "Times in ms; sizes before and after the optimizer")
                + &fitted(&rows, &axes, width, each_kernel),
        );
    }
    if results.cases.iter().any(|case| case.pipeline_ms.is_some()) {
        let title = "Pipelines: the time in ms, and the driver's statistics; --json has them all";
        parts.push(width.wrap("", 0, title) + &fitted(&rows, &axes, width, each_pipeline));
    }
    parts.extend([
        growth(&results.cases, &axes, width),
        problems::render(results, width) + &width.wrap("", 0, &totals(&results.about.build)),
    ]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub fn totals(build: &BuildTotals) -> String {
    format!(
        "Built {} in {:.2} s: {} from the cache, {}.",
        counted(build.kernels as usize, "kernel"),
        build.seconds,
        build.from_cache,
        counted(build.front_end_runs as usize, "front-end run")
    )
}

fn each_kernel(rows: &[&Row], axes: &[Axis]) -> Grid {
    let mut grid = Grid::new(
        axes,
        &[
            "variant",
            "front end",
            "optimizer",
            "instructions",
            "bytes",
            "from",
        ],
    );
    for case in rows.iter().flat_map(|row| &row.cases) {
        let Some(build) = case.build else { continue };
        let mut cells = case.point.values(axes);
        cells.extend([
            case.variant.clone(),
            format!("{:.0}", build.front_end_ms),
            format!("{:.0}", build.optimize_ms),
            format!(
                "{:>5} > {:>5}",
                build.before.instructions, build.after.instructions
            ),
            format!("{:>6} > {:>6}", build.before.bytes, build.after.bytes),
            optional(
                build
                    .cached
                    .then_some("cache")
                    .or(build.front_end_shared.then_some("shared")),
            ),
        ]);
        grid.push(cells);
    }
    grid
}

fn each_pipeline(rows: &[&Row], axes: &[Axis]) -> Grid {
    type Statistic = (&'static str, fn(&CaseRecord) -> Option<u64>);
    let mut statistics: Vec<Statistic> = vec![
        ("registers", CaseRecord::registers),
        ("instructions", CaseRecord::machine_instructions),
        ("code bytes", CaseRecord::code_bytes),
    ];
    let cases = rows.iter().flat_map(|row| &row.cases);
    statistics.retain(|(_, of)| cases.clone().any(|case| of(case).is_some()));
    let mut headings = vec!["variant", "time"];
    headings.extend(statistics.iter().map(|(name, _)| name));
    let mut grid = Grid::new(axes, &headings);
    for case in cases {
        let Some(ms) = case.pipeline_ms else { continue };
        let mut cells = case.point.values(axes);
        cells.extend([case.variant.clone(), format!("{ms:.0}")]);
        cells.extend(statistics.iter().map(|(_, of)| optional(of(case))));
        grid.push(cells);
    }
    grid
}

/// The slope of log time against log size, by least squares. None over too narrow a range.
pub fn exponent(points: &[(f64, f64)]) -> Option<f64> {
    let logs: Vec<_> = points
        .iter()
        .map(|(size, ms)| (size.ln(), ms.max(0.01).ln()))
        .collect();
    let mean =
        |pick: fn(&(f64, f64)) -> f64| logs.iter().map(pick).sum::<f64>() / logs.len() as f64;
    let (mean_x, mean_y) = (mean(|point| point.0), mean(|point| point.1));
    let spread: f64 = logs.iter().map(|(x, _)| (x - mean_x).powi(2)).sum();
    (spread > 0.05).then(|| {
        logs.iter()
            .map(|(x, y)| (x - mean_x) * (y - mean_y))
            .sum::<f64>()
            / spread
    })
}

fn growth(cases: &[CaseRecord], varying: &[Axis], width: Width) -> String {
    type Stage = (&'static str, fn(&BuildStats) -> f64);
    let stages: [Stage; 3] = [
        ("front end", |b| b.front_end_ms),
        ("optimizer", |b| b.optimize_ms),
        ("total", BuildStats::total_ms),
    ];
    let (others, shown) = (
        axes::without(AXES, &[Axis::Items]),
        axes::without(varying, &[Axis::Items]),
    );
    let sweeps = group_by(cases, |case| (case.point.values(&others), &case.variant));
    let sweeps: Vec<_> = sweeps
        .into_iter()
        .map(|cases| Row {
            cases,
            timed: Vec::new(),
        })
        .collect();
    let fit = |sweep: &Row, (_, ms): Stage| {
        let builds = sweep.cases.iter().filter_map(|case| case.build.as_ref());
        exponent(
            &builds
                .map(|build| (build.after.bytes as f64, ms(build)))
                .collect::<Vec<_>>(),
        )
    };
    let sweeps: Vec<_> = sweeps
        .into_iter()
        .filter(|sweep| fit(sweep, stages[0]).is_some())
        .collect();
    if sweeps.is_empty() {
        return String::new();
    }
    let table = fitted(&sweeps, &shown, width, |sweeps, axes| {
        let mut grid = Grid::new(
            axes,
            &[
                "variant",
                "front end",
                "optimizer",
                "total",
                "worse than linear",
            ],
        );
        for sweep in sweeps {
            let exponents = stages.map(|stage| fit(sweep, stage).unwrap_or(0.0));
            let steep: Vec<_> = stages
                .iter()
                .zip(exponents)
                .filter(|&(_, k)| k > LINEAR)
                .map(|((name, _), _)| *name)
                .collect();
            let mut cells = sweep.point().values(axes);
            cells.push(sweep.cases[0].variant.clone());
            cells.extend(exponents.map(|k| format!("{k:.2}")));
            cells.push(steep.join(", "));
            grid.push(cells);
        }
        grid
    });
    width.wrap(
        "",
        0,
        &format!(
            "Growth over --items: time goes as SPIR-V size to this power; above {LINEAR} is flagged"
        ),
    ) + &table
}
