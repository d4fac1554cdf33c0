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

/// Reading past `limit` bytes is an error.
fn open(path: &Path, what: &str, limit: u64) -> Result<Limited> {
    if fs::metadata(path).is_ok_and(|file| file.len() > limit) {
        return Err(unreadable(path, what, too_large(limit)));
    }
    let file = File::open(path).map_err(|error| unreadable(path, what, error))?;
    Ok(Limited {
        bytes: file.take(limit + 1),
        limit,
    })
}

/// Opens UTF-8, or UTF-16 with a byte-order mark.
pub fn open_text(path: &Path, what: &str, limit: u64) -> Result<impl Read + use<>> {
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(open(path, what, limit)?))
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

pub fn read_bytes(path: &Path, what: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open(path, what, limit)?.read_to_end(&mut bytes);
    read.map(|_| bytes)
        .map_err(|error| unreadable(path, what, error))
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

/// A file's size and time.
pub type Stamp = (u64, Option<SystemTime>);

pub fn stamp(path: &Path) -> Option<Stamp> {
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

/// Replaces a file in one step, or adds to a stream.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let contents = contents.as_ref();
    let written = if is_open_as(path, 1) {
        io::stdout().write_all(contents)
    } else if is_stream(path) {
        let stream = File::options().append(true).open(path);
        stream.and_then(|mut stream| stream.write_all(contents))
    } else {
        return replace(path, contents).map(drop);
    };
    written.with_context(|| format!("can't write {}", path.display()))
}

/// Returns the new file's stamp, taken before anyone else can replace it in turn.
pub fn replace(path: &Path, contents: &[u8]) -> Result<Option<Stamp>> {
    check_not_read_only(path)?;
    let write = || -> io::Result<_> {
        let target = resolved(path);
        let mut file = sibling_of(&target)?;
        file.write_all(contents)?;
        // Windows settles a file's time as it is closed.
        let closed = file.into_temp_path();
        let stamp = stamp(&closed);
        closed.persist(target).map_err(|error| error.error)?;
        Ok(stamp)
    };
    write().with_context(|| format!("can't write {}", path.display()))
}

/// Deletes a file, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    check_not_read_only(path)?;
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("can't delete {}", path.display())),
    }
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
    check_not_read_only(path)?;
    sibling_of(&resolved(path))
        .map(drop)
        .map_err(|error| refuse(error.to_string()))
}

pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .and_then(|()| sibling_of(&folder.join("probe")).map(drop))
        .map_err(|error| bad_input(format!("can't write in {}: {error}", folder.display())))
}

pub fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().readonly())
}

/// Replacing a file takes no permission of its own, so nothing else would stop it.
pub fn check_not_read_only(path: &Path) -> Result<()> {
    if is_read_only(path) {
        return Err(bad_input(format!(
            "can't write {}: it is read-only",
            path.display()
        )));
    }
    Ok(())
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

/// The ending of one of several files: `spv` for the first, and then `1.spv`.
pub fn numbered(place: usize, extension: &str) -> String {
    match place {
        0 => extension.into(),
        _ => format!("{place}.{extension}"),
    }
}
