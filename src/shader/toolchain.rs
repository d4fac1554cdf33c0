//! Finds the compilers and SPIRV-Tools, and their versions.

use std::collections::BTreeMap;
use std::env;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::front_end::interface::Locations;
use super::front_end::{naga, shaderc};
use super::job::Job;
use super::spirv;
use super::worker::Stage;
use super::workers::Workers;
use crate::files::stamp;
use crate::model::axes::values::Compiler;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::program::build::BuildError;
use crate::model::settings::Settings;
use crate::stop::StopFlag;

/// A short `--compile-timeout` is for kernels, and must not make a tool seem missing.
const PROBE_TIMEOUT: Duration = Duration::from_secs(30);

/// The tools that were found.
#[derive(Clone, Debug)]
pub struct Tools {
    /// DXC's version, or why it can't be used.
    pub dxc: Result<String, String>,
    /// slangc's version, or why it can't be used.
    pub slang: Result<String, String>,
    /// spirv-opt's version, or why it can't be used.
    pub spirv_tools: Result<String, String>,
}

impl Tools {
    /// The compilers that can't be used, each with the reason.
    pub fn missing(&self) -> BTreeMap<Compiler, String> {
        let found = [(Compiler::Dxc, &self.dxc), (Compiler::Slang, &self.slang)];
        found
            .into_iter()
            .filter_map(|(compiler, version)| Some((compiler, version.clone().err()?)))
            .collect()
    }

    /// The compiler for the harness's own kernels.
    pub fn preferred(&self) -> Compiler {
        if self.dxc.is_ok() {
            Compiler::Dxc
        } else {
            Compiler::Shaderc
        }
    }

    pub fn versions(&self) -> BTreeMap<String, String> {
        let found = [
            ("dxc", &self.dxc),
            ("naga", &Ok(naga::VERSION.into())),
            ("shaderc", &Ok(shaderc::VERSION.into())),
            ("slang", &self.slang),
            ("spirv-tools", &self.spirv_tools),
        ];
        found
            .into_iter()
            .filter_map(|(name, version)| Some((name.to_owned(), version.clone().ok()?)))
            .collect()
    }
}

pub struct Toolchain {
    pub workers: Workers,
    pub tools: Tools,
}

impl Toolchain {
    pub fn find(settings: &Settings, stop: &StopFlag, notices: &Notices) -> Result<Self> {
        let folders = tool_folders();
        let path = env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin".into());
        let search_path =
            env::join_paths(env::split_paths(&path).chain(folders.clone())).unwrap_or(path);

        let named = named_by(&settings.dxc, "SUBGROUP_BENCH_DXC");
        let library = format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}");
        let dxc = locate(&library, named.as_deref(), &folders);
        let slangc = named_by(&settings.slangc, "SUBGROUP_BENCH_SLANGC");
        let slangc = locate(&format!("slangc{EXE_SUFFIX}"), slangc.as_deref(), &folders);
        let timeout = Duration::from_secs_f64(settings.compile_timeout.unwrap_or(120.0));
        let workers = Workers {
            locations: Locations { dxc, slangc },
            search_path,
            timeout,
            stop: stop.clone(),
            idle: Default::default(),
        };

        let probes = Workers {
            timeout: timeout.max(PROBE_TIMEOUT),
            ..workers.clone()
        };
        let others = || rayon::join(|| slang_version(&probes), || spirv_tools_version(&probes));
        let (dxc, (slang, spirv_tools)) = rayon::join(|| dxc_version(&probes), others);
        stop.check()?;
        if let Err(problem) = &dxc
            && named.is_some()
            && settings.axes.compiler.is_empty()
        {
            notices.send(Notice::UsingShaderc(problem.clone()));
        }
        Ok(Self {
            workers,
            tools: Tools {
                dxc,
                slang,
                spirv_tools,
            },
        })
    }

    /// Changes whenever a compiler's output might: a tool or this program was replaced.
    pub fn fingerprint(&self, compiler: Compiler) -> String {
        let Locations { dxc, slangc } = &self.workers.locations;
        let external = match compiler {
            Compiler::Dxc => Some((&self.tools.dxc, stamp(dxc))),
            Compiler::Slang => Some((&self.tools.slang, stamp(slangc))),
            Compiler::Shaderc | Compiler::Glsl | Compiler::Wgsl => None,
        };
        let own = env::current_exe().ok().and_then(|exe| stamp(&exe));
        format!(
            "{external:?} {} {:?} {own:?}",
            shaderc::VERSION,
            self.tools.spirv_tools
        )
    }
}

/// A profiler starts the program with a bare environment, so `PATH` may not be enough.
fn tool_folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Ok(program) = env::current_exe() {
        folders.extend(program.parent().map(Path::to_owned));
    }
    if let Some(sdk) = env::var_os("VULKAN_SDK").map(PathBuf::from) {
        folders.extend([sdk.join("bin"), sdk.join("lib")]);
    }
    folders
}

fn named_by(flag: &Option<PathBuf>, variable: &str) -> Option<PathBuf> {
    let variable = env::var_os(variable).filter(|path| !path.is_empty());
    flag.clone().or(variable.map(PathBuf::from))
}

/// A bare name is left for the system to search for.
fn locate(file_name: &str, named: Option<&Path>, folders: &[PathBuf]) -> PathBuf {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
    match named {
        Some(folder) if folder.is_dir() => absolute(folder).join(file_name),
        Some(file) if file.exists() => absolute(file),
        Some(name) => name.into(),
        None => {
            let mut files = folders.iter().map(|folder| folder.join(file_name));
            files.find(|file| file.exists()).unwrap_or(file_name.into())
        }
    }
}

fn dxc_version(workers: &Workers) -> Result<String, String> {
    let probe = Stage::FrontEnd(Job::helper(Compiler::Dxc, "version", &[]).source);
    let output = workers.run(&probe).map_err(|error| {
        let hint = match error {
            BuildError::Crashed { .. } => "1.7.2212 or newer is needed",
            _ => "--dxc names another",
        };
        let library = workers.locations.dxc.display();
        format!("DXC doesn't load from {library}: {error} ({hint})")
    })?;
    let names = spirv::instructions(&output.words).filter(|i| i.is(rspirv::spirv::Op::Name));
    let version = names
        .map(|name| spirv::text(name.0.get(2..).unwrap_or_default()))
        .find_map(|name| Some(name.strip_prefix("dxc_version_")?.replace('_', ".")));
    Ok(version.unwrap_or_else(|| "(version unknown)".into()))
}

fn slang_version(workers: &Workers) -> Result<String, String> {
    let output = workers.run(&Stage::SlangVersion).map_err(|error| {
        let program = workers.locations.slangc.display();
        format!("Slang doesn't run as {program}: {error} (--slangc names another)")
    })?;
    Ok(output.version)
}

fn spirv_tools_version(workers: &Workers) -> Result<String, String> {
    match workers.run(&Stage::Version) {
        Ok(output) => Ok(output.version),
        Err(error) => Err(error.to_string()),
    }
}
