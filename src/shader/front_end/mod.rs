//! The compilers, each of which turns source into legal SPIR-V.

mod dxc;
pub mod shaderc;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::job::{Defines, Source};
use crate::model::build::BuildError;
use crate::model::values::{Compiler, Scan};

/// Where the compilers that are not linked in were found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Locations {
    pub dxc: PathBuf,
}

pub trait FrontEnd {
    /// For messages.
    fn name(&self) -> &'static str;

    /// Called in a worker process, so it may crash, hang or change the working folder.
    fn compile(&self, source: &Source, locations: &Locations) -> Result<Vec<u32>, BuildError>;

    /// For a compiler that can't be told which kind of subgroup scan to emit: adds what the
    /// library must know, and returns the kind to write into the finished module.
    fn pin_scans(&self, _wanted: Scan, _defines: &mut Defines) -> Option<Scan> {
        None
    }
}

pub fn of(compiler: Compiler) -> &'static dyn FrontEnd {
    match compiler {
        Compiler::Dxc => &dxc::DxcFrontEnd,
        Compiler::Shaderc => &shaderc::ShadercFrontEnd,
    }
}
