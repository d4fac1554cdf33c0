//! Numbers, paragraphs and tables as plain text or Markdown.

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle, presets};

use super::record::CaseRecord;
use crate::measure::stats::Ratio;

pub const WIDTH: usize = 100;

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

pub fn interval(ratio: &Ratio) -> String {
    format!("{:.2}x ({:.2}-{:.2})", ratio.value, ratio.low, ratio.high)
}

pub fn ratio(ratio: &Ratio) -> String {
    format!("{} {}", interval(ratio), ratio.verdict)
}

/// `98% shuffle`.
pub fn ceiling(case: &CaseRecord) -> String {
    let text = |share: f64| {
        Some(format!(
            "{:.0}% {}",
            share * 100.0,
            case.ceiling.as_ref()?.name
        ))
    };
    case.ceiling_share().and_then(text).unwrap_or_default()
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

/// A paragraph that starts with `lead`, with its later lines indented by `indent`.
pub fn wrap(lead: &str, indent: usize, text: &str) -> String {
    let indent = " ".repeat(indent);
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(lead)
        .subsequent_indent(&indent)
        // Ids and paths stay whole, so that they can be copied and searched for.
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let text = printable(text);
    let words: Vec<_> = text.split_whitespace().collect();
    textwrap::fill(&words.join(" "), options) + "\n"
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

#[derive(Clone, Default)]
pub struct Grid {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            header: header.into_iter().map(|name| name.to_string()).collect(),
            rows: Vec::new(),
        }
    }

    /// The same table without the columns that no row fills.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.header.remove(column);
                self.rows
                    .iter_mut()
                    .for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        let numeric = |cell: &String| {
            cell.chars()
                .all(|c| c.is_ascii_digit() || ",.%+-".contains(c))
        };
        self.rows
            .iter()
            .all(|row| numeric(&row[column]) || ["FAIL", "skipped"].contains(&row[column].as_str()))
    }

    fn table(&self, style: TableStyle, escape: fn(&str) -> String) -> Table {
        let cells = |row: &Vec<String>| row.iter().map(|cell| escape(cell)).collect::<Vec<_>>();
        let mut table = Table::new();
        table
            .load_style(style)
            .set_header(cells(&self.header))
            .add_rows(self.rows.iter().map(cells));
        for (index, column) in table.column_iter_mut().enumerate() {
            if self.is_numeric(index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table
    }

    pub fn plain(&self) -> String {
        let mut table = self.table(
            TableStyle::new().header_separator(LineStyle::none().fill('-')),
            printable,
        );
        let last = self.header.len().saturating_sub(1);
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, if index == last { 0 } else { 2 }));
        }
        table.trim_fmt() + "\n"
    }

    pub fn markdown(&self) -> String {
        self.table(presets::ASCII_MARKDOWN, markdown).trim_fmt() + "\n"
    }
}
