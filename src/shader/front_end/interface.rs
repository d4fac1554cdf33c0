//! What every compiler offers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::program::build::BuildError;
use crate::shader::includes::Includes;
use crate::shader::job::Source;

/// Where the compilers that are not linked in were found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Locations {
    pub dxc: PathBuf,
    pub slangc: PathBuf,
}

pub trait FrontEnd {
    /// For messages.
    fn name(&self) -> &'static str;

    /// Called in a worker process, so it may crash or hang.
    fn compile(
        &self,
        source: &Source,
        includes: &mut Includes,
        locations: &Locations,
    ) -> Result<Vec<u32>, BuildError>;
}
