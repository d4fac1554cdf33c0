//! The `init` command: the scan library and a starter kernel, from the binary.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::error::{Exit, bad_input};
use crate::shader::sources::{LIBRARY, ONE_SCAN_LAYER, STARTER};
use crate::{console, files};

const STARTER_NAME: &str = "my_scan.hlsl";

pub fn write(folder: &Path) -> Result<Exit> {
    files::make_folder(folder)?;
    let contents = || {
        LIBRARY
            .iter()
            .chain(ONE_SCAN_LAYER)
            .chain(&[(STARTER_NAME, STARTER)])
            .map(|(name, text)| (folder.join(name), text))
    };
    if let Some((path, _)) = contents().find(|(path, text)| {
        path.exists() && fs::read(path).ok().as_deref() != Some(text.as_bytes())
    }) {
        return Err(bad_input(format!(
            "{} exists and differs, so nothing was written; name another folder",
            path.display()
        )));
    }
    contents().try_for_each(|(path, text)| files::write(&path, text))?;
    let kernel = folder.join(STARTER_NAME).to_string_lossy().into_owned();
    console::print(format_args!(
        "Wrote the scan library and {STARTER_NAME} to {}. To check and time the kernel:\n  {}\n",
        folder.display(),
        console::command_line(["--kernel", &kernel, "--op", "plus", "--scan", "inclusive"])
    ))?;
    Ok(Exit::Success)
}
