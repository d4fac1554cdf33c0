//! Turns one case of a run into shader source, under the user's name.

mod build;
mod code;
mod comment;
pub mod example;
mod fitting;
mod header;
mod host;
mod name;
mod needs;
mod notes;
mod options;
mod pick;
mod recipe;
mod sort;
mod source;
mod subject;
#[cfg(test)]
mod tests;
mod wgsl;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::error::bad_input;
use crate::model::axes::values::{Language, Scope};
use crate::output::{folder, seal};
use crate::shader::builder::Builder;
pub use name::Name;
pub use options::Options;
pub use pick::Picked;
pub use subject::Export;
use subject::File;

/// Gives what compiles the example, for a host that holds its SPIR-V.
pub type HostBuilder<'a> = &'a dyn Fn() -> Result<Builder>;

impl Export<'_> {
    /// Writes the scan and an example; with a builder, also a host and its test. Returns their paths, in that order.
    pub fn write(&self, folder: &Path, host_builder: Option<HostBuilder>) -> Result<Vec<PathBuf>> {
        if host_builder.is_some() && self.picked.work.scope != Scope::Device {
            return Err(bad_input(
                "--host is for a case of --scope device; a subgroup or workgroup scan is a part of \
                 your own shader, which you dispatch",
            ));
        }
        let all = match host_builder {
            _ if self.is_wgsl() => wgsl::files(self, host_builder.is_some())?,
            Some(builder) => {
                let shaders = self.shaders()?;
                [
                    shaders,
                    host::files(self, &build::for_host(self, &builder()?)?)?,
                ]
                .concat()
            }
            None => self.shaders()?.into(),
        };
        self.check_no_neighbour(folder)?;
        if host_builder.is_none() {
            self.check_no_host(folder)?;
        }
        let sealed: Vec<_> = all
            .iter()
            .map(|(name, text)| seal::sealed(name, text))
            .collect();
        let named = all.iter().zip(&sealed);
        let named: Vec<_> = named.map(|((name, _), text)| (&**name, &**text)).collect();
        folder::add(folder, &named, seal::reason_to_keep)?;
        Ok(all.iter().map(|(name, _)| folder.join(name)).collect())
    }

    /// In some languages, a name with an ending gives the file that another name gives its example.
    fn check_no_neighbour(&self, folder: &Path) -> Result<()> {
        let (name, language) = (self.name.to_string(), self.language);
        if !matches!(language, Language::Slang | Language::Wgsl) {
            return Ok(());
        }
        let others = ["_example", "_no_subgroups"]
            .into_iter()
            .flat_map(|ending| {
                [
                    name.strip_suffix(ending).map(String::from),
                    Some(format!("{name}{ending}")),
                ]
            });
        let is_exported = |other: &String| {
            let files = ["", "_example"].map(|ending| format!("{other}{ending}.{language}"));
            files.iter().all(|file| folder.join(file).exists())
        };
        match others.flatten().find(is_exported) {
            Some(other) => Err(bad_input(format!(
                "nothing was written, since the export named {other} has a file that this one would replace; choose \
                 another name or folder"
            ))),
            None => Ok(()),
        }
    }

    /// An earlier export's host would size and dispatch this scan as the one that it replaces.
    fn check_no_host(&self, folder: &Path) -> Result<()> {
        let host = folder.join(self.host_file());
        if host.exists() && folder.join(self.scan_file()).exists() {
            return Err(bad_input(format!(
                "nothing was written, since {} is for the export that this one would replace; \
                 export with --host to write it again, or move it away",
                host.display()
            )));
        }
        Ok(())
    }

    /// The scan and its example.
    fn shaders(&self) -> Result<[File; 2]> {
        let scan = header::comment(self)? + &code::code(self)?;
        Ok([(self.scan_file(), scan), example::file(self)?])
    }
}
