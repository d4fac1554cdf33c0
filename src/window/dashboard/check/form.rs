//! The flags of `check`, as fields.

use std::path::{Path, PathBuf};

use egui::{RichText, TextEdit, Ui};
use strum::VariantArray;

use crate::job::asked::request::{self, Request};
use crate::model::program::assumption::Assumption;
use crate::model::settings::{Settings, any_define};
use crate::view::command;
use crate::window::dashboard::{path_field, widgets};

pub enum Pressed {
    Check,
    Another,
}

#[derive(Default)]
pub struct Form {
    pub file: PathBuf,
    constants: String,
    groups: String,
    entry: String,
    defines: String,
    any_order: String,
    any_value: String,
    assumed: Vec<Assumption>,
    is_timed: bool,
}

/// The words of a field, as a shell would part them.
fn each<T>(
    title: &str,
    text: &str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let words = shlex::split(text).ok_or_else(|| format!("{title}: a quote isn't closed"))?;
    let parsed = words
        .iter()
        .map(|word| parse(word).map_err(|why| format!("{title}: `{word}` {why}")));
    parsed.collect()
}

impl Form {
    pub fn new(file: &Path, settings: &Settings) -> Self {
        Self {
            file: file.into(),
            defines: Vec::from_iter(settings.define.iter().map(|it| command::quote(it))).join(" "),
            assumed: settings.assume.clone(),
            ..Self::default()
        }
    }

    pub fn read(&self, settings: &Settings) -> Result<(Request, Settings), String> {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|it| !it.is_empty());
        let groups = given(&self.groups).map(|it| request::groups(&it));
        let names = |text: &str| Vec::from_iter(text.split([',', ' ']).filter_map(given));
        let request = Request {
            file: self.file.clone(),
            groups: groups
                .transpose()
                .map_err(|why| format!("Workgroups: {why}"))?,
            set: each("Constants", &self.constants, request::setting)?,
            entry: given(&self.entry),
            any_order: names(&self.any_order),
            any_value: names(&self.any_value),
            time: self.is_timed,
            ..Request::default()
        };
        // The axes are those of the scans, and hold this device's widths.
        let settings = Settings {
            axes: Default::default(),
            define: each("Defines", &self.defines, any_define)?,
            assume: self.assumed.clone(),
            ..settings.clone()
        };
        Ok((request, settings))
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Pressed> {
        let mut pressed = None;
        let buttons = |ui: &mut Ui, pressed: &mut Option<Pressed>| {
            if ui.button("Another shader…").clicked() {
                *pressed = Some(Pressed::Another);
            }
            if ui.add(widgets::primary("Check again")).clicked() {
                *pressed = Some(Pressed::Check);
            }
        };
        widgets::split_line(ui, &mut pressed, buttons, |ui, _| {
            widgets::one_line(
                ui,
                RichText::new(crate::files::name_of(&self.file))
                    .heading()
                    .strong(),
            )
            .on_hover_text(self.file.display().to_string());
            widgets::one_line(ui, RichText::new("is checked again on each save").weak());
        });
        if self.show_fields(ui) | self.show_options(ui) {
            pressed = Some(Pressed::Check);
        }
        pressed
    }

    /// Returns whether Enter was pressed in one.
    fn show_fields(&mut self, ui: &mut Ui) -> bool {
        let mut is_entered = false;
        // Messages name the flags.
        let rows = [
            [
                (
                    "Constants",
                    "--set",
                    "count=1000 eye=0,1,2",
                    &mut self.constants,
                ),
                ("Workgroups", "--groups", "8,8", &mut self.groups),
                ("Entry point", "--entry", "main", &mut self.entry),
            ],
            [
                ("Defines", "--define", "FAST ITEMS=4", &mut self.defines),
                ("Any order", "--any-order", "visible", &mut self.any_order),
                ("Any value", "--any-value", "scratch", &mut self.any_value),
            ],
        ];
        for mut row in rows {
            widgets::columns(ui, &[2.0, 1.0, 1.0], |ui, index| {
                let (title, flag, example, text) = &mut row[index];
                ui.spacing_mut().item_spacing.y = 2.0;
                let label = widgets::one_line(ui, RichText::new(format!("{title} ({flag})")));
                let hint = RichText::new(format!("such as {example}")).italics();
                let field = TextEdit::singleline(*text).id_salt(*title).hint_text(hint);
                let field = ui
                    .add(field.desired_width(f32::INFINITY))
                    .labelled_by(label.id);
                is_entered |= path_field::is_submitted(ui, &field);
            });
        }
        is_entered
    }

    /// Returns whether one was changed.
    fn show_options(&mut self, ui: &mut Ui) -> bool {
        let before = (self.assumed.clone(), self.is_timed);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.label("Assume");
            for assumption in Assumption::VARIANTS {
                let is_on = self.assumed.contains(assumption);
                if widgets::option(ui, is_on, &assumption.to_string()) {
                    self.assumed.retain(|it| it != assumption);
                    self.assumed.extend((!is_on).then_some(assumption));
                }
            }
            ui.add_space(12.0);
            self.is_timed ^= widgets::option(ui, self.is_timed, "Time it");
        });
        before != (self.assumed.clone(), self.is_timed)
    }
}
