//! The shaderc front end, for HLSL and for GLSL.

use std::cell::RefCell;
use std::sync::LazyLock;

use shaderc::{
    CompilationArtifact, CompileOptions, EnvVersion, GlslProfile, ResolvedInclude, ShaderKind,
    SourceLanguage, TargetEnv,
};

use super::dxc::DxcFrontEnd;
use super::interface::{FrontEnd, Locations};
use crate::model::axes::values::Compiler;
use crate::model::device::dialect::Vulkan;
use crate::model::program::build::BuildError;
use crate::shader::includes::Includes;
use crate::shader::job::{DebugInfo, Source};

pub const VERSION: &str = env!("SHADERC_VERSION");

/// glslang keeps its tables of built-ins while any compiler exists.
static COMPILER: LazyLock<shaderc::Result<shaderc::Compiler>> =
    LazyLock::new(shaderc::Compiler::new);

pub struct ShadercFrontEnd;

impl FrontEnd for ShadercFrontEnd {
    fn name(&self) -> &'static str {
        "shaderc"
    }

    fn compile(
        &self,
        job: &Source,
        includes: &mut Includes,
        locations: &Locations,
    ) -> Result<Vec<u32>, BuildError> {
        let module = compile(job, includes)?;
        if job.kernel.is_some() && job.compiler == Compiler::Shaderc {
            check_declarations(job, includes, locations)?;
        }
        Ok(module)
    }
}

/// glslang's HLSL takes `uint a b = 1;` for two variables, and so misses a stray word or a missing
/// semicolon. DXC, where it loads, is asked about that one mistake.
fn check_declarations(
    job: &Source,
    includes: &mut Includes,
    locations: &Locations,
) -> Result<(), BuildError> {
    let Err(BuildError::Source(errors)) = DxcFrontEnd.compile(job, includes, locations) else {
        return Ok(());
    };
    let first = errors.lines().find(|line| line.contains("error: "));
    match first.filter(|line| {
        line.contains("expected ';' at end of decl")
            || line.contains("expected ';' after top level")
    }) {
        Some(line) => Err(BuildError::Source(format!(
            "{line} (shaderc misses this, and DXC found it)"
        ))),
        None => Ok(()),
    }
}

/// Beside the file that includes it, and then along the search path.
fn resolve(includes: &mut Includes, name: &str, from: &str) -> Option<ResolvedInclude> {
    let mut folders = vec![
        from.rsplit_once('/')
            .map_or(".", |(folder, _)| folder)
            .to_owned(),
    ];
    folders.extend(includes.search_path());
    folders.into_iter().find_map(|folder| {
        let path = std::path::Path::new(&folder).join(name);
        let resolved_name = path.to_string_lossy().replace('\\', "/");
        let content = includes.load(&resolved_name)?;
        Some(ResolvedInclude {
            resolved_name,
            content,
        })
    })
}

/// Also for the program's own process, where the source is the program's own.
pub fn compile(job: &Source, includes: &mut Includes) -> Result<Vec<u32>, BuildError> {
    let entry_point = job
        .own_entry_point()
        .filter(|_| job.compiler != Compiler::Glsl);
    let entry_point = entry_point.unwrap_or("main");
    let module = run(job, includes, |compiler, source, options| {
        let kind = ShaderKind::Compute;
        compiler.compile_into_spirv(source, kind, &job.entry, entry_point, Some(options))
    })?;
    Ok(module.as_binary().to_vec())
}

/// The source with its includes and macros worked in, and no comments.
pub fn preprocess(job: &Source, includes: &mut Includes) -> Result<String, BuildError> {
    let text = run(job, includes, |compiler, source, options| {
        compiler.preprocess(source, &job.entry, "main", Some(options))
    })?;
    Ok(text.as_text())
}

fn run(
    job: &Source,
    includes: &mut Includes,
    step: impl FnOnce(&shaderc::Compiler, &str, &CompileOptions) -> shaderc::Result<CompilationArtifact>,
) -> Result<CompilationArtifact, BuildError> {
    let includes = RefCell::new(includes);
    let failure = |error| match error {
        shaderc::Error::CompilationError(_, text) => BuildError::Source(text),
        other => BuildError::Tool(other.to_string()),
    };
    let compiler = COMPILER.as_ref();
    let compiler = compiler.map_err(|error| BuildError::Tool(error.to_string()))?;
    let mut options = CompileOptions::new().map_err(failure)?;
    if job.compiler == Compiler::Glsl {
        // The harness is HLSL too, and so can't start with `#version`.
        let version = if job.kernel.is_some() { 460 } else { 450 };
        options.set_forced_version_profile(version, GlslProfile::Core);
    } else {
        options.set_source_language(SourceLanguage::HLSL);
    }
    let version = match job.dialect.vulkan {
        // From HLSL, some versions emit a BufferBlock decoration that is invalid from 1.2 on.
        _ if job.compiler == Compiler::Shaderc => EnvVersion::Vulkan1_1,
        None | Some(Vulkan::V1_1) => EnvVersion::Vulkan1_1,
        Some(Vulkan::V1_2) => EnvVersion::Vulkan1_2,
        Some(Vulkan::V1_3) => EnvVersion::Vulkan1_3,
    };
    options.set_target_env(TargetEnv::Vulkan, version as u32);
    options.set_suppress_warnings();
    options.set_auto_bind_uniforms(job.own_entry_point().is_some());
    if job.debug_info != DebugInfo::None {
        options.set_generate_debug_info();
    }
    for (name, value) in &job.defines {
        options.add_macro_definition(name, Some(value));
    }
    options.set_include_callback(|name, _, from, depth| {
        if depth > 200 {
            return Err("includes nest too deeply".into());
        }
        let found = resolve(&mut includes.borrow_mut(), name, from);
        found.ok_or_else(|| format!("'{name}' file not found"))
    });
    let source = job.sources.get(&job.entry).map_or("", String::as_str);
    step(compiler, source, &options).map_err(failure)
}
