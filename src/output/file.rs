//! A file that a run writes, without losing the one that was there.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::superseded::{Kind, is_superseded};
use crate::files::{self, Stamp};
use crate::model::outcome::notice::{Notice, Notices, WhyKept};

/// Windows locks a file while a scanner or an indexer reads it, which is soon over.
const RETRY_AFTER_MS: [u64; 3] = [20, 100, 400];

/// Who wrote a file.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Earlier,
    /// A run of this process that didn't end well.
    BadRun,
    ThisRun,
    /// Another program, while this one ran.
    Meanwhile,
}

#[derive(Clone)]
struct Copy {
    path: PathBuf,
    origin: Origin,
    is_superseded: bool,
    is_announced: bool,
}

#[derive(Clone)]
pub struct OutputFile {
    path: PathBuf,
    kind: Kind,
    /// The file that was last seen at the path, and who wrote that.
    stamp: Option<Stamp>,
    origin: Origin,
    copies: Vec<Copy>,
}

impl OutputFile {
    pub fn new(path: &Path, kind: Kind) -> Self {
        Self {
            path: path.to_owned(),
            kind,
            stamp: files::stamp(path),
            origin: Origin::Earlier,
            copies: Vec::new(),
        }
    }

    pub fn is_stream(&self) -> bool {
        files::is_stream(&self.path)
    }

    pub fn has_contents(&self) -> bool {
        self.origin_now().is_some() && !self.is_stream()
    }

    /// Two runs on one path would otherwise keep a copy of each other's every checkpoint.
    pub fn checkpoint(&mut self, contents: &[u8]) -> Result<()> {
        if self.origin_now() == Some(Origin::Meanwhile) {
            bail!("another program has written {}", self.path.display());
        }
        self.write(contents, false)
    }

    /// The last write of a run. If it fails, the contents go to the temporary folder.
    pub fn write_last(&mut self, contents: &[u8], is_good: bool) -> Result<()> {
        let Err(error) = self.write(contents, is_good) else {
            for copy in &mut self.copies {
                copy.is_superseded = is_superseded(&copy.path, self.kind, contents);
            }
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
        bail!("{error:#}; saved as {} instead", rescued.display())
    }

    fn write(&mut self, contents: &[u8], is_good: bool) -> Result<()> {
        if self.is_stream() {
            return files::write(&self.path, contents);
        }
        for pause in RETRY_AFTER_MS {
            if self.replace(contents, is_good).is_ok() {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(pause));
        }
        self.replace(contents, is_good)
    }

    fn replace(&mut self, contents: &[u8], is_good: bool) -> Result<()> {
        files::check_not_read_only(&self.path)?;
        if let Some(origin) = self.origin_now().filter(|&it| it != Origin::ThisRun) {
            let copied = self.keep_copy(origin);
            // A file that can't be copied may still be superseded.
            let may_go = is_good && origin != Origin::Meanwhile;
            if copied.is_err() && !(may_go && is_superseded(&self.path, self.kind, contents)) {
                return copied;
            }
        }
        self.stamp = files::replace(&self.path, contents)?;
        self.origin = Origin::ThisRun;
        Ok(())
    }

    /// None if there is nothing at the path to lose.
    fn origin_now(&self) -> Option<Origin> {
        let stamp = files::stamp(&self.path).filter(|&(bytes, _)| bytes > 0)?;
        let origin = match self.stamp == Some(stamp) {
            true => self.origin,
            false => Origin::Meanwhile,
        };
        self.path.is_file().then_some(origin)
    }

    fn keep_copy(&mut self, origin: Origin) -> Result<()> {
        let failure = || format!("can't keep a copy of {}", self.path.display());
        let extension = self.path.extension().unwrap_or_default();
        let path = files::unused_path(&self.path.with_extension("previous"), extension);
        let stamp = files::stamp(&self.path);
        let mut old = File::open(&self.path).with_context(failure)?;
        let mut copy = File::create_new(&path).with_context(failure)?;
        let copied = io::copy(&mut old, &mut copy)
            .and_then(|_| copy.set_permissions(old.metadata()?.permissions()));
        if let Err(error) = copied {
            let _ = fs::remove_file(&path);
            return Err(error).with_context(failure);
        }
        self.copies.push(Copy {
            path,
            origin,
            is_superseded: false,
            is_announced: false,
        });
        // Another try at the write needs no second copy.
        (self.stamp, self.origin) = (stamp, Origin::ThisRun);
        Ok(())
    }

    /// Deletes the copies that the run has superseded, and says where the others are.
    pub fn finish(&mut self, ended_well: bool, notices: &Notices) {
        self.copies.retain_mut(|copy| {
            let why = match copy.origin {
                Origin::Meanwhile => WhyKept::Meanwhile,
                Origin::Earlier if !ended_well => WhyKept::BadRun,
                _ if !copy.is_superseded => WhyKept::NotSuperseded,
                // A copy that stays does no harm.
                _ => return fs::remove_file(&copy.path).is_err(),
            };
            if !std::mem::replace(&mut copy.is_announced, true) {
                let (path, copy) = (self.path.clone(), copy.path.clone());
                notices.send(Notice::PreviousKept { why, path, copy });
            }
            true
        });
        if self.origin == Origin::ThisRun {
            self.origin = match ended_well {
                true => Origin::Earlier,
                false => Origin::BadRun,
            };
        } else if !ended_well && self.has_contents() {
            notices.send(Notice::PreviousLeft(self.path.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::saved_run;

    /// The saved run, with a mark to tell it by.
    fn run(version: &str, cases: usize) -> String {
        let mut results = saved_run();
        results.about.version = version.into();
        results.cases.truncate(cases);
        results.to_json().unwrap()
    }

    fn save(file: &mut OutputFile, contents: &str, ended_well: bool) {
        file.write_last(contents.as_bytes(), ended_well).unwrap();
        file.finish(ended_well, &Notices::new(drop));
    }

    /// In the order of their names.
    fn texts_in(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        Vec::from_iter(paths.iter().map(|path| fs::read_to_string(path).unwrap()))
    }

    #[test]
    fn reruns_in_one_process_keep_the_last_good_file_until_it_is_superseded() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = OutputFile::new(&folder.path().join("run.json"), Kind::Results);
        for (name, ended_well) in [("a", true), ("b", true), ("c", false), ("d", false)] {
            save(&mut file, &run(name, 6), ended_well);
        }
        assert_eq!(texts_in(folder.path()), [run("d", 6), run("b", 6)]);
        save(&mut file, &run("e", 9), true);
        assert_eq!(texts_in(folder.path()), [run("e", 9)]);
        save(&mut file, &run("f", 3), true);
        assert_eq!(texts_in(folder.path()), [run("f", 3), run("e", 9)]);
    }

    #[test]
    fn two_runs_on_one_path_both_keep_their_results() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.json");
        let [mut first, mut second] = [(); 2].map(|()| OutputFile::new(&path, Kind::Results));
        first.checkpoint(run("first", 3).as_bytes()).unwrap();
        assert!(second.checkpoint(run("second", 3).as_bytes()).is_err());
        save(&mut first, &run("first", 6), true);
        save(&mut second, &run("second", 6), true);
        assert_eq!(texts_in(folder.path()), [run("second", 6), run("first", 6)]);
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
            let mut file = OutputFile::new(&path, Kind::Results);
            file.checkpoint(b"results").unwrap();
        });
        assert_eq!(fs::read(path).unwrap(), b"results");
    }
}
