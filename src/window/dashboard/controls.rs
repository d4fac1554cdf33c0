//! The axes, as rows of toggles.

use std::collections::BTreeSet;

use clap::ValueEnum;
use egui::{ComboBox, DragValue, RichText, Ui};

use super::{Dashboard, Machine, widgets};
use crate::model::axes::values::{AxisValue, Compiler, Tune, Variant};
use crate::model::axes::{self, AXES, Axes, Axis, SEARCHED_NAME, Visitor, count};
use crate::model::device::Kind;
use crate::model::settings::{MAX_LOOPS, Settings};
use crate::plan::products;
use crate::view::command;
use crate::{files, workload};

/// The axes that people change most. The rest follow in the table's order.
const FIRST: [Axis; 3] = [Axis::Op, Axis::Scan, Axis::Items];
const HIDDEN_UNLESS_USED: [Axis; 6] = [
    Axis::Values,
    Axis::Bits,
    Axis::Keys,
    Axis::InPlace,
    Axis::Segments,
    Axis::Size,
];

pub fn show(ui: &mut Ui, dashboard: &mut Dashboard) {
    if let Some(why) = &dashboard.why_no_runs {
        ui.label(format!("No new run can be made here: {why}"));
    }
    let Some(machine) = &dashboard.machine else {
        return;
    };
    if dashboard.runs.shown.file.is_some() {
        ui.weak(format!("For a new run, on {}:", machine.device.id.name));
    }
    ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
    ui.spacing_mut().button_padding = egui::vec2(4.0, 2.0);
    kernels(ui, &mut dashboard.settings);
    axis_rows(ui, &mut dashboard.settings, machine);
    ui.separator();
    work_rows(ui, &mut dashboard.settings, machine);
    let copy = ui.button("Copy command");
    let hint = "Copy the command line that runs these cases";
    if copy.on_hover_text(hint).clicked() {
        let flags = ["--headless".to_owned()].into_iter();
        let line = command::line(flags.chain(dashboard.settings.to_flags()));
        ui.ctx().copy_text(line);
        dashboard.outcome = Some(Ok("Copied the command line".into()));
    }
}

fn kernels(ui: &mut Ui, settings: &mut Settings) {
    settings.kernel.retain(|path| {
        let mut is_kept = true;
        row(ui, "Kernel", |ui| {
            let name = ui.label(files::name_of(path));
            name.on_hover_text(format!("{} reruns on save", path.display()));
            is_kept = !ui.button("Remove").clicked();
        });
        is_kept
    });
}

fn axis_rows(ui: &mut Ui, settings: &mut Settings, machine: &Machine) {
    let searches = products::searches_shapes(&settings.axes);
    let used = |axes: &Axes| HIDDEN_UNLESS_USED.map(|axis| workload::any_has(axes, axis));
    let used_before = used(&settings.axes);
    for axis in FIRST {
        settings.axes.visit(
            axis,
            &mut AxisRow {
                ui,
                machine,
                searches,
            },
        );
    }
    toggles(
        ui,
        "Variant",
        &mut settings.variant,
        Variant::value_variants(),
        None,
    );
    for axis in axes::without(AXES, &FIRST) {
        if axis == Axis::Compiler {
            let missing = machine.tools.missing();
            let mut found = Compiler::value_variants().to_vec();
            found.retain(|compiler| !missing.contains_key(compiler));
            toggles(ui, axis.label(), &mut settings.axes.compiler, &found, None);
        } else if !HIDDEN_UNLESS_USED.contains(&axis) || workload::any_has(&settings.axes, axis) {
            settings.axes.visit(
                axis,
                &mut AxisRow {
                    ui,
                    machine,
                    searches,
                },
            );
        }
    }
    if used(&settings.axes) != used_before {
        products::reset_unused(&mut settings.axes);
    }
    if products::searches_shapes(&settings.axes) != searches {
        products::reset_shapes(&mut settings.axes, &machine.device.limits);
    }
}

fn work_rows(ui: &mut Ui, settings: &mut Settings, machine: &Machine) {
    row(ui, "Tuned form", |ui| {
        for &tune in Tune::value_variants() {
            if widgets::option(ui, settings.tune == Some(tune), &tune.to_string()) {
                settings.tune = Some(tune);
            }
        }
    });
    row(ui, "Elements", |ui| {
        let name = |elements: u32| count::show(elements.into());
        ComboBox::from_id_salt("elements")
            .selected_text(name(settings.elements.unwrap_or(0)))
            .show_ui(ui, |ui| {
                for elements in (14..=28).step_by(2).map(|power| 1 << power) {
                    ui.selectable_value(&mut settings.elements, Some(elements), name(elements));
                }
            });
    });
    row(ui, "Loops", |ui| {
        let mut calibrated = settings.loops.is_none();
        if ui.checkbox(&mut calibrated, "calibrated").changed() {
            settings.loops = (!calibrated).then_some(if machine.device.limits.kind == Kind::Cpu {
                16
            } else {
                1000
            });
        }
        if let Some(loops) = &mut settings.loops {
            ui.add(DragValue::new(loops).range(1..=MAX_LOOPS));
        }
    });
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let (place, _) = ui.allocate_exact_size(egui::vec2(63.0, 18.0), egui::Sense::hover());
        let mut label = ui.new_child(
            egui::UiBuilder::new()
                .max_rect(place)
                .layout(egui::Layout::left_to_right(egui::Align::Center)),
        );
        label.label(RichText::new(name).weak().size(11.5));
        ui.horizontal_wrapped(contents);
    });
    ui.add_space(3.0);
}

struct AxisRow<'a> {
    ui: &'a mut Ui,
    machine: &'a Machine,
    /// Whether the run searches for the shapes that aren't chosen.
    searches: bool,
}

impl Visitor for AxisRow<'_> {
    fn visit<T: AxisValue>(&mut self, axis: Axis, chosen: &mut Vec<T>) {
        let limits = &self.machine.device.limits;
        let numbers = match axis {
            Axis::Subgroup => limits.subgroup_sizes(),
            Axis::Workgroup => [64, 128, 256, 512, 1024]
                .into_iter()
                .filter(|&size| size <= limits.max_workgroup)
                .collect(),
            Axis::Segments => vec![0, 4, 64, 4096],
            Axis::Size => (16..=28).step_by(2).map(|power| 1 << power).collect(),
            _ => vec![1, 2, 4, 8, 16, 32, 64],
        };
        let none = match axis {
            Axis::Items | Axis::Workgroup if self.searches => Some(SEARCHED_NAME),
            Axis::Size => Some("elements"),
            _ => None,
        };
        toggles(self.ui, axis.label(), chosen, &T::choices(&numbers), none);
    }
}

/// The usual values, and any other that the command line gave. One always stays on, unless
/// `none` names what happens without any.
fn toggles<T: AxisValue>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Vec<T>,
    usual: &[T],
    none: Option<&str>,
) {
    let values: BTreeSet<_> = usual.iter().chain(chosen.iter()).copied().collect();
    row(ui, name, |ui| {
        if none.is_some_and(|none| widgets::option(ui, chosen.is_empty(), none)) {
            chosen.clear();
        }
        for value in values {
            let on = chosen.contains(&value);
            if !widgets::option(ui, on, &value.label()) {
                continue;
            }
            if !on {
                chosen.push(value);
                chosen.sort_unstable();
            } else if chosen.len() > 1 || none.is_some() {
                chosen.retain(|&other| other != value);
            }
        }
    });
}
