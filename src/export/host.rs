//! The host's C for a whole buffer, and its test.

use anyhow::{Context, Result};
use minijinja::context;

use super::comment;
use super::example::{facts, render};
use super::needs::Needs;
use super::subject::{Export, File};
use crate::library::state::State;
use crate::model::device::Feature;

/// `module` is the example's.
pub fn files(export: &Export, module: &[u32]) -> Result<[File; 2]> {
    let Export { name, picked, .. } = export;
    let schedule = picked.code.schedule().context("the case has no schedule")?;
    let needs = Needs::of(module)?;
    let rows = module.chunks(9).map(|row| {
        let words = row.iter().map(|word| format!("{word:#010x},"));
        words.collect::<Vec<_>>().join(" ")
    });
    let facts = context! {
        credit => comment::credit(),
        tile_size => schedule.tile_size(),
        workgroup => schedule.workgroup,
        subgroup => picked.work.subgroup,
        groups => picked.groups(),
        elements => picked.work.elements,
        element_bytes => picked.work.ty.bytes(),
        output_bytes => picked.work.output_type().bytes(),
        state => State::of(&picked.work, schedule, picked.groups()),
        operations => needs.operations(),
        shared_bytes => needs.shared_bytes,
        int64 => needs.features.contains(&Feature::Int64),
        extended_types => needs.features.contains(&Feature::ExtendedTypes),
        spirv => rows.collect::<Vec<_>>(),
        ..facts(export)
    };
    Ok([
        (export.host_file(), render("host.h", facts.clone())?),
        (format!("{name}_test.c"), render("test.c", facts)?),
    ])
}
