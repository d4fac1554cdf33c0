//! Numbers and paragraphs as plain text or Markdown.

/// What a table shows in place of a rate: for a failure, an error, and any other skip.
pub const NO_NUMBER: [&str; 3] = ["FAIL", "ERROR", "skipped"];

/// At least three significant digits, with thousands separated.
pub fn number(value: f64) -> String {
    if !value.is_normal() {
        return "0".into();
    }
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    let mut text = format!("{value:.decimals$}");
    if decimals == 0 {
        let digits = text.trim_start_matches('-').len();
        let end = text.len();
        for from_end in (3..digits).step_by(3) {
            text.insert(end - from_end, ',');
        }
    }
    text
}

/// The same without trailing zeros, for an axis.
pub fn round_number(value: f64) -> String {
    let digits = number(value);
    if digits.contains('.') {
        digits
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned()
    } else {
        digits
    }
}

/// A rate in billions.
pub fn giga(per_second: f64) -> String {
    number(per_second / 1e9)
}

/// Such as `2.92x`.
pub fn times(ratio: f64) -> String {
    match ratio {
        ..0.01 => "<0.01x".into(),
        10.0.. => format!("{}x", number(ratio)),
        _ => format!("{ratio:.2}x"),
    }
}

/// A share as `98%`, or nothing.
pub fn percent(share: Option<f64>) -> String {
    optional(share.map(|share| format!("{:.0}%", share * 100.0)))
}

/// What follows a figure that was timed at this low clock. Nothing without one.
pub fn clock_mark(low_clock: Option<f64>) -> String {
    optional(low_clock.map(|_| format!(" (at a low clock, {})", percent(low_clock))))
}

/// Such as `a, b and c`.
pub fn listed(items: &[impl AsRef<str>]) -> String {
    let words: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// The same, with each between backticks.
pub fn listed_names(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    listed(&Vec::from_iter(
        names.into_iter().map(|it| format!("`{it}`")),
    ))
}

/// As shaders have them.
pub fn is_name(word: &str) -> bool {
    word.starts_with(|it: char| !it.is_ascii_digit())
        && word
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_')
}

pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text from a file, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// For a word that is misspelt. Empty if none is known.
pub fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> &'a str {
    let word: String = word.chars().take(64).collect::<String>().to_lowercase();
    known
        .min_by_key(|known| strsim::damerau_levenshtein(&word, known))
        .unwrap_or_default()
}

/// The columns that text has to fit.
#[derive(Clone, Copy)]
pub struct Width(pub usize);

impl Width {
    /// For a file or a pipe, and the most for a paragraph.
    pub const USUAL: Self = Self(100);

    pub fn of(columns: Option<usize>) -> Self {
        columns.map_or(Self::USUAL, Self)
    }

    /// A paragraph that starts with `lead`, with its later lines indented by `indent`.
    pub fn wrap(self, lead: &str, indent: usize, text: &str) -> String {
        Self(self.0.min(Self::USUAL.0)).fill(lead, indent, text)
    }

    /// The same, even if that is wider than prose usually is.
    pub fn fill(self, lead: &str, indent: usize, text: &str) -> String {
        let indent = " ".repeat(indent);
        let options = textwrap::Options::new(self.0)
            .initial_indent(lead)
            .subsequent_indent(&indent)
            // Ids and paths stay whole, so that they can be copied and searched for.
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let text = printable(text);
        let words: Vec<_> = text.split_whitespace().collect();
        textwrap::fill(&words.join(" "), options) + "\n"
    }
}

/// Text that Markdown shows as it is.
pub fn markdown(text: &str) -> String {
    let escape = |c: char| {
        "\\`*_[]<>|&"
            .contains(c)
            .then_some('\\')
            .into_iter()
            .chain([c])
    };
    printable(text).chars().flat_map(escape).collect()
}
