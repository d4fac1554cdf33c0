//! A comparison as text for a terminal, or as Markdown.

use std::collections::{BTreeMap, BTreeSet};

use crate::measure::stats::Verdict;
use crate::model::axes::values::Active;
use crate::model::axes::{Axis, Point};
use crate::model::outcome::Status;
use crate::model::outcome::notice::CPU_WARNING;
use crate::results::change::Finding;
use crate::results::compare::{Diff, OtherChange, Pair};
use crate::results::file::{About, Device};
use crate::results::rows;
use crate::text::{self, Width, counted, optional};
use crate::view::facts::common_work;
use crate::view::figures;
use crate::view::grid::{self, Grid, HasPoint};

/// A compile time is listed once it has changed by this factor, and by this much.
const COMPILE_FACTOR: f64 = 1.25;
const COMPILE_MS: f64 = 50.0;

impl HasPoint for &Pair<'_> {
    fn point(&self) -> &Point {
        &self.new.point
    }
}

pub fn render(diff: &Diff, markdown: bool, width: Width) -> String {
    let axes = rows::varying(diff.common().map(|pair| &pair.new.point));
    let mut page = Page {
        text: String::new(),
        markdown,
        width: if markdown { Width::USUAL } else { width },
    };
    page.list("Runs", runs(diff, &axes));
    page.list("What differs in the set-up", setup_changes(diff));
    let pairs = &diff.pairs;
    let columns = [
        "variant",
        "old",
        "new",
        "change",
        "device",
        "95% interval",
        "verdict",
    ];
    page.table(
        "Speed, in G elements/s",
        pairs,
        &axes,
        &columns,
        speed_cells,
    );
    page.list(
        "Changes in latency, once and cold",
        diff.other_changes.iter().map(other_change),
    );
    let columns = [
        "variant",
        "old bytes",
        "new bytes",
        "old ms",
        "new ms",
        "SPIR-V",
    ];
    page.table(
        "SPIR-V size and compile time",
        pairs,
        &axes,
        &columns,
        build_cells,
    );
    page.list("Changes of status", pairs.iter().filter_map(status_change));
    page.list(
        "Only in the old run",
        diff.missing.iter().map(|case| case.id.to_string()),
    );
    let added = pairs.iter().filter(|pair| pair.old.is_none());
    page.list(
        "Only in the new run",
        added.map(|pair| pair.new.id.to_string()),
    );
    page.text + &page.width.wrap("", 0, &summary(diff))
}

struct Page {
    text: String,
    markdown: bool,
    width: Width,
}

impl Page {
    fn section(&mut self, title: &str, body: &str) {
        match (body.is_empty(), self.markdown) {
            (true, _) => {}
            (_, true) => self.text.extend(["### ", title, "\n\n", body, "\n"]),
            (_, false) => self.text.extend([title, "\n", body, "\n"]),
        }
    }

    fn list(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        let mut body = String::new();
        for line in lines {
            body += &if self.markdown {
                format!("- {}\n", text::markdown(&line))
            } else {
                self.width.wrap("  ", 4, &line)
            };
        }
        self.section(title, &body);
    }

    /// A row for each pair that has cells.
    fn table(
        &mut self,
        title: &str,
        pairs: &[Pair],
        axes: &[Axis],
        columns: &[&str],
        cells: Cells,
    ) {
        let listed: Vec<_> = pairs.iter().filter(|pair| cells(pair).is_some()).collect();
        if listed.is_empty() {
            return;
        }
        let body = if self.markdown {
            grid_of(listed, axes, columns, cells)
                .without_empty_columns()
                .markdown()
        } else {
            grid::fitted(&listed, axes, self.width, |pairs, axes| {
                grid_of(pairs.iter().map(|&&pair| pair), axes, columns, cells)
            })
        };
        self.section(title, &body);
    }
}

type Cells = fn(&Pair) -> Option<Vec<String>>;

fn grid_of<'a>(
    pairs: impl IntoIterator<Item = &'a Pair<'a>>,
    axes: &[Axis],
    columns: &[&str],
    cells: Cells,
) -> Grid {
    let mut grid = Grid::new(axes, columns);
    for pair in pairs {
        let mut row = pair.new.point.values(axes);
        row.push(pair.new.variant.to_string());
        row.extend(cells(pair).unwrap_or_default());
        grid.push(row);
    }
    grid
}

fn percent(ratio: f64) -> String {
    format!("{:+.1}%", (ratio - 1.0) * 100.0)
}

fn speed_cells(pair: &Pair) -> Option<Vec<String>> {
    let change = pair.change?;
    let ratio = change.ratio;
    Some(vec![
        text::giga(pair.old?.rate?.speed.value),
        text::giga(pair.new.rate?.speed.value),
        percent(ratio.value),
        optional(change.device.map(percent)),
        format!("{} to {}", percent(ratio.low), percent(ratio.high)),
        change.finding.to_string(),
    ])
}

fn other_change(other: &OtherChange) -> String {
    let (id, situation, change) = (&other.case.id, other.situation, other.change);
    let ratio = figures::interval(&change.ratio);
    format!(
        "{id}: {situation} is {}, at {ratio} the speed",
        change.finding
    )
}

fn build_cells(pair: &Pair) -> Option<Vec<String>> {
    let (old, new) = (pair.old?.kernel.as_ref()?, pair.new.kernel.as_ref()?);
    let (least, most) = (
        old.build_ms.min(new.build_ms),
        old.build_ms.max(new.build_ms),
    );
    let time_changed = most > least * COMPILE_FACTOR && most - least > COMPILE_MS;
    let code_changed = old.sha256 != new.sha256;
    if !code_changed && old.size == new.size && !time_changed {
        return None;
    }
    let code = match (old.form != new.form, code_changed) {
        (true, _) => "other form",
        (_, true) => "changed",
        _ => "same",
    };
    Some(vec![
        old.size.bytes.to_string(),
        new.size.bytes.to_string(),
        format!("{:.0}", old.build_ms),
        format!("{:.0}", new.build_ms),
        code.into(),
    ])
}

fn status_change(pair: &Pair) -> Option<String> {
    let new = pair.new;
    let was = match pair.old {
        Some(old) if old.status != new.status => old.status.to_string(),
        None if new.status == Status::Fail || new.is_error => "absent".into(),
        _ => return None,
    };
    let change = format!("{}: {was} -> {}", new.id, new.status);
    Some(match &new.reason {
        Some(reason) => format!("{change}: {reason}"),
        None => change,
    })
}

fn runs(diff: &Diff, varying: &[Axis]) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, run) in [("old", diff.old), ("new", diff.new)] {
        if let Some(device) = &run.about.device {
            lines.push(format!("{name}: {}, {}", device.name, device.driver));
        }
    }
    let mut devices = [diff.old, diff.new]
        .into_iter()
        .flat_map(|run| &run.about.device);
    if devices.any(Device::is_cpu) && diff.pairs.iter().any(|pair| pair.change.is_some()) {
        lines.push(CPU_WARNING.into());
    }
    if let Some(first) = diff.common().next() {
        let ran = diff
            .common()
            .filter(|pair| pair.new.status != Status::Skipped);
        let sizes = ran.map(|pair| (pair.new.elements, pair.new.loops));
        lines.push(format!(
            "work: {}",
            common_work(&first.new.point, varying, sizes)
        ));
    }
    lines
}

fn setup_changes(diff: &Diff) -> Vec<String> {
    let (old, new) = (setup(&diff.old.about), setup(&diff.new.about));
    let mut changes = Vec::new();
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let [before, after] =
            [&old, &new].map(|facts| facts.get(name).map_or("not set", String::as_str));
        if before != after {
            changes.push(format!("{name}: {before} -> {after}"));
        }
    }
    let resized = diff.pairs.iter().filter(|pair| {
        let size = (pair.new.elements, pair.new.loops);
        pair.change.is_some()
            && pair
                .old
                .is_some_and(|old| (old.elements, old.loops) != size)
    });
    match resized.count() {
        0 => {}
        cases => changes.push(format!(
            "{} ran with other loops or elements, and are compared by throughput",
            counted(cases, "case")
        )),
    }
    changes
}

fn setup(about: &About) -> BTreeMap<String, String> {
    let mut facts = about.tools.clone();
    if let Some(device) = &about.device {
        facts.insert("device".into(), device.name.clone());
        facts.insert("driver".into(), device.driver.clone());
        facts.insert("device type".into(), device.kind.clone());
        facts.insert("Vulkan".into(), device.api_version.clone());
    }
    facts.insert("subgroup-bench".into(), about.version.clone());
    facts.insert("mode".into(), about.mode.clone());
    if about.partial {
        facts.insert("ended early".into(), "yes".into());
    }
    if about.layer_errors > 0 {
        facts.insert("layer errors".into(), about.layer_errors.to_string());
    }
    // What a run from before that axis stands for.
    facts.insert("--active".into(), Active::All.to_string());
    for (name, value) in &about.settings {
        let value = value.to_string().replace(['"', '[', ']'], "");
        facts.insert(format!("--{name}"), value);
    }
    facts
}

fn summary(diff: &Diff) -> String {
    let counts = [
        Verdict::Slower,
        Verdict::Faster,
        Verdict::Same,
        Verdict::TooNoisy,
    ]
    .map(|verdict| diff.count(verdict));
    let [slower, faster, same, undecided] = counts;
    let noisy = diff.found(Finding::TooNoisy);
    let threshold = (diff.options.threshold * 1e6).round() / 1e4;
    let mut text = match counts {
        [0, 0, 0, 0] => "No case has timings in both runs.".to_owned(),
        _ => format!(
            "{slower} slower, {faster} faster, {same} the same and {noisy} too noisy to say, \
             at a threshold of {threshold}%."
        ),
    };
    for (finding, why) in [
        (Finding::DeviceSlowed, "the whole device slowed"),
        (Finding::DeviceSpedUp, "the whole device sped up"),
        (Finding::LowClock, "a run couldn't hold the device's speed"),
        (
            Finding::SharedDevice,
            "another program was using the device",
        ),
    ] {
        if let cases @ 1.. = diff.found(finding) {
            text += &format!(" No verdict on {cases} more, since {why}.");
        }
    }
    if let traded @ 1.. = diff.found(Finding::Traded) {
        text += &format!(
            " Among the same, {} took another schedule, which trades speed in the caches against speed cold.",
            counted(traded, "case")
        );
    }
    if let slower @ 1.. = diff.otherwise_slower() {
        text += &format!(
            " Latency, once or cold got slower {}.",
            counted(slower, "time")
        );
    }
    if let unmatched @ 1.. = diff.unmatched_figures() {
        text += &format!(
            " No verdict on {} that the new run lacks, or took over other elements.",
            counted(unmatched, "other figure")
        );
    }
    text += &format!(" {} newly failing.", diff.newly_failing());
    if let errors @ 1.. = diff.new_errors() {
        text += &format!(" {errors} newly in error.");
    }
    if let skipped @ 1.. = diff.newly_skipped() {
        text += &format!(" {skipped} newly skipped.");
    }
    if let cut_off @ 1.. = diff.cut_off() {
        text += &format!(" {cut_off} missing from a run that ended early.");
    }
    if diff.upset_the_layer() {
        text += " The validation layer reported errors in the new run.";
    }
    if diff.options.strict {
        let (absent, skipped) = (diff.absent(), diff.skipped());
        text += &format!(
            " --strict counts {absent} missing, {skipped} skipped and {undecided} with no verdict."
        );
    }
    text
}
