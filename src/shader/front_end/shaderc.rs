//! The shaderc front end, for HLSL and for GLSL.

use shaderc::{
    CompileOptions, EnvVersion, GlslProfile, ResolvedInclude, ShaderKind, SourceLanguage, TargetEnv,
};

use super::{FrontEnd, Locations};
use crate::model::build::BuildError;
use crate::model::values::Compiler;
use crate::shader::job::Source;
use crate::shader::sources;

pub const VERSION: &str = env!("SHADERC_VERSION");

pub struct ShadercFrontEnd;

impl FrontEnd for ShadercFrontEnd {
    fn name(&self) -> &'static str {
        "shaderc"
    }

    fn compile(&self, job: &Source, _: &Locations) -> Result<Vec<u32>, BuildError> {
        let failure = |error| match error {
            shaderc::Error::CompilationError(_, text) => BuildError::Source(text),
            other => BuildError::Tool(other.to_string()),
        };
        let compiler = shaderc::Compiler::new().map_err(failure)?;
        let mut options = CompileOptions::new().map_err(failure)?;
        if job.compiler == Compiler::Glsl {
            // The harness is HLSL too, and so can't start with `#version`.
            options.set_forced_version_profile(450, GlslProfile::Core);
        } else {
            options.set_source_language(SourceLanguage::HLSL);
        }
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
