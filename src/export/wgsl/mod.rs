//! An export as WGSL: one file for subgroups and one without them, an example for both, and a host in JavaScript.

mod fitting;
mod header;
mod host;
mod scan;

use anyhow::Result;

use super::example;
use super::subject::{Export, File};
use crate::error::bad_input;
use scan::{MOST_SHARED_BYTES, Scan};

/// The scan, its example and the scan without subgroups; then the host's module and its page, if they are wanted.
pub fn files(export: &Export, has_host: bool) -> Result<Vec<File>> {
    if export.name.to_string() == "read" {
        return Err(bad_input(
            "the name `read` would hide WGSL's own `read_write`; choose another",
        ));
    }
    let picked = export.picked.in_wgsl()?;
    let with = Export {
        picked: &picked,
        ..*export
    };
    let example = example::file(&with)?;
    let with_scan = Scan::of(&with, &example.1)?;

    let mut picked = picked.without_subgroups();
    let without_scan = loop {
        let without = Export {
            picked: &picked,
            ..*export
        };
        let scan = Scan::of(&without, &example.1)?;
        match picked.with_half_the_workgroup() {
            Some(smaller) if scan.shared_bytes > MOST_SHARED_BYTES => picked = smaller,
            _ => break scan,
        }
    };
    let without = Export {
        picked: &picked,
        ..*export
    };

    let both = [(&with, &with_scan), (&without, &without_scan)];
    let host = has_host.then(|| host::files(both, &example)).transpose()?;
    let [first, second] = both.map(|(it, scan)| {
        (
            it.scan_file(),
            header::comment(it, scan, &example.1) + "\n" + &scan.code,
        )
    });
    let shaders = [first, example, second].into_iter();
    Ok(shaders.chain(host.into_iter().flatten()).collect())
}
