//! A whole shader around an exported scan.

use super::{Name, header};
use crate::model::axes::Work;
use crate::model::values::{Active, Language, Op, Scope, Type};

const HLSL: &str = include_str!("../../shaders/export/example.hlsl");
const GLSL: &str = include_str!("../../shaders/export/example.comp");
const DEVICE_HLSL: &str = include_str!("../../shaders/export/device.hlsl");
const DEVICE_GLSL: &str = include_str!("../../shaders/export/device.comp");

pub fn file_name(name: &Name, language: Language) -> String {
    match language {
        Language::Glsl => format!("{name}_example.comp"),
        Language::Hlsl | Language::Slang => format!("{name}_example.{language}"),
    }
}

/// Fills in a template. A line that starts with `@if condition ` is kept only where that holds.
pub fn text(work: &Work, name: &Name, language: Language) -> String {
    let conditions = [
        ("@if hlsl ", language == Language::Hlsl),
        ("@if slang ", language == Language::Slang),
        ("@if u64 ", work.ty == Type::U64),
        ("@if some ", work.active != Active::All),
        ("@if compact ", work.op == Op::Compact),
    ];
    let template = match (work.scope, language) {
        (Scope::Device, Language::Glsl) => DEVICE_GLSL,
        (Scope::Device, _) => DEVICE_HLSL,
        (_, Language::Glsl) => GLSL,
        _ => HLSL,
    };
    let mut text = String::new();
    for line in template.lines() {
        match conditions.iter().find(|(start, _)| line.starts_with(start)) {
            Some((_, false)) => continue,
            Some((start, true)) => text += &line[start.len()..],
            None => text += line,
        }
        text.push('\n');
    }
    text.replace("@HEADER", &header::file_name(name, language))
        .replace("@TYPE", work.ty.in_shaders())
        .replace("@SCOPE", &work.scope.to_string())
        .replace("@NAME", &name.to_string())
}
