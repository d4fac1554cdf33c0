//! The top of the window: what is being measured, and the buttons that act on a run.

use egui::{Button, ProgressBar, RichText, Theme, Ui};

use super::{Action, Dashboard};
use crate::model::device::Kind;
use crate::model::notice::CPU_WARNING;
use crate::model::outcome::Status;
use crate::model::settings::Mode;
use crate::report::command;

/// Returns whether the user folded or unfolded the controls.
pub fn show(ui: &mut Ui, dashboard: &mut Dashboard, controls_open: &mut bool) -> bool {
    // Each label moves to the next line whole.
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.horizontal_wrapped(|ui| {
        let Some(machine) = &dashboard.machine else {
            ui.heading("Opening the device…");
            return;
        };
        let device = &machine.device;
        ui.label(RichText::new(&device.id.name).heading().strong());
        let widths: Vec<_> = device
            .limits
            .subgroup_sizes()
            .iter()
            .map(u32::to_string)
            .collect();
        let mut compilers = Vec::new();
        for (name, version) in machine.tools.versions() {
            if dashboard
                .settings
                .axes
                .compiler
                .iter()
                .any(|compiler| compiler.to_string() == name)
            {
                compilers.push(format!("{name} {version}"));
            }
        }
        ui.weak(format!(
            "{}  ·  {} lanes, counted  ·  {}",
            device.id.driver,
            widths.join(", "),
            compilers.join(", ")
        ));
        if device.limits.kind == Kind::Cpu {
            ui.colored_label(ui.visuals().warn_fg_color, format!("⚠ {CPU_WARNING}"));
        }
    });
    ui.horizontal_wrapped(|ui| {
        let toggled = ui
            .toggle_value(controls_open, "Cases")
            .on_hover_text("Show or hide the axes")
            .changed();
        actions(ui, dashboard);
        let (name, other) = if ui.visuals().dark_mode {
            ("Light", Theme::Light)
        } else {
            ("Dark", Theme::Dark)
        };
        if ui.button(name).clicked() {
            ui.ctx().set_theme(other);
        }
        status(ui, dashboard);
        toggled
    })
    .inner
}

fn actions(ui: &mut Ui, dashboard: &mut Dashboard) {
    let (ready, running) = (dashboard.machine.is_some(), dashboard.progress.is_some());
    let buttons = [
        (
            "Run",
            !running,
            Action::Run(Mode::Time),
            "Time the selected cases",
        ),
        (
            "Stop",
            running,
            Action::Stop,
            "Stop, and keep what has finished",
        ),
        (
            "Capture frames",
            true,
            Action::Run(Mode::Capture),
            "Present the selected cases as bare frames for a profiler; Esc comes back",
        ),
    ];
    for (name, enabled, action, hint) in buttons {
        if ui
            .add_enabled(ready && enabled, Button::new(name))
            .on_hover_text(hint)
            .clicked()
        {
            dashboard.action = Some(action);
        }
    }
    ui.separator();
    let results = &dashboard.shown.results;
    if dashboard
        .saved_runs
        .show(ui, results, &mut dashboard.baseline)
    {
        dashboard.stale = true;
        ui.ctx().request_repaint();
    }
    if let Some(purpose) = dashboard.saved_runs.wants_dialog.take() {
        dashboard.action = Some(Action::OpenDialog(purpose));
    }
    if ui
        .button("Copy command")
        .on_hover_text("Copy the command line that repeats this selection")
        .clicked()
    {
        let flags = ["--headless".to_owned()]
            .into_iter()
            .chain(dashboard.settings.to_flags());
        ui.ctx().copy_text(command::line(flags));
        dashboard.saved_runs.outcome = Some(Ok("Copied the command line".into()));
    }
}

fn status(ui: &mut Ui, dashboard: &Dashboard) {
    let results = &dashboard.shown.results;
    if let Some((share, doing)) = &dashboard.progress {
        ui.add(
            ProgressBar::new(*share)
                .desired_width(120.0)
                .desired_height(8.0),
        );
        ui.weak(doing);
    } else if !results.cases.is_empty() {
        let [passed, failed, skipped] =
            [Status::Pass, Status::Fail, Status::Skipped].map(|status| results.count(status));
        let early = if results.about.partial {
            "Stopped early: "
        } else {
            ""
        };
        let colour = if failed > 0 {
            ui.visuals().error_fg_color
        } else {
            ui.visuals().weak_text_color()
        };
        ui.colored_label(
            colour,
            format!("{early}{passed} passed, {failed} failed, {skipped} skipped"),
        );
    }
    match &dashboard.saved_runs.outcome {
        Some(Ok(done)) => drop(ui.add(egui::Label::new(done).wrap())),
        Some(Err(why)) => drop(
            ui.add(egui::Label::new(RichText::new(why).color(ui.visuals().error_fg_color)).wrap()),
        ),
        None => {}
    }
}
