//! The version of HLSL that a kernel file is written in, and the Vulkan that it is built for.

use serde::{Deserialize, Serialize};

const HLSL_VERSIONS: [&str; 4] = ["2016", "2017", "2018", "2021"];

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Dialect {
    /// The HLSL that DXC takes kernel files for [default: DXC's own]
    #[arg(long, value_name = "YEAR", value_parser = HLSL_VERSIONS, help_heading = "Your kernels")]
    pub hlsl_version: Option<String>,
    /// The Vulkan version that kernel files are built for [default: 1.1]
    #[arg(long, value_name = "VERSION", help_heading = "Your kernels")]
    pub vulkan: Option<Vulkan>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    PartialOrd,
    clap::ValueEnum,
    Serialize,
    Deserialize,
    strum::Display,
)]
pub enum Vulkan {
    #[default]
    #[value(name = "1.1")]
    #[serde(rename = "1.1")]
    #[strum(to_string = "1.1")]
    V1_1,
    #[value(name = "1.2")]
    #[serde(rename = "1.2")]
    #[strum(to_string = "1.2")]
    V1_2,
    #[value(name = "1.3")]
    #[serde(rename = "1.3")]
    #[strum(to_string = "1.3")]
    V1_3,
}

impl Dialect {
    /// Its own choices, and the other's where it has none.
    pub fn or(self, other: &Self) -> Self {
        Self {
            hlsl_version: self.hlsl_version.or(other.hlsl_version.clone()),
            vulkan: self.vulkan.or(other.vulkan),
        }
    }
}

impl Vulkan {
    /// The first that takes a module, by the version in its header.
    pub fn of_module(module: &[u32]) -> Self {
        match module.get(1).map_or(0, |version| version >> 8 & 0xff) {
            ..=3 => Self::V1_1,
            4 | 5 => Self::V1_2,
            _ => Self::V1_3,
        }
    }
}
