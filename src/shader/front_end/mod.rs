//! The compilers, each of which turns source into legal SPIR-V.

mod dxc;
pub mod shaderc;
pub mod slang;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::job::Source;
use crate::model::build::BuildError;
use crate::model::values::Compiler;

/// Where the compilers that are not linked in were found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Locations {
    pub dxc: PathBuf,
    pub slangc: PathBuf,
}

pub trait FrontEnd {
    /// For messages.
    fn name(&self) -> &'static str;

    /// Called in a worker process, so it may crash, hang or change the working folder.
    fn compile(&self, source: &Source, locations: &Locations) -> Result<Vec<u32>, BuildError>;
}

pub fn of(compiler: Compiler) -> &'static dyn FrontEnd {
    match compiler {
        Compiler::Dxc => &dxc::DxcFrontEnd,
        Compiler::Shaderc | Compiler::Glsl => &shaderc::ShadercFrontEnd,
        Compiler::Slang => &slang::SlangFrontEnd,
    }
}
