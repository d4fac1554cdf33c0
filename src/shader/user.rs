//! A user's kernel file and all that it includes, read once into a snapshot.
//!
//! The compilers never touch the disk, so a cache key covers exactly what was compiled.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::sources::{BUILT_IN, LIBRARY, ONE_SCAN_LAYER, Sources};
use crate::error::bad_input;
use crate::files::{self, MIB};
use crate::model::values::Variant;

const MAX_BYTES: u64 = 4 * MIB;
const MAX_FILES: usize = 256;
/// The name by which the harness includes the kernel.
const ENTRY: &str = "bench_custom.hlsl";

pub struct UserKernel {
    /// The variant's name: the file's stem, made safe for ids.
    pub name: String,
    pub path: PathBuf,
    pub sources: Arc<Sources>,
}

/// Whether a name is that of a built-in variant, or of one of its forms.
pub fn is_built_in(name: &str) -> bool {
    <Variant as clap::ValueEnum>::from_str(name.split('.').next().unwrap_or_default(), true).is_ok()
}

pub fn load_all(paths: &[PathBuf]) -> Result<Vec<UserKernel>> {
    let mut kernels: Vec<UserKernel> = Vec::new();
    for path in paths {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let safe = |c: char| {
            if c.is_alphanumeric() || "-_.".contains(c) {
                c
            } else {
                '_'
            }
        };
        let name: String = stem.chars().take(40).map(safe).collect();
        let mut snapshot = Snapshot::default();
        snapshot.read(path)?;

        // Ids are file names, and some file systems ignore case.
        if is_built_in(&name)
            || kernels
                .iter()
                .any(|other| other.name.to_lowercase() == name.to_lowercase())
        {
            return Err(bad_input(format!(
                "kernel {}: another variant is named {name}; rename the file",
                path.display()
            )));
        }
        let mut sources = Sources::clone(&BUILT_IN);
        sources.extend(snapshot.sources);
        kernels.push(UserKernel {
            name,
            path: path.clone(),
            sources: Arc::new(sources),
        });
    }
    Ok(kernels)
}

/// The files whose change should rebuild a kernel, even one that can't be read at present.
pub fn files_of(path: &Path) -> Vec<PathBuf> {
    let mut snapshot = Snapshot::default();
    let _unreadable = snapshot.read(path);
    snapshot
        .files
        .into_iter()
        .map(|(file, _)| file)
        .chain([path.to_owned()])
        .collect()
}

#[derive(Default)]
struct Snapshot {
    sources: Sources,
    /// Each file read, and its name among the sources.
    files: Vec<(PathBuf, String)>,
}

impl Snapshot {
    /// Adds a file, with its includes pointed at the snapshot. Returns its name there.
    fn read(&mut self, path: &Path) -> Result<String> {
        let canonical = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if let Some((_, name)) = self.files.iter().find(|(file, _)| *file == canonical) {
            return Ok(name.clone());
        }
        if self.files.len() == MAX_FILES {
            return Err(bad_input(format!(
                "kernel {}: more than {MAX_FILES} included files",
                path.display()
            )));
        }
        let text = files::read_text(path, "kernel", MAX_BYTES)?;
        let name = match self.files.len() {
            0 => ENTRY.to_owned(),
            index => library_name(path, &text).unwrap_or_else(|| format!("user_{index}.hlsli")),
        };
        self.files.push((canonical, name.clone()));

        let shown = path.to_string_lossy().replace('\\', "/").replace('"', "'");
        let mut rewritten = format!("#line 1 \"{shown}\"\n");
        let mut once = false;
        for line in text.lines() {
            let beside =
                included(line).map(|include| path.with_file_name(include.replace('\\', "/")));
            match beside.filter(|file| file.is_file()) {
                Some(file) => {
                    let rest = line.splitn(3, ['"', '<', '>']).nth(2).unwrap_or_default();
                    rewritten += &format!("#include \"{}\"{rest}", self.read(&file)?);
                }
                // shaderc ignores this pragma, so it becomes a guard.
                None if directive(line, "pragma").is_some_and(|rest| rest.starts_with("once")) => {
                    once = true
                }
                None => rewritten += line,
            }
            rewritten.push('\n');
        }
        if once {
            let guard = format!("BENCH_ONCE_{}", name.replace('.', "_"));
            rewritten = format!("#ifndef {guard}\n#define {guard}\n{rewritten}#endif\n");
        }
        self.sources.insert(name.clone(), rewritten);
        Ok(name)
    }
}

/// A copy of a library file stands in for the built-in one, so that edits to it take effect.
fn library_name(path: &Path, text: &str) -> Option<String> {
    let mut files = LIBRARY.iter().chain(ONE_SCAN_LAYER);
    let (name, _) = files.find(|(name, _)| path.ends_with(name))?;
    // A name without the library's prefix may be a file of the user's own, unless it has the guard.
    let guard = name.replace('.', "_").to_uppercase();
    (name.starts_with("sgb_") || text.contains(&guard)).then(|| (*name).to_owned())
}

fn directive<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    Some(
        line.trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix(name)?
            .trim_start(),
    )
}

fn included(line: &str) -> Option<&str> {
    let (name, _) = directive(line, "include")?
        .strip_prefix(['"', '<'])?
        .split_once(['"', '>'])?;
    Some(name)
}
