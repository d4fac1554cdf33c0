//! A user's kernel file: its name, its text, and the comments that say which cases it handles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;

use super::declared;
use super::includes::{self, ENTRY};
use super::job::{Defines, KernelFolders};
use super::names::Sources;
use super::sources::BESIDE_KERNEL;
use crate::error::bad_input;
use crate::files;
use crate::model::axes::values::{Language, Variant};
use crate::model::axes::{AXES, Axes, Axis, filter};
use crate::model::case::kernel::KernelInfo;
use crate::model::device::dialect::Dialect;
use crate::model::settings::Settings;

const MARKER: &str = "subgroup-bench:";

pub struct UserKernel {
    pub info: KernelInfo,
    pub path: PathBuf,
    /// The built-in sources, and its own text. The compilers ask for what it includes.
    pub sources: Arc<Sources>,
    pub folders: KernelFolders,
    pub defines: Defines,
    pub dialect: Dialect,
    /// That of the whole shader that the file is, which is never run.
    pub entry_point: Option<String>,
}

/// Whether a name is that of a built-in variant, or of one of its forms.
pub fn is_built_in(name: &str) -> bool {
    Variant::of_name(&name.to_lowercase()).is_some()
}

/// False for a job, and for a shader that has an entry point and no `custom_scan`.
pub fn may_be_kernel(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let text = files::read_text(path, "kernel", includes::MAX_BYTES).unwrap_or_default();
    let is_whole = !declared::entry_points(&text).is_empty()
        && !declared::words(&text).contains("custom_scan");
    !is_whole && extension != "toml" && extension != "spv"
}

pub fn check_include_folders(settings: &Settings) -> Result<()> {
    if let Some(folder) = settings.include.iter().find(|folder| !folder.is_dir()) {
        let folder = folder.display();
        return Err(bad_input(format!(
            "--include {folder}: there is no such folder"
        )));
    }
    Ok(())
}

pub fn load_all(settings: &Settings) -> Result<Vec<UserKernel>> {
    check_include_folders(settings)?;
    let mut kernels: Vec<UserKernel> = Vec::new();
    for path in &settings.kernel {
        let kernel = load(path, settings)?;
        // Ids are file names, and some file systems ignore case.
        let name = &kernel.info.name;
        let is_alike = |other: &UserKernel| other.info.name.to_lowercase() == name.to_lowercase();
        if is_built_in(name) || kernels.iter().any(is_alike) {
            return Err(bad_input(format!(
                "kernel {}: another variant is named {name}; rename the file",
                path.display()
            )));
        }
        kernels.push(kernel);
    }
    Ok(kernels)
}

/// Gives each open axis the values that the kernels handle, if every one of them says.
pub fn set_to_handled(axes: &mut Axes, kernels: &[UserKernel], is_open: impl Fn(Axis) -> bool) {
    if kernels.iter().all(|kernel| !kernel.info.handles.is_empty()) {
        let handled = kernels.iter().flat_map(|it| it.info.handles.clone());
        let handled: Vec<_> = handled.collect();
        for &axis in AXES.iter().filter(|&&axis| is_open(axis)) {
            axes.set_to_union(axis, &handled);
        }
    }
}

fn load(path: &Path, settings: &Settings) -> Result<UserKernel> {
    let text = files::read_text(path, "kernel", includes::MAX_BYTES)?;
    let (mut handles, mut dialect) = (Vec::new(), settings.dialect.clone());
    for comment in comments(path, &text)? {
        handles.extend((comment.axes != Axes::default()).then_some(comment.axes));
        dialect = comment.dialect.or(&dialect);
    }
    let info = KernelInfo {
        name: name_of(path),
        language: Language::of_file(path),
        handles,
    };
    let entry_point = declared::entry_points(&text).into_iter().next();
    let mut sources = Sources::clone(&BESIDE_KERNEL);
    sources.insert(ENTRY.into(), text);
    let mut folders = KernelFolders::new(path, &settings.include);
    // Debug information names source files, and a profiler has another working folder.
    folders.shown_from.take_if(|_| settings.debug_info);
    let defines = settings.define.iter().map(|define| {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        (name.to_owned(), value.to_owned())
    });
    Ok(UserKernel {
        info,
        path: path.into(),
        sources: Arc::new(sources),
        folders,
        defines: defines.collect(),
        dialect,
        entry_point,
    })
}

pub fn name_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let safe = |c: char| {
        if c.is_alphanumeric() || "-_.".contains(c) {
            c
        } else {
            '_'
        }
    };
    let name: String = stem.chars().take(40).map(safe).collect();
    // `native.comp` is a fair name for a file, and one that HLSL never had.
    match Language::of_file(path) {
        Language::Glsl | Language::Slang | Language::Wgsl if is_built_in(&name) => {
            format!("my_{name}")
        }
        _ => name,
    }
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Comment {
    #[command(flatten)]
    axes: Axes,
    #[command(flatten)]
    dialect: Dialect,
}

/// Such as `// subgroup-bench: --op plus --items 1`.
fn comments(path: &Path, text: &str) -> Result<Vec<Comment>> {
    let mut all = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let line = line.to_lowercase();
        let Some((_, flags)) = line.split_once(MARKER) else {
            continue;
        };
        let flags = flags.split("*/").next().unwrap_or_default().trim();
        if !flags.starts_with('-') {
            continue;
        }
        let flags = flags.replace(", ", ",");
        let comment = Comment::try_parse_from(flags.split_whitespace()).map_err(|error| {
            bad_input(format!(
                "kernel {}:{number}: a `{MARKER}` comment takes only axes, such as --op plus, \
                 and --hlsl-version and --vulkan: {}",
                path.display(),
                filter::reason(&error)
            ))
        })?;
        all.push(comment);
    }
    Ok(all)
}
