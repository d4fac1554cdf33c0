//! The command line's shape.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::check::CheckArgs;
use crate::export::{self, Name};
use crate::model::axes::values::Language;
use crate::model::settings::Settings;
use crate::model::window_options::WindowOptions;
use crate::output::outputs::Outputs;
use crate::results::compare::Ignored;

const EXAMPLES: &str = "\
Examples:
  subgroup-bench                                     Open the dashboard and run the default cases
  subgroup-bench --headless --json run.json          Time them in the terminal, and save the run
  subgroup-bench --open run.json                     Look at that run in the dashboard, anywhere
  subgroup-bench --headless --validate               Check every element against the CPU
  subgroup-bench --headless --op plus --items 4,32   Narrow or widen the axes
  subgroup-bench --capture --op plus --items 4       Present frames for Nsight Graphics
  subgroup-bench --capture --from run.json           The same, with just what won in a saved run
  subgroup-bench export run.json --name offsets      Write the winner as a header for your shader
  subgroup-bench init my-scan                        Get the scan library and a starter kernel
  subgroup-bench simulate --kernel my_scan.hlsl      Check your kernel at widths that you don't own
  subgroup-bench check cull.comp --set count=1000    The same for any compute shader, as it is
  subgroup-bench compare old.json new.json           Find what a driver update changed

Exit status: 0 all correct; 1 a failing case, or a slowdown; 2 bad input; 3 the machine can't do it";

/// On this GPU and this driver, which subgroup scan should I ship, and is it even correct?
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, args_override_self = true, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Time the cases and print the comparison, with no window
    #[arg(long)]
    pub headless: bool,
    /// Check every element against the CPU, and time nothing; implies --headless
    #[arg(long)]
    pub validate: bool,
    /// Repeat a frame of labelled dispatches for a profiler, in a window or with --headless
    #[arg(long, conflicts_with = "validate")]
    pub capture: bool,
    /// With --capture, take a saved run's cases, forms and loops; the axes narrow them
    #[arg(long, value_name = "RUN.json")]
    pub from: Option<PathBuf>,
    /// Print each case's intervals and ceilings, and each winner's export command and defines
    #[arg(long)]
    pub details: bool,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub window: WindowOptions,
    /// Whether the command line or its config file gave any axis.
    #[arg(skip)]
    pub has_chosen_axes: bool,
}

impl Cli {
    /// None for a command that selects no cases.
    pub fn settings_of_cases(&mut self) -> Option<&mut Settings> {
        match &mut self.command {
            None => Some(&mut self.selection.settings),
            Some(Command::Compile { selection, .. } | Command::Simulate { selection }) => {
                Some(&mut selection.settings)
            }
            Some(_) => None,
        }
    }
}

#[derive(Args)]
pub struct Selection {
    /// Read flags from TOML, or from a preset: default, device, full, layout, nabla, peak, sort, validation
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the devices, their subgroup facts, and the compilers
    Devices {
        /// The DXC library, or its folder [env: SUBGROUP_BENCH_DXC]
        #[arg(long, value_name = "PATH")]
        dxc: Option<PathBuf>,
        /// The slangc program, or its folder [env: SUBGROUP_BENCH_SLANGC]
        #[arg(long, value_name = "PATH")]
        slangc: Option<PathBuf>,
    },
    /// Build the cases' SPIR-V and pipelines, and run none; with --subgroup it needs no device
    Compile {
        /// The folder for each <id>.spv, and <id>.isa.txt where the driver gives its ISA
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        selection: Box<Selection>,
    },
    /// Run your kernel on the CPU at 4 to 128 lanes, and find what a device would hide; it needs none
    Simulate {
        #[command(flatten)]
        selection: Box<Selection>,
    },
    /// Check a whole compute shader, or a job of several, at 4 to 128 lanes and then on the device
    Check(Box<CheckArgs>),
    /// Say what got faster or slower between two saved runs; exits 1 if anything got worse
    Compare(CompareArgs),
    /// Write one self-contained HTML page from saved runs
    Report {
        #[arg(value_name = "RUN.json", required = true)]
        runs: Vec<PathBuf>,
        /// The page to write
        #[arg(long, value_name = "FILE.html")]
        out: PathBuf,
    },
    /// Write a saved run's scan or sort as shader source, under a name of yours; it needs no device
    Export(ExportArgs),
    /// Write the scan library and a starter kernel into a folder
    Init {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Print a shell's completion script
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct ExportArgs {
    #[arg(value_name = "RUN.json")]
    pub run: PathBuf,
    /// The case to export [default: the run's one winner]
    #[arg(long, value_name = "ID")]
    pub case: Option<String>,
    /// What its files and functions start with
    #[arg(long, value_parser = Name::from_str, default_value = "my_scan")]
    pub name: Name,
    /// The shading language [default: the one that the case ran in]
    #[arg(long, ignore_case = true)]
    pub lang: Option<Language>,
    /// For a whole buffer, also write a host and its test: C for Vulkan, or for WGSL a JavaScript module and a page
    #[arg(long)]
    pub host: bool,
    #[command(flatten)]
    pub options: export::Options,
    /// The DXC library or its folder, for --host [env: SUBGROUP_BENCH_DXC]
    #[arg(long, value_name = "PATH")]
    pub dxc: Option<PathBuf>,
    /// The slangc program or its folder, for --host [env: SUBGROUP_BENCH_SLANGC]
    #[arg(long, value_name = "PATH")]
    pub slangc: Option<PathBuf>,
    /// The folder for the scan and an example; exports can share one
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub out: PathBuf,
    /// Read these flags from TOML
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Args)]
pub struct CompareArgs {
    #[arg(value_name = "OLD.json")]
    pub old: PathBuf,
    #[arg(value_name = "NEW.json")]
    pub new: PathBuf,
    /// The smallest change that counts, such as 2 or 2%
    #[arg(long, value_name = "PERCENT", default_value = "2", value_parser = percent)]
    pub threshold: f64,
    /// Also exit 1 on any case that is missing, skipped or too noisy
    #[arg(long)]
    pub strict: bool,
    /// Pair cases that differ in these axes
    #[arg(long, value_name = "AXIS", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Ignored::names()).try_map(ignored))]
    pub ignore: Vec<Ignored>,
    /// Print Markdown, for a bug report
    #[arg(long)]
    pub markdown: bool,
    /// Read these flags from TOML
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

fn ignored(name: String) -> Result<Ignored, strum::ParseError> {
    name.parse()
}

fn percent(text: &str) -> Result<f64, String> {
    let value = text.trim().trim_end_matches('%').parse::<f64>().ok();
    value
        .filter(|value| (0.0..=1000.0).contains(value))
        .map(|value| value / 100.0)
        .ok_or_else(|| "must be a percentage from 0 to 1000".into())
}
