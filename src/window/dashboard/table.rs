//! Every case, in a table that sorts by any column.

use std::cmp::Ordering;

use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use egui_extras::{TableBuilder, TableRow};

use super::runs::Runs;
use super::table_columns::{self, Column, Fit};
use super::table_lines::{self, Line, Role};
use super::widgets;
use crate::model::outcome::Cause;
use crate::model::outcome::timing::Situation;
use crate::view::figures;

const ROW_HEIGHT: f32 = 19.0;

/// Each holds the index of a line.
#[derive(Clone, Copy)]
enum Row {
    /// The folded axes of that line, and of those after it up to the next heading.
    Heading(usize),
    Case(usize),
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
        let (columns, lines) = table_lines::of(runs, situation);
        let columns = columns.into_iter().zip(0..);
        let columns =
            columns.filter_map(|((name, role), cell)| Column::of(name, role, cell, &lines));
        self.columns = columns.collect();
        self.lines = lines;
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

    fn rows(&self, folded: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut heading: &[String] = &[];
        for (index, line) in self.lines.iter().enumerate() {
            if line.phrases[..folded] != *heading {
                heading = &line.phrases[..folded];
                rows.push(Row::Heading(index));
            }
            rows.push(Row::Case(index));
        }
        rows
    }

    /// Returns the id of a case that was clicked.
    pub fn show(&mut self, ui: &mut Ui, selected: &str) -> Option<String> {
        let gap = (ui.available_width() / 60.0).clamp(9.0, 20.0).round();
        let fit = table_columns::fit(ui, &self.columns, gap);
        let rows = self.rows(fit.folded);
        let (mut clicked, mut sort) = (None, None);
        // Only the figures of very long names can be too wide.
        ScrollArea::horizontal().id_salt("columns").show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(gap, 0.0);
            let below_header = ui.cursor().top() + ROW_HEIGHT;
            let mut table = builder(ui, &fit);
            if self.scrolled_to != selected {
                let is_selected =
                    |row: &Row| matches!(*row, Row::Case(at) if self.lines[at].id == selected);
                let index = rows.iter().position(is_selected).unwrap_or(0);
                table = table.scroll_to_row(index, None).animate_scrolling(false);
            }
            let table = table.header(ROW_HEIGHT, |mut row| {
                sort = self.show_header(&mut row, &fit)
            });
            table.body(|body| {
                body.rows(ROW_HEIGHT, rows.len(), |mut row| match rows[row.index()] {
                    Row::Heading(index) => show_heading(&mut row, &self.lines[index], fit.folded),
                    Row::Case(index) => {
                        let line = &self.lines[index];
                        row.set_selected(line.id == selected);
                        show_line(&mut row, line, &fit);
                        if row.response().clicked() {
                            clicked = Some(line.id.clone());
                        }
                    }
                });
            });
            let rule = ui.visuals().widgets.noninteractive.bg_stroke;
            ui.painter()
                .hline(ui.min_rect().x_range(), below_header, rule);
        });
        self.scrolled_to = selected.into();
        if sort.is_some() {
            self.sort = sort;
            self.sort_lines();
        }
        clicked
    }

    /// Returns the order that a click asks for.
    fn show_header(&self, row: &mut TableRow, fit: &Fit) -> Option<Sort> {
        let mut wanted = None;
        for &(column, _) in &fit.shown {
            let sort = self.sort.as_ref().filter(|sort| sort.column == column.name);
            let (arrow, descending) = match sort.map(|sort| sort.descending) {
                None => ("", false),
                Some(false) => (" ⏶", true),
                Some(true) => (" ⏷", false),
            };
            let name = RichText::new(format!("{}{arrow}", column.name)).strong();
            add_cell(row, column, |ui| {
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
}

fn builder<'a>(ui: &'a mut Ui, fit: &Fit) -> TableBuilder<'a> {
    let mut table = TableBuilder::new(ui)
        .sense(Sense::click())
        .auto_shrink(false)
        .min_scrolled_height(0.0);
    for width in fit.shown.iter().map(|&(_, width)| width).chain(fit.spare) {
        table = table.column(egui_extras::Column::exact(width).clip(false));
    }
    table
}

fn add_cell(row: &mut TableRow, column: &Column, contents: impl FnOnce(&mut Ui)) {
    let layout = match column.is_numeric {
        true => Layout::right_to_left(Align::Center),
        false => Layout::left_to_right(Align::Center),
    };
    row.col(|ui| drop(ui.with_layout(layout, contents)));
}

/// It runs on over the other columns, and takes no room in the first.
fn show_heading(row: &mut TableRow, line: &Line, folded: usize) {
    let mut phrases = line.phrases[..folded].to_vec();
    phrases.retain(|phrase| !phrase.is_empty());
    row.col(|ui| {
        let layout = Layout::left_to_right(Align::Center);
        let mut over = ui.new_child(UiBuilder::new().layout(layout));
        over.add(Label::new(RichText::new(phrases.join(", ")).strong()).extend());
    });
}

fn show_line(row: &mut TableRow, line: &Line, fit: &Fit) {
    for &(column, _) in &fit.shown {
        add_cell(row, column, |ui| {
            let colour = match line.cause {
                None => ui.visuals().text_color(),
                Some(Cause::Unsupported) => ui.visuals().weak_text_color(),
                Some(Cause::Error) => ui.visuals().warn_fg_color,
                Some(_) => ui.visuals().error_fg_color,
            };
            let cell = &line.cells[column.cell];
            let text = RichText::new(&cell.text).color(colour);
            match &cell.ratio {
                Some(ratio) => ui
                    .add(Label::new(widgets::ratio(ui, ratio, &cell.text)).extend())
                    .on_hover_text(figures::interval(ratio)),
                None if column.role == Role::Extra => widgets::one_line(ui, text),
                None => ui.add(Label::new(text).extend()),
            };
        });
    }
    if fit.spare.is_some() {
        row.col(|_| {});
    }
}
