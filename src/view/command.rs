//! Commands of this program, as a shell would take them.

use crate::model::axes::values::{AxisValue, Op};
use crate::results::record::CaseRecord;
use crate::text::{Width, printable};

/// This program with these arguments.
pub fn line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = words
        .into_iter()
        .map(|word| format!(" {}", quote(word.as_ref())));
    env!("CARGO_PKG_NAME").to_owned() + &quoted.collect::<String>()
}

pub fn quote(word: &str) -> String {
    if !cfg!(windows) {
        // Only a NUL can't be quoted, and no argument can hold one.
        return shlex::try_quote(word).unwrap_or_default().into_owned();
    }
    let is_plain = |c: char| c.is_alphanumeric() || "-_.,/:=+\\".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("\"{}\"", word.replace('"', "\\\""))
    }
}

/// The command that exports a case of the run in `file`, in parts that a line may break between.
pub fn export(file: &str, case: &CaseRecord) -> Vec<String> {
    let language = case.language();
    let noun = match Op::from_saved(&case.point.op) {
        Some(Op::Sort) => "sort",
        _ => "scan",
    };
    // Or it would be read as a flag.
    let here = if file.starts_with('-') { "./" } else { "" };
    vec![
        line(["export", &printable(&format!("{here}{file}"))]),
        format!("--case {}", quote(&printable(&case.id))),
        format!("--name my_{noun}"),
        format!("--lang {language}"),
        "--out shaders".into(),
    ]
}

/// This program with these arguments, in parts that each start at a flag.
pub fn in_parts(words: &[String]) -> Vec<String> {
    let mut parts = vec![env!("CARGO_PKG_NAME").to_owned()];
    for word in words {
        let quoted = quote(&printable(word));
        match parts.last_mut() {
            Some(part) if !word.starts_with("--") => *part += &format!(" {quoted}"),
            _ => parts.push(quoted),
        }
    }
    parts
}

/// Parts on as few lines as fit. The shells of Windows don't agree on how to go on to another.
pub fn wrapped(parts: &[String], indent: usize, width: Width) -> String {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        match lines.last_mut() {
            Some(line) if cfg!(windows) || line.len() + part.len() + 3 <= width.0 => {
                *line += &format!(" {part}")
            }
            Some(_) => lines.push(format!("{:indent$}  {part}", "")),
            None => lines.push(format!("{:indent$}{part}", "")),
        }
    }
    lines.join(" \\\n") + "\n"
}
