//! From the command line to the command that it names.

mod args;
mod benchmark;
mod config;
mod devices;
mod init;
mod saved;

use std::ffi::OsString;

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::console;
use crate::error::Exit;
use crate::model::settings::Settings;
use args::{Cli, Command};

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
        None => benchmark::run(&cli),
        Some(Command::Compile { out, selection }) => benchmark::compile(selection, out),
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
