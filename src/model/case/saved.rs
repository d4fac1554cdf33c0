//! What a capture takes from a saved run.

use std::path::PathBuf;

use serde::Serialize;

use super::code::Code;
use crate::model::axes::Work;

/// Among the settings, it stands as its path.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct SavedRun {
    pub path: PathBuf,
    /// Its name and its driver.
    #[serde(skip)]
    pub device: String,
    /// Those that passed.
    #[serde(skip)]
    pub cases: Vec<SavedCase>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedCase {
    pub work: Work,
    pub variant: String,
    /// None for a kernel file.
    pub code: Option<Code>,
    pub loops: u32,
    /// At device scope, the workgroups of a dispatch.
    pub groups: u32,
    pub spirv_sha256: Option<String>,
}
