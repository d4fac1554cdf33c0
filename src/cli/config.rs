//! Config files and presets. Each key becomes its flag, so both are read by one parser.

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clap::{Arg, CommandFactory, ValueHint};
use indexmap::IndexSet;
use toml::{Spanned, Value};

use super::args::Cli;
use crate::error::bad_input;
use crate::files::{self, MIB};
use crate::model::axes::count;
use crate::model::settings::REPEATED;
use crate::text::nearest;

const PRESETS: [(&str, &str); 8] = [
    ("default", include_str!("../../config/default.toml")),
    ("device", include_str!("../../config/device.toml")),
    ("full", include_str!("../../config/full.toml")),
    ("layout", include_str!("../../config/layout.toml")),
    ("nabla", include_str!("../../config/nabla.toml")),
    ("peak", include_str!("../../config/peak.toml")),
    ("sort", include_str!("../../config/sort.toml")),
    ("validation", include_str!("../../config/validation.toml")),
];

/// Flags by their names, each as the words that it would be on a command line.
pub type Flags = BTreeMap<String, Vec<OsString>>;

pub fn defaults() -> Result<Flags> {
    parse(PRESETS[0].1, "default", Path::new(""))
}

/// A file; or else a preset, by its name or by its path in the source tree.
pub fn load(path: &Path) -> Result<Flags> {
    if path.exists() && !path.is_dir() {
        let text = files::read_text(path, "config", MIB)?;
        return parse(
            &text,
            &path.display().to_string(),
            path.parent().unwrap_or(Path::new("")),
        );
    }
    let spelled = path.to_string_lossy().to_lowercase().replace('\\', "/");
    let name = spelled
        .trim_start_matches("config/")
        .trim_end_matches(".toml");
    match PRESETS.iter().find(|(preset, _)| *preset == name) {
        Some((preset, text)) => parse(text, preset, Path::new("")),
        None => {
            let names = PRESETS.map(|(name, _)| name).join(", ");
            Err(bad_input(format!(
                "config {}: there is no such file, and the presets are {names}",
                path.display()
            )))
        }
    }
}

/// The settings of a results file.
pub fn from_saved(settings: serde_json::Map<String, serde_json::Value>) -> Result<Flags, String> {
    let mut flags = Flags::new();
    for (long, arg) in known_keys() {
        let value = match settings.get(&long) {
            None => continue,
            // TOML's integers stop short of a seed's range.
            Some(serde_json::Value::Number(number)) => Value::String(number.to_string()),
            Some(other) => Value::try_from(other).map_err(|why| format!("`{long}`: {why}"))?,
        };
        let words = words(&arg, &long, &value, Path::new(""));
        flags.insert(
            long.clone(),
            words.map_err(|why| format!("`{long}`: {why}"))?,
        );
    }
    Ok(flags)
}

/// Quotes the value of `elements = 2^24` or `elements = 16M`, which TOML would refuse.
fn quote_count(line: &str) -> Option<String> {
    let (key, rest) = line.split_once('=')?;
    let value = rest.split('#').next()?.trim();
    let is_count = count::parse(value).is_ok() && !value.starts_with('+');
    is_count.then(|| format!("{key}= \"{value}\""))
}

/// The flags that a file may set. It may hold those of every command that reads one, and each
/// takes its own.
fn known_keys() -> Vec<(String, Arg)> {
    let mut command = Cli::command();
    command.build();
    let mut known = Vec::new();
    let others = ["compare", "export", "check"].map(|name| command.find_subcommand(name));
    for command in [&command].into_iter().chain(others.into_iter().flatten()) {
        for arg in command.get_arguments() {
            match arg.get_long() {
                None | Some("config" | "help" | "version") => {}
                Some(long) => known.push((long.to_owned(), arg.clone())),
            }
        }
    }
    known
}

fn parse(text: &str, name: &str, folder: &Path) -> Result<Flags> {
    let lines = text.lines();
    let text: String = lines
        .map(|line| quote_count(line).unwrap_or(line.into()) + "\n")
        .collect();
    parse_keys(&text, folder).map_err(|(offset, why)| {
        let before = text.bytes().take(offset);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        bad_input(format!("config {name}, line {line}: {why}"))
    })
}

/// An error comes with its offset in the text.
fn parse_keys(text: &str, folder: &Path) -> Result<Flags, (usize, String)> {
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        (offset, error.message().to_owned())
    })?;
    let known = known_keys();
    let mut flags = Flags::new();
    for (key, value) in &table {
        let at = key.span().start;
        let long = key.get_ref().to_lowercase().replace('_', "-");
        let mut args = known.iter().filter(|(known, _)| *known == long);
        let Some((_, arg)) = args.next() else {
            let hint = if value.is_table() {
                "keys belong at the top level".into()
            } else {
                let names = known.iter().map(|(long, _)| long.as_str());
                format!("the nearest is `{}`", nearest(&long, names))
            };
            return Err((at, format!("unknown key `{key}`; {hint}")));
        };
        // Two commands may take different values under one name.
        let words = words(arg, &long, value, folder)
            .or_else(|why| {
                args.find_map(|(_, it)| words(it, &long, value, folder).ok())
                    .ok_or(why)
            })
            .map_err(|why| (at, format!("`{long}`: {why}")))?;
        if flags.insert(long.clone(), words).is_some() {
            return Err((at, format!("`{long}` is set twice")));
        }
    }
    Ok(flags)
}

fn scalar_text(long: &str, value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Boolean(on) if ["optimize", "in-place"].contains(&long) => {
            Ok(if *on { "on" } else { "off" }.to_owned())
        }
        Value::Boolean(on) => Ok(on.to_string()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        other => Err(format!(
            "expected a name or a number, found a {}",
            other.type_str()
        )),
    }
}

/// A key's value as words of a command line, checked as its flag would check them.
fn words(arg: &Arg, long: &str, value: &Value, folder: &Path) -> Result<Vec<OsString>, String> {
    let entries = match value {
        Value::Array(entries) => entries.as_slice(),
        single => std::slice::from_ref(single),
    };
    let mut values = Vec::new();
    for entry in entries {
        let text = scalar_text(long, entry)?;
        match arg.get_value_delimiter() {
            Some(comma) => values.extend(text.split(comma).map(|part| part.trim().to_owned())),
            None => values.push(text),
        }
    }
    // The sides of a dispatch are one value.
    if long == "groups" {
        values = vec![values.join(",")];
    }
    match values.as_slice() {
        [] if !REPEATED.contains(&long) => Err("the list is empty".into()),
        [_, _, ..] if !matches!(arg.get_action(), clap::ArgAction::Append) => {
            Err("takes one value, not a list".into())
        }
        [switch] if !arg.get_action().takes_values() => match switch.to_lowercase().parse() {
            Ok(true) => Ok(vec![format!("--{long}").into()]),
            Ok(false) => Ok(Vec::new()),
            Err(_) => Err(format!("expected true or false, found `{switch}`")),
        },
        _ => IndexSet::<String>::from_iter(values)
            .iter()
            .map(|value| word(arg, long, value, folder))
            .collect(),
    }
}

fn word(arg: &Arg, long: &str, value: &str, folder: &Path) -> Result<OsString, String> {
    let mut word = OsString::from(format!("--{long}="));
    if arg.get_value_hint() == ValueHint::AnyPath && !value.is_empty() {
        // Paths are relative to the file, so that it works from any folder.
        word.push(folder.join(value));
    } else {
        word.push(value);
    }
    let checker = clap::Command::new("config")
        .no_binary_name(true)
        .arg(arg.clone());
    let Err(error) = checker.try_get_matches_from([&word]) else {
        return Ok(word);
    };
    let choices = arg.get_possible_values();
    let names: Vec<_> = choices.iter().map(|choice| choice.get_name()).collect();
    Err(match error.source() {
        Some(cause) => format!("bad value `{value}`: {cause}"),
        None if names.is_empty() => format!("bad value `{value}`"),
        None => format!(
            "unknown value `{value}`; the nearest is `{}` (of {})",
            nearest(value, names.iter().copied()),
            names.join(", ")
        ),
    })
}
