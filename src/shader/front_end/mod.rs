//! The compilers, each of which turns source into legal SPIR-V.

mod dxc;
pub mod interface;
pub mod naga;
mod naga_module;
pub mod shaderc;
pub mod slang;
mod wgsl;

use super::includes::{FileRead, Includes};
use super::job::{Defines, Source};
use crate::model::axes::values::Compiler;
use crate::model::device::limits::Limits;
use crate::model::program::build::BuildError;
use interface::{FrontEnd, Locations};

const MAX_ERROR_LINES: usize = 15;
const MAX_ERROR_COLUMNS: usize = 300;

/// The module or the first errors, and the user's files that the compiler looked for.
pub fn compile(
    source: &Source,
    locations: &Locations,
) -> (Result<Vec<u32>, BuildError>, Vec<FileRead>) {
    let mut includes = Includes::new(source);
    let result = of(source.compiler).compile(source, &mut includes, locations);
    let result = match (includes.problem.take(), result) {
        (Some(errors), _) | (_, Err(BuildError::Source(errors))) => {
            let clash = includes.find_clash().map(|clash| clash + "\n");
            Err(BuildError::Source(
                clash.unwrap_or_default() + &first_errors(&errors),
            ))
        }
        (None, other) => other,
    };
    (result, includes.reads())
}

/// One mistake can set off thousands more, and a line of a macro can be pages long.
fn first_errors(errors: &str) -> String {
    let lines = errors.trim_end_matches('\0').trim_end().lines();
    // The way through the harness is no help, and files that include each other repeat it.
    let mut lines = lines.filter(|line| !line.starts_with("In file included from"));
    let mut text = String::new();
    for line in lines.by_ref().take(MAX_ERROR_LINES) {
        text.extend(line.chars().take(MAX_ERROR_COLUMNS));
        text += line.chars().nth(MAX_ERROR_COLUMNS).map_or("\n", |_| "…\n");
    }
    match lines.count() {
        0 => text,
        more => format!("{text}(and {more} more lines)"),
    }
}

/// Those that a kernel needs beside its own, to be built for this device.
pub fn defines(compiler: Compiler, limits: &Limits) -> Defines {
    match compiler {
        Compiler::Wgsl => wgsl::defines(limits),
        Compiler::Dxc | Compiler::Shaderc | Compiler::Glsl | Compiler::Slang => Defines::new(),
    }
}

pub fn of(compiler: Compiler) -> &'static dyn FrontEnd {
    match compiler {
        Compiler::Dxc => &dxc::DxcFrontEnd,
        Compiler::Shaderc | Compiler::Glsl => &shaderc::ShadercFrontEnd,
        Compiler::Slang => &slang::SlangFrontEnd,
        Compiler::Wgsl => &wgsl::WgslFrontEnd,
    }
}
