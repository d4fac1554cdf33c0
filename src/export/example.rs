//! A whole shader around an exported scan, and what every template is told.

use anyhow::{Context, Result};
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::subject::{Export, File};
use crate::model::axes::values::{Active, Language, Scope};
use crate::shader::sources;

pub fn file(export: &Export) -> Result<File> {
    let [of_buffer, of_tiles] = match export.language {
        Language::Glsl => ["device.comp", "example.comp"],
        Language::Hlsl | Language::Slang => ["device.hlsl", "example.hlsl"],
    };
    let template = match export.picked.work.scope {
        Scope::Device => of_buffer,
        Scope::Subgroup | Scope::Workgroup => of_tiles,
    };
    Ok((export.example_file(), render(template, facts(export))?))
}

pub fn facts(export: &Export) -> Value {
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
pub fn render(template: &str, facts: Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let text = sources::text_of(format!("export/{template}"));
    let rendered = environment.render_str(&text, facts);
    rendered.with_context(|| format!("can't fill in {template}"))
}
