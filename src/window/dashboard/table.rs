//! Every case, in a table that sorts by any column.

use std::cmp::Ordering;

use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2};
use egui_extras::{TableBuilder, TableRow};

use super::runs::Runs;
use super::table_lines::{self, Cell, Line};
use super::widgets::{self, LETTER};
use crate::model::outcome::Cause;
use crate::model::outcome::timing::Situation;
use crate::view::figures;

const ROW_HEIGHT: f32 = 19.0;
/// A ratio and its sign.
const RATIO_LETTERS: usize = 8;

struct Column {
    name: String,
    /// Its place among a line's cells.
    cell: usize,
    width: f32,
    is_numeric: bool,
}

impl Column {
    /// None if no line has anything in it.
    fn of(name: String, cell: usize, lines: &[Line]) -> Option<Self> {
        let cells = lines.iter().map(|line| &line.cells[cell]);
        let filled: Vec<_> = cells.filter(|cell| !cell.text.is_empty()).collect();
        let letters =
            |cell: &&Cell| cell.text.chars().count() + cell.ratio.map_or(0, |_| RATIO_LETTERS);
        let longest = filled.iter().map(letters).max()?;
        Some(Self {
            // With room for the arrow.
            width: longest.max(name.len() + 1) as f32 * LETTER + 8.0,
            is_numeric: filled.iter().all(|cell| starts_with_number(&cell.text)),
            name,
            cell,
        })
    }

    fn add(&self, row: &mut TableRow, contents: impl FnOnce(&mut Ui)) {
        let layout = if self.is_numeric {
            Layout::right_to_left(Align::Center)
        } else {
            Layout::left_to_right(Align::Center)
        };
        row.col(|ui| {
            ui.with_layout(layout, contents);
        });
    }
}

/// Such as `16`, `98%` or `6,496 G/s`.
fn starts_with_number(text: &str) -> bool {
    let word = text
        .trim_end_matches('%')
        .split(' ')
        .next()
        .unwrap_or_default();
    word.replace(',', "").parse::<f64>().is_ok()
}

#[derive(Clone)]
struct Sort {
    column: String,
    descending: bool,
}

#[derive(Default)]
pub struct Table {
    columns: Vec<Column>,
    lines: Vec<Line>,
    sort: Option<Sort>,
    /// The id of the case that was last brought into view.
    scrolled_to: String,
}

impl Table {
    pub fn fill(&mut self, runs: &Runs, situation: Situation) {
        let (names, lines) = table_lines::of(runs, situation);
        self.lines = lines;
        let columns = names
            .into_iter()
            .zip(0..)
            .filter_map(|(name, cell)| Column::of(name, cell, &self.lines));
        self.columns = columns.collect();
        self.sort_lines();
    }

    fn sort_lines(&mut self) {
        let Some(sort) = &self.sort else { return };
        let Some(column) = self
            .columns
            .iter()
            .find(|column| column.name == sort.column)
        else {
            return;
        };
        self.lines.sort_by(|a, b| {
            let (a, b) = (&a.cells[column.cell], &b.cells[column.cell]);
            let by_number = a.number.partial_cmp(&b.number).unwrap_or(Ordering::Equal);
            let order = by_number.then_with(|| a.text.cmp(&b.text));
            // Blanks go last either way.
            let blanks = a.text.is_empty().cmp(&b.text.is_empty());
            blanks.then(if sort.descending {
                order.reverse()
            } else {
                order
            })
        });
    }

    /// Returns the id of a case that was clicked.
    pub fn show(&mut self, ui: &mut Ui, selected: &str) -> Option<String> {
        let (mut clicked, mut sort) = (None, None);
        ScrollArea::horizontal().id_salt("columns").show(ui, |ui| {
            let gap = (ui.available_width() / 45.0 - 5.0).clamp(9.0, 26.0);
            ui.spacing_mut().item_spacing = vec2(gap.round(), 0.0);
            let below_header = ui.cursor().top() + ROW_HEIGHT;
            let mut table = TableBuilder::new(ui)
                .sense(Sense::click())
                .auto_shrink(false)
                .min_scrolled_height(0.0);
            for (index, column) in self.columns.iter().enumerate() {
                // The last takes the room that is left, so that a selected row spans the table.
                let size = if index + 1 == self.columns.len() {
                    egui_extras::Column::remainder().at_least(column.width)
                } else {
                    egui_extras::Column::exact(column.width)
                };
                table = table.column(size.clip(false));
            }
            if self.scrolled_to != selected {
                self.scrolled_to = selected.into();
                let index = self.lines.iter().position(|line| line.id == selected);
                table = table
                    .scroll_to_row(index.unwrap_or(0), None)
                    .animate_scrolling(false);
            }
            let table = table.header(ROW_HEIGHT, |mut row| sort = self.show_header(&mut row));
            table.body(|body| {
                body.rows(ROW_HEIGHT, self.lines.len(), |mut row| {
                    let line = &self.lines[row.index()];
                    row.set_selected(line.id == selected);
                    self.show_line(&mut row, line);
                    if row.response().clicked() {
                        clicked = Some(line.id.clone());
                    }
                });
            });
            let rule = ui.visuals().widgets.noninteractive.bg_stroke;
            ui.painter()
                .hline(ui.min_rect().x_range(), below_header, rule);
        });
        if sort.is_some() {
            self.sort = sort;
            self.sort_lines();
        }
        clicked
    }

    /// Returns the order that a click asks for.
    fn show_header(&self, row: &mut TableRow) -> Option<Sort> {
        let mut wanted = None;
        for column in &self.columns {
            let sort = self.sort.as_ref().filter(|sort| sort.column == column.name);
            let (arrow, descending) = match sort.map(|sort| sort.descending) {
                None => ("", false),
                Some(false) => (" ⏶", true),
                Some(true) => (" ⏷", false),
            };
            let name = RichText::new(format!("{}{arrow}", column.name)).strong();
            column.add(row, |ui| {
                if ui.add(Button::new(name).frame(false)).clicked() {
                    wanted = Some(Sort {
                        column: column.name.clone(),
                        descending,
                    });
                }
            });
        }
        wanted
    }

    fn show_line(&self, row: &mut TableRow, line: &Line) {
        for column in &self.columns {
            column.add(row, |ui| {
                let colour = match line.cause {
                    None => ui.visuals().text_color(),
                    Some(Cause::Unsupported) => ui.visuals().weak_text_color(),
                    Some(Cause::Error) => ui.visuals().warn_fg_color,
                    Some(_) => ui.visuals().error_fg_color,
                };
                let cell = &line.cells[column.cell];
                let label = |ui: &mut Ui, text: RichText| ui.add(Label::new(text).extend());
                match &cell.ratio {
                    Some(ratio) => label(ui, widgets::ratio(ui, ratio, &cell.text))
                        .on_hover_text(figures::interval(ratio)),
                    None => label(ui, RichText::new(&cell.text).color(colour)),
                };
            });
        }
    }
}
