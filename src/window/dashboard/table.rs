//! Every case, in a table that sorts by any column.

use std::cmp::Ordering;
use std::collections::HashMap;

use egui::{Align, Label, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};

use crate::measure::stats::{Ratio, THRESHOLD};
use crate::model::outcome::Status;
use crate::report::record::CaseRecord;
use crate::report::results::Results;
use crate::report::rows::{self, Row};
use crate::report::text::{self, optional};

const ROW_HEIGHT: f32 = 19.0;
/// Wide enough for an average letter of the body font.
const LETTER: f32 = 6.4;

/// What is shown, and the number that it sorts by, if any.
type Cell = (String, Option<f64>);

struct Line {
    id: String,
    status: Status,
    cells: Vec<Cell>,
}

#[derive(Default)]
pub struct Table {
    /// Names and widths.
    columns: Vec<(String, f32)>,
    lines: Vec<Line>,
    /// A column's name, and whether it descends.
    sort: Option<(String, bool)>,
}

fn ratio_cell(ratio: Option<Ratio>) -> Cell {
    (
        optional(ratio.as_ref().map(text::ratio)),
        ratio.map(|ratio| ratio.value),
    )
}

impl Table {
    pub fn fill(&mut self, results: &Results, baseline: Option<&Results>) {
        let (axes, rows) = (results.varying_axes(), rows::rows(&results.cases));
        let before: HashMap<_, _> = baseline
            .iter()
            .flat_map(|old| &old.cases)
            .map(|case| (&case.id, case))
            .collect();
        let line = |row: &Row, case: &CaseRecord| {
            let mut cells: Vec<_> = case
                .point
                .values(&axes)
                .into_iter()
                .map(|value| (value.clone(), value.parse().ok()))
                .collect();
            let speed = case.speed();
            let change = before
                .get(&case.id)
                .and_then(|old| Some(case.rate()?.ratio_to(&old.rate()?, THRESHOLD)));
            cells.extend([
                (case.variant.clone(), None),
                (case.status.to_string(), None),
                (
                    optional(speed.map(|speed| text::giga(speed.value))),
                    speed.map(|speed| speed.value),
                ),
                ratio_cell(row.speedup(case)),
                ratio_cell(change),
                (text::ceiling(case), case.ceiling_share()),
                (optional(case.reason.as_ref()), None),
            ]);
            Line {
                id: case.id.clone(),
                status: case.status,
                cells,
            }
        };
        self.lines = rows
            .iter()
            .flat_map(|row| row.cases.iter().map(|case| line(row, case)))
            .collect();

        let versus = crate::report::table::versus(&rows.iter().collect::<Vec<_>>());
        let names = axes.iter().map(ToString::to_string).chain(
            [
                "variant",
                "status",
                "G/s",
                &versus,
                "vs baseline",
                "ceiling",
                "reason",
            ]
            .map(Into::into),
        );
        let width = |column: usize, name: &str| match self
            .lines
            .iter()
            .map(|line| line.cells[column].0.chars().count())
            .max()
        {
            None | Some(0) => 0.0,
            Some(longest) => longest.max(name.len() + 2) as f32 * LETTER + 12.0,
        };
        self.columns = names
            .enumerate()
            .map(|(column, name)| (name.clone(), width(column, &name)))
            .collect();
        self.sort_lines();
    }

    fn sort_lines(&mut self) {
        let Some((name, descending)) = &self.sort else {
            return;
        };
        let Some(column) = self.columns.iter().position(|(other, _)| other == name) else {
            return;
        };
        self.lines.sort_by(|a, b| {
            let (a, b) = (&a.cells[column], &b.cells[column]);
            let order =
                a.1.partial_cmp(&b.1)
                    .unwrap_or(Ordering::Equal)
                    .then_with(|| a.0.cmp(&b.0));
            // Blanks go last either way.
            a.0.is_empty().cmp(&b.0.is_empty()).then(if *descending {
                order.reverse()
            } else {
                order
            })
        });
    }

    /// Lays out one line's cells, and calls `cell` with each column that has anything in it.
    fn cells(&self, ui: &mut Ui, line: Rect, mut cell: impl FnMut(&mut Ui, usize)) {
        let mut left = line.left() + 4.0;
        for (column, (name, width)) in self
            .columns
            .iter()
            .enumerate()
            .filter(|(_, (_, width))| *width > 0.0)
        {
            let place =
                Rect::from_min_size(egui::pos2(left, line.top()), vec2(width - 12.0, ROW_HEIGHT));
            let numeric = ["G/s", "items", "workgroup", "subgroup"].contains(&name.as_str());
            let layout = if numeric {
                Layout::right_to_left(Align::Center)
            } else {
                Layout::left_to_right(Align::Center)
            };
            cell(
                &mut ui.new_child(UiBuilder::new().max_rect(place).layout(layout)),
                column,
            );
            left += width;
        }
    }

    /// Returns the id of a case that was clicked.
    pub fn show(&mut self, ui: &mut Ui, selected: &str) -> Option<String> {
        let size = vec2(
            self.columns
                .iter()
                .map(|(_, width)| width)
                .sum::<f32>()
                .max(ui.available_width()),
            ROW_HEIGHT,
        );
        let (mut clicked, mut sort) = (None, None);
        ScrollArea::horizontal().id_salt("columns").show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let (heading, _) = ui.allocate_exact_size(size, Sense::hover());
            self.cells(ui, heading, |ui, column| {
                let name = &self.columns[column].0;
                let descending = self
                    .sort
                    .as_ref()
                    .filter(|(sorted, _)| sorted == name)
                    .map(|&(_, descending)| descending);
                let arrow =
                    descending.map_or("", |descending| if descending { " ⏷" } else { " ⏶" });
                if ui
                    .add(
                        egui::Button::new(RichText::new(format!("{name}{arrow}")).strong())
                            .frame(false),
                    )
                    .clicked()
                {
                    sort = Some((name.clone(), descending == Some(false)));
                }
            });
            ui.painter().hline(
                heading.x_range(),
                heading.bottom(),
                ui.visuals().widgets.noninteractive.bg_stroke,
            );
            ScrollArea::vertical()
                .id_salt("lines")
                .auto_shrink(false)
                .show_rows(ui, ROW_HEIGHT, self.lines.len(), |ui, visible| {
                    for line in &self.lines[visible] {
                        let (place, response) = ui.allocate_exact_size(size, Sense::click());
                        if line.id == selected || response.hovered() {
                            let visuals = ui.visuals();
                            ui.painter().rect_filled(
                                place,
                                3,
                                if line.id == selected {
                                    visuals.selection.bg_fill
                                } else {
                                    visuals.extreme_bg_color
                                },
                            );
                        }
                        let colour = match line.status {
                            Status::Pass => ui.visuals().text_color(),
                            Status::Fail => ui.visuals().error_fg_color,
                            Status::Skipped => ui.visuals().weak_text_color(),
                        };
                        self.cells(ui, place, |ui, column| {
                            drop(
                                ui.add(
                                    Label::new(RichText::new(&line.cells[column].0).color(colour))
                                        .extend(),
                                ),
                            )
                        });
                        clicked = clicked
                            .take()
                            .or(response.clicked().then(|| line.id.clone()));
                    }
                });
        });
        if sort.is_some() {
            self.sort = sort;
            self.sort_lines();
        }
        clicked
    }
}
