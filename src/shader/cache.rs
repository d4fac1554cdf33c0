//! Finished modules on disk, each in a file named for what went into it.
//!
//! Entries are replaced atomically and carry their own checksum, so runs need no lock.

use std::cmp::Reverse;
use std::fs::{self, DirEntry, File};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use directories::BaseDirs;
use sha2::{Digest, Sha256};

use super::hash::hashed_module;
use super::includes::FileRead;
use crate::files::{self, MIB};
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::program::build::{BuildStats, Module};

const MAX_BYTES: u64 = 256 * MIB;

pub struct Cache {
    folder: PathBuf,
    max_bytes: u64,
    written: AtomicBool,
    broken: AtomicBool,
    notices: Notices,
}

impl Cache {
    /// The cache in the user's cache folder, if there is such a folder.
    pub fn for_user(notices: &Notices) -> Option<Self> {
        let root = match std::env::var_os("SUBGROUP_BENCH_CACHE") {
            Some(path) if !path.is_empty() => PathBuf::from(path),
            _ => BaseDirs::new()?.cache_dir().join("subgroup-bench"),
        };
        Some(Self::new(root.join("spirv"), MAX_BYTES, notices.clone()))
    }

    fn new(folder: PathBuf, max_bytes: u64, notices: Notices) -> Self {
        Self {
            folder,
            max_bytes,
            written: false.into(),
            broken: false.into(),
            notices,
        }
    }

    /// With the user's files that it was built from. None if one of those has changed.
    pub fn get(&self, key: &str) -> Option<(Module, Vec<FileRead>)> {
        let path = self.folder.join(key);
        if fs::metadata(&path).ok()?.len() > self.max_bytes {
            return None;
        }
        let module = decode(key, &fs::read(&path).ok()?);
        if module.is_none() {
            self.notices.send(Notice::DamagedCacheEntry(path.clone()));
        }
        // Recently used entries are the last to go. A read-only cache just keeps its order.
        let _ = File::options()
            .write(true)
            .open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        module.filter(|(_, reads)| reads.iter().all(FileRead::is_current))
    }

    pub fn put(&self, key: &str, module: &Module, reads: &[FileRead]) {
        self.written.store(true, Ordering::Relaxed);
        if let Err(error) = self.write(key, module, reads)
            && !self.broken.swap(true, Ordering::Relaxed)
        {
            self.notices.send(Notice::NoCache {
                folder: self.folder.clone(),
                cause: error.root_cause().to_string(),
            });
        }
    }

    fn write(&self, key: &str, module: &Module, reads: &[FileRead]) -> anyhow::Result<()> {
        fs::create_dir_all(&self.folder)?;
        files::write(&self.folder.join(key), encode(key, module, reads)?)
    }

    /// Removes the least recently used entries until the rest fit.
    pub fn trim(&self) {
        if !self.written.swap(false, Ordering::Relaxed) {
            return;
        }
        let Ok(listing) = fs::read_dir(&self.folder) else {
            return;
        };
        let mut entries: Vec<_> = listing.flatten().filter_map(Entry::of).collect();
        entries.sort_by_key(|entry| Reverse(entry.last_used));
        let mut total = 0;
        for entry in entries {
            total += entry.bytes;
            if total > self.max_bytes {
                // Another run may have removed it first.
                let _ = fs::remove_file(entry.path);
            }
        }
    }
}

struct Entry {
    path: PathBuf,
    bytes: u64,
    last_used: SystemTime,
}

impl Entry {
    /// None for a file that the cache didn't write.
    fn of(file: DirEntry) -> Option<Self> {
        let name = file.file_name().into_string().ok()?;
        if name.len() != 64 || !name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let metadata = file.metadata().ok()?;
        Some(Self {
            path: file.path(),
            bytes: metadata.len(),
            last_used: metadata.modified().ok()?,
        })
    }
}

/// Covers the key too, so that an entry under the wrong name counts as damaged.
fn checksum(key: &str, payload: &[u8]) -> [u8; 32] {
    Sha256::new()
        .chain_update(key)
        .chain_update(payload)
        .finalize()
        .into()
}

/// The checksum, a line of JSON with the build's statistics, the files that it read and the module's
/// length, and then the module and any front end's.
fn encode(key: &str, module: &Module, reads: &[FileRead]) -> serde_json::Result<Vec<u8>> {
    let mut payload = serde_json::to_vec(&(module.stats, reads, module.words.len()))?;
    payload.push(b'\n');
    payload.extend(module.bytes());
    payload.extend_from_slice(bytemuck::cast_slice(
        module.front_end.as_deref().unwrap_or_default(),
    ));
    Ok([&checksum(key, &payload), payload.as_slice()].concat())
}

/// None if the entry is damaged.
fn decode(key: &str, bytes: &[u8]) -> Option<(Module, Vec<FileRead>)> {
    let (stored, payload) = bytes.split_first_chunk::<32>()?;
    if *stored != checksum(key, payload) {
        return None;
    }
    let end = payload.iter().position(|&byte| byte == b'\n')?;
    let (mut stats, reads, length): (BuildStats, _, _) =
        serde_json::from_slice(&payload[..end]).ok()?;
    stats.cached = true;
    let both: Vec<u32> = bytemuck::pod_collect_to_vec(&payload[end + 1..]);
    let (words, front_end) = both.split_at_checked(length)?;
    let module = Module {
        front_end: (!front_end.is_empty()).then(|| front_end.into()),
        ..hashed_module(words.into(), stats)
    };
    Some((module, reads))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_least_recently_used_entries_go_first_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().into(), 10_000, Notices::new(drop));
        let keys = ["a", "b", "c"].map(|digit| digit.repeat(64));
        for (key, age) in keys.iter().zip([30, 20, 10]) {
            cache.put(
                key,
                &hashed_module(vec![7; 1000], BuildStats::default()),
                &[],
            );
            let file = File::options()
                .write(true)
                .open(folder.path().join(key))
                .unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age))
                .unwrap();
        }
        fs::write(folder.path().join("notes.txt"), [0; 20_000]).unwrap();
        assert_eq!(*cache.get(&keys[0]).unwrap().0.words, [7; 1000]);

        cache.trim();
        assert_eq!(
            keys.map(|key| cache.get(&key).is_some()),
            [true, false, true]
        );
        assert!(folder.path().join("notes.txt").exists());
    }
}
