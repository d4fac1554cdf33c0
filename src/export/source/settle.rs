//! What an export in any language starts from.

use super::condition::{Macro, Macros};
use super::preprocess;
use crate::export::name::Name;
use crate::shader::job::Defines;
use crate::shader::names;
use crate::shader::sources::LIBRARY;

pub fn private_name(name: &Name, plain: &str) -> String {
    format!(
        "sgb_{name}_{}",
        plain["sgb".len()..].trim_start_matches('_')
    )
}

/// The library's lines, with all that is known worked in.
pub fn settled(
    mut macros: Macros,
    settings: &Defines,
    constants: &Defines,
) -> Result<Vec<String>, String> {
    for (name, text) in settings {
        macros.insert(name.clone(), Macro::Known(text.clone()));
    }
    for (name, text) in constants {
        macros.insert(name.clone(), Macro::Named(text.clone()));
    }
    let mut library = LIBRARY.clone();
    library.insert(names::RENAMES.into(), String::new());
    preprocess::file(&library, "sgb_scan.h", macros)
}
