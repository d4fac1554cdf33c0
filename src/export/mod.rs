//! Turns one case of a run into shader source, under the user's name.

mod example;
mod header;
mod name;
mod notes;
mod pick;
mod recipe;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::model::values::Language;
use crate::report::results::Results;
use crate::shader::sources::{BUILT_IN, LIBRARY};
pub use name::Name;
pub use pick::Picked;

/// Writes the scan, the library and an example. Returns the paths of the scan and the example.
pub fn write(
    results: &Results,
    picked: &Picked,
    name: &Name,
    language: Language,
    folder: &Path,
) -> Result<[PathBuf; 2]> {
    let own = [
        (
            header::file_name(name, language),
            header::text(results, picked, name, language),
        ),
        (
            example::file_name(name, language),
            example::text(&picked.work, name, language),
        ),
    ];
    let library = LIBRARY.iter().map(|&(name, _)| (name, &*BUILT_IN[name]));
    let all = own.iter().map(|(name, text)| (&**name, &**text));
    files::add_to_folder(folder, &all.chain(library).collect::<Vec<_>>())?;
    Ok(own.map(|(name, _)| folder.join(name)))
}
