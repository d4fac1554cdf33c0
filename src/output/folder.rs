//! Sets of files that go into a folder together.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::error::bad_input;
use crate::files::{self, MIB};
use crate::shader::hash::sha256;

/// Writes these files, or none if one of them is there already and must stay. `reason_to_keep` is
/// asked about another text, and gives the end of a sentence about its file.
pub fn add(
    folder: &Path,
    texts: &[(&str, &str)],
    reason_to_keep: impl Fn(&str) -> Option<&'static str>,
) -> Result<()> {
    files::make_folder(folder)?;
    let mut changed = Vec::new();
    for &(name, text) in texts {
        let path = folder.join(name);
        let found = path
            .is_file()
            .then(|| files::read_text(&path, "file", 64 * MIB));
        let reason = match found {
            Some(Ok(found)) if found == text => continue,
            Some(Ok(found)) => reason_to_keep(&found)
                .or(files::is_read_only(&path).then_some("is read-only; make it writable")),
            None if !path.exists() => None,
            _ => Some("is there already, and can't be read as text; move it away"),
        };
        if let Some(reason) = reason {
            return Err(bad_input(format!(
                "nothing was written, since {} {reason}, or name another folder",
                path.display()
            )));
        }
        changed.push((path, text));
    }
    changed
        .iter()
        .try_for_each(|(path, text)| files::write(path, text))
}

/// The file in which a folder that is wholly ours has the checksum of the rest.
const SEAL: &str = ".checksum";

/// Files by name. One with no contents is left out, and an earlier one of that name goes.
pub type Contents<'a> = [(&'a str, Option<&'a [u8]>)];

/// Writes a folder that is wholly ours. An earlier one is written over if it has the same
/// `subject`, and these files are as we left them. Any other is moved away: returns where to.
pub fn replace(folder: &Path, subject: &str, contents: &Contents) -> Result<Option<PathBuf>> {
    let sealed = fs::read_to_string(folder.join(SEAL)).ok();
    let is_used = contents.iter().any(|(name, _)| folder.join(name).exists());
    let mut moved = None;
    if is_used && sealed != Some(checksum(folder, subject, contents)) {
        let other = files::unused_path(&folder.with_added_extension("previous"), "".as_ref());
        fs::rename(folder, &other)
            .with_context(|| format!("can't move {} out of the way", folder.display()))?;
        moved = Some(other);
    }
    // A folder that can't be made this late is no fault of an argument.
    files::make_folder(folder).map_err(|error| anyhow::anyhow!("{error}"))?;
    for &(name, bytes) in contents {
        match bytes {
            Some(bytes) => files::write(&folder.join(name), bytes)?,
            None => files::remove(&folder.join(name))?,
        }
    }
    files::write(&folder.join(SEAL), checksum(folder, subject, contents))?;
    Ok(moved)
}

/// The file in which a folder that may be a user's lists the files that are ours, each with its hash.
const LIST: &str = ".written";

/// Writes files among whatever a folder has. One that we didn't leave as it is gets another name: returns both.
pub fn update(folder: &Path, contents: &Contents) -> Result<Vec<(PathBuf, PathBuf)>> {
    let listed = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let mut ours: BTreeMap<_, _> = listed
        .lines()
        .filter_map(|it| it.rsplit_once(' '))
        .map(|(name, hash)| (name, hash.to_owned()))
        .collect();
    let mut moved = Vec::new();
    for &(name, bytes) in contents {
        let path = folder.join(name);
        let found = fs::read(&path).ok().map(sha256);
        let hash = bytes.map(sha256);
        let is_ours = found.is_some() && ours.remove(name) == found;
        if path.exists() && !is_ours {
            // What is the same stays a user's.
            if hash.is_none() || hash == found {
                continue;
            }
            let other = files::unused_path(
                &path.with_extension("previous"),
                path.extension().unwrap_or_default(),
            );
            fs::rename(&path, &other)
                .with_context(|| format!("can't move {} out of the way", path.display()))?;
            moved.push((path.clone(), other));
        }
        match bytes {
            Some(bytes) => files::write(&path, bytes)?,
            None => files::remove(&path)?,
        }
        ours.extend(hash.map(|hash| (name, hash)));
    }
    let lines = ours.iter().map(|(name, hash)| format!("{name} {hash}\n"));
    files::write(&folder.join(LIST), lines.collect::<String>())?;
    Ok(moved)
}

/// Of these files as they are in the folder.
fn checksum(folder: &Path, subject: &str, contents: &Contents) -> String {
    let mut all = subject.to_owned();
    for (name, _) in contents {
        let path = folder.join(name);
        let hash = fs::read(&path).map(sha256).unwrap_or_default();
        all += &format!("\n{name} {hash} {}", files::is_read_only(&path));
    }
    sha256(all)
}
