//! Compiles an export's example, for what it needs of a device and for the host's C.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::subject::Export;
use super::{code, example};
use crate::model::axes::values::{Compiler, Optimize};
use crate::shader::builder::Build;
use crate::shader::front_end::shaderc;
use crate::shader::includes::Includes;
use crate::shader::job::{DebugInfo, Defines, Finish, Job, Promise, Source, define};
use crate::shader::names::Sources;

/// The example in this compiler's language.
pub fn source(export: &Export, compiler: Compiler, defines: Defines) -> Result<Source> {
    let export = Export {
        language: compiler.language(),
        ..*export
    };
    let scan = (export.scan_file(), code::code(&export)?);
    Ok(Source {
        dialect: Default::default(),
        compiler,
        entry: export.example_file(),
        defines,
        debug_info: DebugInfo::None,
        sources: Arc::new(Sources::from([scan, example::file(&export)?])),
        kernel: None,
    })
}

/// A module that has the capabilities and the shared memory of this compiler's, made with no tool
/// but the one that is linked in. GLSL has the same instructions as DXC and Slang.
pub fn likeness(export: &Export, compiler: Compiler) -> Result<Vec<u32>> {
    let linked_in = match compiler {
        Compiler::Shaderc => Compiler::Shaderc,
        _ => Compiler::Glsl,
    };
    let source = source(export, linked_in, Defines::new())?;
    let module = shaderc::compile(&source, &mut Includes::new(&source));
    module.map_err(|error| anyhow!("can't compile {}: {error}", source.entry))
}

/// As the case's own kernel was built, and able to take its count from a buffer.
pub fn for_host(export: &Export, builder: &dyn Build) -> Result<Arc<[u32]>> {
    let compiler = export.compiler();
    if let Some(why) = builder.tools().missing().get(&compiler) {
        anyhow::bail!(
            "--host compiles the example, and {why}; --lang glsl needs no other compiler"
        );
    }
    let defines = vec![define(&format!("{}_COUNT_FROM_BUFFER", export.name), 1)];
    let job = Job {
        label: export.example_file(),
        source: source(export, compiler, defines)?,
        finish: Finish {
            optimize: export.picked.work.optimize == Optimize::On,
            ..Finish::default()
        },
        promise: Promise::Nothing,
        weight: 0,
    };
    Ok(builder.build_helper(&job)?.words)
}
