//! A whole shader around an exported scan, and what every template is told.

use anyhow::{Context, Result};
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context};

use super::subject::{Export, File};
use crate::model::axes::values::{Active, Language, Scope, Type};
use crate::shader::sources;

pub fn file(export: &Export) -> Result<File> {
    let stem = match export.picked.work.scope {
        Scope::Device if export.picked.sorts() => "sort",
        Scope::Device => "device",
        Scope::Subgroup | Scope::Workgroup => "example",
    };
    let template = match export.language {
        Language::Glsl => format!("{stem}.comp"),
        Language::Hlsl | Language::Slang => format!("{stem}.hlsl"),
        Language::Wgsl => format!("wgsl/{stem}.wgsl"),
    };
    Ok((export.example_file(), render(&template, facts(export))?))
}

pub fn facts(export: &Export) -> Value {
    let (work, options) = (&export.picked.work, export.picked.options);
    let is_struct = options.struct_words.is_some();
    // An array of three floats would have gaps.
    let stored = match work.ty {
        Type::F32x3 => Type::F32.in_shaders(export.language),
        _ => export.element(),
    };
    context! {
        name => export.name.to_string(),
        header => export.scan_file(),
        second_header => export.file_without_subgroups(),
        example => export.example_file(),
        language => export.language,
        scope => work.scope,
        algorithm => export.picked.code.schedule().map(|it| it.algorithm.to_string()),
        op => if is_struct { "custom".into() } else { work.op.to_string() },
        scan => work.scan,
        type => if is_struct { "struct".into() } else { work.ty.to_string() },
        words => export.picked.element_words(),
        commutes => options.commutes,
        heads => export.picked.head_source(),
        element => export.element(),
        stored,
        reads_words => export.reads_words(),
        writes_words => export.writes_words(),
        has_loads => export.has_loads(),
        counts_output => work.counts_output(),
        output => if work.writes_indices() { Type::U32.in_shaders(export.language) } else { stored.clone() },
        any_lanes => work.active != Active::All,
        indices => work.writes_indices(),
        values => work.has_values(),
        in_place => work.is_in_place(),
    }
}

/// One of shaders/export.
pub fn render(template: &str, facts: Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_loader(|name| Ok(Some(sources::text_of(format!("export/{name}")))));
    let rendered = (environment.get_template(template)).and_then(|it| it.render(facts));
    rendered.with_context(|| format!("can't fill in {template}"))
}
