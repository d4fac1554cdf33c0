//! What a run was made on and of, for the top of each view.

use std::collections::BTreeSet;

use time::OffsetDateTime;

use crate::model::axes::values::{AxisValue, Compiler};
use crate::model::axes::{self, AXES, Axis, Point, count};
use crate::model::outcome::Status;
use crate::model::outcome::notice::CPU_WARNING;
use crate::model::outcome::timing::{Ceilings, if_low};
use crate::model::settings::Mode;
use crate::results::file::{About, Results};
use crate::results::record::CaseRecord;
use crate::text::{self, Width, counted};

/// One line about a run's set-up.
pub struct Fact {
    pub name: &'static str,
    pub value: String,
    pub is_alert: bool,
}

impl Fact {
    fn new(name: &'static str, value: String) -> Self {
        Self {
            name,
            value,
            is_alert: false,
        }
    }

    fn alert(name: &'static str, value: String) -> Self {
        Self {
            name,
            value,
            is_alert: true,
        }
    }
}

pub fn of(about: &About) -> Vec<Fact> {
    let mut facts = Vec::new();
    if let Some(device) = &about.device {
        let name = format!("{} ({}), {}", device.name, device.kind, device.driver);
        facts.push(Fact::new("Device", name));
        if device.is_cpu() && !about.is(Mode::Compile) {
            facts.push(Fact::alert("WARNING", CPU_WARNING.into()));
        }
    }
    if about.is(Mode::Simulate) {
        facts.push(Fact::new("Device", "none: the simulator".into()));
    }
    if !about.tools.is_empty() {
        let tools = about.tools.iter();
        let tools: Vec<_> = tools
            .map(|(name, version)| format!("{name} {version}"))
            .collect();
        facts.push(Fact::new("Tools", tools.join("; ")));
    }
    for ceilings in shown_ceilings(about) {
        let mut line = rates(ceilings);
        if about.ceilings.len() > 1 {
            let size = match ceilings.buffer_bytes {
                bytes @ ..0x100_0000 => format!("{} KiB", bytes >> 10),
                bytes => format!("{} MiB", bytes >> 20),
            };
            line += &format!(" (subgroup {}, {size})", ceilings.subgroup);
        }
        let speeds = ceilings
            .reference_adds_per_second
            .zip(about.best_adds_per_second);
        let clock = speeds.map(|(speed, best)| speed / best);
        line += &text::clock_mark(if_low(clock));
        facts.push(Fact::new("Ceilings", line));
    }
    facts.extend(layer_errors(about).map(|line| Fact::alert("Layer", line)));
    if about.partial {
        let line = "The run ended before its last case.";
        facts.push(Fact::alert("Partial", line.into()));
    }
    facts
}

pub fn layer_errors(about: &About) -> Option<String> {
    let errors = counted(about.layer_errors as usize, "error");
    (about.layer_errors > 0).then(|| format!("The validation layer reported {errors}."))
}

/// Such as `2026-03-14, in subgroup-bench 0.1.0`.
pub fn when(about: &About) -> String {
    let seconds = i64::try_from(about.started_unix).ok();
    let time = seconds.and_then(|seconds| OffsetDateTime::from_unix_timestamp(seconds).ok());
    let date = time.map_or("an unknown date".into(), |time| time.date().to_string());
    format!("{date}, in subgroup-bench {}", about.version)
}

/// Those of these points, with their versions.
pub fn compilers<'a>(about: &About, points: impl Iterator<Item = &'a Point>) -> String {
    let used: BTreeSet<_> = points.map(|point| &point.compiler).collect();
    let version = |name: &str| text::optional(about.tools.get(name));
    let named = used
        .into_iter()
        .map(|name| match Compiler::from_saved(name) {
            Some(Compiler::Glsl) => format!("GLSL by shaderc {}", version("shaderc")),
            Some(Compiler::Wgsl) => format!("WGSL by naga {}", version("naga")),
            _ => format!("{name} {}", version(name)),
        });
    named.collect::<Vec<_>>().join(", ").trim().into()
}

/// Of a sweep of sizes, only those of the largest. The table has the copy at each.
fn shown_ceilings(about: &About) -> impl Iterator<Item = &Ceilings> {
    let is_sweep = about.settings.contains_key("size");
    about.ceilings.iter().filter(move |ceilings| {
        let mut alike = about
            .ceilings
            .iter()
            .filter(|other| other.subgroup == ceilings.subgroup);
        !is_sweep || alike.all(|other| other.buffer_bytes <= ceilings.buffer_bytes)
    })
}

fn rates(ceilings: &Ceilings) -> String {
    let mut parts = Vec::new();
    for (rate, unit) in [
        (ceilings.shuffles_per_second, "G shuffles/s"),
        (Some(ceilings.adds_per_second), "G adds/s"),
        (ceilings.copy_bytes_per_second, "GB/s copied"),
        (Some(ceilings.store_bytes_per_second), "GB/s stored"),
    ] {
        parts.extend(rate.map(|rate| format!("{} {unit}", text::giga(rate))));
    }
    parts.join(", ")
}

/// What all cases have in common with the one at `point`. `sizes` has the elements and the
/// loops of each that ran.
pub fn common_work(
    point: &Point,
    varying: &[Axis],
    sizes: impl Iterator<Item = (u64, u64)>,
) -> String {
    let (elements, loops): (Vec<_>, Vec<_>) = sizes.unzip();
    let mut parts = vec![point.describe(&axes::without(AXES, &[varying, &[Axis::Size]].concat()))];
    parts.extend(range(elements, "element"));
    parts.extend(range(loops, "loop"));
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}

fn range(mut values: Vec<u64>, noun: &str) -> Option<String> {
    values.retain(|&value| value > 0);
    let (&least, &most) = (values.iter().min()?, values.iter().max()?);
    Some(match (least, most) {
        (1, 1) => format!("1 {noun}"),
        _ if least == most => format!("{} {noun}s", count::show(least)),
        _ => format!("{} to {} {noun}s", count::show(least), count::show(most)),
    })
}

pub fn work(cases: &[CaseRecord], varying: &[Axis]) -> Fact {
    let ran = cases.iter().filter(|case| case.status != Status::Skipped);
    let sizes = ran.map(|case| (case.elements, case.loops));
    let work = cases
        .first()
        .map(|first| common_work(&first.point, varying, sizes));
    Fact::new("Work", work.unwrap_or("none".into()))
}

pub fn heading(results: &Results, varying: &[Axis], width: Width) -> String {
    let facts = of(&results.about)
        .into_iter()
        .chain([work(&results.cases, varying)]);
    facts
        .map(|fact| width.wrap(&format!("{:<10}", fact.name), 10, &fact.value))
        .collect()
}
