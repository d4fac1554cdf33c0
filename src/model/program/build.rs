//! What building a kernel gives: a module and its costs, or an error.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum BuildError {
    /// The compiler's diagnostics.
    #[error("{}", .0.trim_end_matches(['\0', '\n', ' ']))]
    Source(String),
    #[error(
        "it declares `{}`: a buffer, a texture or a global that is neither static nor \
         groupshared; none is bound",
        .0.join("`, `")
    )]
    ForeignResources(Vec<String>),
    #[error("{tool} crashed ({how})")]
    Crashed { tool: String, how: String },
    #[error("{tool} didn't finish in {seconds} s (see --compile-timeout)")]
    TimedOut { tool: String, seconds: f64 },
    /// A tool failed, or produced something unusable.
    #[error("{}", .0.trim_end())]
    Tool(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub instructions: u64,
    pub bytes: u64,
}

/// What building a kernel cost. A cached one keeps the times of its first build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BuildStats {
    pub front_end_ms: f64,
    pub optimize_ms: f64,
    pub validate_ms: f64,
    pub before: Size,
    pub after: Size,
    pub front_end_shared: bool,
    pub cached: bool,
}

impl BuildStats {
    pub fn total_ms(&self) -> f64 {
        self.front_end_ms + self.optimize_ms + self.validate_ms
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BuildTotals {
    pub kernels: u64,
    pub from_cache: u64,
    pub front_end_runs: u64,
    pub seconds: f64,
}

/// SPIR-V that has passed spirv-val.
#[derive(Clone, Debug)]
pub struct Module {
    pub words: Arc<[u32]>,
    /// What the optimizer was given, if the job asked for that.
    pub front_end: Option<Arc<[u32]>>,
    pub sha256: String,
    pub stats: BuildStats,
}

impl Module {
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }
}

/// A module, or the job that makes it, with what its pipeline needs to know.
#[derive(Clone, Debug)]
pub struct Shader<Body = Module> {
    pub body: Body,
    pub workgroup: u32,
    /// Whether it has switches for checking, which are turned off where it is timed.
    pub has_hooks: bool,
    /// Whether it may have left the bounds of its buffers to the driver, as wgpu does.
    pub is_robust: bool,
}

impl<Body> Shader<Body> {
    pub fn new(body: Body, workgroup: u32) -> Self {
        Self {
            body,
            workgroup,
            has_hooks: false,
            is_robust: false,
        }
    }

    pub fn with_body<Other>(&self, body: Other) -> Shader<Other> {
        Shader {
            body,
            workgroup: self.workgroup,
            has_hooks: self.has_hooks,
            is_robust: self.is_robust,
        }
    }
}
