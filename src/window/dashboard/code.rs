//! A listing of SPIR-V or ISA that can be searched and copied.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Button, Color32, Label, ScrollArea, TextEdit, TextFormat, TextStyle, Ui};

use super::{path_field, widgets};

/// The lines that stay in view above a match.
const CONTEXT: usize = 2;
const MATCH: Color32 = Color32::from_rgb(0xff, 0xe0, 0x8a);
const CURRENT_MATCH: Color32 = Color32::from_rgb(0xff, 0xa9, 0x2e);

/// `T` is the code as the run gave it.
pub struct CodePane<T: ?Sized> {
    listed: Option<Arc<T>>,
    lines: Vec<String>,
    query: String,
    /// The lines that hold the query.
    matches: Vec<usize>,
    /// A place in the matches.
    current: usize,
}

impl<T: ?Sized> Default for CodePane<T> {
    fn default() -> Self {
        Self {
            listed: None,
            lines: Vec::new(),
            query: String::new(),
            matches: Vec::new(),
            current: 0,
        }
    }
}

impl<T: ?Sized> CodePane<T> {
    pub fn show(&mut self, ui: &mut Ui, code: &Arc<T>, to_text: fn(&T) -> String) {
        let is_new = self.listed.as_ref().is_none_or(|it| !Arc::ptr_eq(it, code));
        if is_new {
            self.listed = Some(Arc::clone(code));
            self.lines = to_text(code).lines().map(Into::into).collect();
            self.search();
        }
        let has_moved = self.show_tools(ui) || is_new;
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ui.text_style_height(&TextStyle::Monospace);
        let mut area = ScrollArea::both().id_salt("code").auto_shrink(false);
        let current = self.matches.get(self.current).copied();
        if let Some(line) = current.filter(|_| has_moved) {
            area = area.vertical_scroll_offset(line.saturating_sub(CONTEXT) as f32 * height);
        }
        area.min_scrolled_height(0.0)
            .show_rows(ui, height, self.lines.len(), |ui, visible| {
                for index in visible {
                    let line = self.marked(ui, &self.lines[index], current == Some(index));
                    ui.add(Label::new(line).extend().selectable(true));
                }
            });
    }

    fn search(&mut self) {
        let lines = 0..self.lines.len();
        let matches = lines.filter(|&index| !self.places_in(&self.lines[index]).is_empty());
        (self.matches, self.current) = (matches.collect(), 0);
    }

    /// The offsets of the query, whatever its case.
    fn places_in(&self, line: &str) -> Vec<usize> {
        if self.query.is_empty() {
            return Vec::new();
        }
        let (line, query) = (line.to_ascii_lowercase(), self.query.to_ascii_lowercase());
        line.match_indices(&query).map(|(place, _)| place).collect()
    }

    /// Returns whether another match is now the current one.
    fn show_tools(&mut self, ui: &mut Ui) -> bool {
        let (count, mut step, mut is_edited) = (self.matches.len(), 0, false);
        let buttons = |ui: &mut Ui, step: &mut usize| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if ui.button("Copy").on_hover_text("Copy it all").clicked() {
                ui.ctx().copy_text(self.lines.join("\n") + "\n");
            }
            for (name, by) in [("⏷", 1), ("⏶", count.saturating_sub(1))] {
                if ui.add_enabled(count > 0, Button::new(name)).clicked() {
                    *step = by;
                }
            }
            match count {
                0 if self.query.is_empty() => {}
                0 => drop(ui.weak("no match")),
                _ => drop(ui.weak(format!("{} of {count}", self.current + 1))),
            }
        };
        let mut query = self.query.clone();
        widgets::split_line(ui, &mut step, buttons, |ui, step| {
            let field = TextEdit::singleline(&mut query).id_salt("search");
            let field = ui.add(field.hint_text("Search").desired_width(f32::INFINITY));
            is_edited = field.changed();
            if path_field::is_submitted(ui, &field) {
                *step = 1;
                field.request_focus();
            }
        });
        self.current = (self.current + step) % count.max(1);
        if is_edited {
            self.query = query;
            self.search();
        }
        is_edited || step > 0
    }

    fn marked(&self, ui: &Ui, line: &str, is_current: bool) -> LayoutJob {
        let font = TextStyle::Monospace.resolve(ui.style());
        let plain = TextFormat::simple(font, ui.visuals().text_color());
        let found = TextFormat {
            color: Color32::BLACK,
            background: if is_current { CURRENT_MATCH } else { MATCH },
            ..plain.clone()
        };
        let (mut job, mut done) = (LayoutJob::default(), 0);
        for start in self.places_in(line) {
            job.append(&line[done..start], 0.0, plain.clone());
            done = start + self.query.len();
            job.append(&line[start..done], 0.0, found.clone());
        }
        job.append(&line[done..], 0.0, plain);
        job
    }
}
