//! WGSL to SPIR-V by naga, which is the compiler that wgpu has.

use std::error::Error;

use naga::back::spv::ZeroInitializeWorkgroupMemoryMode as Zeroing;
use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use serde::{Deserialize, Serialize};

use super::naga_module::{with_layouts_of_buffers_only, with_lines_up_to};
use crate::model::program::build::BuildError;

pub const VERSION: &str = "31.0.1";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wgsl {
    /// As messages name the file.
    pub name: String,
    pub text: String,
    /// What follows the file, and has no lines that a message could name.
    pub harness: String,
    /// What to say of an error in that.
    pub expects: String,
    pub entry_point: String,
    pub overrides: Vec<(String, f64)>,
    /// None adds no checks of bounds and no end to loops, so that the simulator sees the shader's own.
    pub as_wgpu: Option<Wgpu>,
}

/// What wgpu's choice of checks depends on.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Wgpu {
    pub device_checks_buffers: bool,
    pub device_zeroes_shared_memory: bool,
}

/// The module's one entry point is `main`.
pub fn compile(wgsl: &Wgsl) -> Result<Vec<u32>, BuildError> {
    let failure = |error: &dyn Error| BuildError::Source(format!("{}: {error}", wgsl.name));
    let text = without_enable_subgroups(&wgsl.text) + "\n" + &wgsl.harness;
    let (module, info) = parse(wgsl, &text)?;
    let foreign = foreign(wgsl, &module, &info);
    if !foreign.is_empty() {
        return Err(BuildError::ForeignResources(foreign));
    }

    let mut values = naga::back::PipelineConstants::default();
    for (name, value) in &wgsl.overrides {
        let mut all = module.overrides.iter().map(|(_, it)| it);
        let id = all
            .find(|it| it.name.as_ref() == Some(name))
            .and_then(|it| it.id);
        values.insert(id.map_or(name.clone(), |id| id.to_string()), *value);
    }
    let entry = (naga::ShaderStage::Compute, wgsl.entry_point.as_str());
    let (mut module, info) =
        pipeline_constants::process_overrides(&module, &info, Some(entry), &values)
            .map_err(|error| failure(&error))?;
    for entry_point in &mut module.to_mut().entry_points {
        entry_point.name = "main".into();
    }

    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::DEBUG,
        // It is for the other stages, and a device need not have it.
        use_storage_input_output_16: false,
        debug_info: Some(spv::DebugInfo {
            source_code: &text,
            file_name: &wgsl.name,
            language: spv::SourceLanguage::Unknown,
        }),
        ..checks(wgsl.as_wgpu)
    };
    let words = spv::write_vec(&module, &info, &options, None).map_err(|error| failure(&error))?;
    let words = with_layouts_of_buffers_only(&words);
    Ok(with_lines_up_to(&words, wgsl.text.lines().count()))
}

/// Browsers require it, and naga refuses it. Every line keeps its number.
fn without_enable_subgroups(text: &str) -> String {
    let edited = |statement: &str| {
        let (before, list) = statement.rsplit_once("enable ")?;
        let mut names: Vec<_> = list.strip_suffix(';')?.split(',').map(str::trim).collect();
        names.iter().find(|&&name| name == "subgroups")?;
        names.retain(|&name| name != "subgroups" && !name.is_empty());
        let others = names.iter().map(|name| format!("enable {name};"));
        Some(
            before.to_owned()
                + &others.collect::<String>()
                + &"\n".repeat(list.matches('\n').count()),
        )
    };
    let statements = text.split_inclusive(';');
    statements
        .map(|it| edited(it).unwrap_or(it.into()))
        .collect()
}

/// What a shader's first entry point takes, as WebGPU counts it against its limit.
pub fn shared_bytes(name: &str, text: String) -> Result<u32, BuildError> {
    let wgsl = Wgsl {
        name: name.into(),
        text,
        ..Wgsl::default()
    };
    let (module, info) = parse(&wgsl, &wgsl.text)?;
    let used = info.get_entry_point(0);
    let shared = (module.global_variables.iter()).filter(|(handle, it)| {
        it.space == naga::AddressSpace::WorkGroup && !used[*handle].is_empty()
    });
    let sizes = shared.map(|(_, it)| module.types[it.ty].inner.size(module.to_ctx()));
    Ok(sizes.map(|bytes| bytes.next_multiple_of(16)).sum())
}

fn parse(wgsl: &Wgsl, text: &str) -> Result<(naga::Module, ModuleInfo), BuildError> {
    let own_lines = wgsl.text.lines().count();
    let failure = |error: &dyn Error, place: Option<naga::SourceLocation>, whole: String| {
        if wgsl.harness.is_empty() || place.is_some_and(|it| it.line_number as usize <= own_lines) {
            return BuildError::Source(whole);
        }
        let causes = std::iter::successors(Some(error), |&error| error.source());
        let causes: Vec<_> = causes.map(|cause| cause.to_string()).collect();
        BuildError::Source(format!(
            "{}: {} ({})",
            wgsl.name,
            wgsl.expects,
            causes.join(": ")
        ))
    };
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let whole = error.emit_to_string_with_path(text, &wgsl.name);
        failure(&error, error.location(text), whole)
    })?;
    // A kernel file's buffer may have a binding of the harness's, and is better refused by its name.
    let mut flags = ValidationFlags::all();
    flags.set(ValidationFlags::BINDINGS, wgsl.harness.is_empty());
    let mut validator = Validator::new(flags, Capabilities::all());
    let info = validator.validate(&module).map_err(|error| {
        let whole = error.emit_to_string_with_path(text, &wgsl.name);
        failure(&error, error.location(text), whole)
    })?;
    Ok((module, info))
}

/// The names of the buffers and textures that the harness reaches, and that aren't its own.
fn foreign(wgsl: &Wgsl, module: &naga::Module, info: &ModuleInfo) -> Vec<String> {
    let place = (module.entry_points.iter()).position(|it| it.name == wgsl.entry_point);
    let Some(used) = place
        .filter(|_| !wgsl.harness.is_empty())
        .map(|it| info.get_entry_point(it))
    else {
        return Vec::new();
    };
    let bound = module
        .global_variables
        .iter()
        .filter(|(handle, it)| it.binding.is_some() && !used[*handle].is_empty());
    let names = bound.filter_map(|(_, it)| it.name.clone());
    names.filter(|name| !name.starts_with("bench")).collect()
}

/// With a device, those of `wgpu::ShaderRuntimeChecks::checked()`, which is its default.
fn checks(as_wgpu: Option<Wgpu>) -> spv::Options<'static> {
    let Some(wgpu) = as_wgpu else {
        return spv::Options {
            force_loop_bounding: false,
            ..spv::Options::default()
        };
    };
    spv::Options {
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: match wgpu.device_checks_buffers {
                true => BoundsCheckPolicy::Unchecked,
                false => BoundsCheckPolicy::Restrict,
            },
            ..BoundsCheckPolicies::default()
        },
        zero_initialize_workgroup_memory: match wgpu.device_zeroes_shared_memory {
            true => Zeroing::Native,
            false => Zeroing::Polyfill,
        },
        force_loop_bounding: true,
        emit_int_div_checks: true,
        ..spv::Options::default()
    }
}
