//! What changed between two runs.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::record::CaseRecord;
use super::results::{About, Results};
use super::rows::{self, Row};
use super::table::{common_work, fitted, with_axes};
use super::text::{self, Grid, counted, optional, wrap};
use crate::measure::stats::{Ratio, Verdict};
use crate::model::axes::Axis;
use crate::model::build::BuildStats;
use crate::model::outcome::Status;

/// A compile time is listed once it has changed by this factor, and by 50 ms.
const COMPILE_CHANGE: f64 = 1.25;

pub struct Comparison<'a> {
    old: &'a Results,
    new: &'a Results,
    threshold: f64,
    before: HashMap<&'a str, &'a CaseRecord>,
    /// The new run's cases that the old one has too.
    common: Vec<CaseRecord>,
}

enum Block {
    List(Vec<String>),
    Table(
        fn(&Comparison, &CaseRecord) -> Option<Vec<String>>,
        &'static [&'static str],
    ),
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a Results, new: &'a Results, threshold: f64) -> Self {
        let before: HashMap<_, _> = old
            .cases
            .iter()
            .map(|case| (case.id.as_str(), case))
            .collect();
        let common = new
            .cases
            .iter()
            .filter(|case| before.contains_key(case.id.as_str()))
            .cloned()
            .collect();
        Self {
            old,
            new,
            threshold,
            before,
            common,
        }
    }

    /// Whether the new run says anything about the old one: its speeds, if it has any.
    pub fn is_meaningful(&self) -> bool {
        let timed = self.old.cases.iter().any(|case| case.speed().is_some());
        self.common.iter().any(|case| {
            if timed {
                self.ratio(case).is_some()
            } else {
                case.status != Status::Skipped
            }
        })
    }

    fn old_case(&self, new: &CaseRecord) -> Option<&'a CaseRecord> {
        self.before.get(new.id.as_str()).copied()
    }

    fn ratio(&self, new: &CaseRecord) -> Option<Ratio> {
        new.ratio_to(self.old_case(new)?, self.threshold)
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.common
            .iter()
            .filter(|case| {
                self.ratio(case)
                    .is_some_and(|ratio| ratio.verdict == verdict)
            })
            .count()
    }

    /// Those that only the new run has count too.
    fn newly_failing(&self) -> impl Iterator<Item = &CaseRecord> {
        let is_new = |case: &CaseRecord| {
            self.old_case(case)
                .is_none_or(|old| old.status != Status::Fail)
        };
        self.new
            .cases
            .iter()
            .filter(move |case| case.status == Status::Fail && is_new(case))
    }

    pub fn regressed(&self) -> bool {
        self.count(Verdict::Slower) > 0 || self.newly_failing().next().is_some()
    }

    fn speed_cells(&self, new: &CaseRecord) -> Option<Vec<String>> {
        let (before, after, ratio) = (self.old_case(new)?.speed()?, new.speed()?, self.ratio(new)?);
        let percent = |ratio: f64| format!("{:+.1}%", (ratio - 1.0) * 100.0);
        let interval = format!("{} to {}", percent(ratio.low), percent(ratio.high));
        Some(vec![
            text::giga(before.value),
            text::giga(after.value),
            percent(ratio.value),
            interval,
            ratio.verdict.to_string(),
        ])
    }

    fn build_cells(&self, new: &CaseRecord) -> Option<Vec<String>> {
        let old = self.old_case(new)?;
        let (a, b) = (old.build?, new.build?);
        let (least, most) = (
            a.total_ms().min(b.total_ms()),
            a.total_ms().max(b.total_ms()),
        );
        let changed = old.spirv_sha256 != new.spirv_sha256;
        let cells = |build: BuildStats| {
            (
                build.after.bytes.to_string(),
                format!("{:.0}", build.total_ms()),
            )
        };
        let ((bytes_a, ms_a), (bytes_b, ms_b)) = (cells(a), cells(b));
        let code = if old.form != new.form {
            "other form"
        } else if changed {
            "changed"
        } else {
            "same"
        };
        (changed || a.after != b.after || most > least * COMPILE_CHANGE && most - least > 50.0)
            .then(|| vec![bytes_a, bytes_b, ms_a, ms_b, code.into()])
    }

    fn status_changes(&self) -> Vec<String> {
        let change = |new: &CaseRecord| {
            let was = self.old_case(new).map(|old| old.status);
            let reason = optional(new.reason.as_ref().map(|reason| format!(": {reason}")));
            (was.is_some_and(|was| was != new.status)
                || was.is_none() && new.status == Status::Fail)
                .then(|| {
                    format!(
                        "{}: {} -> {}{reason}",
                        new.id,
                        was.map_or("absent".into(), |was| was.to_string()),
                        new.status
                    )
                })
        };
        self.new.cases.iter().filter_map(change).collect()
    }

    fn setup_changes(&self) -> Vec<String> {
        let (old, new) = (setup(&self.old.about), setup(&self.new.about));
        let show = |value: Option<&String>| value.map_or("not set", String::as_str).to_owned();
        let names: BTreeSet<_> = old
            .keys()
            .chain(new.keys())
            .filter(|&name| old.get(name) != new.get(name))
            .collect();
        let mut changes: Vec<_> = names
            .into_iter()
            .map(|name| format!("{name}: {} -> {}", show(old.get(name)), show(new.get(name))))
            .collect();
        let resized = |new: &&CaseRecord| {
            self.ratio(new).is_some()
                && self
                    .old_case(new)
                    .is_some_and(|old| (old.elements, old.loops) != (new.elements, new.loops))
        };
        match self.common.iter().filter(resized).count() {
            0 => {}
            cases => changes.push(format!(
                "{} ran with other loops or elements, and are compared by throughput",
                counted(cases, "case")
            )),
        }
        changes
    }

    fn summary(&self) -> String {
        let counts = [
            Verdict::Slower,
            Verdict::Faster,
            Verdict::Same,
            Verdict::TooNoisy,
        ]
        .map(|verdict| self.count(verdict));
        let [slower, faster, same, noisy] = counts;
        let failing = self.newly_failing().count();
        if counts == [0; 4] {
            return format!("No case has timings in both runs. {failing} newly failing.");
        }
        let threshold = (self.threshold * 1e6).round() / 1e4;
        format!(
            "{slower} slower, {faster} faster, {same} the same and {noisy} too noisy to say, at a threshold of {threshold}%. {failing} newly failing."
        )
    }

    pub fn render(&self, markdown: bool) -> String {
        let only_in = |these: &Results, those: &Results| {
            let ids: HashSet<_> = those.cases.iter().map(|case| &case.id).collect();
            Block::List(
                these
                    .cases
                    .iter()
                    .filter(|case| !ids.contains(&case.id))
                    .map(|case| case.id.clone())
                    .collect(),
            )
        };
        let device = |results: &Results| {
            results
                .about
                .device
                .as_ref()
                .map(|device| format!("{}, {}", device.name, device.driver))
        };
        let axes = rows::varying(self.common.iter().map(|case| &case.point));
        let runs = [
            ("old", device(self.old)),
            ("new", device(self.new)),
            (
                "work",
                (!self.common.is_empty()).then(|| common_work(&self.common, &axes)),
            ),
        ];
        let blocks = [
            (
                "Runs",
                Block::List(
                    runs.into_iter()
                        .filter_map(|(name, value)| Some(format!("{name}: {}", value?)))
                        .collect(),
                ),
            ),
            (
                "What differs in the set-up",
                Block::List(self.setup_changes()),
            ),
            (
                "Speed, in G elements/s",
                Block::Table(
                    |c, case| c.speed_cells(case),
                    &["variant", "old", "new", "change", "95% interval", "verdict"],
                ),
            ),
            (
                "SPIR-V size and compile time",
                Block::Table(
                    |c, case| c.build_cells(case),
                    &[
                        "variant",
                        "old bytes",
                        "new bytes",
                        "old ms",
                        "new ms",
                        "SPIR-V",
                    ],
                ),
            ),
            ("Changes of status", Block::List(self.status_changes())),
            ("Only in the old run", only_in(self.old, self.new)),
            ("Only in the new run", only_in(self.new, self.old)),
        ];
        let mut text = String::new();
        for (title, block) in blocks {
            let body: String = match block {
                Block::List(lines) if markdown => lines
                    .iter()
                    .map(|line| format!("- {}\n", text::markdown(line)))
                    .collect(),
                Block::List(lines) => lines.iter().map(|line| wrap("  ", 4, line)).collect(),
                Block::Table(cells, columns) => self.table(cells, columns, &axes, markdown),
            };
            if !body.is_empty() {
                text += &if markdown {
                    format!("### {title}\n\n{body}\n")
                } else {
                    format!("{title}\n{body}\n")
                };
            }
        }
        text + &wrap("", 0, &self.summary())
    }

    fn table(
        &self,
        cells: fn(&Comparison, &CaseRecord) -> Option<Vec<String>>,
        columns: &[&str],
        axes: &[Axis],
        markdown: bool,
    ) -> String {
        let listed = self
            .common
            .iter()
            .filter(|case| cells(self, case).is_some());
        let rows: Vec<_> = listed
            .map(|case| Row {
                cases: vec![case],
                timed: Vec::new(),
            })
            .collect();
        let grid = |rows: &[&Row], axes: &[Axis]| {
            let line = |case: &CaseRecord| {
                [
                    case.point.values(axes),
                    vec![case.variant.clone()],
                    cells(self, case).unwrap_or_default(),
                ]
                .concat()
            };
            Grid {
                rows: rows.iter().map(|row| line(row.cases[0])).collect(),
                ..with_axes(axes, columns)
            }
        };
        match (rows.is_empty(), markdown) {
            (true, _) => String::new(),
            (_, true) => grid(&rows.iter().collect::<Vec<_>>(), axes).markdown(),
            _ => fitted(&rows, axes, grid),
        }
    }
}

fn setup(about: &About) -> BTreeMap<String, String> {
    let mut facts = about.tools.clone();
    if let Some(device) = &about.device {
        let parts = [
            ("device", &device.name),
            ("driver", &device.driver),
            ("device type", &device.kind),
            ("Vulkan", &device.api_version),
        ];
        facts.extend(parts.map(|(name, value)| (name.to_owned(), value.clone())));
    }
    facts.extend(
        [("subgroup-bench", &about.version), ("mode", &about.mode)]
            .map(|(name, value)| (name.to_owned(), value.clone())),
    );
    facts.extend(
        about
            .partial
            .then(|| ("ended early".to_owned(), "yes".to_owned())),
    );
    facts.extend(about.settings.iter().map(|(name, value)| {
        (
            format!("--{name}"),
            value.to_string().replace(['"', '[', ']'], ""),
        )
    }));
    facts
}
