//! A path that can be typed, or chosen in the desktop's dialog.

use std::path::PathBuf;

use egui::{Button, Key, TextEdit, Ui};

use super::widgets;

pub enum Entered {
    Path(PathBuf),
    /// The user asks for the dialog.
    Browse,
}

#[derive(Default)]
pub struct PathField {
    pub text: String,
}

impl PathField {
    /// The field, its dialog's button, and a button named `verb`, for which Enter stands too.
    /// An empty field stands for `usual`.
    pub fn show(&mut self, ui: &mut Ui, verb: &str, usual: &str) -> Option<Entered> {
        let field = TextEdit::singleline(&mut self.text).hint_text(usual);
        let field = ui.add(field.desired_width(f32::INFINITY));
        let mut is_entered = is_submitted(ui, &field);
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let row = ui.horizontal(|ui| {
            is_entered |= ui.add(widgets::primary(verb)).clicked();
            ui.add(Button::new("Browse…")).clicked()
        });
        match (row.inner, is_entered) {
            (true, _) => Some(Entered::Browse),
            (_, true) => Some(Entered::Path(self.path(usual))),
            _ => None,
        }
    }

    /// As a shell would read it, since people paste paths in quotes and type `~`.
    pub fn path(&self, usual: &str) -> PathBuf {
        let path = match self.text.trim().trim_matches(['"', '\'']) {
            "" => PathBuf::from(usual),
            typed => typed.into(),
        };
        match path.strip_prefix("~").ok().zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => path,
        }
    }
}

pub fn is_submitted(ui: &Ui, field: &egui::Response) -> bool {
    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}
