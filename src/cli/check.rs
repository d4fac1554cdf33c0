//! `check`: its flags, and the files that it writes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::process::{catch_interrupts, start_threads};
use crate::error::Exit;
use crate::exec::supervised::{GpuLock, Supervised};
use crate::job::asked::request::Request;
use crate::model::axes::values::Compiler;
use crate::model::axes::{Axes, count, subgroup_size};
use crate::model::device::dialect::Dialect;
use crate::model::outcome::notice::Notices;
use crate::model::program::assumption::Assumption;
use crate::model::settings::{Settings, any_define, seconds};
use crate::output::{self, Kind};
use crate::run::check::Check;
use crate::text::Width;
use crate::{console, files, view};

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    request: Request,
    /// The widths to simulate [default: 4,8,16,32,64,128]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = subgroup_size)]
    subgroup: Vec<u32>,
    /// Accept that the shader counts on these, which Vulkan doesn't promise
    #[arg(
        long,
        value_name = "NAME,...",
        value_delimiter = ',',
        ignore_case = true
    )]
    assume: Vec<Assumption>,
    /// Seed of the random inputs and orders [default: 1]
    #[arg(long, value_name = "N", value_parser = count::parse)]
    seed: Option<u64>,
    /// Sample each time for at most this long [default: 0.5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_time: Option<f64>,
    /// Read these flags from TOML
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// A folder to look in for what a shader includes (repeatable)
    #[arg(long, value_name = "DIR", help_heading = "Your kernels")]
    include: Vec<PathBuf>,
    /// A macro; without a value it is 1 (repeatable)
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = any_define, help_heading = "Your kernels")]
    define: Vec<String>,
    /// For HLSL, dxc or shaderc [default: dxc]
    #[arg(
        long,
        value_delimiter = ',',
        ignore_case = true,
        hide_possible_values = true,
        help_heading = "Your kernels"
    )]
    compiler: Vec<Compiler>,
    #[command(flatten)]
    dialect: Dialect,

    /// Write the findings and the times as JSON
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    json: Option<PathBuf>,
    /// Write what each buffer starts and ends with
    #[arg(long, value_name = "DIR", help_heading = "Files")]
    dump: Option<PathBuf>,
    /// If it fails, write a folder that shows that by itself
    #[arg(long, value_name = "DIR", help_heading = "Files")]
    repro: Option<PathBuf>,

    /// Index, or part of the name, as `devices` lists them [default: the best GPU]
    #[arg(long, value_name = "INDEX_OR_NAME", help_heading = "Tools")]
    device: Option<String>,
    /// The DXC library, or its folder [env: SUBGROUP_BENCH_DXC]
    #[arg(long, value_name = "PATH", help_heading = "Tools")]
    dxc: Option<PathBuf>,
    /// The slangc program, or its folder [env: SUBGROUP_BENCH_SLANGC]
    #[arg(long, value_name = "PATH", help_heading = "Tools")]
    slangc: Option<PathBuf>,
    /// Run under the Khronos validation layer, with synchronization checks
    #[arg(long, help_heading = "Tools")]
    validation_layer: bool,
    /// Give up on a compiler after this long [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Tools")]
    compile_timeout: Option<f64>,
    /// Take the device for hung after this long in the driver [default: 10; 60 on a CPU]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Tools")]
    device_timeout: Option<f64>,
}

impl CheckArgs {
    fn settings(&self) -> Settings {
        Settings {
            axes: Axes {
                subgroup: self.subgroup.clone(),
                compiler: self.compiler.clone(),
                ..Axes::default()
            },
            include: self.include.clone(),
            define: self.define.clone(),
            dialect: self.dialect.clone(),
            assume: self.assume.clone(),
            seed: self.seed,
            max_time: self.max_time,
            device: self.device.clone(),
            dxc: self.dxc.clone(),
            slangc: self.slangc.clone(),
            validation_layer: self.validation_layer,
            compile_timeout: self.compile_timeout,
            device_timeout: self.device_timeout,
            ..Settings::default()
        }
    }
}

pub fn run(args: &CheckArgs) -> Result<Exit> {
    let mut inputs: Vec<&Path> = args.config.iter().map(PathBuf::as_path).collect();
    inputs.push(&args.request.file);
    if let Some(path) = &args.json {
        output::check(path, Kind::Check, &inputs)?;
    }
    let mut folders = [&args.dump, &args.repro].into_iter().flatten();
    folders.try_for_each(|folder| files::make_folder(folder))?;
    start_threads()?;

    let (settings, stop) = (&args.settings(), &catch_interrupts());
    let notices = &Notices::new(|notice| console::notice(&notice));
    let mut reads = BTreeSet::new();
    let check = Check {
        request: &args.request,
        settings,
        executor: &mut Supervised::new(
            settings.wanted_device(),
            settings,
            GpuLock::default(),
            stop,
            notices,
        ),
        stop,
        notices,
        progress: &console::progress_on_terminal,
        reads: &mut reads,
    };
    let checked = check.run()?;
    console::end_progress();
    console::print(view::check::render(
        &checked.report,
        Width::of(console::columns()),
    ))?;

    inputs.extend(reads.iter().map(|it| it.path()));
    if let Some(path) = &args.json {
        output::check_apart(path, &inputs)?;
        let text = serde_json::to_string_pretty(&checked.report)? + "\n";
        output::write(path, Kind::Check, text.as_bytes(), notices)?;
    }
    if let Some(folder) = &args.dump {
        checked.dump(folder, &inputs, notices)?;
    }
    if let Some(folder) = &args.repro {
        checked.write_reproducer(folder, notices)?;
    }
    checked.exit()
}
