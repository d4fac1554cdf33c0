//! Answers a compiler that asks for a file, and keeps track of what it was told.
//!
//! The compiler sees the harness's entry and the kernel in its working folder, and the other
//! built-in sources in [`LIBRARY_FOLDER`] under that. A user's files have their absolute paths.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::declared;
use super::hash::sha256;
use super::job::Source;
use super::sources::LIBRARY_FOLDER;
use super::working_folder::WorkingFolder;
use crate::files::{self, MIB};
use crate::model::axes::values::Compiler;
use crate::model::program::build::BuildError;

pub const MAX_BYTES: u64 = 4 * MIB;
/// The name by which the harness includes the kernel.
pub const ENTRY: &str = "bench_custom.hlsl";
const GIVEN_MACROS: &str = "bench_before_kernel.hlsli";

/// A file that a build looked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileRead {
    path: OsString,
    /// Of its text; None if it had none.
    hash: Option<String>,
}

impl FileRead {
    /// As it is now.
    pub fn of(path: &Path) -> Self {
        Self {
            path: path.into(),
            hash: read(path).and_then(Result::ok).map(sha256),
        }
    }

    pub fn path(&self) -> &Path {
        self.path.as_ref()
    }

    pub fn was_found(&self) -> bool {
        self.hash.is_some()
    }

    pub fn is_current(&self) -> bool {
        Self::of(self.path()) == *self
    }
}

fn read(path: &Path) -> Option<anyhow::Result<String>> {
    path.is_file()
        .then(|| files::read_text(path, "included file", MAX_BYTES))
}

pub struct Includes<'a> {
    source: &'a Source,
    /// Each is read once, so that its hash is of what was compiled.
    texts: BTreeMap<PathBuf, Option<String>>,
    /// The folders of the user's files that were found, in order.
    visited: Vec<PathBuf>,
    /// Why a file that is there can't be used.
    pub problem: Option<String>,
}

impl<'a> Includes<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            texts: BTreeMap::new(),
            visited: Vec::new(),
            problem: None,
        }
    }

    /// Where a compiler should look, after the folder of the file that includes.
    pub fn search_path(&self) -> Vec<String> {
        let mut folders = Vec::new();
        if let Some(own) = &self.source.kernel {
            folders.push(files::folder_of(own.kernel.as_ref()));
            folders.extend(own.include.iter().map(Path::new));
        }
        folders.push(LIBRARY_FOLDER.as_ref());
        let names = folders.into_iter().map(Path::to_string_lossy);
        names.map(String::from).collect()
    }

    pub fn reads(&self) -> Vec<FileRead> {
        let reads = self.texts.iter().map(|(path, text)| FileRead {
            path: path.into(),
            hash: text.as_ref().map(sha256),
        });
        reads.collect()
    }

    /// The text of one of the paths that a compiler tries.
    pub fn load(&mut self, path: &str) -> Option<String> {
        let path = path.replace('\\', "/");
        let path = path.trim_start_matches("./");
        if let Some(name) = path
            .strip_prefix(LIBRARY_FOLDER)
            .and_then(|it| it.strip_prefix('/'))
        {
            // It is the last place tried. DXC looks beside every file that is open, so all do.
            return self.built_in(name).or_else(|| {
                let folders = self.visited.clone();
                let mut paths = folders.iter().rev().map(|folder| folder.join(name));
                paths.find_map(|path| self.users_file(&path))
            });
        }
        match &self.source.kernel {
            Some(own) if path == ENTRY => {
                let (path, text) = (own.kernel.as_ref(), self.source.sources.get(ENTRY)?);
                Some(self.prepared(path, text))
            }
            Some(_) if Path::new(path).is_absolute() => self.users_file(path.as_ref()),
            _ => None,
        }
    }

    fn built_in(&self, name: &str) -> Option<String> {
        let text = self.source.sources.get(name).filter(|_| name != ENTRY);
        text.cloned()
    }

    fn text_of(&mut self, path: &Path) -> Option<String> {
        let text = self.texts.entry(path.into()).or_insert_with(|| {
            let refuse = |error: anyhow::Error| self.problem = Some(error.to_string());
            read(path)?.map_err(refuse).ok()
        });
        text.clone()
    }

    fn users_file(&mut self, path: &Path) -> Option<String> {
        let text = self.text_of(path)?;
        self.visited.push(files::folder_of(path).into());
        Some(self.prepared(path, &text))
    }

    /// Says so, if one of the user's files has declared something under the name of a macro that it is given.
    pub fn find_clash(&self) -> Option<String> {
        let own = self.source.kernel.as_ref()?;
        let is_macro = |name: &str| {
            let given = self
                .source
                .sources
                .get(GIVEN_MACROS)
                .map_or("", String::as_str);
            self.source.defines.iter().any(|define| define.0 == name)
                || given.contains(&format!("#define {name} ")) && name != "main"
        };
        let kernel = (Path::new(&own.kernel), self.source.sources.get(ENTRY)?);
        let included = self.texts.iter();
        let included = included.filter_map(|(path, text)| Some((path.as_path(), text.as_ref()?)));
        [kernel]
            .into_iter()
            .chain(included)
            .find_map(|(path, text)| {
                let (name, line) = declared::first_of(text, is_macro)?;
                Some(format!(
                    "{}:{line} declares `{name}`, which is already provided: rename yours, or \
                 remove it and use that one",
                    self.shown(path)
                ))
            })
    }

    pub fn shown(&self, path: &Path) -> String {
        let own = self.source.kernel.as_ref();
        let from = own.and_then(|own| own.shown_from.as_ref());
        let shown = from.and_then(|from| path.strip_prefix(from).ok());
        let shown = shown.unwrap_or(path).to_string_lossy();
        shown.replace('\\', "/").replace(['"', '\n'], "'")
    }

    /// A user's file, under its own name and with what a compiler would stumble on put right.
    fn prepared(&self, path: &Path, text: &str) -> String {
        // shaderc ignores the pragma, and DXC goes by how a path is spelled.
        let identity = fs::canonicalize(path).unwrap_or(path.into());
        let guard = format!(
            "BENCH_ONCE_{}",
            sha256(identity.as_os_str().as_encoded_bytes())
        );
        let mut prepared = format!("#line 1 \"{}\"\n", self.shown(path));
        for line in text.lines() {
            let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '#');
            let directive = words.find(|word| word.contains('#')).map(|first| {
                let mut words = [first.trim_start_matches('#')].into_iter().chain(words);
                let mut next = || words.find(|word| !word.is_empty());
                (next(), next())
            });
            prepared += &match directive {
                Some((Some("pragma"), Some("once"))) => line
                    .replacen("pragma", "define", 1)
                    .replacen("once", &guard, 1),
                // Only the first file may have one.
                Some((Some("version"), _)) if self.source.compiler == Compiler::Glsl => {
                    line.replacen("version", "pragma version", 1)
                }
                _ => line.to_owned(),
            };
            prepared.push('\n');
        }
        if prepared.contains(&guard) {
            prepared = format!("#ifndef {guard}\n{prepared}\n#endif\n");
        }
        prepared
    }

    /// For a compiler that reads files. The working folder is a worker's own to change, and keeps
    /// their names relative.
    pub fn enter_copy(&self) -> Result<WorkingFolder, BuildError> {
        let source = self.source;
        let enter = || {
            let folder = tempfile::tempdir()?;
            let library = folder.path().join(LIBRARY_FOLDER);
            fs::create_dir(&library)?;
            for (name, text) in source.sources.iter() {
                if *name == source.entry || name == ENTRY {
                    fs::write(folder.path().join(name), text)?;
                } else {
                    fs::write(library.join(name), text)?;
                }
            }
            WorkingFolder::enter(folder)
        };
        enter().map_err(|error| BuildError::Tool(format!("can't write the sources: {error}")))
    }
}
