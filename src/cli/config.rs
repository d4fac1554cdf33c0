//! Config files and presets. Each key becomes its flag, so both are read by one parser.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clap::{Arg, CommandFactory, ValueHint};
use toml::{Spanned, Value};

use super::args::Cli;
use crate::error::bad_input;
use crate::files::{self, MIB};
use crate::model::count;

const PRESETS: [(&str, &str); 6] = [
    ("default", include_str!("../../config/default.toml")),
    ("full", include_str!("../../config/full.toml")),
    ("layout", include_str!("../../config/layout.toml")),
    ("nabla", include_str!("../../config/nabla.toml")),
    ("peak", include_str!("../../config/peak.toml")),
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

fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> &'a str {
    let word: String = word.chars().take(64).collect::<String>().to_lowercase();
    known
        .min_by_key(|known| strsim::damerau_levenshtein(&word, known))
        .unwrap_or_default()
}

/// Quotes `elements = 2^24` and `elements = 16M`, which TOML would refuse.
fn quote_counts(text: &str) -> String {
    let quote = |line: &str| {
        let (key, rest) = line.split_once('=')?;
        let value = rest.split('#').next()?.trim();
        (count::parse(value).is_ok() && !value.starts_with('+'))
            .then(|| format!("{key}= \"{value}\""))
    };
    text.lines()
        .map(|line| quote(line).unwrap_or_else(|| line.to_owned()) + "\n")
        .collect()
}

fn parse(text: &str, name: &str, folder: &Path) -> Result<Flags> {
    let text = quote_counts(text);
    let refuse = |offset: usize, why: &str| {
        let line = text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count()
            + 1;
        bad_input(format!("config {name}, line {line}: {why}"))
    };
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&text)
        .map_err(|error| refuse(error.span().map_or(0, |span| span.start), error.message()))?;

    let mut command = Cli::command();
    command.build();
    // A file may hold the keys of every command that reads one, and each takes its own.
    let compare = command
        .find_subcommand("compare")
        .into_iter()
        .flat_map(clap::Command::get_arguments);
    let mut known: Vec<_> = command
        .get_arguments()
        .chain(compare)
        .filter_map(|arg| Some((arg.get_long()?, arg)))
        .collect();
    known.retain(|(long, _)| !["config", "help", "version"].contains(long));
    let mut flags = Flags::new();
    for (key, value) in &table {
        let (at, long) = (
            key.span().start,
            key.get_ref().to_lowercase().replace('_', "-"),
        );
        let Some((_, arg)) = known.iter().find(|(known, _)| *known == long) else {
            let hint = if value.is_table() {
                "keys belong at the top level".into()
            } else {
                format!(
                    "the nearest is `{}`",
                    nearest(&long, known.iter().map(|&(long, _)| long))
                )
            };
            return Err(refuse(
                at,
                &format!("unknown key `{}`; {hint}", key.get_ref()),
            ));
        };
        let words = words(arg, &long, value, folder)
            .map_err(|why| refuse(at, &format!("`{long}`: {why}")))?;
        if flags.insert(long.clone(), words).is_some() {
            return Err(refuse(at, &format!("`{long}` is set twice")));
        }
    }
    Ok(flags)
}

/// A key's value as words of a command line, checked as its flag would check them.
fn words(arg: &Arg, long: &str, value: &Value, folder: &Path) -> Result<Vec<OsString>, String> {
    let scalar = |value: &Value| match value {
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Boolean(on) if long == "optimize" => Ok(if *on { "on" } else { "off" }.to_owned()),
        Value::Boolean(on) => Ok(on.to_string()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        other => Err(format!(
            "expected a name or a number, found a {}",
            other.type_str()
        )),
    };
    let mut values = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .map(scalar)
        .collect::<Result<Vec<_>, _>>()?;
    if let Some(comma) = arg.get_value_delimiter() {
        values = values
            .iter()
            .flat_map(|list| list.split(comma))
            .map(|value| value.trim().to_owned())
            .collect();
    }
    match values.as_slice() {
        [] if long != "kernel" => return Err("the list is empty".into()),
        [_, _, ..] if !matches!(arg.get_action(), clap::ArgAction::Append) => {
            return Err("takes one value, not a list".into());
        }
        [switch] if !arg.get_action().takes_values() => {
            let on: bool = switch
                .to_lowercase()
                .parse()
                .map_err(|_| format!("expected true or false, found `{switch}`"))?;
            return Ok(on.then(|| format!("--{long}").into()).into_iter().collect());
        }
        _ => {}
    }

    let mut checker = clap::Command::new("config")
        .no_binary_name(true)
        .arg(arg.clone());
    let choices = arg.get_possible_values();
    let mut seen = std::collections::HashSet::new();
    values.retain(|value| seen.insert(value.clone()));
    let word = |value: &String| {
        let mut word = OsString::from(format!("--{long}="));
        // Paths are relative to the file, so that it works from any folder.
        word.push(
            if arg.get_value_hint() == ValueHint::AnyPath && !value.is_empty() {
                folder.join(value)
            } else {
                value.into()
            },
        );
        checker
            .try_get_matches_from_mut([&word])
            .map(|_| word)
            .map_err(|error| match std::error::Error::source(&error) {
                Some(cause) => format!("bad value `{value}`: {cause}"),
                None if choices.is_empty() => format!("bad value `{value}`"),
                None => {
                    let names = || choices.iter().map(|choice| choice.get_name());
                    format!(
                        "unknown value `{value}`; the nearest is `{}` (of {})",
                        nearest(value, names()),
                        names().collect::<Vec<_>>().join(", ")
                    )
                }
            })
    };
    values.iter().map(word).collect()
}
