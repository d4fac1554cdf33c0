//! The files around an exported scan: a whole shader, and for a whole buffer the host's C and its test.

use anyhow::{Context, Result};
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::needs::Needs;
use super::{Export, File, header};
use crate::model::axes::values::{Active, Language, Scope};
use crate::model::device::Feature;
use crate::shader::sources;
use crate::workload::device::state::State;

pub fn example(export: &Export) -> Result<File> {
    let template = match (export.picked.work.scope, export.language) {
        (Scope::Device, Language::Glsl) => "device.comp",
        (Scope::Device, _) => "device.hlsl",
        (_, Language::Glsl) => "example.comp",
        _ => "example.hlsl",
    };
    Ok((export.example_file(), render(template, facts(export))?))
}

/// `module` is the example's.
pub fn host(export: &Export, module: &[u32]) -> Result<[File; 2]> {
    let Export { name, picked, .. } = export;
    let schedule = picked.code.schedule().context("the case has no schedule")?;
    let needs = Needs::of(module)?;
    let rows = module.chunks(9).map(|row| {
        let words = row.iter().map(|word| format!("{word:#010x},"));
        words.collect::<Vec<_>>().join(" ")
    });
    let facts = context! {
        credit => header::credit(),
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

fn facts(export: &Export) -> Value {
    let work = &export.picked.work;
    context! {
        name => export.name.to_string(),
        header => export.scan_file(),
        example => export.example_file(),
        language => export.language,
        scope => work.scope,
        algorithm => export.picked.code.schedule().map(|it| it.algorithm.to_string()),
        op => work.op,
        scan => work.scan,
        type => work.ty,
        element => work.ty.in_shaders(),
        output => work.output_type().in_shaders(),
        any_lanes => work.active != Active::All,
        indices => work.writes_indices(),
        in_place => work.is_in_place(),
    }
}

/// One of shaders/export.
fn render(template: &str, facts: Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let text = sources::text_of(format!("export/{template}"));
    let rendered = environment.render_str(&text, facts);
    rendered.with_context(|| format!("can't fill in {template}"))
}
