//! From the command line to the command that it names.

mod args;
mod config;
mod devices;
mod init;
mod saved;

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::error::{Exit, bad_input};
use crate::gpu::device::Gpu;
use crate::gpu::{adapter, instance::Instance};
use crate::model::limits::Limits;
use crate::model::settings::Mode;
use crate::model::settings::Settings;
use crate::plan;
use crate::report::results::Results;
use crate::report::{build, table, trace::Trace};
use crate::run::{self, Event, Outcome, Runner};
use crate::shader::builder::Builder;
use crate::shader::toolchain::Toolchain;
use crate::shader::user;
use crate::stop::StopFlag;
use crate::{console, files, window};
use args::{Cli, Command, Selection};

/// The command line, over its config file, over the default preset.
fn parse(mut words: Vec<OsString>) -> Result<Cli> {
    let mut command = Cli::command();
    let matches = command
        .try_get_matches_from_mut(&words)
        .unwrap_or_else(|error| error.exit());
    let (command, given) = match matches.subcommand() {
        None => (&command, &matches),
        Some((name @ "compile", given)) => {
            (command.find_subcommand(name).unwrap_or(&command), given)
        }
        Some(_) => return Ok(Cli::from_arg_matches(&matches)?),
    };
    let mut flags = config::defaults()?;
    if let Some(path) = given.get_one::<std::path::PathBuf>("config") {
        flags.extend(config::load(path)?);
    }
    let is_given = |arg: &clap::Arg| {
        given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let is_mode =
        |arg: &clap::Arg| ["headless", "validate", "capture"].contains(&arg.get_id().as_str());
    let captures = command
        .get_arguments()
        .any(|arg| arg.get_id() == "capture" && is_given(arg));
    let has_mode = command
        .get_arguments()
        .any(|arg| is_mode(arg) && is_given(arg));
    words.retain(|word| word != "--");
    for arg in command.get_arguments().filter(|arg| !is_given(arg)) {
        // A mode on the command line wins over one in the file that it would conflict with.
        let overruled = is_mode(arg) && (captures || has_mode && arg.get_id() == "capture");
        words.extend(
            arg.get_long()
                .and_then(|long| flags.remove(long))
                .filter(|_| !overruled)
                .into_iter()
                .flatten(),
        );
    }
    Ok(Cli::try_parse_from(words).unwrap_or_else(|error| error.exit()))
}

pub fn run(words: Vec<OsString>) -> Result<Exit> {
    let cli = parse(words)?;
    match &cli.command {
        None => with_outputs(&cli.selection, cli.validate, |stop| benchmark(&cli, stop)),
        Some(Command::Compile { out, selection }) => {
            with_outputs(selection, false, |stop| compile(selection, out, stop))
        }
        Some(Command::Devices { dxc }) => devices::list(&Settings {
            dxc: dxc.clone(),
            ..Settings::default()
        }),
        Some(Command::Compare {
            old,
            new,
            threshold,
            markdown,
        }) => saved::compare(old, new, *threshold, *markdown),
        Some(Command::Report { runs, out }) => saved::report(runs, out),
        Some(Command::Init { folder }) => init::write(folder),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(
                *shell,
                &mut Cli::command(),
                env!("CARGO_PKG_NAME"),
                &mut script,
            );
            console::print(String::from_utf8_lossy(&script)).map(|()| Exit::Success)
        }
    }
}

/// Refuses what is already known to be bad, then runs a command under a trace and Ctrl-C.
fn with_outputs(
    selection: &Selection,
    validates: bool,
    command: impl FnOnce(&StopFlag) -> Result<Exit>,
) -> Result<Exit> {
    let Selection {
        settings,
        outputs,
        config,
    } = selection;
    if outputs.dump.is_some() && !validates {
        return Err(bad_input("--dump needs --validate"));
    }
    plan::count_comparisons(settings)?;
    user::load_all(&settings.kernel)?;
    let inputs: Vec<_> = settings
        .kernel
        .iter()
        .flat_map(|kernel| user::files_of(kernel))
        .chain(config.clone())
        .collect();
    outputs.check(&inputs)?;

    let stop = StopFlag::default();
    let interrupt = stop.clone();
    // Without a handler Ctrl-C still ends the program, and the last checkpoint is on disk.
    let _ = ctrlc::set_handler(move || {
        if interrupt.is_raised() {
            std::process::exit(Exit::Interrupted as i32);
        }
        interrupt.set(true);
    });
    let trace = outputs.trace.clone().map(Trace::start).transpose()?;
    let exit = command(&stop);
    let saved = trace.map_or(Ok(()), Trace::save);
    exit.and_then(|exit| saved.map(|()| exit))
}

fn open_runner(settings: &Settings, stop: &StopFlag) -> Result<Runner> {
    let instance = Instance::new(settings.validation_layer, None)?;
    let adapter = adapter::choose(&adapter::list(&instance, None)?, settings.device.as_deref())?;
    let gpu = Gpu::open(&instance, adapter)?;
    Runner::new(gpu, settings, stop)
}

fn show_progress(event: Event) {
    if let Event::Progress { done, total, doing } = event {
        console::progress(done, total, doing);
    }
}

fn benchmark(cli: &Cli, stop: &StopFlag) -> Result<Exit> {
    let Selection {
        settings, outputs, ..
    } = &cli.selection;
    if !cli.headless && !cli.validate {
        match window::connect(&cli.window) {
            Ok(display) => {
                let request = window::Request {
                    options: &cli.window,
                    capture: cli.capture,
                    settings,
                    outputs,
                    interrupt: stop,
                };
                return window::run(display, request);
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
    conclude(
        open_runner(settings, stop)?.run(settings, mode, outputs, &mut show_progress)?,
        table::render,
    )
}

fn compile(selection: &Selection, folder: &Path, stop: &StopFlag) -> Result<Exit> {
    let settings = &selection.settings;
    files::make_folder(folder)?;
    let (builder, limits) = if settings.axes.subgroup.is_empty() {
        let runner = open_runner(settings, stop)
            .map_err(|error| error.context("without --subgroup, compile needs a device"))?;
        (runner.builder, runner.limits)
    } else {
        (
            Builder::new(
                Toolchain::find(settings, stop, &console::notices())?,
                settings,
                &console::notices(),
            )?,
            Limits::unlimited(&settings.axes.subgroup),
        )
    };
    conclude(
        run::compile::run(
            &builder,
            &limits,
            settings,
            folder,
            &selection.outputs,
            &mut show_progress,
        )?,
        build::render,
    )
}

/// Prints what finished, whether or not an error ended the run.
fn conclude(outcome: Outcome, render: fn(&Results) -> String) -> Result<Exit> {
    console::end_progress();
    if !outcome.results.cases.is_empty() {
        console::print(render(&outcome.results))?;
    }
    outcome
        .error
        .map_or_else(|| run::exit_of(&outcome.results), Err)
}
