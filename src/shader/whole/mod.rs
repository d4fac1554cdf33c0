//! A user's whole compute shader, from its file to a valid module that has its names and lines.

pub mod rewrite;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::front_end::naga::Wgsl;
use super::includes::{self, ENTRY, FileRead};
use super::job::{DebugInfo, Defines, Finish, KernelFolders, Source};
use super::sources::LIBRARY;
use super::toolchain::Toolchain;
use super::worker::Stage;
use super::{declared, spirv};
use crate::error::bad_input;
use crate::files::{self, MIB};
use crate::model::axes::values::{Compiler, Language, Scan};
use crate::model::program::build::BuildError;
use crate::model::settings::Settings;
use crate::text::{is_name, listed_names};

const MAX_MODULE_BYTES: u64 = 16 * MIB;
/// The file that a compiler starts from. It only includes the user's, and its name is one of the harness's.
const WRAPPER: &str = "bench.hlsl";

#[derive(Clone, Copy, PartialEq, strum::Display)]
pub enum Origin {
    #[strum(transparent)]
    Compiler(Compiler),
    #[strum(to_string = "naga")]
    Naga,
    #[strum(to_string = "SPIR-V")]
    Module,
}

#[derive(Clone, PartialEq)]
pub struct Wanted {
    pub path: PathBuf,
    pub entry_point: Option<String>,
    pub defines: Defines,
    /// Values by name, of which WGSL's overrides take theirs. None for one that is no number.
    pub numbers: Vec<(String, Option<f64>)>,
}

#[derive(Clone)]
pub struct Whole {
    /// Its one entry point is named `main`.
    pub words: Vec<u32>,
    pub entry_point: String,
    pub origin: Origin,
    /// Whether its blocks are laid out as only scalar layout allows.
    pub has_scalar_layout: bool,
    /// The widths that its source asks for, which SPIR-V doesn't keep.
    pub wave_sizes: Option<RangeInclusive<u32>>,
    /// The names of the numbers that were built in.
    pub overrides: Vec<String>,
    /// Every word of its source, for the names that a compiler has dropped.
    pub names: Arc<BTreeSet<String>>,
}

pub struct Compilation<'a> {
    pub toolchain: &'a Toolchain,
    pub settings: &'a Settings,
    /// The files that were looked for.
    pub reads: &'a mut BTreeSet<FileRead>,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(wanted))
}

pub fn is_wgsl(path: &Path) -> bool {
    Language::of_file(path) == Language::Wgsl
}

impl Compilation<'_> {
    pub fn compile(&mut self, wanted: &Wanted) -> Result<Whole> {
        self.reads.insert(FileRead::of(&wanted.path));
        let mut whole = match has_extension(&wanted.path, "spv") {
            true => self.load_module(wanted)?,
            false => self.compile_source(wanted)?,
        };
        whole.words = spirv::edit(&whole.words, &Finish::default());
        // naga has validated it. SPIRV-Tools from 2025 on object to the strides that it leaves on shared arrays.
        if whole.origin == Origin::Naga {
            return Ok(whole);
        }
        let is_valid = |is_scalar| self.validate(&wanted.path, &whole.words, is_scalar);
        whole.has_scalar_layout = is_valid(false).is_err();
        if whole.has_scalar_layout {
            is_valid(true)?;
        }
        Ok(whole)
    }

    pub fn validate(&self, path: &Path, words: &[u32], is_scalar: bool) -> Result<()> {
        let stage = Stage::Validate(words.into(), is_scalar);
        match self.toolchain.workers.run(&stage) {
            Ok(_) => Ok(()),
            Err(error) => {
                self.toolchain.workers.stop.check()?;
                Err(bad_input(format!(
                    "shader {} isn't valid SPIR-V: {error}",
                    path.display()
                )))
            }
        }
    }

    fn load_module(&self, wanted: &Wanted) -> Result<Whole> {
        let bytes = files::read_bytes(&wanted.path, "shader", MAX_MODULE_BYTES)?;
        let refuse = |why: String| bad_input(format!("shader {}: {why}", wanted.path.display()));
        let words = module_in(&bytes).map_err(refuse)?;
        let all = rewrite::entry_points(&words);
        let entry_point = choose(wanted, &all)?;
        let place = all.iter().position(|it| *it == entry_point);
        let place = place.ok_or_else(|| refuse(no_entry_point(&entry_point, &all)))?;
        Ok(Whole {
            words: rewrite::with_entry_point(&words, place),
            entry_point,
            origin: Origin::Module,
            has_scalar_layout: false,
            wave_sizes: None,
            overrides: Vec::new(),
            names: Arc::new(declared::words(&String::from_utf8_lossy(&bytes))),
        })
    }

    fn compile_source(&mut self, wanted: &Wanted) -> Result<Whole> {
        let text = files::read_text(&wanted.path, "shader", includes::MAX_BYTES)?;
        let entry_points = declared::entry_points(&text);
        let entry_point = choose(wanted, &entry_points)?;
        let wave_sizes = declared::wave_sizes(&text, &entry_point);
        let mut names = declared::words(&text);
        if entry_points.is_empty() && wanted.entry_point.is_none() && names.contains("custom_scan")
        {
            let path = wanted.path.display();
            return Err(bad_input(format!(
                "{path} is a kernel file, and not a whole shader; check it with --validate --kernel"
            )));
        }
        let mut overrides = Vec::new();
        for (name, number) in wanted
            .numbers
            .iter()
            .filter(|it| declared::is_override(&text, &it.0))
        {
            let number = number
                .ok_or_else(|| bad_input(format!("the override `{name}` takes one number")))?;
            overrides.push((name.clone(), number));
        }
        let (origin, stage) = if is_wgsl(&wanted.path) {
            let wgsl = Wgsl {
                name: wanted.path.display().to_string(),
                text,
                entry_point: entry_point.clone(),
                overrides: overrides.clone(),
                ..Wgsl::default()
            };
            (Origin::Naga, Stage::Wgsl(wgsl))
        } else {
            let source = self.source(wanted, text, &entry_point)?;
            (Origin::Compiler(source.compiler), Stage::FrontEnd(source))
        };

        let workers = &self.toolchain.workers;
        let (compiled, reads) = workers
            .run_reading(&stage)
            .unwrap_or_else(|it| (Err(it), Vec::new()));
        for read in reads {
            let text = files::read_text(read.path(), "included file", includes::MAX_BYTES);
            names.extend(declared::words(&text.unwrap_or_default()));
            self.reads.insert(read);
        }
        workers.stop.check()?;
        let words = compiled.map_err(|error| {
            let language = match origin {
                Origin::Compiler(compiler) => compiler.language().title(),
                _ => "WGSL",
            };
            let path = wanted.path.display();
            let message = match entry_points.is_empty() || names.contains(&entry_point) {
                true => format!("shader {path} doesn't compile as {language}:\n{error}"),
                false => format!(
                    "shader {path}: {}",
                    no_entry_point(&entry_point, &entry_points)
                ),
            };
            match error {
                BuildError::Source(_) => bad_input(message),
                _ => anyhow!(message),
            }
        })?;
        self.check_stand_in(wanted, origin, &words.words)?;
        Ok(Whole {
            words: rewrite::with_entry_point(&words.words, 0),
            entry_point,
            origin,
            has_scalar_layout: false,
            wave_sizes,
            overrides: overrides.into_iter().map(|(name, _)| name).collect(),
            names: Arc::new(names),
        })
    }

    fn source(&self, wanted: &Wanted, text: String, entry_point: &str) -> Result<Source> {
        let (settings, tools) = (self.settings, &self.toolchain.tools);
        let language = Language::of_file(&wanted.path);
        let mut chosen = settings.axes.compiler.iter().copied();
        let compiler = match language {
            Language::Hlsl => chosen
                .find(|it| it.language() == language)
                .unwrap_or(tools.preferred()),
            Language::Glsl => Compiler::Glsl,
            Language::Slang => Compiler::Slang,
            Language::Wgsl => Compiler::Wgsl,
        };
        if let Some(why) = tools.missing().get(&compiler) {
            bail!("{why}");
        }
        let mut defines = wanted.defines.clone();
        // GLSL has no other name for it.
        if compiler == Compiler::Glsl && entry_point != "main" {
            defines.push((entry_point.into(), "main".into()));
        }
        let mut sources = LIBRARY.clone();
        sources.insert(ENTRY.into(), text);
        sources.insert(WRAPPER.into(), format!("#include \"{ENTRY}\"\n"));
        Ok(Source {
            compiler,
            entry: WRAPPER.into(),
            defines,
            dialect: settings.dialect.clone(),
            debug_info: DebugInfo::Lines,
            sources: Arc::new(sources),
            kernel: Some(KernelFolders {
                entry_point: Some(entry_point.into()),
                ..KernelFolders::new(&wanted.path, &settings.include)
            }),
        })
    }

    /// shaderc stands in for a DXC that is missing only where the two mean the same.
    fn check_stand_in(&self, wanted: &Wanted, origin: Origin, module: &[u32]) -> Result<()> {
        let is_chosen = self.settings.axes.compiler.contains(&Compiler::Shaderc);
        let mut kinds = spirv::instructions(module).filter_map(|it| it.scan_kind());
        if let Err(why) = &self.toolchain.tools.dxc
            && origin == Origin::Compiler(Compiler::Shaderc)
            && !is_chosen
            && kinds.any(|kind| kind == Scan::Inclusive)
        {
            bail!(
                "{} needs DXC, since shaderc makes WavePrefixSum and WavePrefixProduct inclusive; \
                 if you do ship it through shaderc, give --compiler shaderc. {why}",
                wanted.path.display()
            );
        }
        Ok(())
    }
}

/// The one that was asked for, or else `main`, or else the only one.
fn choose(wanted: &Wanted, all: &[String]) -> Result<String> {
    let has = |name: &str| all.iter().any(|it| it == name);
    let refuse = |why: String| bad_input(format!("shader {}: {why}", wanted.path.display()));
    match (wanted.entry_point.as_deref(), all) {
        (Some(name), _) if !is_name(name) => Err(refuse(no_entry_point(name, all))),
        (Some(name), [_, ..]) if !has(name) && is_wgsl(&wanted.path) => {
            Err(refuse(no_entry_point(name, all)))
        }
        (Some(name), _) => Ok(name.into()),
        (None, [only]) => Ok(only.clone()),
        (None, [_, ..]) if !has("main") => Err(refuse(no_entry_point("main", all))),
        (None, _) => Ok("main".into()),
    }
}

fn no_entry_point(name: &str, all: &[String]) -> String {
    match all {
        [] => format!("it has no compute shader named `{name}`"),
        _ => format!(
            "it has no compute shader named `{name}`; give --entry, which can be {}",
            listed_names(all)
        ),
    }
}

fn module_in(bytes: &[u8]) -> Result<Vec<u32>, String> {
    let (whole_words, rest) = bytes.as_chunks();
    let words: Vec<_> = whole_words
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect();
    if words.first() != Some(&rspirv::spirv::MAGIC_NUMBER) {
        return Err("it isn't SPIR-V, which starts with the word 0x07230203".into());
    }
    let in_instructions: usize = spirv::instructions(&words).map(|it| it.0.len()).sum();
    let last = spirv::instructions(&words).last();
    if !rest.is_empty()
        || spirv::HEADER_WORDS + in_instructions != words.len()
        || !last.is_some_and(|it| {
            it.is(rspirv::spirv::Op::FunctionEnd) || it.is(rspirv::spirv::Op::ExtInst)
        })
    {
        return Err(format!(
            "its SPIR-V is truncated or damaged; the file has {} bytes",
            bytes.len()
        ));
    }
    Ok(words)
}
