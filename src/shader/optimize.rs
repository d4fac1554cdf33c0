//! The stages after the front end, through the installed spirv-opt and spirv-val.

use spirv_tools::opt::{Optimizer, Passes, tool::ToolOptimizer};
use spirv_tools::val::{Validator, tool::ToolValidator};
use spirv_tools::{Error, TargetEnv};

use super::job::Finish;
use super::{BuildError, spirv};

const TARGET: TargetEnv = TargetEnv::Vulkan_1_1;

fn failure(tool: &str, error: Error) -> BuildError {
    let cause = error
        .diagnostic
        .map_or_else(|| error.inner.to_string(), |diagnostic| diagnostic.message);
    BuildError::Tool(format!("{tool} failed: {cause}"))
}

pub fn optimize(module: &[u32], finish: &Finish) -> Result<Vec<u32>, BuildError> {
    let mut optimizer = ToolOptimizer::with_env(TARGET);
    if !finish.debug_info {
        optimizer
            .register_pass(Passes::StripDebugInfo)
            .register_pass(Passes::StripNonSemanticInfo);
    }
    if finish.optimize {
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

pub fn validate(module: &[u32]) -> Result<(), BuildError> {
    ToolValidator::with_env(TARGET)
        .validate(module, None)
        .map_err(|error| failure("spirv-val", error))
}
