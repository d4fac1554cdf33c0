//! The commands that build kernels: timing, `--validate`, `--capture`, `compile` and `simulate`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::args::{Cli, Selection};
use crate::error::{Exit, bad_input, is_success};
use crate::exec::supervised::{GpuLock, Supervised};
use crate::model::limits::Limits;
use crate::model::notice::Notices;
use crate::model::settings::{Mode, Settings};
use crate::model::values::Scope;
use crate::report::results::Results;
use crate::report::text::Width;
use crate::report::trace::Trace;
use crate::report::{build, terminal};
use crate::run::agenda::Agenda;
use crate::run::recorder::{Event, FinishedRun};
use crate::run::saver::Saver;
use crate::run::{Runner, deviceless};
use crate::shader::builder::{Build, Builder};
use crate::shader::toolchain::Toolchain;
use crate::stop::StopFlag;
use crate::{console, files, plan, window};

/// `timeout` signals a program and then its group, which is one request to stop and not two.
const SAME_INTERRUPT: Duration = Duration::from_secs(1);

/// What a command runs under.
#[derive(Clone)]
struct Surroundings {
    /// Raised by Ctrl-C and SIGTERM.
    interrupt: StopFlag,
    notices: Notices,
    trace: Option<Trace>,
}

impl Surroundings {
    /// First refuses what is already known to be bad.
    fn set_up(selection: &Selection, validates: bool) -> Result<Self> {
        let Selection {
            settings,
            outputs,
            config,
        } = selection;
        if outputs.dump.is_some() && !validates {
            return Err(bad_input("--dump needs --validate"));
        }
        let has_buffers = settings.axes.scope.contains(&Scope::Device);
        if settings.withhold.is_some() && !(validates && has_buffers) {
            return Err(bad_input("--withhold needs --validate and --scope device"));
        }
        if !settings.axes.size.is_empty() && !has_buffers {
            return Err(bad_input(
                "--size needs --scope device; the other scopes take --elements",
            ));
        }
        plan::count_comparisons(settings)?;
        let inputs: Vec<_> = config
            .iter()
            .chain(&settings.kernel)
            .map(PathBuf::as_path)
            .collect();
        outputs.check(&inputs)?;

        // Left to itself, rayon panics where it can't have its threads.
        rayon::ThreadPoolBuilder::new()
            .build_global()
            .context("can't start threads")?;
        Ok(Self {
            interrupt: catch_interrupts(),
            notices: Notices::new(|notice| console::notice(&notice)),
            trace: outputs.trace.clone().map(Trace::start).transpose()?,
        })
    }

    fn finish(self, exit: Result<Exit>) -> Result<Exit> {
        let ended_well = is_success(&exit);
        let saved = self
            .trace
            .map_or(Ok(()), |trace| trace.save(ended_well, &self.notices));
        exit.and_then(|exit| saved.map(|()| exit))
    }

    fn start_runner(&self, settings: &Settings) -> Result<Runner> {
        let (stop, notices) = (&self.interrupt, &self.notices);
        let executor = Supervised::new(
            settings.wanted_device(),
            settings,
            GpuLock::default(),
            stop,
            notices,
        );
        Runner::start(Box::new(executor), settings, stop, notices)
    }
}

/// The first signal raises the flag, and a later one ends the program at once.
fn catch_interrupts() -> StopFlag {
    let interrupt = StopFlag::default();
    let flag = interrupt.clone();
    let mut first = None;
    // Without a handler Ctrl-C still ends the program, and the last checkpoint is on disk.
    let _ = ctrlc::set_handler(move || {
        if first.get_or_insert_with(Instant::now).elapsed() > SAME_INTERRUPT {
            std::process::exit(Exit::Interrupted as i32);
        }
        flag.set(true);
    });
    interrupt
}

pub fn run(cli: &Cli) -> Result<Exit> {
    let surroundings = Surroundings::set_up(&cli.selection, cli.validate)?;
    let exit = run_in(&surroundings, cli);
    surroundings.finish(exit)
}

fn run_in(surroundings: &Surroundings, cli: &Cli) -> Result<Exit> {
    let Selection {
        settings, outputs, ..
    } = &cli.selection;
    if !cli.headless && !cli.validate {
        match window::connect(&cli.window) {
            Ok(display) => {
                let request = window::Request {
                    options: &cli.window,
                    capture: cli.capture,
                    details: cli.details,
                    settings,
                    outputs,
                    interrupt: &surroundings.interrupt,
                };
                let own = surroundings.clone();
                let leave = Box::new(move |exit| {
                    let exit = console::conclude(own.clone().finish(exit));
                    std::process::exit(exit as i32)
                });
                return window::run(display, request, leave);
            }
            Err(error) if cli.capture => return Err(error.context("--capture needs a display")),
            Err(error) => console::note(format_args!("No display ({error}), so running headless.")),
        }
    }
    let mode = if cli.validate {
        Mode::Validate
    } else {
        Mode::Time
    };
    let mut runner = surroundings.start_runner(settings)?;
    let saver = &mut Saver::new(outputs, &surroundings.notices);
    let finished = runner.run(settings, mode, saver, &mut show_progress)?;
    let file = saver.json_file.clone();
    let render =
        |results: &Results, width| terminal::render(results, width, cli.details, file.as_deref());
    print(finished, render, saver)
}

/// `compile`, which has a folder for its modules, or `simulate`.
pub fn without_device(selection: &Selection, folder: Option<&Path>) -> Result<Exit> {
    if selection.outputs.repro.is_some() {
        return Err(bad_input(
            "--repro needs a run on a device, such as --validate",
        ));
    }
    let surroundings = Surroundings::set_up(selection, false)?;
    let exit = without_device_in(&surroundings, selection, folder);
    surroundings.finish(exit)
}

fn without_device_in(
    surroundings: &Surroundings,
    selection: &Selection,
    folder: Option<&Path>,
) -> Result<Exit> {
    let Selection {
        settings, outputs, ..
    } = selection;
    let mode = folder.map_or(Mode::Simulate, |_| Mode::Compile);
    folder.map(files::make_folder).transpose()?;
    let (builder, limits) = target(surroundings, settings, mode)?;
    let agenda = Agenda::new(
        settings,
        mode,
        &limits,
        builder.tools(),
        &surroundings.interrupt,
    )?;
    let saver = &mut Saver::new(outputs, &surroundings.notices);
    let finished = deviceless::run(&*builder, &agenda, folder, saver, &mut show_progress);
    let render = |results: &Results, width| match mode {
        Mode::Compile => build::render(results, width),
        _ => terminal::render(results, width, false, None),
    };
    print(finished, render, saver)
}

/// The compilers, and the limits to build for.
fn target(
    surroundings: &Surroundings,
    settings: &Settings,
    mode: Mode,
) -> Result<(Box<dyn Build>, Limits)> {
    let widths = match (&settings.axes.subgroup[..], mode) {
        ([], Mode::Simulate) => &[4, 8, 16, 32, 64, 128],
        ([], _) => {
            let runner = surroundings
                .start_runner(settings)
                .context("without --subgroup, compile needs a device")?;
            return Ok((runner.builder, runner.device.limits));
        }
        (given, _) => given,
    };
    let toolchain = Toolchain::find(settings, &surroundings.interrupt, &surroundings.notices)?;
    let builder = Builder::new(toolchain, settings, &surroundings.notices)?;
    Ok((Box::new(builder), Limits::unlimited(widths)))
}

fn show_progress(event: Event) {
    if let Event::Progress { done, total, doing } = event {
        console::progress(done, total, doing);
    }
}

/// Prints what finished, whether or not an error ended the run.
fn print(
    run: FinishedRun,
    render: impl Fn(&Results, Width) -> String,
    saver: &mut Saver,
) -> Result<Exit> {
    console::end_progress();
    let mut exit = run.exit;
    if !run.results.cases.is_empty() {
        let width = Width::of(console::columns());
        exit = console::print(render(&run.results, width)).and(exit);
    }
    saver.finish(is_success(&exit));
    exit
}
