//! The small pieces that the panes share.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Button, Color32, ComboBox, FontSelection, Label, Layout, PopupCloseBehavior, Response,
    RichText, Ui, vec2,
};

use super::theme;
use crate::measure::stats::{Ratio, Verdict};
use crate::text;

/// Wide enough for an average letter of the body font.
pub const LETTER: f32 = 6.4;
const MENU_WIDTH: f32 = 360.0;

/// An option, which looks like a control whether or not it is on.
pub fn option(ui: &mut Ui, is_on: bool, name: &str) -> bool {
    ui.add(Button::new(name).selected(is_on)).clicked()
}

pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, all: &[(T, impl AsRef<str>)]) {
    ui.spacing_mut().item_spacing.x = 4.0;
    for (value, name) in all {
        if option(ui, current == value, name.as_ref()) {
            *current = *value;
        }
    }
}

/// A row of options, or a drop-down if they would take more than `room`. Returns a new choice.
pub fn choice(ui: &mut Ui, names: &[&str], current: usize, room: f32) -> Option<usize> {
    let mut chosen = current;
    let width: f32 = names.iter().map(|it| it.len() as f32 * LETTER + 14.0).sum();
    if width <= room {
        tabs(ui, &mut chosen, &Vec::from_iter((0..).zip(names)));
    } else {
        let list = ComboBox::from_id_salt(names[0]).height(400.0);
        list.show_index(ui, &mut chosen, names.len(), |index| names[index]);
    }
    (chosen != current).then_some(chosen)
}

/// The button that a pane is there for.
pub fn primary(name: &str) -> Button<'static> {
    Button::new(RichText::new(name).color(Color32::WHITE)).fill(theme::ACCENT)
}

pub fn menu(ui: &mut Ui, button: Button, contents: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new()
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        // A form, whose buttons keep their frames.
        .style(egui::style::StyleModifier::default());
    MenuButton::from_button(button).config(config).ui(ui, |ui| {
        ui.set_width(MENU_WIDTH);
        ui.with_layout(Layout::top_down(Align::Min), contents);
    });
}

/// Faster, slower, the same and too noisy each have a sign and a colour.
pub fn ratio(ui: &Ui, ratio: &Ratio, words: &str) -> RichText {
    let (sign, colour) = match ratio.verdict {
        Verdict::Faster => ('⏶', theme::faster(ui)),
        Verdict::Slower => ('⏷', ui.visuals().error_fg_color),
        Verdict::Same => ('=', ui.visuals().weak_text_color()),
        Verdict::TooNoisy => ('?', ui.visuals().warn_fg_color),
    };
    let text = format!("{sign} {} {words}", text::times(ratio.value));
    let text = RichText::new(text.trim_end()).color(colour);
    match ratio.verdict {
        Verdict::TooNoisy => text.italics(),
        _ => text,
    }
}

/// Text of at most this many lines. The pointer shows what is cut off.
pub fn clamped(ui: &mut Ui, text: RichText, lines: usize) -> Response {
    let mut job = LayoutJob {
        wrap: TextWrapping {
            max_rows: lines,
            ..TextWrapping::wrap_at_width(ui.available_width())
        },
        ..LayoutJob::default()
    };
    text.append_to(&mut job, ui.style(), FontSelection::Default, Align::Center);
    ui.add(Label::new(ui.painter().layout_job(job)))
}

pub fn one_line(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(text.into()).truncate())
}

/// A line with something at its right end, and the rest of it for something else.
pub fn split_line<T>(
    ui: &mut Ui,
    state: &mut T,
    right: impl FnOnce(&mut Ui, &mut T),
    left: impl FnOnce(&mut Ui, &mut T),
) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            right(ui, state);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| left(ui, state));
        });
    });
}

/// Panes side by side, with widths in these proportions.
pub fn columns(ui: &mut Ui, shares: &[f32], mut pane: impl FnMut(&mut Ui, usize)) {
    let Some(gaps) = shares.len().checked_sub(1) else {
        return;
    };
    let width = ui.available_width() - gaps as f32 * ui.spacing().item_spacing.x;
    let total: f32 = shares.iter().sum();
    ui.horizontal_top(|ui| {
        for (index, share) in shares.iter().enumerate() {
            let size = vec2((width * share / total).floor(), 0.0);
            ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
                ui.set_width(size.x);
                ui.push_id(index, |ui| pane(ui, index));
            });
        }
    });
}
