//! The axes, as rows of toggles.

use std::collections::BTreeSet;

use clap::ValueEnum;
use egui::{Button, ComboBox, DragValue, RichText, Ui};

use super::Machine;
use crate::model::axes::{self, AXES, Axis, SEARCHED_NAME, Visitor};
use crate::model::count;
use crate::model::device::Kind;
use crate::model::settings::{MAX_LOOPS, Settings};
use crate::model::values::{AxisValue, Compiler, Scope, Tune, Variant};
use crate::plan;

/// The axes that people change most. The rest follow in the table's order.
const FIRST: [Axis; 3] = [Axis::Op, Axis::Scan, Axis::Items];

pub fn show(ui: &mut Ui, settings: &mut Settings, machine: Option<&Machine>) {
    let Some(machine) = machine else { return };
    ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
    ui.spacing_mut().button_padding.x = 4.0;
    let had_buffers = settings.axes.scope.contains(&Scope::Device);
    for axis in FIRST {
        settings.axes.visit(
            axis,
            &mut AxisRow {
                ui,
                machine,
                has_buffers: had_buffers,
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
        } else if axis != Axis::Size || had_buffers {
            settings.axes.visit(
                axis,
                &mut AxisRow {
                    ui,
                    machine,
                    has_buffers: had_buffers,
                },
            );
        }
    }
    if settings.axes.scope.contains(&Scope::Device) != had_buffers {
        plan::reset_shapes(&mut settings.axes, &machine.device.limits);
    }
    ui.separator();
    row(ui, "Tuned form", |ui| {
        for &tune in Tune::value_variants() {
            ui.selectable_value(&mut settings.tune, Some(tune), tune.to_string());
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
    for kernel in &settings.kernel {
        let name = kernel.file_name().unwrap_or_default().to_string_lossy();
        row(ui, "Kernel", |ui| {
            drop(ui.label(format!("{name} reruns on save")))
        });
    }
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let (place, _) = ui.allocate_exact_size(egui::vec2(60.0, 18.0), egui::Sense::hover());
        let mut label = ui.new_child(
            egui::UiBuilder::new()
                .max_rect(place)
                .layout(egui::Layout::left_to_right(egui::Align::Center)),
        );
        label.label(RichText::new(name).weak().size(11.5));
        ui.horizontal_wrapped(contents);
    });
    ui.add_space(5.0);
}

struct AxisRow<'a> {
    ui: &'a mut Ui,
    machine: &'a Machine,
    /// Whether the run has device scope.
    has_buffers: bool,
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
            Axis::Size => (16..=28).step_by(2).map(|power| 1 << power).collect(),
            _ => vec![1, 2, 4, 8, 16, 32, 64],
        };
        let none = match axis {
            Axis::Items | Axis::Workgroup if self.has_buffers => Some(SEARCHED_NAME),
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
        if none.is_some_and(|none| {
            ui.add(Button::selectable(chosen.is_empty(), none))
                .clicked()
        }) {
            chosen.clear();
        }
        for value in values {
            let on = chosen.contains(&value);
            if !ui.add(Button::selectable(on, value.label())).clicked() {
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
