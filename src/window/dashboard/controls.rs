//! The axes, as rows of toggles.

use std::collections::BTreeSet;

use clap::ValueEnum;
use egui::{ComboBox, DragValue, RichText, Ui};

use super::{Dashboard, Machine, relevance, widgets};
use crate::model::axes::values::{AxisValue, Scan, Tune, Variant};
use crate::model::axes::{self, AXES, Axes, Axis, SEARCHED_NAME, Visitor, count};
use crate::model::device::Kind;
use crate::model::settings::{MAX_LOOPS, Settings};
use crate::plan::products;
use crate::view::command;
use crate::{files, workload};

/// The axes that people change most. The rest follow in the table's order.
const FIRST_FOR_SCANS: &[Axis] = &[Axis::Op, Axis::Scan, Axis::Items];
const FIRST_FOR_OTHERS: &[Axis] = &[Axis::Size, Axis::Type, Axis::Values, Axis::Bits, Axis::Keys];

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
    let before = settings.axes.clone();
    let axes = &mut settings.axes;
    let first = match has_scans(axes) {
        true => FIRST_FOR_SCANS,
        false => FIRST_FOR_OTHERS,
    };
    for &axis in first {
        axis_row(ui, axis, axes, machine);
    }
    let variants = Variant::value_variants();
    toggles(ui, "Variant", &mut settings.variant, variants, None);
    for axis in axes::without(AXES, first) {
        axis_row(ui, axis, axes, machine);
    }
    relevance::reset_what_ceased_to_apply(&before, axes);
    if products::searches_shapes(axes) != products::searches_shapes(&before) {
        products::reset_shapes(axes, &machine.device.limits);
    }
}

fn has_scans(axes: &Axes) -> bool {
    axes.op.iter().any(|op| op.is_scan())
}

/// With the values that the machine and the job can take.
fn axis_row(ui: &mut Ui, axis: Axis, axes: &mut Axes, machine: &Machine) {
    if !relevance::has_control(axis, axes) {
        return;
    }
    let has_buffers = workload::any_has(axes, Axis::Size);
    let has_scans = has_scans(axes);
    let missing = machine.tools.missing();
    match axis {
        Axis::Op => some_toggles(ui, axis, &mut axes.op, |op| op.is_scan()),
        Axis::Scan => some_toggles(ui, axis, &mut axes.scan, |&it| {
            has_buffers || it != Scan::Total
        }),
        Axis::Type => some_toggles(ui, axis, &mut axes.ty, |ty| {
            has_scans || ty.is_for_every_op()
        }),
        Axis::Compiler => {
            some_toggles(ui, axis, &mut axes.compiler, |it| !missing.contains_key(it))
        }
        _ => {
            let searches = products::searches_shapes(axes);
            axes.visit(
                axis,
                &mut AxisRow {
                    ui,
                    machine,
                    searches,
                },
            );
        }
    }
}

fn some_toggles<T: AxisValue>(
    ui: &mut Ui,
    axis: Axis,
    chosen: &mut Vec<T>,
    is_offered: impl Fn(&T) -> bool,
) {
    let mut offered = T::choices(&[]);
    offered.retain(is_offered);
    toggles(ui, axis.label(), chosen, &offered, None);
}

fn work_rows(ui: &mut Ui, settings: &mut Settings, machine: &Machine) {
    row(ui, "Tuned form", |ui| {
        for &tune in Tune::value_variants() {
            if widgets::option(ui, settings.tune == Some(tune), &tune.to_string()) {
                settings.tune = Some(tune);
            }
        }
    });
    let has_rounds = workload::outlines_in(&settings.axes).any(|outline| outline.has_rounds());
    if has_rounds || settings.axes.size.is_empty() {
        elements_row(ui, settings);
    }
    if has_rounds || settings.loops.is_some() {
        loops_row(ui, settings, machine);
    }
}

fn elements_row(ui: &mut Ui, settings: &mut Settings) {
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
}

fn loops_row(ui: &mut Ui, settings: &mut Settings, machine: &Machine) {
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
