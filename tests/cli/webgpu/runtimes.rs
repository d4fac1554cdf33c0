//! Runs WGSL in Dawn and in wgpu, through the programs in tests/webgpu.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Clone, Copy, Debug)]
pub enum Runtime {
    Dawn,
    Wgpu,
}

#[derive(Default, Serialize)]
pub struct Job {
    pub code: String,
    pub subgroups: bool,
    pub f16: bool,
    pub buffers: Vec<Vec<u32>>,
    /// The binding of each dispatch's constants.
    pub uniforms: u32,
    pub dispatches: Vec<Dispatch>,
}

#[derive(Serialize)]
pub struct Dispatch {
    pub groups: u32,
    /// Each with the index of its buffer.
    pub bindings: Vec<(u32, usize)>,
    pub constants: Vec<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Buffers(Vec<Vec<u32>>),
    /// In Dawn, a warning is one too.
    Error(String),
}

/// It is new enough for Dawn, and lets one pipeline be robust.
pub fn on_current_lavapipe() -> Option<Sandbox> {
    let driver = format!(
        "mesa/share/vulkan/icd.d/lvp_icd.{}.json",
        std::env::consts::ARCH
    );
    let driver = tools().join(driver);
    have("a current lavapipe", driver.exists()).then(|| Sandbox::new().with_driver(&driver))
}

impl Runtime {
    /// On a lavapipe of so many lanes. None if a tool is missing.
    pub fn run(self, lanes: usize, jobs: &[&Job]) -> Option<Vec<Outcome>> {
        let package = tools().join("node/node_modules/webgpu");
        let python = tools().join("wgpu/bin/python");
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/webgpu");
        let sandbox = on_current_lavapipe()?.with_lanes(lanes);
        let (mut command, is_there) = match self {
            Self::Dawn => (sandbox.program("node", ""), package.exists()),
            Self::Wgpu => (
                sandbox.program(python.to_str().unwrap(), ""),
                python.exists(),
            ),
        };
        if !have(&format!("{self:?}"), is_there) {
            return None;
        }
        match self {
            Self::Dawn => command.arg(folder.join("in_dawn.mjs")).arg(package),
            Self::Wgpu => command
                .arg(folder.join("in_wgpu.py"))
                .env("WGPU_BACKEND_TYPE", "Vulkan"),
        };
        command.args(["jobs.json", "outputs.json"]);
        sandbox.write("jobs.json", serde_json::to_vec(jobs).unwrap());
        sandbox.finish(sandbox.spawn(command)).exits(0);
        let outcomes: Vec<_> = serde_json::from_value(sandbox.json("outputs.json")).unwrap();
        assert_eq!(outcomes.len(), jobs.len());
        Some(outcomes)
    }
}
