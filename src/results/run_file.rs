//! A saved run that is opened to be looked at.

use std::path::Path;

use anyhow::Result;

use super::file::Results;
use crate::error::bad_input;
use crate::files;

pub struct RunFile {
    /// Without its folder.
    pub name: String,
    pub results: Results,
}

impl RunFile {
    pub fn load(path: &Path) -> Result<Self> {
        let results: Results = Results::load(path)?;
        if results.cases.is_empty() {
            let path = path.display();
            return Err(bad_input(format!("results file {path}: it has no cases")));
        }
        let name = files::name_of(path);
        Ok(Self { name, results })
    }
}
