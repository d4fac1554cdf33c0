//! Labelled paragraphs as comments, and the licence.

use crate::text::Width;

/// Leaves room for `// `.
pub const COMMENT: Width = Width(117);

pub const LABEL: usize = 9;

pub const LICENCE: &str = include_str!("../../LICENSE");

/// A label, and what follows it.
pub type Paragraph = (&'static str, String);

/// Which program wrote a file, and its licence.
pub fn credit() -> String {
    // Its title, its copyright, and its terms.
    let licence = LICENCE.replace("\r\n", "\n");
    let mut parts = licence.splitn(3, "\n\n").skip(1);
    let copyright = parts.next().unwrap_or_default();
    let terms: Vec<_> = parts.flat_map(str::split_whitespace).collect();
    let version = env!("CARGO_PKG_VERSION");
    paragraphs([
        (
            "Source",
            format!("subgroup-bench {version}. {copyright}. SPDX-License-Identifier: MIT"),
        ),
        ("Licence", terms.join(" ")),
    ])
}

pub fn paragraphs(all: impl IntoIterator<Item = Paragraph>) -> String {
    let mut text = String::new();
    for (label, paragraph) in all {
        // A backslash at the end of a line would join the next one to it.
        let paragraph = paragraph.replace('\\', "/");
        let wrapped = COMMENT.fill(&format!("{label:<LABEL$}"), LABEL, &paragraph);
        text.extend(wrapped.lines().map(|line| format!("// {line}\n")));
    }
    text
}
