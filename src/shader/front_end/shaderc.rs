//! The shaderc front end. With scan_shaderc.hlsli, it holds all that depends on glslang's HLSL.

use shaderc::{CompileOptions, EnvVersion, ResolvedInclude, ShaderKind, SourceLanguage, TargetEnv};

use super::{FrontEnd, Locations};
use crate::model::build::BuildError;
use crate::model::values::Scan;
use crate::shader::job::{Defines, Source};
use crate::shader::sources;

pub const VERSION: &str = env!("SHADERC_VERSION");

pub struct ShadercFrontEnd;

impl FrontEnd for ShadercFrontEnd {
    fn name(&self) -> &'static str {
        "shaderc"
    }

    /// HLSL has one prefix intrinsic for each operator, and glslang's versions disagree on whether
    /// it is inclusive. So the library is told that it is the kind wanted, and the finished module
    /// is made to agree: `native` then times the same instruction under either compiler.
    fn pin_scans(&self, kind: Scan, defines: &mut Defines) -> Option<Scan> {
        if kind == Scan::Reduce {
            return None;
        }
        let value = format!("SCAN_{}", kind.to_string().to_uppercase());
        defines.extend(
            ["SCAN_WAVE_PREFIX_IS", "SCAN_WAVE_COUNT_IS"]
                .map(|name| (name.to_owned(), value.clone())),
        );
        Some(kind)
    }

    fn compile(&self, job: &Source, _: &Locations) -> Result<Vec<u32>, BuildError> {
        let failure = |error| match error {
            shaderc::Error::CompilationError(_, text) => BuildError::Source(text),
            other => BuildError::Tool(other.to_string()),
        };
        let compiler = shaderc::Compiler::new().map_err(failure)?;
        let mut options = CompileOptions::new().map_err(failure)?;
        options.set_source_language(SourceLanguage::HLSL);
        // For 1.2, some versions emit a BufferBlock decoration that is invalid there.
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
        options.set_suppress_warnings();
        if job.debug_info {
            options.set_generate_debug_info();
        }
        for (name, value) in &job.defines {
            options.add_macro_definition(name, Some(value));
        }
        options.set_include_callback(
            |name, _, _, depth| match sources::find(&job.sources, name) {
                Some(_) if depth > 200 => Err("includes nest too deeply".into()),
                Some(text) => Ok(ResolvedInclude {
                    resolved_name: name.to_owned(),
                    content: text.clone(),
                }),
                None => Err(format!("'{name}' file not found")),
            },
        );
        let source = job.sources.get(&job.entry).map_or("", String::as_str);
        let module = compiler.compile_into_spirv(
            source,
            ShaderKind::Compute,
            &job.entry,
            "main",
            Some(&options),
        );
        Ok(module.map_err(failure)?.as_binary().to_vec())
    }
}
