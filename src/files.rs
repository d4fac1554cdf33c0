//! Reading what people saved, and writing so that nothing is ever half written.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::is_same_file;

use crate::error::bad_input;

pub const MIB: u64 = 1 << 20;

/// Opens UTF-8, or UTF-16 with a byte-order mark. Reading past `limit` bytes is an error.
pub fn open_text(path: &Path, what: &str, limit: u64) -> Result<impl Read + use<>> {
    if fs::metadata(path).is_ok_and(|file| file.len() > limit) {
        return Err(unreadable(path, what, too_large(limit)));
    }
    let file = File::open(path).map_err(|error| unreadable(path, what, error))?;
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(Limited {
            bytes: file.take(limit + 1),
            limit,
        }))
}

/// The whole text of [`open_text`], with `\n` line ends.
pub fn read_text(path: &Path, what: &str, limit: u64) -> Result<String> {
    let text = io::read_to_string(open_text(path, what, limit)?)
        .map_err(|error| unreadable(path, what, error))?;
    if text.contains('\0') {
        return Err(unreadable(path, what, "not text; save it as UTF-8"));
    }
    Ok(text.replace("\r\n", "\n"))
}

fn unreadable(path: &Path, what: &str, why: impl Display) -> anyhow::Error {
    bad_input(format!("{what} {}: {why}", path.display()))
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("larger than the limit of {} MiB", limit / MIB))
}

/// Holds a pipe or a device, whose size isn't known beforehand, to a limit.
struct Limited {
    bytes: io::Take<File>,
    limit: u64,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes.limit() == 0 {
            return Err(too_large(self.limit));
        }
        self.bytes.read(buffer)
    }
}

/// A file's size and time, if it is there.
pub fn stamp(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()))
}

/// Without its folder.
pub fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// A pipe or a device, such as `/dev/stdout`: it can be written once, and never replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
        || is_open_as(path, 1)
        || is_open_as(path, 2)
}

/// Whether a path is the file that a standard stream was redirected to.
fn is_open_as(path: &Path, descriptor: u8) -> bool {
    let stream = fs::canonicalize(format!("/dev/fd/{descriptor}"));
    fs::canonicalize(path).is_ok_and(|file| stream.is_ok_and(|stream| stream == file))
}

/// The file that a path names, so that replacing it keeps a symbolic link.
fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn sibling_of(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    // Not tempfile's own constructor, which would make the result private to its owner.
    tempfile::Builder::new()
        .prefix(".subgroup-bench-")
        .make_in(folder_of(path), |name| File::create_new(name))
}

/// Replaces a file in one step.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let replace = || -> io::Result<()> {
        if is_open_as(path, 1) {
            return io::stdout().write_all(contents.as_ref());
        }
        if is_stream(path) {
            return File::options()
                .append(true)
                .open(path)?
                .write_all(contents.as_ref());
        }
        let target = resolved(path);
        let mut file = sibling_of(&target)?;
        file.write_all(contents.as_ref())?;
        file.persist(target).map(drop).map_err(|error| error.error)
    };
    replace().with_context(|| format!("can't write {}", path.display()))
}

/// Finds an unwritable path before a run, and leaves what is there untouched.
pub fn check_writable(path: &Path) -> Result<()> {
    let refuse = |why: String| bad_input(format!("can't write {}: {why}", path.display()));
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(refuse("it names a folder".into()));
    }
    if !folder_of(path).is_dir() {
        return Err(refuse(format!(
            "there is no folder {}",
            folder_of(path).display()
        )));
    }
    if is_stream(path) {
        return Ok(());
    }
    sibling_of(&resolved(path))
        .map(drop)
        .map_err(|error| refuse(error.to_string()))
}

pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .and_then(|()| sibling_of(&folder.join("probe")).map(drop))
        .map_err(|error| bad_input(format!("can't write in {}: {error}", folder.display())))
}

/// Writes these files, or none if one of them is there already and must stay. `reason_to_keep` is
/// asked about another text, and gives the end of a sentence about its file.
pub fn add_to_folder(
    folder: &Path,
    files: &[(&str, &str)],
    reason_to_keep: impl Fn(&str) -> Option<&'static str>,
) -> Result<()> {
    make_folder(folder)?;
    let mut changed = Vec::new();
    for &(name, text) in files {
        let path = folder.join(name);
        let found = path.is_file().then(|| read_text(&path, "file", 64 * MIB));
        let reason = match found {
            Some(Ok(found)) if found == text => continue,
            Some(Ok(found)) => reason_to_keep(&found)
                .or(is_read_only(&path).then_some("is read-only; make it writable")),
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
        .try_for_each(|(path, text)| write(path, text))
}

fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
}

/// Whether writing to `a` would replace `b`. Neither has to exist yet.
pub fn is_same(a: &Path, b: &Path) -> bool {
    // Opening a pipe to identify it could wait for ever.
    if is_stream(a) || is_stream(b) {
        return false;
    }
    if a.exists() {
        return is_same_file(a, b).unwrap_or(false);
    }
    a.file_name() == b.file_name() && is_same_file(folder_of(a), folder_of(b)).unwrap_or(false)
}

/// `stem.extension`, or else the first of `stem-2.extension` and so on that doesn't exist.
pub fn unused_path(stem: &Path, extension: &OsStr) -> PathBuf {
    let mut paths = (1..u32::MAX).map(|number| {
        let mut name = stem.as_os_str().to_owned();
        if number > 1 {
            name.push(format!("-{number}"));
        }
        PathBuf::from(name).with_added_extension(extension)
    });
    paths
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}
