//! A last line by which a file shows that nobody has edited it since it was exported.

use crate::shader::hash::sha256;

const START: &str = "// An export replaces this file only while it is unedited, with the checksum ";

/// Editors change the white space at the ends of lines by themselves.
fn checksum<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let lines: Vec<_> = lines.map(str::trim_end).collect();
    sha256(lines.join("\n").trim_end())[..16].to_owned()
}

pub fn sealed(text: &str) -> String {
    format!("{text}{START}{}.\n", checksum(text.lines()))
}

pub fn is_unedited(text: &str) -> bool {
    let Some((before, last)) = text.trim_end().rsplit_once('\n') else {
        return false;
    };
    last == format!("{START}{}.", checksum(before.lines()))
}
