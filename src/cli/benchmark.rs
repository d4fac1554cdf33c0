//! The commands that build kernels: timing, `--validate`, `--capture`, `compile` and `simulate`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::{Cli, Selection};
use super::process::{catch_interrupts, start_threads};
use super::saved;
use crate::capture::headless::Headless;
use crate::capture::recipes;
use crate::capture::renderdoc::Trigger;
use crate::error::{Exit, bad_input, is_success, status};
use crate::exec::supervised::{GpuLock, Supervised};
use crate::model::axes::{Axis, SUBGROUP_SIZES};
use crate::model::device::limits::Limits;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::settings::{Mode, Settings};
use crate::output::Kind;
use crate::output::file::OutputFile;
use crate::output::saver::Saver;
use crate::plan::{self, Plan};
use crate::results::file::Results;
use crate::results::run_file::RunFile;
use crate::run::driver::Driver;
use crate::run::offline::Offline;
use crate::run::recorder::{Event, FinishedRun};
use crate::run::{Runner, tally};
use crate::shader::builder::{Build, Builder};
use crate::shader::toolchain::Toolchain;
use crate::stop::{StopFlag, Stopped};
use crate::text::Width;
use crate::view::terminal;
use crate::view::terminal::build;
use crate::view::trace::Trace;
#[cfg(feature = "window")]
use crate::window;
use crate::{console, files, workload};

/// What a command runs under.
#[derive(Clone)]
struct Surroundings {
    /// Raised by Ctrl-C and SIGTERM.
    interrupt: StopFlag,
    notices: Notices,
    trace: Option<(Trace, OutputFile)>,
}

impl Surroundings {
    /// First refuses what is already known to be bad.
    fn set_up(selection: &Selection, validates: bool, saved_runs: &[&PathBuf]) -> Result<Self> {
        let Selection {
            settings,
            outputs,
            config,
        } = selection;
        if outputs.dump.is_some() && !validates {
            return Err(bad_input("--dump needs --validate"));
        }
        let has_buffers = workload::any_has(&settings.axes, Axis::Size);
        if settings.withhold.is_some() && !(validates && has_buffers) {
            return Err(bad_input("--withhold needs --validate and --scope device"));
        }
        if !settings.axes.size.is_empty() && !has_buffers && settings.from.is_none() {
            return Err(bad_input(
                "--size needs --scope device; the other scopes take --elements",
            ));
        }
        plan::count_comparisons(settings)?;
        let inputs: Vec<_> = config
            .iter()
            .chain(&settings.kernel)
            .chain(saved_runs.iter().copied())
            .chain(settings.from.as_ref().map(|run| &run.path))
            .map(PathBuf::as_path)
            .collect();
        outputs.check(&inputs)?;

        start_threads()?;
        let mut trace = None;
        if let Some(path) = &outputs.trace {
            trace = Some((Trace::start()?, OutputFile::new(path, Kind::Trace)));
        }
        Ok(Self {
            interrupt: catch_interrupts(),
            notices: Notices::new(|notice| console::notice(&notice)),
            trace,
        })
    }

    fn finish(self, exit: Result<Exit>) -> Result<Exit> {
        let Some((trace, mut file)) = self.trace else {
            return exit;
        };
        let ended_well = is_success(&exit);
        // The bad input may be that a kernel includes this very file.
        let saved = match status(&exit) {
            Exit::BadInput if file.has_contents() => Ok(()),
            _ => file.write_last(trace.finish(&self.notices).as_bytes(), ended_well),
        };
        file.finish(ended_well && saved.is_ok(), &self.notices);
        exit.and_then(|exit| saved.map(|()| exit))
    }

    fn executor(&self, settings: &Settings) -> Supervised {
        let (device, lock) = (settings.wanted_device(), GpuLock::default());
        Supervised::new(device, settings, lock, &self.interrupt, &self.notices)
    }

    fn start_runner(&self, settings: &Settings) -> Result<Runner> {
        let executor = Box::new(self.executor(settings));
        Runner::start(executor, settings, &self.interrupt, &self.notices)
    }

    /// With `--subgroup`, `compile` does without one that can't be opened.
    fn open_driver(&self, settings: &Settings) -> Result<Option<Driver>> {
        let executor = Box::new(self.executor(settings).with_isa(true));
        match Driver::open(executor, settings, &self.notices) {
            Ok(driver) => Ok(Some(driver)),
            Err(error) if error.is::<Stopped>() => Err(error),
            Err(error) if settings.axes.subgroup.is_empty() => {
                Err(error.context("without --subgroup, compile needs a device"))
            }
            Err(error) => {
                self.notices.send(Notice::NoDevice {
                    why: format!("{error:#}"),
                    was_named: settings.device.is_some(),
                });
                Ok(None)
            }
        }
    }
}

pub fn run(cli: &Cli) -> Result<Exit> {
    let saved_runs: Vec<_> = cli.window.open.iter().chain(&cli.window.baseline).collect();
    let surroundings = Surroundings::set_up(&cli.selection, cli.validate, &saved_runs)?;
    let exit = run_in(&surroundings, cli);
    surroundings.finish(exit)
}

fn run_in(surroundings: &Surroundings, cli: &Cli) -> Result<Exit> {
    let load = |path: &Option<PathBuf>| path.as_deref().map(RunFile::load).transpose();
    let (opened, baseline) = (load(&cli.window.open)?, load(&cli.window.baseline)?);
    if !cli.headless && !cli.validate {
        #[cfg(feature = "window")]
        let error = match window::connect(&cli.window) {
            Ok(display) => return in_window(display, surroundings, cli, opened, baseline),
            Err(error) => error,
        };
        #[cfg(not(feature = "window"))]
        let error = anyhow::anyhow!("this build has no window");
        if cli.capture {
            return Err(error.context("--capture needs a display, or --headless"));
        }
        if cli.window.check.is_some() {
            return Err(error.context("--check needs a display; `check FILE` needs none"));
        }
        console::note(format_args!("No display ({error}), so running headless."));
    }
    if baseline.is_some() {
        console::note("Only the dashboard shows --baseline. Try `compare OLD.json NEW.json`.");
    }
    match opened {
        Some(file) => saved::print(&file.results, cli),
        None => headless(surroundings, cli),
    }
}

#[cfg(feature = "window")]
fn in_window(
    display: window::Display,
    surroundings: &Surroundings,
    cli: &Cli,
    opened: Option<RunFile>,
    baseline: Option<RunFile>,
) -> Result<Exit> {
    let request = window::Request {
        options: &cli.window,
        opened,
        baseline,
        capture: cli.capture,
        details: cli.details,
        settings: &cli.selection.settings,
        outputs: &cli.selection.outputs,
        interrupt: &surroundings.interrupt,
    };
    let own = surroundings.clone();
    let leave = Box::new(move |exit| {
        let exit = console::conclude(own.clone().finish(exit));
        std::process::exit(exit as i32)
    });
    window::run(display, request, leave)
}

fn headless(surroundings: &Surroundings, cli: &Cli) -> Result<Exit> {
    let Selection {
        settings, outputs, ..
    } = &cli.selection;
    let mode = match (cli.validate, cli.capture) {
        (true, _) => Mode::Validate,
        (_, true) => Mode::Capture,
        _ => Mode::Time,
    };
    let captured = cli.window.renderdoc_frame.filter(|_| cli.capture);
    let trigger = captured.map(Trigger::new).transpose()?;
    let mut runner = surroundings.start_runner(settings)?;
    let saver = &mut Saver::new(outputs, &surroundings.notices);
    let mut finished = runner.run(settings, mode, saver, &mut show_progress)?;
    let (frame, file) = (finished.frame.take(), saver.json_file.as_deref());
    let mut exit = print(finished, |results, width| {
        terminal::render(results, width, cli.details, file)
    });
    if let Some(frame) = frame {
        console::note(recipes::describe(settings, true));
        if cli.window.frames.is_none() {
            console::note("Submitting frames until Ctrl-C.");
        }
        let frames = Headless {
            device: runner.device.id,
            validation_layer: settings.validation_layer,
            count: cli.window.frames,
            trigger,
            interrupt: &surroundings.interrupt,
            notices: &surroundings.notices,
        };
        exit = frames.run(&frame).and(exit);
        if is_success(&exit) {
            exit = tally::check_layer(surroundings.notices.layer_errors()).and(exit);
        }
    }
    saver.finish(is_success(&exit));
    match exit {
        Ok(_) if cli.capture && surroundings.interrupt.is_raised() => Ok(Exit::Interrupted),
        other => other,
    }
}

/// `compile`, which has a folder for its modules, or `simulate`.
pub fn offline(selection: &Selection, folder: Option<&Path>) -> Result<Exit> {
    if selection.outputs.repro.is_some() {
        return Err(bad_input(
            "--repro needs a run on a device, such as --validate",
        ));
    }
    let surroundings = Surroundings::set_up(selection, false, &[])?;
    let exit = offline_in(&surroundings, selection, folder);
    surroundings.finish(exit)
}

fn offline_in(
    surroundings: &Surroundings,
    selection: &Selection,
    folder: Option<&Path>,
) -> Result<Exit> {
    let Selection {
        settings, outputs, ..
    } = selection;
    let mode = folder.map_or(Mode::Simulate, |_| Mode::Compile);
    folder.map(files::make_folder).transpose()?;
    let Surroundings {
        interrupt, notices, ..
    } = surroundings;
    let mut driver = match mode {
        Mode::Compile => surroundings.open_driver(settings)?,
        _ => None,
    };
    let toolchain = Toolchain::find(settings, interrupt, notices)?;
    let builder = Builder::new(toolchain, settings, notices)?;
    let limits = match (&settings.axes.subgroup[..], &mut driver) {
        ([], Some(driver)) => {
            driver.count_lanes(&builder)?;
            driver.device.limits.clone()
        }
        ([], None) => Limits::unlimited(&SUBGROUP_SIZES),
        // Then the modules are the same on every machine.
        (given, _) => Limits::unlimited(given),
    };
    let offline = Offline {
        builder: &builder,
        plan: &Plan::new(settings, mode, &limits, builder.tools(), interrupt)?,
        driver,
        folder,
    };
    let saver = &mut Saver::new(outputs, notices);
    let finished = offline.run(saver, &mut show_progress);
    let render = |results: &Results, width| match mode {
        Mode::Compile => build::render(results, width),
        _ => terminal::render(results, width, false, None),
    };
    let exit = print(finished, render);
    saver.finish(is_success(&exit));
    exit
}

fn show_progress(event: Event) {
    if let Event::Progress { done, total, doing } = event {
        console::progress(done, total, doing);
    }
}

/// Prints what finished, whether or not an error ended the run.
fn print(run: FinishedRun, render: impl Fn(&Results, Width) -> String) -> Result<Exit> {
    console::end_progress();
    let mut exit = run.exit;
    if !run.results.cases.is_empty() {
        let width = Width::of(console::columns());
        exit = console::print(render(&run.results, width)).and(exit);
    }
    exit
}
