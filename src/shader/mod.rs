//! HLSL to checked, optimized SPIR-V.

pub mod builder;
mod cache;
mod dxc;
pub mod inspect;
pub mod job;
mod optimize;
mod shaderc;
pub mod sources;
pub mod spirv;
#[cfg(test)]
mod tests;
pub mod toolchain;
pub mod user;
pub mod worker;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BuildError {
    /// The compiler's diagnostics.
    Source(String),
    /// A tool crashed, hung or produced something unusable.
    Tool(String),
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Source(text) | Self::Tool(text)) = self;
        f.write_str(text.trim_end_matches(['\0', '\n', ' ']))
    }
}

/// What building a kernel cost. A cached one keeps the times of its first build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BuildStats {
    pub front_end_ms: f64,
    pub optimize_ms: f64,
    pub validate_ms: f64,
    pub before: spirv::Size,
    pub after: spirv::Size,
    pub front_end_shared: bool,
    pub cached: bool,
}

impl BuildStats {
    pub fn total_ms(&self) -> f64 {
        self.front_end_ms + self.optimize_ms + self.validate_ms
    }
}

#[derive(Clone, Debug)]
pub struct Module {
    pub words: Arc<[u32]>,
    pub sha256: String,
    pub stats: BuildStats,
}

impl Module {
    fn new(words: Vec<u32>, stats: BuildStats) -> Self {
        Self {
            sha256: sha256(bytemuck::cast_slice(&words)),
            words: words.into(),
            stats,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
