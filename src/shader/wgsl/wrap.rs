//! Breaks a long line of code.

const COLUMNS: usize = 120;
const HANGING: usize = 8;

/// At the spaces that are in the fewest brackets. A line with a comment stays whole.
pub fn wrapped(line: &str) -> String {
    let indent = " ".repeat(line.len() - line.trim_start().len() + HANGING);
    let mut lines = Vec::new();
    let mut rest = line.to_owned();
    while rest.len() > COLUMNS && !rest.contains("//") {
        let Some(at) = best_space(&rest, indent.len() + COLUMNS / 4) else {
            break;
        };
        lines.push(rest[..at].to_owned());
        rest = format!("{indent}{}", &rest[at + 1..]);
    }
    lines.push(rest);
    lines.join("\n")
}

/// One after a comma or an operator, past column `least`.
fn best_space(line: &str, least: usize) -> Option<usize> {
    let mut depth = 0;
    let mut spaces = Vec::new();
    for (at, pair) in line.as_bytes().windows(2).enumerate().take(COLUMNS) {
        match pair {
            [b'(' | b'[', _] | [b'a'..=b'z', b'<'] => depth += 1,
            [b')' | b']', _] => depth -= 1,
            _ => {}
        }
        match pair {
            [before, b'>'] if !b" ->".contains(before) => depth -= 1,
            [before, b' '] if at >= least && b",+*&|=".contains(before) => {
                spaces.push((-depth, at + 1))
            }
            _ => {}
        }
    }
    spaces.into_iter().max().map(|(_, at)| at)
}
