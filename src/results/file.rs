//! The results file. Fields are only ever added, each with a default, so old files still open.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use super::record::CaseRecord;
use crate::error::bad_input;
use crate::files::{self, MIB};
use crate::model::axes::{Axis, Point};
use crate::model::device::Kind;
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::Status;
use crate::model::outcome::timing::Ceilings;
use crate::model::program::build::BuildTotals;
use crate::model::settings::Mode;
use crate::text::printable;

pub const FORMAT: u32 = 1;
pub const MAX_BYTES: u64 = 512 * MIB;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results<Case = CaseRecord> {
    #[serde(deserialize_with = "known_format")]
    pub format: u32,
    #[serde(flatten)]
    pub about: About,
    pub cases: Vec<Case>,
}

/// It comes first in a file, so a newer format is named before the rest can fail to parse.
fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(serde::de::Error::custom(format!(
            "it has format {other}, and this version reads format {FORMAT}"
        ))),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub version: String,
    /// `time`, `validate`, `capture`, `compile` or `simulate`.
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
    /// The reference kernel at its fastest, which each case's `clock` is a share of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_adds_per_second: Option<f64>,
    /// The distinct errors that the validation layer reported.
    #[serde(skip_serializing_if = "is_zero")]
    pub layer_errors: u64,
}

impl About {
    pub fn is(&self, mode: Mode) -> bool {
        self.mode == mode.to_string()
    }

    /// What became of a case with the status `pass`.
    pub fn word_for_pass(&self) -> &'static str {
        if self.is(Mode::Compile) {
            "built"
        } else {
            "passed"
        }
    }

    /// Whether both ran on one model of device, whatever the driver.
    pub fn has_device_of(&self, other: &Self) -> bool {
        let devices = self.device.as_ref().zip(other.device.as_ref());
        devices.is_some_and(|(own, other)| own.name == other.name)
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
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
    pub fn of(device: &DeviceInfo) -> Self {
        Self {
            name: device.id.name.clone(),
            driver: device.id.driver.clone(),
            kind: device.limits.kind.to_string(),
            api_version: device.api_version.clone(),
            subgroup_sizes: device.limits.subgroup_sizes(),
        }
    }

    /// Its name and its driver.
    pub fn label(&self) -> String {
        printable(&format!("{}, {}", self.name, self.driver))
    }

    pub fn is_cpu(&self) -> bool {
        self.kind == Kind::Cpu.to_string()
    }
}

impl Results {
    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.cases.iter().map(|case| &case.point)
    }

    pub fn varying_axes(&self) -> Vec<Axis> {
        super::rows::varying(self.points())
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
}

pub trait HasId {
    fn id(&self) -> &str;
}

impl HasId for CaseRecord {
    fn id(&self) -> &str {
        &self.id
    }
}

impl<Case: DeserializeOwned + HasId> Results<Case> {
    /// Reads as it goes, so that only the cases take memory.
    pub fn load(path: &Path) -> Result<Self> {
        let text = files::open_text(path, "results file", MAX_BYTES)?;
        Self::from_json(text)
            .map_err(|why| bad_input(format!("results file {}: {why}", path.display())))
    }

    pub fn from_json(text: impl Read) -> Result<Self, String> {
        let mut results: Self = serde_json::from_reader(BufReader::new(text)).map_err(|error| {
            if error.is_io() {
                io::Error::from(error).to_string()
            } else {
                format!("not what --json writes: {error}")
            }
        })?;
        results.cases.shrink_to_fit();
        let mut ids = HashSet::new();
        match results
            .cases
            .iter()
            .position(|case| case.id().is_empty() || !ids.insert(case.id()))
        {
            Some(index) => Err(format!("case {} has no id of its own", index + 1)),
            None => Ok(results),
        }
    }
}
