//! What lets a failed case be seen again: a command, or a folder that needs none of this program.

mod header;
mod page;
pub mod reproducer;
pub mod rerun;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::program::PipelineSpec;
use crate::output::folder;
use crate::results::file::Device;
use crate::shader::spirv;
use reproducer::{Reproducer, buffer_file, output_file, shader_file};

const PROGRAM: &str = include_str!("repro.c");

/// Returns where an earlier one went, if that had to be kept.
pub fn write(repro: &Reproducer, path: &Path) -> Result<Option<PathBuf>> {
    let loaded = repro.loaded();
    let mut files: Vec<(String, Option<Vec<u8>>)> = vec![
        ("README.md".into(), Some(page::render(repro).into())),
        ("repro.c".into(), Some(PROGRAM.into())),
        ("case.h".into(), Some(header::render(repro, &loaded).into())),
    ];
    for (place, PipelineSpec { words, .. }) in repro.pipelines.iter().enumerate() {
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
    for (place, output) in repro.sample.expected.outputs.iter().enumerate() {
        let allowed = bytemuck::cast_slice(&output.allowed).to_vec();
        let actual = repro.sample.seen.as_ref();
        files.extend([
            (
                output_file("expected", place),
                Some(output.part(0..output.room + output.guard)),
            ),
            (
                output_file("allowed", place),
                Some(allowed).filter(|it| !it.is_empty()),
            ),
            (
                output_file("actual", place),
                actual.map(|it| it.outputs[place].clone()),
            ),
        ]);
    }
    let files: Vec<_> = (files.iter())
        .map(|(name, bytes)| (&**name, bytes.as_deref()))
        .collect();
    folder::replace(path, &Device::of(repro.device).label(), &files)
}
