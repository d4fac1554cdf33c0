//! A temporary folder that is the process's working folder for as long as it exists.

use std::path::PathBuf;
use std::{env, io};

use tempfile::TempDir;

pub struct WorkingFolder {
    /// None if it has been deleted.
    before: Option<PathBuf>,
    _folder: TempDir,
}

impl WorkingFolder {
    pub fn enter(folder: TempDir) -> io::Result<Self> {
        let before = env::current_dir().ok();
        env::set_current_dir(&folder)?;
        Ok(Self {
            before,
            _folder: folder,
        })
    }
}

/// Windows can't remove a working folder, and the next build may have relative paths to follow.
impl Drop for WorkingFolder {
    fn drop(&mut self) {
        let _ = env::set_current_dir(self.before.take().unwrap_or_else(env::temp_dir));
    }
}
