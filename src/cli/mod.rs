//! From the command line to the command that it names.

mod args;
mod benchmark;
mod check;
mod config;
mod devices;
mod from;
mod init;
mod process;
mod saved;

use std::ffi::OsString;

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::error::{Exit, bad_input};
use crate::model::axes::AXES;
use crate::model::settings::Settings;
use crate::shader::user;
use crate::{console, workload};
use args::{Cli, Command};

/// The command line, over its config file, over the default preset or a saved run.
fn parse(words: Vec<OsString>) -> Result<Cli> {
    let (mut cli, chosen) = parse_over(config::defaults()?, words.clone())?;
    let Some(path) = &cli.from else {
        defer_to_kernels(&mut cli, &chosen)?;
        imply_scope(&mut cli, &chosen);
        cli.has_chosen_axes = AXES.iter().any(|&axis| is_chosen(&chosen, axis.into()));
        return Ok(cli);
    };
    if !cli.capture {
        return Err(bad_input("--from needs --capture"));
    }
    let (run, flags) = from::load(path, &chosen)?;
    let (mut cli, _) = parse_over(flags, words)?;
    cli.selection.settings.from = Some(run);
    Ok(cli)
}

/// Also returns the flags that the command line or its config file gave.
fn parse_over(mut flags: config::Flags, mut words: Vec<OsString>) -> Result<(Cli, Vec<String>)> {
    let mut command = Cli::command();
    let matches = command
        .try_get_matches_from_mut(&words)
        .unwrap_or_else(|error| error.exit());
    let (command, given) = match matches.subcommand() {
        None => (&command, &matches),
        Some((name @ ("compile" | "simulate" | "check" | "compare" | "export"), given)) => {
            (command.find_subcommand(name).unwrap_or(&command), given)
        }
        Some(_) => return Ok((Cli::from_arg_matches(&matches)?, Vec::new())),
    };
    let mut chosen = Vec::new();
    if let Some(path) = given.get_one::<std::path::PathBuf>("config") {
        let from_file = config::load(path)?;
        chosen.extend(from_file.keys().cloned());
        flags.extend(from_file);
    }
    let (typed, others): (Vec<_>, Vec<_>) = command.get_arguments().partition(|arg| {
        given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
    });
    chosen.extend(
        typed
            .iter()
            .filter_map(|arg| arg.get_long())
            .map(String::from),
    );
    // A mode on the command line replaces the file's. Frames with no window are a mode of their own.
    let is_typed = |long| typed.iter().any(|arg| arg.get_long() == Some(long));
    let file_captures = flags.get("capture").is_some_and(|words| !words.is_empty());
    if is_typed("capture") {
        flags.retain(|long, _| long != "validate" && (long != "headless" || file_captures));
    } else if is_typed("headless") || is_typed("validate") || !file_captures {
        flags.retain(|long, _| long != "capture" && long != "from");
    }
    if is_typed("open") || is_typed("check") {
        flags.retain(|long, _| !["headless", "validate", "capture", "from"].contains(&&**long));
    } else if ["headless", "validate", "capture"]
        .into_iter()
        .any(is_typed)
    {
        flags.remove("open");
        flags.remove("check");
    }
    // A sweep in the file gives way to a length on the command line, or to scopes that have none.
    let mut scopes = given.try_get_many("scope").into_iter().flatten().flatten();
    let has_sizes = |scope| workload::scopes_with_sizes().contains(scope);
    if is_typed("elements") || is_typed("scope") && !scopes.any(has_sizes) {
        flags.remove("size");
    }
    let from_files = others
        .iter()
        .filter_map(|arg| flags.remove(arg.get_long()?))
        .flatten();
    let end_of_flags = words
        .iter()
        .position(|word| word == "--")
        .unwrap_or(words.len());
    words.splice(end_of_flags..end_of_flags, from_files);
    let cli = Cli::try_parse_from(words).unwrap_or_else(|error| error.exit());
    Ok((cli, chosen))
}

fn is_chosen(chosen: &[String], name: &str) -> bool {
    chosen.iter().any(|chosen| chosen == name)
}

/// A compaction and a sort have only one scope.
fn imply_scope(cli: &mut Cli, chosen: &[String]) {
    let Some(Settings { axes, .. }) = cli.settings_of_cases() else {
        return;
    };
    if !is_chosen(chosen, "scope") && !axes.op.iter().any(|op| op.is_scan()) {
        axes.scope = workload::scopes_with_sizes();
    }
}

/// Kernel files have their say on what the user has not `chosen`.
fn defer_to_kernels(cli: &mut Cli, chosen: &[String]) -> Result<()> {
    let is_open = |name: &str| !is_chosen(chosen, name);
    let simulates = matches!(cli.command, Some(Command::Simulate { .. }));
    let Some(settings) = cli.settings_of_cases() else {
        return Ok(());
    };
    let kernels = user::load_all(settings)?;
    if kernels.is_empty() {
        return Ok(());
    }
    if simulates && is_open("variant") {
        settings.variant.clear();
    }
    user::set_to_handled(&mut settings.axes, &kernels, |axis| is_open(axis.into()));
    Ok(())
}

pub fn run(words: Vec<OsString>) -> Result<Exit> {
    let cli = parse(words)?;
    match &cli.command {
        None => benchmark::run(&cli),
        Some(Command::Compile { out, selection }) => benchmark::offline(selection, Some(out)),
        Some(Command::Simulate { selection }) => benchmark::offline(selection, None),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Devices { dxc, slangc }) => devices::list(&Settings {
            dxc: dxc.clone(),
            slangc: slangc.clone(),
            ..Settings::default()
        }),
        Some(Command::Compare(args)) => saved::compare(args),
        Some(Command::Report { runs, out }) => saved::report(runs, out),
        Some(Command::Export(args)) => saved::export(args),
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
