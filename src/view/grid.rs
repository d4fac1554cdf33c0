//! Tables of text, for a terminal or as Markdown.

use comfy_table::{CellAlignment, ColumnConstraint, LineStyle, Table, TableStyle, presets};
use compact_str::CompactString;
use textwrap::core::display_width;

use crate::model::axes::{Axis, Point};
use crate::results::group::group_by;
use crate::results::rows::Row;
use crate::text::{self, Width, printable};

/// comfy-table takes about a kilobyte for each cell, so long tables go in pieces.
const ROWS_AT_ONCE: usize = 1000;
const GAP: usize = 2;

pub struct Column {
    pub name: String,
    /// A title over this column and its neighbours with the same one. May be empty.
    pub group: String,
}

#[derive(Default)]
pub struct Grid {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<CompactString>>,
    /// Lines of text, each with the row that it stands above.
    headings: Vec<(usize, String)>,
}

impl Grid {
    /// A column for each axis, and then the others.
    pub fn new(axes: &[Axis], names: &[&str]) -> Self {
        let mut grid = Self::default();
        grid.add_columns("", axes);
        grid.add_columns("", names);
        grid
    }

    pub fn add_columns(&mut self, group: &str, names: &[impl ToString]) {
        self.columns.extend(names.iter().map(|name| Column {
            name: name.to_string(),
            group: group.to_owned(),
        }));
    }

    pub fn push(&mut self, cells: Vec<String>) {
        self.rows
            .push(cells.iter().map(CompactString::new).collect());
    }

    /// The same table without the columns that no row fills.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.columns.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    /// The columns, in runs that share a title.
    pub fn groups(&self) -> impl Iterator<Item = &[Column]> {
        self.columns.chunk_by(|a, b| a.group == b.group)
    }

    /// Whether a column holds numbers, and the words that stand in for a missing one.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows
            .iter()
            .map(|row| row[column].as_str())
            .all(|cell| {
                cell.chars()
                    .all(|c| c.is_ascii_digit() || ",.%+-*".contains(c))
                    || text::NO_NUMBER.contains(&cell)
            })
    }

    fn widths(&self, escape: fn(&str) -> String) -> Vec<usize> {
        let names = self.columns.iter().map(|column| &column.name);
        let mut widths: Vec<_> = names.map(|name| display_width(&escape(name))).collect();
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = display_width(&escape(cell)).max(*width);
            }
        }
        let mut first = 0;
        for group in self.groups() {
            let span = span(&widths[first..first + group.len()]);
            widths[first] += display_width(&group[0].group).saturating_sub(span);
            first += group.len();
        }
        widths
    }

    /// The space after a column, which is wider between groups.
    fn gap(&self, column: usize) -> usize {
        match self.columns.get(column + 1) {
            None => 0,
            Some(next) if next.group == self.columns[column].group => GAP,
            Some(_) => GAP + 1,
        }
    }

    /// Rows stand in from their headings.
    fn indent(&self) -> usize {
        if self.headings.is_empty() { 0 } else { GAP }
    }

    fn fits(&self, width: Width) -> bool {
        let columns = self.widths(printable).into_iter().enumerate();
        let total: usize = columns.map(|(index, width)| width + self.gap(index)).sum();
        self.indent() + total <= width.0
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
                table.set_header(self.columns.iter().map(|column| escape(&column.name)));
            }
            table.add_rows(rows.iter().map(|row| row.iter().map(|cell| escape(cell))));
            for (index, column) in table.column_iter_mut().enumerate() {
                let (left, right) = padding(index);
                let width = u16::try_from(widths[index])
                    .unwrap_or(u16::MAX)
                    .saturating_add(left + right);
                column
                    .set_padding((left, right))
                    .set_constraint(ColumnConstraint::Absolute(comfy_table::Width::Fixed(width)));
                if numeric[index] {
                    column.set_cell_alignment(CellAlignment::Right);
                }
            }
            text += &(table.trim_fmt() + "\n");
        }
        text
    }

    /// The line of the groups' titles, if they have any.
    fn titles(&self) -> Option<String> {
        let (widths, mut line, mut first) = (self.widths(printable), String::new(), 0);
        for group in self.groups() {
            let end = first + group.len();
            let room = span(&widths[first..end]) + self.gap(end - 1);
            line += &format!("{:room$}", group[0].group);
            first = end;
        }
        Some(line.trim_end().to_owned()).filter(|line| !line.is_empty())
    }

    pub fn plain(&self, width: Width) -> String {
        let style = TableStyle::new().header_separator(LineStyle::none().fill('-'));
        let table = self.render(style, printable, |column| (0, self.gap(column) as u16));
        let indent = " ".repeat(self.indent());
        let mut text = String::with_capacity(table.len());
        text.extend(self.titles().map(|titles| format!("{indent}{titles}\n")));
        let mut headings = self.headings.iter().peekable();
        for (number, line) in table.lines().enumerate() {
            // The names and the rule come first.
            if let Some((_, heading)) = headings.next_if(|(row, _)| row + 2 == number) {
                text += &width.wrap("", GAP, heading);
            }
            text.extend([&indent, line, "\n"]);
        }
        text
    }

    pub fn markdown(&self) -> String {
        self.render(presets::ASCII_MARKDOWN, text::markdown, |_| (1, 1))
    }
}

/// The width of neighbouring columns together.
fn span(widths: &[usize]) -> usize {
    widths.iter().sum::<usize>() + GAP * (widths.len() - 1)
}

pub trait HasPoint {
    fn point(&self) -> &Point;
}

impl HasPoint for Row<'_> {
    fn point(&self) -> &Point {
        Row::point(self)
    }
}

/// A table with this many leading axes moved from columns into headings.
fn with_headings<T: HasPoint>(
    items: &[T],
    axes: &[Axis],
    moved: usize,
    grid: impl Fn(&[&T], &[Axis]) -> Grid,
) -> Grid {
    let (headings, columns) = axes.split_at(moved);
    let mut whole = Grid::default();
    for section in group_by(items, |item| item.point().values(headings)) {
        let part = grid(&section, columns);
        if moved > 0 && !part.rows.is_empty() {
            let heading = section[0].point().describe(headings);
            whole.headings.push((whole.rows.len(), heading));
        }
        whole.columns = part.columns;
        whole.rows.extend(part.rows);
    }
    whole.without_empty_columns()
}

/// A table with as many leading axes in headings as it takes to fit, if that leaves it one.
/// `grid` must give the same columns for any of the items.
pub fn try_fitted<T: HasPoint>(
    items: &[T],
    axes: &[Axis],
    width: Width,
    grid: impl Fn(&[&T], &[Axis]) -> Grid,
) -> Option<String> {
    let mut tables = (0..axes.len().max(1)).map(|moved| with_headings(items, axes, moved, &grid));
    Some(tables.find(|table| table.fits(width))?.plain(width))
}

/// The same, or else the narrowest that it can be.
pub fn fitted<T: HasPoint>(
    items: &[T],
    axes: &[Axis],
    width: Width,
    grid: impl Fn(&[&T], &[Axis]) -> Grid,
) -> String {
    try_fitted(items, axes, width, &grid)
        .unwrap_or_else(|| with_headings(items, axes, axes.len(), &grid).plain(width))
}
