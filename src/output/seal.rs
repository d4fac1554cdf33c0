//! A last line by which a file shows that nobody has edited it since it was exported.

use crate::shader::hash::sha256;

const START: &str = "An export replaces this file only while it is unedited, with the checksum ";

/// Editors change the white space at the ends of lines by themselves.
fn checksum<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let lines: Vec<_> = lines.map(str::trim_end).collect();
    sha256(lines.join("\n").trim_end())[..16].to_owned()
}

/// With a comment in the language of the file of this name.
pub fn sealed(name: &str, text: &str) -> String {
    let seal = format!("{START}{}.", checksum(text.lines()));
    match name.ends_with(".html") {
        true => format!("{text}<!-- {seal} -->\n"),
        false => format!("{text}// {seal}\n"),
    }
}

/// Why an export must not replace a file with this text, if it mustn't.
pub fn reason_to_keep(text: &str) -> Option<&'static str> {
    let (before, last) = text.trim_end().rsplit_once('\n').unwrap_or_default();
    let seal = format!("{START}{}.", checksum(before.lines()));
    if last == format!("// {seal}") || last == format!("<!-- {seal} -->") {
        None
    } else if text.contains(START) {
        Some("has been edited since it was exported; move it away")
    } else {
        Some(
            "is there already with no checksum, so it may be your work; if it is an export from 0.1, \
             delete it with its example and the sgb_*.h files; otherwise move it away",
        )
    }
}
