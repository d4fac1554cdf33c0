//! What lets a failed case be seen again: a command, or a folder that needs none of this program.

mod header;
mod page;
pub mod replay;
pub mod reproducer;
pub mod rerun;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::program::PipelineSpec;
use crate::output::folder;
use crate::results::file::Device;
use crate::shader::spirv;
use replay::{Replay, buffer_file, output_file, shader_file};
use reproducer::Reproducer;

const PROGRAM: &str = include_str!("repro.c");

/// By name. One with no contents is left out, and an earlier one of that name goes.
pub type Files = Vec<(String, Option<Vec<u8>>)>;

/// Returns where an earlier one went, if that had to be kept.
pub fn write(repro: &Reproducer, path: &Path) -> Result<Option<PathBuf>> {
    let mut files = vec![("README.md".into(), Some(page::render(repro).into()))];
    files.extend(files_of(&repro.replay()));
    write_files(path, &Device::of(repro.device).label(), &files)
}

pub fn write_files(path: &Path, subject: &str, files: &Files) -> Result<Option<PathBuf>> {
    let files = files
        .iter()
        .map(|(name, bytes)| (&**name, bytes.as_deref()));
    folder::replace(path, subject, &Vec::from_iter(files))
}

pub fn files_of(replay: &Replay) -> Files {
    let loaded = replay.loaded();
    let mut files: Files = vec![
        ("repro.c".into(), Some(PROGRAM.into())),
        (
            "case.h".into(),
            Some(header::render(replay, &loaded).into()),
        ),
    ];
    for (place, PipelineSpec { words, .. }) in replay.pipelines.iter().enumerate() {
        files.push((
            shader_file(place, "spv"),
            Some(bytemuck::cast_slice(words).into()),
        ));
        files.push((
            shader_file(place, "spvasm"),
            Some(spirv::disassemble(words).into()),
        ));
    }
    for (buffer, bytes) in loaded {
        files.push((buffer_file(&buffer), Some(bytes)));
    }
    for (place, output) in replay.outputs.iter().enumerate() {
        let allowed = bytemuck::cast_slice(&output.allowed).to_vec();
        files.extend([
            (
                output_file("expected", place),
                Some(output.expected.clone()),
            ),
            (
                output_file("allowed", place),
                Some(allowed).filter(|it| !it.is_empty()),
            ),
            (output_file("actual", place), output.actual.clone()),
        ]);
    }
    files
}
