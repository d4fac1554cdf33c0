//! The Slang front end, through the program slangc.

use std::path::Path;
use std::process::{Command, Output};

use rspirv::spirv::{Op, SourceLanguage};

use super::interface::{FrontEnd, Locations};
use crate::files;
use crate::model::device::dialect::Vulkan;
use crate::model::program::build::BuildError;
use crate::shader::includes::{ENTRY, Includes};
use crate::shader::job::{DebugInfo, Source};
use crate::shader::spirv;

const MODULE: &str = "module.spv";
const FILES_READ: &str = "module.d";

pub struct SlangFrontEnd;

impl FrontEnd for SlangFrontEnd {
    fn name(&self) -> &'static str {
        "slangc"
    }

    fn compile(
        &self,
        job: &Source,
        includes: &mut Includes,
        locations: &Locations,
    ) -> Result<Vec<u32>, BuildError> {
        let _on_disk = includes.enter_copy()?;
        if let Some(own) = &job.kernel {
            // slangc reads the disk, and looks for what a file includes beside the file itself.
            let path = own.kernel.to_string_lossy().replace('\\', "/");
            std::fs::write(ENTRY, format!("#include \"{path}\"\n"))
                .map_err(|error| BuildError::Tool(format!("can't write the sources: {error}")))?;
        }
        let mut arguments = vec!["-lang", "slang", &job.entry, "-o", MODULE];
        let entry_point = job.own_entry_point().unwrap_or("main");
        arguments.extend(["-entry", entry_point, "-stage", "compute"]);
        let profile = match job.dialect.vulkan.unwrap_or_default() {
            Vulkan::V1_1 => "spirv_1_3",
            Vulkan::V1_2 => "spirv_1_5",
            Vulkan::V1_3 => "spirv_1_6",
        };
        // Optimizing is spirv-opt's job.
        arguments.extend(["-target", "spirv", "-profile", profile, "-O0"]);
        // The harness and its defines leave names undefined, which would bury an error in warnings.
        arguments.extend(["-warnings-disable", "15205,15401,41012"]);
        arguments.extend(["-depfile", FILES_READ]);
        let folders = includes.search_path();
        arguments.extend(folders.iter().flat_map(|folder| ["-I", folder]));
        // Older SPIRV-Tools refuse the types that -g2 adds.
        if job.debug_info != DebugInfo::None {
            arguments.extend(["-g1", "-debug-info-include-source"]);
        }
        let defines = job.defines.iter();
        let defines: Vec<_> = defines
            .map(|(name, value)| format!("-D{name}={value}"))
            .collect();
        arguments.extend(defines.iter().map(String::as_str));

        let output = run(&locations.slangc, &arguments)?;
        if output.status.code().is_none() {
            let (tool, how) = (self.name().into(), output.status.to_string());
            return Err(BuildError::Crashed { tool, how });
        }
        note_files_read(job, includes);
        match std::fs::read(MODULE) {
            Ok(bytes) if output.status.success() => {
                Ok(without_language(&bytemuck::pod_collect_to_vec(&bytes)))
            }
            _ => Err(BuildError::Source(printed(&output))),
        }
    }
}

/// Asks for each file that slangc has read, as the other compilers do while they run.
fn note_files_read(job: &Source, includes: &mut Includes) {
    let (Some(own), Ok(folder)) = (&job.kernel, std::env::current_dir()) else {
        return;
    };
    // A rule for Make has a shell's backslashes, and no quotes.
    let rule = std::fs::read_to_string(FILES_READ).unwrap_or_default();
    let rule = rule
        .replace('\'', "\\'")
        .replace('"', "\\\"")
        .replace("$$", "$");
    for file in shlex::split(&rule).into_iter().flatten().skip(1) {
        let path = Path::new(&file);
        if files::is_same(own.kernel.as_ref(), path) {
            includes.load(ENTRY);
        } else if !path.ends_with(ENTRY) {
            includes.load(&path.strip_prefix(&folder).unwrap_or(path).to_string_lossy());
        }
    }
}

pub fn version(slangc: &Path) -> Result<String, BuildError> {
    let output = run(slangc, &["-v"])?;
    if !output.status.success() {
        return Err(BuildError::Tool(printed(&output)));
    }
    Ok(printed(&output))
}

fn run(slangc: &Path, arguments: &[&str]) -> Result<Output, BuildError> {
    // It starts by unpacking its core module, which takes a third less time in large pages.
    let pages = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x4000000";
    let output = Command::new(slangc)
        .args(arguments)
        .env("GLIBC_TUNABLES", pages)
        .output();
    output.map_err(|error| BuildError::Tool(error.to_string()))
}

fn printed(output: &Output) -> String {
    let both = [&output.stdout[..], &output.stderr].concat();
    String::from_utf8_lossy(&both).trim().to_owned()
}

/// Older SPIRV-Tools refuse a module whose source language they don't know.
fn without_language(module: &[u32]) -> Vec<u32> {
    let mut edited: Vec<_> = module.iter().copied().take(spirv::HEADER_WORDS).collect();
    for instruction in spirv::instructions(module) {
        let start = edited.len();
        edited.extend(instruction.0);
        if let (true, Some(language)) = (instruction.is(Op::Source), edited.get_mut(start + 1)) {
            *language = SourceLanguage::Unknown as u32;
        }
    }
    edited
}
