//! The top of the window: the job, what the results are of, and the buttons that act on a run.

use egui::{Button, RichText, Ui};

use super::job::Job;
use super::widgets::{self, one_line};
use super::{Action, Dashboard};
use crate::model::outcome::notice::CPU_WARNING;
use crate::model::settings::Mode;
use crate::results::file::Device;

/// It has two lines, whatever they hold, so that nothing under it ever moves.
pub fn show(ui: &mut Ui, dashboard: &mut Dashboard, controls_open: bool) {
    ui.horizontal(|ui| {
        ui.scope(|ui| dashboard.show_jobs(ui));
        ui.separator();
        title(ui, dashboard);
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        if dashboard.is_doing(Job::Check) {
            return actions(ui, dashboard, &[Action::Stop]);
        }
        let cases = ui.add(Button::new("Cases").selected(controls_open));
        if cases.on_hover_text("Show or hide the axes").clicked() {
            dashboard.controls_open = Some(!controls_open);
        }
        let all = [
            Action::Run(Mode::Time),
            Action::Stop,
            Action::Run(Mode::Capture),
        ];
        actions(ui, dashboard, &all);
        ui.separator();
        dashboard.show_file_menus(ui);
    });
}

/// The shown run's device, which a saved run brings with it; or else the one that will run.
fn title(ui: &mut Ui, dashboard: &Dashboard) {
    let shown = &dashboard.runs.shown;
    let shows_run = !dashboard.is_doing(Job::Check);
    let file = shown.file.as_ref().filter(|_| shows_run);
    let own = dashboard.machine.as_ref().map(|it| Device::of(&it.device));
    let device = match file {
        Some(_) => shown.results.about.device.clone(),
        None => own,
    };
    let mut facts = Vec::new();
    if let Some(device) = &device {
        let widths: Vec<_> = device.subgroup_sizes.iter().map(u32::to_string).collect();
        facts.push(device.driver.clone());
        facts.extend((!widths.is_empty()).then(|| format!("{} lanes", widths.join(", "))));
    }
    facts.extend(shows_run.then(|| dashboard.view.compilers.clone()));
    facts.extend(file.map(|name| format!("from {name}")));
    facts.retain(|fact| !fact.is_empty());
    let name = match (&device, file) {
        (Some(device), _) => &device.name,
        (None, Some(_)) => "No device",
        (None, None) => "Opening the device…",
    };
    let warning = |ui: &mut Ui, _: &mut ()| {
        ui.set_min_height(22.0);
        if device.as_ref().is_some_and(Device::is_cpu) {
            ui.colored_label(ui.visuals().warn_fg_color, format!("⚠ {CPU_WARNING}"));
        }
    };
    widgets::split_line(ui, &mut (), warning, |ui, _| {
        one_line(ui, RichText::new(name).heading().strong());
        one_line(ui, RichText::new(facts.join("  ·  ")).weak());
    });
}

fn actions(ui: &mut Ui, dashboard: &mut Dashboard, actions: &[Action]) {
    let (ready, running) = (dashboard.is_ready(), dashboard.progress.is_some());
    for &action in actions {
        let (name, enabled, hint) = match action {
            Action::Stop => ("Stop", running, "Stop, and keep what has finished"),
            Action::Run(Mode::Capture) => (
                "Capture frames",
                true,
                "Present the selected cases as bare frames for a profiler; Esc comes back",
            ),
            _ => ("Run", !running, "Time the selected cases on this machine"),
        };
        let button = ui.add_enabled(ready && enabled, Button::new(name));
        let why_not = dashboard.why_no_runs.as_deref().unwrap_or(hint);
        let button = button.on_hover_text(hint).on_disabled_hover_text(why_not);
        if button.clicked() {
            dashboard.action = Some(action);
        }
    }
}
