//! What to run. Each field is a flag, a config key and a field of the saved settings.

use std::path::PathBuf;
use std::str::FromStr;

use serde::Serialize;
use serde_json::Value;

use super::axes::filter::Filter;
use super::axes::values::{Tune, Variant};
use super::axes::{Axes, MAX_ELEMENTS, count};
use super::case::saved::SavedRun;
use super::device::dialect::Dialect;
use super::device::info::WantedDevice;
use super::program::assumption::Assumption;
use crate::text::is_name;

pub const MAX_LOOPS: u32 = 1 << 30;
/// The flags that are given once for each value, and may have none.
pub const REPEATED: [&str; 5] = ["kernel", "include", "define", "set", "always"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    Time,
    Validate,
    Capture,
    Compile,
    Simulate,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize)]
#[serde(rename_all = "kebab-case")]
#[command(next_help_heading = "Axes (comma-separated lists; a run is their product)")]
pub struct Settings {
    #[command(flatten)]
    #[serde(flatten)]
    pub axes: Axes,
    /// How lanes are combined [default: all]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    pub variant: Vec<Variant>,
    /// With one, the run is its cases, and the axes only narrow them.
    #[arg(skip)]
    pub from: Option<SavedRun>,

    /// Your own scan, in HLSL, GLSL, Slang or WGSL, run as one more variant (repeatable)
    #[arg(long, value_name = "FILE", help_heading = "Your kernels")]
    pub kernel: Vec<PathBuf>,
    /// A folder to look in for what a kernel file includes (repeatable)
    #[arg(long, value_name = "DIR", help_heading = "Your kernels")]
    pub include: Vec<PathBuf>,
    /// A macro for kernel files; without a value it is 1 (repeatable)
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = define, help_heading = "Your kernels")]
    pub define: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub dialect: Dialect,
    /// Send a kernel to the device without first simulating it
    #[arg(long, help_heading = "Your kernels")]
    pub no_simulate: bool,
    /// Let `simulate` pass a kernel that counts on these, which Vulkan doesn't promise
    #[arg(
        long,
        value_name = "NAME,...",
        value_delimiter = ',',
        ignore_case = true,
        help_heading = "Your kernels"
    )]
    pub assume: Vec<Assumption>,

    /// Elements, such as 2^24 or 16M; rounded up to whole workgroups below device scope [default: by device]
    #[arg(long, value_name = "N", value_parser = count::within::<1, MAX_ELEMENTS>, help_heading = "Work")]
    pub elements: Option<u32>,
    /// Rounds of the scan in each dispatch [default: calibrated; 1 with --validate or at device scope]
    #[arg(long, value_name = "N", value_parser = count::within::<1, MAX_LOOPS>, help_heading = "Work")]
    pub loops: Option<u32>,
    /// With --validate at device scope, 1 tile in N withholds its total from the others
    #[arg(long, value_name = "N", value_parser = count::within::<1, { u32::MAX }>, help_heading = "Work")]
    pub withhold: Option<u32>,
    /// Seed of the input hash, the sampling order and --sample [default: 1]
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Work")]
    pub seed: Option<u64>,
    /// Tuned forms: search for the fastest, take the first, or show all [default: search; off on a CPU]
    #[arg(long, ignore_case = true, help_heading = "Work")]
    pub tune: Option<Tune>,
    /// Run only N comparisons, drawn by the seed
    #[arg(long, value_name = "N", value_parser = count::within::<1, { u32::MAX }>, help_heading = "Work")]
    pub sample: Option<u32>,
    /// Run every comparison that these axes name, such as "--type u32 --items 1" (repeatable)
    #[arg(long, value_name = "AXES", allow_hyphen_values = true, value_parser = Filter::from_str, help_heading = "Work")]
    pub always: Vec<Filter>,
    /// Of the comparisons that --always doesn't name, run only N that the device can, drawn by the seed [default: 0 with --always]
    #[arg(long, value_name = "N", value_parser = count::within::<0, { u32::MAX }>, help_heading = "Work")]
    pub others: Option<u32>,
    /// With --validate or `simulate`, check only N forms of each case, drawn by the seed [default: all]
    #[arg(long, value_name = "N", value_parser = count::within::<1, { u32::MAX }>, help_heading = "Work")]
    pub forms: Option<u32>,
    /// Sample each comparison for at most this long [default: 0.5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Work")]
    pub max_time: Option<f64>,

    /// Index, or part of the name, as `devices` lists them [default: the best GPU]
    #[arg(long, value_name = "INDEX_OR_NAME", help_heading = "Tools")]
    pub device: Option<String>,
    /// The DXC library, or its folder [env: SUBGROUP_BENCH_DXC]
    #[arg(long, value_name = "PATH", help_heading = "Tools")]
    pub dxc: Option<PathBuf>,
    /// The slangc program, or its folder [env: SUBGROUP_BENCH_SLANGC]
    #[arg(long, value_name = "PATH", help_heading = "Tools")]
    pub slangc: Option<PathBuf>,
    /// Keep source-level debug information, for shader profilers
    #[arg(long, help_heading = "Tools")]
    pub debug_info: bool,
    /// Run under the Khronos validation layer, with synchronization checks
    #[arg(long, help_heading = "Tools")]
    pub validation_layer: bool,
    /// Neither read nor write the shader cache
    #[arg(long, help_heading = "Tools")]
    pub no_cache: bool,
    /// Run the front end for every kernel, even where two could share it
    #[arg(long, help_heading = "Tools")]
    pub no_reuse: bool,
    /// Give up on a compiler after this long [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Tools")]
    pub compile_timeout: Option<f64>,
    /// Record a kernel as hung after this long in the driver [default: 10 a dispatch; 60 on a CPU]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Tools")]
    pub device_timeout: Option<f64>,
}

fn define(text: &str) -> Result<String, String> {
    const PROVIDED: [&str; 8] = [
        "Element",
        "ITEMS",
        "SUBGROUP_SIZE",
        "WORKGROUP_SIZE",
        "SCAN_OP",
        "SCAN_KIND",
        "SCAN_TYPE",
        "SCAN_SEGMENTS",
    ];
    let define = any_define(text)?;
    let name = define.split('=').next().unwrap_or_default();
    if PROVIDED.contains(&name) || name.starts_with("BENCH_") {
        return Err(format!("{name} is provided for each case, by the axes"));
    }
    Ok(define)
}

/// As `NAME=VALUE`.
pub fn any_define(text: &str) -> Result<String, String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let name = name.trim();
    let word = name.split('(').next().unwrap_or_default();
    if !is_name(word) || value.contains(['\n', '\r', '\0']) {
        Err("must be a macro's name, and may go on with = and a value on one line".into())
    } else {
        Ok(format!("{name}={}", value.trim()))
    }
}

pub fn seconds(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|seconds| (0.001..=86_400.0).contains(seconds))
        .ok_or_else(|| "must be from 0.001 to 86400 seconds".into())
}

impl Settings {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    /// None where every comparison runs.
    pub fn others(&self) -> Option<u32> {
        self.others.or((!self.always.is_empty()).then_some(0))
    }

    pub fn wanted_device(&self) -> WantedDevice {
        self.device
            .clone()
            .map_or(WantedDevice::Best, WantedDevice::Named)
    }

    pub fn with_absolute_paths(&self) -> Self {
        self.with_paths(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone()))
    }

    fn with_paths(&self, change: fn(&PathBuf) -> PathBuf) -> Self {
        Self {
            from: self.from.clone().map(|run| SavedRun {
                path: change(&run.path),
                ..run
            }),
            kernel: self.kernel.iter().map(change).collect(),
            include: self.include.iter().map(change).collect(),
            dxc: self.dxc.as_ref().map(change),
            slangc: self.slangc.as_ref().map(change),
            ..self.clone()
        }
    }

    /// The settings by flag name, without those that are not set.
    pub fn to_map(&self) -> serde_json::Map<String, Value> {
        // Serializing a path fails unless it is Unicode.
        let printable = self.with_paths(|path| path.to_string_lossy().into_owned().into());
        let Ok(Value::Object(mut map)) = serde_json::to_value(printable) else {
            return serde_json::Map::new();
        };
        map.retain(|_, value| {
            !matches!(value, Value::Null | Value::Bool(false))
                && value.as_array().is_none_or(|list| !list.is_empty())
        });
        map
    }

    /// The flags that give these settings.
    pub fn to_flags(&self) -> Vec<String> {
        let word = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        let mut flags = Vec::new();
        for (key, value) in self.to_map() {
            let flag = format!("--{key}");
            match &value {
                Value::Bool(_) => flags.push(flag),
                Value::Array(values) if REPEATED.contains(&key.as_str()) => {
                    flags.extend(values.iter().flat_map(|value| [flag.clone(), word(value)]));
                }
                Value::Array(list) => {
                    flags.extend([flag, list.iter().map(word).collect::<Vec<_>>().join(",")])
                }
                single => flags.extend([flag, word(single)]),
            }
        }
        flags
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{parse_settings, settings};

    #[test]
    fn settings_survive_a_trip_through_their_flags() {
        let mut original = settings(
            "--op plus,xor --type u64 --loops 7 --max-time 0.25 --debug-info --tune all --device RTX",
        );
        original.kernel = vec!["a, b.hlsl".into(), "é.hlsl".into()];
        assert_eq!(parse_settings(original.to_flags()), original);
    }
}
