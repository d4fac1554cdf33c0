//! A file that a run writes, without losing the one that was there.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::files;
use crate::model::notice::{Notice, Notices};

/// Windows locks a file while a scanner or an indexer reads it, which is soon over.
const RETRY_AFTER_MS: [u64; 3] = [20, 100, 400];

pub struct OutputFile {
    path: PathBuf,
    /// Whether what is at the path came from a run of this process that hasn't ended well.
    is_ours: bool,
    /// A copy of what was there before that.
    previous: Option<PathBuf>,
}

impl OutputFile {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            is_ours: false,
            previous: None,
        }
    }

    pub fn is_stream(&self) -> bool {
        files::is_stream(&self.path)
    }

    pub fn write(&mut self, contents: &[u8]) -> Result<()> {
        if self.is_stream() {
            return files::write(&self.path, contents);
        }
        for pause in RETRY_AFTER_MS {
            if self.replace(contents).is_ok() {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(pause));
        }
        self.replace(contents)
    }

    /// The last write of a run. If it fails, the contents go to the temporary folder.
    pub fn write_last(&mut self, contents: &[u8], is_good: bool) -> Result<()> {
        if is_good && !self.is_stream() && self.keep_previous().is_err() {
            // A good run may replace a file that can't be copied.
            self.is_ours = true;
        }
        let Err(error) = self.write(contents) else {
            return Ok(());
        };
        let name = self.path.file_name().unwrap_or_default();
        let Ok(folder) = tempfile::Builder::new().prefix("subgroup-bench-").tempdir() else {
            return Err(error);
        };
        let rescued = folder.path().join(name);
        if fs::write(&rescued, contents).is_err() {
            return Err(error);
        }
        let _ = folder.keep();
        anyhow::bail!("{error:#}; saved as {} instead", rescued.display())
    }

    fn replace(&mut self, contents: &[u8]) -> Result<()> {
        self.keep_previous()?;
        files::write(&self.path, contents)?;
        self.is_ours = true;
        Ok(())
    }

    fn keep_previous(&mut self) -> Result<()> {
        if !self.is_ours && self.previous.is_none() && self.has_contents() {
            let extension = self.path.extension().unwrap_or_default();
            let copy = files::unused_path(&self.path.with_extension("previous"), extension);
            if let Err(error) = fs::copy(&self.path, &copy) {
                let _ = fs::remove_file(&copy);
                return Err(error)
                    .with_context(|| format!("can't keep a copy of {}", self.path.display()));
            }
            self.previous = Some(copy);
        }
        Ok(())
    }

    fn has_contents(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|file| file.is_file() && file.len() > 0)
    }

    /// After a run that ended well the old file goes. After any other, says where it is.
    pub fn finish(&mut self, ended_well: bool, notices: &Notices) {
        if ended_well || !self.is_ours {
            self.is_ours = false;
            if let Some(copy) = self.previous.take() {
                // A copy that stays does no harm.
                let _ = fs::remove_file(copy);
            }
        }
        let path = self.path.clone();
        if let Some(copy) = self.previous.clone() {
            notices.send(Notice::PreviousKept { path, copy });
        } else if !ended_well && !self.is_ours && self.has_contents() && !self.is_stream() {
            notices.send(Notice::PreviousLeft(path));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reruns_in_one_process_keep_the_last_good_file_once() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = OutputFile::new(&folder.path().join("run.json"));
        for (contents, ended_well) in [
            ("old", true),
            ("good", true),
            ("bad", false),
            ("worse", false),
        ] {
            file.write_last(contents.as_bytes(), ended_well).unwrap();
            file.finish(ended_well, &Notices::new(drop));
        }
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(
            [read("run.json"), read("run.previous.json")],
            ["worse", "good"]
        );
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_path_that_is_blocked_for_a_moment_is_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.json");
        fs::create_dir(&path).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(10));
                fs::remove_dir(&path).unwrap();
            });
            OutputFile::new(&path).write(b"results").unwrap();
        });
        assert_eq!(fs::read(path).unwrap(), b"results");
    }
}
