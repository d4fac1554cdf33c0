//! Every case, in a table that sorts by any column.

use std::cmp::Ordering;
use std::collections::HashMap;

use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2};
use egui_extras::{TableBuilder, TableRow};

use crate::measure::stats::{Ratio, THRESHOLD};
use crate::model::axes::Axis;
use crate::model::count;
use crate::model::outcome::Cause;
use crate::report::change::{Change, Rate};
use crate::report::record::CaseRecord;
use crate::report::results::Results;
use crate::report::rows::{self};
use crate::report::situation::{SITUATIONS, Situation};
use crate::report::table::versus;
use crate::report::text::{self, optional};

const ROW_HEIGHT: f32 = 19.0;
/// Wide enough for an average letter of the body font.
const LETTER: f32 = 6.4;

struct Cell {
    text: String,
    /// What it sorts by, if not by its text.
    number: Option<f64>,
}

impl Cell {
    fn new(text: Option<impl ToString>, number: Option<f64>) -> Self {
        Self {
            text: optional(text),
            number,
        }
    }

    fn ratio(ratio: Option<Ratio>) -> Self {
        Self::new(
            ratio.as_ref().map(text::ratio),
            ratio.map(|ratio| ratio.value),
        )
    }

    fn change(change: Option<Change>) -> Self {
        let words =
            |change: Change| format!("{} {}", text::interval(&change.ratio), change.finding);
        Self::new(change.map(words), change.map(|change| change.ratio.value))
    }
}

struct Line {
    id: String,
    cause: Option<Cause>,
    cells: Vec<Cell>,
}

impl Line {
    fn of(case: &CaseRecord, ratio: Option<Ratio>, change: Option<Change>, axes: &[Axis]) -> Self {
        let mut cells = Vec::new();
        for value in case.point.values(axes) {
            cells.push(Cell::new(
                Some(&value),
                count::parse(&value).ok().map(|count| count as f64),
            ));
        }
        let status = match case.cause() {
            None | Some(Cause::Unsupported) => case.status.to_string(),
            Some(cause) => cause.to_string(),
        };
        cells.extend([
            Cell::new(Some(&case.variant), None),
            Cell::new(Some(status), None),
        ]);
        for situation in SITUATIONS {
            let figure = situation.shown(case).map(|shown| shown.value);
            cells.push(Cell::new(
                figure.map(|figure| format!("{} {}", text::number(figure), situation.unit())),
                figure,
            ));
        }
        cells.extend([
            Cell::ratio(ratio),
            Cell::change(change),
            Cell::new(Some(text::ceiling(case)), case.ceiling_share()),
            Cell::new(Some(text::percent(case.low_clock())), case.low_clock()),
            Cell::new(case.reason.as_deref().map(text::printable), None),
        ]);
        Self {
            id: case.id.clone(),
            cause: case.cause(),
            cells,
        }
    }
}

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
        let texts = lines.iter().map(|line| &line.cells[cell].text);
        let filled: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        let longest = filled.iter().map(|text| text.chars().count()).max()?;
        Some(Self {
            // With room for the arrow.
            width: longest.max(name.len() + 2) as f32 * LETTER + 4.0,
            is_numeric: filled.iter().all(|text| starts_with_number(text)),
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

/// Such as `16` or `6,496 G/s`.
fn starts_with_number(text: &str) -> bool {
    let word = text.split(' ').next().unwrap_or_default();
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
}

impl Table {
    pub fn fill(&mut self, results: &Results, baseline: Option<&Results>, situation: Situation) {
        let (axes, rows) = (results.varying_axes(), rows::rows(&results.cases));
        let old_cases = baseline.iter().flat_map(|old| &old.cases);
        let old: HashMap<_, _> = old_cases.map(|case| (&case.id, case)).collect();
        let is_same_device = baseline.is_some_and(|old| old.about.has_device_of(&results.about));
        self.lines.clear();
        for row in &rows {
            for case in &row.cases {
                let old = old.get(&case.id).and_then(|old| Rate::of(old));
                let change = old
                    .zip(Rate::of(case))
                    .map(|(old, new)| Change::between(&old, &new, THRESHOLD, is_same_device));
                // Only the main figure is compared between runs.
                let change = change.filter(|_| situation == Situation::main_of(&case.point));
                let ratio = row.speedup(case, situation);
                self.lines.push(Line::of(case, ratio, change, &axes));
            }
        }

        let mut names: Vec<_> = axes.iter().map(Axis::to_string).collect();
        names.extend(["variant", "status"].map(String::from));
        names.extend(SITUATIONS.map(|each| each.to_string()));
        names.push(format!("{}, {situation}", versus(&rows)));
        names.extend(["vs baseline", "ceiling", "clock", "reason"].map(String::from));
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
            ui.spacing_mut().item_spacing = vec2(12.0, 0.0);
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
                let text = RichText::new(&line.cells[column.cell].text).color(colour);
                ui.add(Label::new(text).extend());
            });
        }
    }
}
