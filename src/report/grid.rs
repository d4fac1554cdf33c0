//! Tables of text, for a terminal or as Markdown.

use comfy_table::{CellAlignment, ColumnConstraint, LineStyle, Table, TableStyle, Width, presets};
use compact_str::CompactString;
use textwrap::core::display_width;

use super::group::group_by;
use super::text::{self, WIDTH, printable, wrap};
use crate::model::axes::{Axis, Point};

/// comfy-table takes about a kilobyte for each cell, so long tables go in pieces.
const ROWS_AT_ONCE: usize = 1000;
const GAP: usize = 2;

pub struct Grid {
    pub header: Vec<String>,
    pub rows: Vec<Vec<CompactString>>,
}

impl Grid {
    /// A column for each axis, and then the others.
    pub fn new(axes: &[Axis], columns: &[&str]) -> Self {
        let mut header: Vec<_> = axes.iter().map(Axis::to_string).collect();
        header.extend(columns.iter().map(|&name| name.to_owned()));
        Self {
            header,
            rows: Vec::new(),
        }
    }

    pub fn push(&mut self, cells: Vec<String>) {
        self.rows
            .push(cells.iter().map(CompactString::new).collect());
    }

    /// The same table without the columns that no row fills.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.header.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    /// Whether a column holds numbers, and the words that stand in for a missing one.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows
            .iter()
            .map(|row| row[column].as_str())
            .all(|cell| {
                cell.chars()
                    .all(|c| c.is_ascii_digit() || ",.%+-".contains(c))
                    || text::NO_NUMBER.contains(&cell)
            })
    }

    fn widths(&self, escape: fn(&str) -> String) -> Vec<usize> {
        let mut widths: Vec<_> = self
            .header
            .iter()
            .map(|name| display_width(&escape(name)))
            .collect();
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = display_width(&escape(cell)).max(*width);
            }
        }
        widths
    }

    fn fits(&self) -> bool {
        let width: usize = self.widths(printable).iter().map(|width| width + GAP).sum();
        width <= WIDTH + GAP
    }

    fn render(
        &self,
        style: TableStyle,
        escape: fn(&str) -> String,
        padding: impl Fn(usize) -> (u16, u16),
    ) -> String {
        let widths = self.widths(escape);
        let numeric: Vec<_> = (0..widths.len())
            .map(|column| self.is_numeric(column))
            .collect();
        let mut text = String::new();
        for rows in self.rows.chunks(ROWS_AT_ONCE) {
            let mut table = Table::new();
            table.load_style(style);
            if text.is_empty() {
                table.set_header(self.header.iter().map(|name| escape(name)));
            }
            table.add_rows(rows.iter().map(|row| row.iter().map(|cell| escape(cell))));
            for (index, column) in table.column_iter_mut().enumerate() {
                let (left, right) = padding(index);
                let width = u16::try_from(widths[index])
                    .unwrap_or(u16::MAX)
                    .saturating_add(left + right);
                column
                    .set_padding((left, right))
                    .set_constraint(ColumnConstraint::Absolute(Width::Fixed(width)));
                if numeric[index] {
                    column.set_cell_alignment(CellAlignment::Right);
                }
            }
            text += &(table.trim_fmt() + "\n");
        }
        text
    }

    pub fn plain(&self) -> String {
        let style = TableStyle::new().header_separator(LineStyle::none().fill('-'));
        self.render(style, printable, |column| {
            let is_last = column + 1 == self.header.len();
            (0, if is_last { 0 } else { GAP as u16 })
        })
    }

    pub fn markdown(&self) -> String {
        self.render(presets::ASCII_MARKDOWN, text::markdown, |_| (1, 1))
    }
}

pub trait HasPoint {
    fn point(&self) -> &Point;
}

/// A table with the leading axes moved from columns into headings, as many as it takes to fit.
pub fn fitted<T: HasPoint>(
    items: &[T],
    axes: &[Axis],
    grid: impl Fn(&[&T], &[Axis]) -> Grid,
) -> String {
    let mut parts = Vec::new();
    for moved in 0..=axes.len() {
        let (headings, columns) = axes.split_at(moved);
        let sections = group_by(items, |item| item.point().values(headings));
        parts.clear();
        for section in &sections {
            let table = grid(section, columns).without_empty_columns();
            if !table.fits() && !columns.is_empty() {
                break;
            }
            parts.push(match headings {
                [] => table.plain(),
                _ => wrap("", 2, &section[0].point().describe(headings)) + &table.plain(),
            });
        }
        if parts.len() == sections.len() {
            break;
        }
    }
    parts.join("\n")
}
