//! The stages after the front end, through the installed spirv-opt and spirv-val.

use std::process::Command;

use spirv_tools::opt::{Optimizer, Passes, tool::ToolOptimizer};
use spirv_tools::val::{Validator, ValidatorOptions, tool::ToolValidator};
use spirv_tools::{Error, TargetEnv};

use super::job::Finish;
use super::spirv;
use crate::model::device::dialect::Vulkan;
use crate::model::program::build::BuildError;

fn target(module: &[u32]) -> TargetEnv {
    match Vulkan::of_module(module) {
        Vulkan::V1_1 => TargetEnv::Vulkan_1_1,
        Vulkan::V1_2 => TargetEnv::Vulkan_1_2,
        Vulkan::V1_3 => TargetEnv::Vulkan_1_3,
    }
}

fn failure(tool: &str, error: Error) -> BuildError {
    let cause = error
        .diagnostic
        .map_or_else(|| error.inner.to_string(), |diagnostic| diagnostic.message);
    BuildError::Tool(format!("{tool} failed: {cause}"))
}

pub fn optimize(module: &[u32], finish: &Finish) -> Result<Vec<u32>, BuildError> {
    let mut optimizer = ToolOptimizer::with_env(target(module));
    if !finish.debug_info {
        optimizer
            .register_pass(Passes::StripDebugInfo)
            .register_pass(Passes::StripNonSemanticInfo);
    }
    if finish.optimize {
        // DXC leaves a block for each pass of a loop that it unrolls. Merging them first changes
        // nothing in the result, and halves the time.
        optimizer.register_pass(Passes::BlockMerge);
        optimizer.register_performance_passes();
    }
    // Edited before, for an old spirv-opt that refuses what DXC declares, and again after,
    // since a pass may remove a capability's last use.
    let optimized = optimizer.optimize(spirv::edit(module, finish), &mut |_| {}, None);
    Ok(spirv::edit(
        optimized
            .map_err(|error| failure("spirv-opt", error))?
            .as_words(),
        finish,
    ))
}

pub fn validate(module: &[u32], scalar_block_layout: bool) -> Result<(), BuildError> {
    let options = ValidatorOptions {
        scalar_block_layout,
        ..ValidatorOptions::default()
    };
    ToolValidator::with_env(target(module))
        .validate(module, Some(options))
        .map_err(|error| failure("spirv-val", error))
}

/// spirv-opt's version, if spirv-val runs too.
pub fn version() -> Result<String, BuildError> {
    version_of("spirv-val")?;
    version_of("spirv-opt")
}

fn version_of(tool: &str) -> Result<String, BuildError> {
    let output = Command::new(tool)
        .arg("--version")
        .output()
        .map_err(|error| {
            BuildError::Tool(format!(
                "can't run {tool}: {error}; install SPIRV-Tools (the spirv-tools package, or the \
             Vulkan SDK)"
            ))
        })?;
    // Versions differ in which stream they use, and an injected tool may print first.
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let version = text
        .lines()
        .find_map(|line| line.strip_prefix("SPIRV-Tools "));
    Ok(version
        .unwrap_or("(version unknown)")
        .replace(" unknown hash,", ""))
}
