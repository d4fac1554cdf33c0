//! The runs that the dashboard holds: the one on show, the one that is coming, and a baseline.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::Value;

use crate::model::settings::Settings;
use crate::results::file::Results;
use crate::results::record::CaseRecord;
use crate::results::run_file::RunFile;

/// A run's SPIR-V and ISA are kept up to this many bytes.
const KEPT_BYTES: usize = 128 << 20;

/// A case's code, as far as it got.
#[derive(Clone)]
pub struct Listings {
    pub spirv: Option<Arc<[u32]>>,
    pub isa: Option<Arc<str>>,
}

impl Listings {
    fn bytes(&self) -> usize {
        self.spirv.as_deref().map_or(0, size_of_val) + self.isa.as_deref().map_or(0, str::len)
    }
}

#[derive(Default)]
pub struct Run {
    pub results: Results,
    /// The name of the file that it was opened from.
    pub file: Option<String>,
    /// Whether it was made here, and no results file has all of it.
    pub is_unsaved: bool,
    pub listings: HashMap<String, Listings>,
    bytes: usize,
    /// What the controls selected, if it was made here.
    settings: Option<Settings>,
    has_old_kernels: bool,
}

#[derive(Default)]
pub struct Runs {
    pub shown: Run,
    pub baseline: Option<RunFile>,
    /// Whether the shown run or the baseline is other than when this was last cleared.
    pub has_changed: bool,
    /// Whether every run is written to `--json` as it ends.
    pub are_saved: bool,
    /// The settings of the run under way, unless a file has been opened over it.
    expected: Option<Settings>,
    /// A run that has no case yet, and so doesn't replace the one shown.
    starting: Option<Results>,
    last_good: Option<Run>,
}

impl Runs {
    pub fn expect(&mut self, settings: &Settings) {
        self.expected = Some(settings.clone());
    }

    pub fn start(&mut self, results: Results) {
        self.starting = Some(results);
    }

    fn replace_shown(&mut self, results: Results) {
        let run = Run {
            is_unsaved: !self.are_saved && !results.cases.is_empty(),
            results,
            settings: self.expected.clone(),
            ..Run::default()
        };
        self.last_good = Some(std::mem::replace(&mut self.shown, run));
    }

    pub fn add(&mut self, case: CaseRecord, listings: Listings) {
        if self.expected.is_none() {
            return;
        }
        if let Some(results) = self.starting.take() {
            self.replace_shown(results);
        }
        if self.shown.bytes < KEPT_BYTES {
            self.shown.bytes += listings.bytes();
            self.shown.listings.insert(case.id.clone(), listings);
        }
        self.shown.results.cases.push(case);
        self.shown.is_unsaved = !self.are_saved;
        self.has_changed = true;
    }

    pub fn end(&mut self, results: Option<Results>) {
        match (results, self.last_good.take()) {
            _ if self.expected.is_none() => {}
            (Some(results), Some(_)) => self.shown.results = results,
            (Some(results), None) => self.replace_shown(results),
            (None, Some(last_good)) => self.shown = last_good,
            (None, None) => {}
        }
        (self.expected, self.starting, self.last_good) = (None, None, None);
        self.has_changed = true;
    }

    pub fn open(&mut self, file: RunFile) {
        self.shown = Run {
            results: file.results,
            file: Some(file.name),
            ..Run::default()
        };
        (self.expected, self.has_changed) = (None, true);
    }

    pub fn set_baseline(&mut self, baseline: Option<RunFile>) {
        (self.baseline, self.has_changed) = (baseline, true);
    }

    pub fn outdate_kernels(&mut self) {
        for run in self.last_good.iter_mut().chain([&mut self.shown]) {
            run.has_old_kernels = true;
        }
    }

    /// The flags in which the controls no longer select what the shown run was made with.
    pub fn stale_flags(&self, settings: &Settings) -> Vec<String> {
        let Some(before) = &self.shown.settings else {
            return Vec::new();
        };
        let (before, now) = (values_by_flag(before), values_by_flag(settings));
        let flags: BTreeSet<_> = before.keys().chain(now.keys()).collect();
        let has_changed = |flag: &&String| {
            before.get(*flag) != now.get(*flag) || *flag == "kernel" && self.shown.has_old_kernels
        };
        flags.into_iter().filter(has_changed).cloned().collect()
    }
}

/// The order of a list doesn't change the cases.
fn values_by_flag(settings: &Settings) -> BTreeMap<String, BTreeSet<String>> {
    let values = |value| match value {
        Value::Array(list) => list.iter().map(Value::to_string).collect(),
        single => BTreeSet::from([single.to_string()]),
    };
    let flags = settings.to_map().into_iter();
    flags.map(|(flag, value)| (flag, values(value))).collect()
}
