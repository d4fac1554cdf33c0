//! The WGSL front end, which is the one that wgpu has.

use naga::back::{pipeline_constants, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use serde::{Deserialize, Serialize};

use crate::model::program::build::BuildError;

#[derive(Clone, Serialize, Deserialize)]
pub struct Wgsl {
    /// As messages name the file.
    pub name: String,
    pub text: String,
    pub entry_point: String,
    pub overrides: Vec<(String, f64)>,
}

/// It adds no checks of bounds and no end to loops, so that the simulator sees the shader's own.
pub fn compile(wgsl: &Wgsl) -> Result<Vec<u32>, BuildError> {
    let failure =
        |error: &dyn std::fmt::Display| BuildError::Source(format!("{}: {error}", wgsl.name));
    // Browsers require the directive, and naga refuses it.
    let text = wgsl.text.replace("enable subgroups;", "");
    let module = naga::front::wgsl::parse_str(&text)
        .map_err(|error| BuildError::Source(error.emit_to_string_with_path(&text, &wgsl.name)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| BuildError::Source(error.emit_to_string_with_path(&text, &wgsl.name)))?;

    let mut values = naga::back::PipelineConstants::default();
    for (name, value) in &wgsl.overrides {
        let mut all = module.overrides.iter().map(|(_, it)| it);
        let id = all
            .find(|it| it.name.as_ref() == Some(name))
            .and_then(|it| it.id);
        values.insert(id.map_or(name.clone(), |id| id.to_string()), *value);
    }
    let entry = (naga::ShaderStage::Compute, wgsl.entry_point.as_str());
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, Some(entry), &values)
            .map_err(|error| failure(&error))?;

    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::DEBUG,
        force_loop_bounding: false,
        debug_info: Some(spv::DebugInfo {
            source_code: &text,
            file_name: &wgsl.name,
            language: spv::SourceLanguage::Unknown,
        }),
        ..spv::Options::default()
    };
    let pipeline = spv::PipelineOptions {
        shader_stage: entry.0,
        entry_point: entry.1.into(),
    };
    spv::write_vec(&module, &info, &options, Some(&pipeline)).map_err(|error| failure(&error))
}
