//! The `init` command: the scan library and a starter kernel, from the binary.

use std::path::Path;

use anyhow::Result;

use crate::console;
use crate::error::Exit;
use crate::output::folder;
use crate::shader::sources::{self, LIBRARY};
use crate::view::command;

const STARTER_NAME: &str = "my_scan.hlsl";

pub fn write(folder: &Path) -> Result<Exit> {
    let starter = sources::text_of("starter.hlsl");
    let mut all: Vec<_> = LIBRARY
        .iter()
        .map(|(name, text)| (&**name, &**text))
        .collect();
    all.push((STARTER_NAME, &starter));
    folder::add(folder, &all, |_| {
        Some("is there already, edited or from another version; move it away")
    })?;
    let kernel = folder.join(STARTER_NAME).to_string_lossy().into_owned();
    console::print(format_args!(
        "Wrote the scan library and {STARTER_NAME} to {}. To check and time the kernel:\n  {}\n",
        folder.display(),
        command::line(["--kernel", &kernel, "--op", "plus", "--scan", "inclusive"])
    ))?;
    Ok(Exit::Success)
}
