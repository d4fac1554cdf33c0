//! The host's C for a whole buffer, and its test.

use anyhow::{Context, Result};
use minijinja::context;

use super::comment;
use super::example::{facts, render};
use super::needs::Needs;
use super::subject::{Export, File};
use crate::library::sort;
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
    let (noun, state) = match picked.sorts() {
        true => ("sort", sort::state(&picked.work, schedule, picked.groups())),
        false => ("scan", picked.state(schedule, picked.groups())),
    };
    let own_bytes = picked
        .options
        .struct_words
        .map(|words| 4 * u64::from(words));
    let facts = context! {
        noun,
        state,
        counting_groups => sort::COUNTING_GROUPS,
        bits => picked.work.sorted_bits(),
        partition => needs.partition,
        credit => comment::credit(),
        tile_size => schedule.tile_size(),
        workgroup => schedule.workgroup,
        subgroup => picked.work.subgroup,
        groups => picked.groups(),
        elements => picked.work.elements,
        element_bytes => own_bytes.unwrap_or(picked.work.ty.bytes()),
        output_bytes => own_bytes.unwrap_or(picked.work.output_type().bytes()),
        device_features => needs.device_features(),
        float16 => needs.features.contains(&Feature::Float16),
        int16 => needs.features.contains(&Feature::Int16),
        operations => needs.operations(),
        shared_bytes => needs.shared_bytes,
        int64 => needs.features.contains(&Feature::Int64),
        extended_types => needs.features.contains(&Feature::ExtendedTypes),
        spirv => rows.collect::<Vec<_>>(),
        ..facts(export)
    };
    Ok([
        (
            export.host_file(),
            render(&format!("{noun}_host.h"), facts.clone())?,
        ),
        (
            format!("{name}_test.c"),
            render(&format!("{noun}_test.c"), facts)?,
        ),
    ])
}
