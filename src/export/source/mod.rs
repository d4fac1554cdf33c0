//! One scan's part of the library, as a single file with its settings worked in.

mod condition;
mod preprocess;
mod prune;
mod settle;
mod wgsl;

use std::collections::BTreeSet;

use super::name::Name;
use crate::model::axes::values::Language;
use crate::shader::job::Defines;
use crate::shader::names;
use crate::shader::sources::LIBRARY;
use condition::{Macro, Macros};
use settle::{private_name, settled};

/// The settings that a shader may define in front of an export, and the guard of the part that
/// exports share.
const LEFT_TO_THE_SHADER: [&str; 25] = [
    "SGB_LANE_H",
    "SGB_READ",
    "SGB_WRITE",
    "SGB_SHARED",
    "SGB_CONVERGE",
    "SGB_READ_WORDS",
    "SGB_WRITE_WORDS",
    "SGB_WRITE_COUNT",
    "SGB_STATE",
    "SGB_STATE_SIZE",
    "SGB_KEEP",
    "SGB_READ_VALUE",
    "SGB_WRITE_VALUE",
    "SGB_KEY",
    "SGB_MISRANKS",
    "SGB_PATIENCE",
    "SGB_WITHHOLDS",
    "SGB_READ_HEADS",
    "SGB_READ_OFFSET",
    "SGB_SEGMENT_COUNT",
    "SGB_READ_KEY",
    "SGB_ROW_LENGTH",
    "SGB_STRUCT_TYPE",
    "SGB_PACK",
    "SGB_UNPACK",
];

/// What tells HLSL's compilers apart. One file serves them all.
const LEFT_TO_THE_COMPILER: [&str; 7] = [
    "__spirv__",
    "__hlsl_dx_compiler",
    "__HLSL_VERSION",
    "__DXC_VERSION_MAJOR",
    "__DXC_VERSION_MINOR",
    "__DXC_VERSION_RELEASE",
    "__DXC_VERSION_COMMITS",
];

/// `constants` are macros that the file's top defines. Settings may name them, and the code then
/// does too. An error is the library's own, about the settings.
pub fn of_scan(
    name: &Name,
    language: Language,
    settings: &Defines,
    constants: &Defines,
) -> Result<String, String> {
    let mut macros = Macros::new();
    let open = |name: &str| (name.to_owned(), Macro::Open);
    let known = |name: &str, text: &str| (name.to_owned(), Macro::Known(text.to_owned()));
    macros.extend(LEFT_TO_THE_SHADER.map(open));
    macros.extend(
        [
            "SGB_NAME",
            "GL_core_profile",
            "GL_KHR_shader_subgroup_basic",
        ]
        .map(|it| known(it, "1")),
    );
    match language {
        Language::Hlsl => {
            macros.extend(LEFT_TO_THE_COMPILER.map(open));
            macros.extend([known("__VERSION__", "500")]);
        }
        Language::Glsl => macros.extend([known("__VERSION__", "450")]),
        Language::Wgsl => return wgsl::of_scan(name, settings, constants),
        Language::Slang => macros.extend([known("__SLANG__", "1")]),
    }
    if settings.iter().any(|(_, value)| value == "SGB_CUSTOM") {
        macros.extend(["SGB_COMBINE", "SGB_IDENTITY"].map(open));
    }

    let mut private = BTreeSet::new();
    for plain in names::of_one_scan(&LIBRARY) {
        let own = match names::public_ending(plain) {
            Some(ending) => format!("{name}{ending}"),
            None => {
                let own = private_name(name, plain);
                private.insert(own.clone());
                own
            }
        };
        macros.insert(plain.to_owned(), Macro::Known(own));
    }
    Ok(prune::unused(
        &settled(macros, settings, constants)?,
        &private,
    ))
}
