//! The results file. Fields are only ever added, each with a default, so old files open as they are.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::error::bad_input;
use crate::files::{self, MIB};
use crate::measure::ceiling::{Bound, Ceilings};
use crate::measure::sampler::Stop;
use crate::measure::stats::{Ratio, Speed, Summary};
use crate::model::axes::{Axis, Point};
use crate::model::build::BuildStats;
use crate::model::build::BuildTotals;

pub const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 512 * MIB;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    #[serde(flatten)]
    pub about: About,
    pub cases: Vec<CaseRecord>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub version: String,
    /// `time`, `validate`, `capture` or `compile`.
    pub mode: String,
    /// True from the start of a run until its last case is done.
    pub partial: bool,
    pub started_unix: u64,
    pub command_line: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<Device>,
    pub tools: BTreeMap<String, String>,
    pub settings: serde_json::Map<String, serde_json::Value>,
    pub build: BuildTotals,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ceilings: Vec<Ceilings>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Device {
    pub name: String,
    pub driver: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub api_version: String,
    /// The widths that were counted.
    pub subgroup_sizes: Vec<u32>,
}

impl Device {
    pub fn is_cpu(&self) -> bool {
        self.kind == "cpu"
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Fail,
    Pass,
    #[default]
    Skipped,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseRecord {
    pub id: String,
    #[serde(flatten)]
    pub point: Point,
    pub variant: String,
    pub elements: u64,
    pub loops: u64,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The tuned form that ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// `NAME=VALUE` for each define that selects this scan from the library.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defines: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spirv_sha256: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<BuildStats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipeline_ms: Option<f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub pipeline_statistics: BTreeMap<String, u64>,
    /// Of the whole output, in hexadecimal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checksum: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub samples_ns: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_ns: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval_ns: Option<[u64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements_per_second: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warmups: Option<u32>,
    /// The part of a dispatch that doesn't grow with the loops, as calibration estimated it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed_ns: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Stop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speedup: Option<Speedup>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ceiling: Option<Bound>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speedup {
    pub over: String,
    pub ratio: Ratio,
}

impl CaseRecord {
    pub fn summary(&self) -> Option<Summary> {
        Summary::of(&self.samples_ns).filter(|_| self.status == Status::Pass)
    }

    /// Elements a second, always from the raw samples.
    pub fn speed(&self) -> Option<Speed> {
        let work = self.elements as f64 * self.loops as f64;
        self.summary()
            .filter(|_| work > 0.0)
            .map(|times| Speed::of(work, &times))
    }

    /// Stores samples, and the figures that follow from them for readers of the file.
    pub fn set_samples(&mut self, samples_ns: Vec<u64>) {
        self.samples_ns = samples_ns;
        let Some(times) = self.summary() else { return };
        self.median_ns = Some(times.median.round() as u64);
        self.interval_ns = Some([times.low as u64, times.high as u64]);
        self.elements_per_second = self.speed().map(|speed| speed.value);
        self.warnings.extend(times.warnings());
    }

    pub fn end(&mut self, status: Status, reason: impl ToString) {
        (self.status, self.reason) = (status, Some(reason.to_string()));
    }

    pub fn fixed_share(&self) -> Option<f64> {
        Some((self.fixed_ns? as f64 / self.summary()?.median).min(1.0))
    }

    /// How many times as fast this is as the same case in another run. Other loop counts spread
    /// the fixed cost differently, and the interval grows by as much as that could explain.
    pub fn ratio_to(&self, old: &Self, threshold: f64) -> Option<Ratio> {
        let shares = self
            .fixed_share()
            .zip(old.fixed_share())
            .filter(|_| self.loops != old.loops);
        let slack = shares.map_or(1.0, |(a, b)| {
            (1.0 - a.min(b)).max(0.01) / (1.0 - a.max(b)).max(0.01)
        });
        let new = self.speed()?;
        Some(Ratio::of(
            &Speed {
                low: new.low / slack,
                high: new.high * slack,
                ..new
            },
            &old.speed()?,
            threshold,
        ))
    }

    pub fn ceiling_share(&self) -> Option<f64> {
        Some(self.speed()?.value / self.ceiling.as_ref()?.elements_per_second)
    }

    /// Drivers name their statistics as they like. These are NVIDIA's, AMD's and Mesa's names.
    fn statistic(&self, names: &[&str]) -> Option<u64> {
        let named = |name: &str| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        self.pipeline_statistics
            .iter()
            .find_map(|(name, &value)| named(name).then_some(value))
    }

    pub fn registers(&self) -> Option<u64> {
        self.statistic(&["Register Count", "VGPRs", "numUsedVgprs", "Number of GPRs"])
    }

    pub fn code_bytes(&self) -> Option<u64> {
        self.statistic(&["Binary Size", "Code size"])
    }
}

impl Results {
    pub fn varying_axes(&self) -> Vec<Axis> {
        super::rows::varying(self.cases.iter().map(|case| &case.point))
    }

    pub fn count(&self, status: Status) -> usize {
        self.cases
            .iter()
            .filter(|case| case.status == status)
            .count()
    }

    /// Whether any case passed or failed.
    pub fn has_findings(&self) -> bool {
        self.cases.iter().any(|case| case.status != Status::Skipped)
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn load(path: &Path) -> Result<Self> {
        let text = files::read_text(path, "results file", MAX_BYTES)?;
        Self::from_json(&text)
            .map_err(|why| bad_input(format!("results file {}: {why}", path.display())))
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let malformed = |error| format!("not what --json writes: {error}");
        // The version first, since a newer format may not parse as this one.
        match serde_json::from_str::<Versioned>(text)
            .map_err(malformed)?
            .format
        {
            FORMAT => {}
            other => {
                return Err(format!(
                    "it has format {other}, and this version reads format {FORMAT}"
                ));
            }
        }
        let results: Self = serde_json::from_str(text).map_err(malformed)?;
        let mut ids = HashSet::new();
        match results
            .cases
            .iter()
            .position(|case| case.id.is_empty() || !ids.insert(&case.id))
        {
            Some(index) => Err(format!("case {} has no id of its own", index + 1)),
            None => Ok(results),
        }
    }
}
