//! Colours and frames, light and dark.

use egui::{Color32, Context, Frame, Margin, Stroke, Theme, Ui};

use crate::results::rows;

/// A card's margin and its outline.
pub const CARD_EDGE: f32 = 11.0;
/// Of results that no longer stand for what is selected or saved.
pub const STALE_OPACITY: f32 = 0.5;
/// Both take white text, in either theme.
pub const ACCENT: Color32 = rgb(0x1769aa);
pub const FAILURE: Color32 = rgb(0xb3261e);

/// The Okabe-Ito palette, which colour-blind readers can tell apart; the report uses it too.
const PALETTE: [u32; 7] = [
    0xe69f00, 0x56b4e9, 0x009e73, 0xcc79a7, 0xd55e00, 0x0072b2, 0xb5a800,
];

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn colour(variant: &str, variants: &[&str]) -> Color32 {
    rgb(PALETTE[rows::colour_index(variant, variants) % PALETTE.len()])
}

fn dark_or_light(ui: &Ui, dark: u32, light: u32) -> Color32 {
    rgb(if ui.visuals().dark_mode { dark } else { light })
}

pub fn faster(ui: &Ui) -> Color32 {
    dark_or_light(ui, 0x5fd6a0, 0x0b7245)
}

pub fn accent_line(ui: &Ui) -> Color32 {
    dark_or_light(ui, 0x56b4e9, 0x1769aa)
}

/// The ground of a warning.
pub fn caution(ui: &Ui) -> Color32 {
    dark_or_light(ui, 0x382d14, 0xffedc2)
}

pub fn style(context: &Context) {
    for theme in [Theme::Dark, Theme::Light] {
        context.style_mut_of(theme, |style| {
            let pick = |dark, light| rgb(if theme == Theme::Dark { dark } else { light });
            style.spacing.item_spacing = egui::vec2(8.0, 6.0);
            style.spacing.button_padding = egui::vec2(7.0, 3.0);
            // Each frame of an animation would take the queue from a run.
            style.animation_time = 0.0;
            style.interaction.selectable_labels = false;
            let visuals = &mut style.visuals;
            visuals.panel_fill = pick(0x1e2228, 0xffffff);
            visuals.window_fill = visuals.panel_fill;
            visuals.extreme_bg_color = pick(0x14171b, 0xf1f3f6);
            visuals.weak_text_color = Some(pick(0x9aa4b1, 0x59626e));
            visuals.warn_fg_color = pick(0xffc466, 0x8a4b00);
            visuals.error_fg_color = pick(0xff9570, 0xb3320a);
            visuals.selection.bg_fill = pick(0x24506f, 0xc9e4f7);
            visuals.selection.stroke.color = pick(0xe8f4ff, 0x0b3d5e);
            visuals.widgets.noninteractive.fg_stroke.color = pick(0xd9dde3, 0x1b1f24);
            visuals.widgets.noninteractive.bg_stroke.color = pick(0x343a43, 0xdfe3e8);
            visuals.widgets.inactive.fg_stroke.color = pick(0xc3c9d1, 0x30363d);
            visuals.widgets.inactive.weak_bg_fill = pick(0x2a3038, 0xf4f6f8);
            visuals.widgets.inactive.bg_stroke = Stroke::new(1.0, pick(0x48505b, 0xc3cad3));
        });
    }
}

pub fn panel(ui: &Ui) -> Frame {
    Frame::new()
        .fill(ui.visuals().panel_fill)
        .inner_margin(Margin::symmetric(12, 8))
}

pub fn page(ui: &Ui) -> Frame {
    Frame::new()
        .fill(ui.visuals().extreme_bg_color)
        .inner_margin(8)
}

pub fn card_frame(ui: &Ui) -> Frame {
    Frame::new()
        .fill(ui.visuals().panel_fill)
        .stroke(ui.visuals().widgets.noninteractive.bg_stroke)
        .corner_radius(6)
        .inner_margin(CARD_EDGE - 1.0)
}

pub fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    card_frame(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
}

pub fn banner(fill: Color32) -> Frame {
    let margin = Margin::symmetric(CARD_EDGE as i8, 6);
    Frame::new()
        .fill(fill)
        .corner_radius(6)
        .inner_margin(margin)
}
