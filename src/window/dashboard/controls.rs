//! The axes, as rows of toggles.

use std::fmt::Display;

use clap::ValueEnum;
use egui::{Button, ComboBox, DragValue, RichText, Ui};

use super::Machine;
use crate::plan::axes::{Compiler, Tune};
use crate::plan::count;
use crate::plan::settings::{MAX_LOOPS, Settings};

pub fn show(ui: &mut Ui, settings: &mut Settings, machine: Option<&Machine>) {
    let Some(machine) = machine else { return };
    ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
    ui.spacing_mut().button_padding.x = 4.0;
    named(ui, "Operator", &mut settings.op);
    named(ui, "Scan", &mut settings.scan);
    named(ui, "Variant", &mut settings.variant);
    toggles(ui, "Items", &mut settings.items, &[1, 2, 4, 8, 16, 32, 64]);
    named(ui, "Scope", &mut settings.scope);
    named(ui, "Type", &mut settings.ty);
    let workgroups: Vec<_> = (6..=10)
        .map(|power| 1 << power)
        .filter(|&size| size <= machine.limits.max_workgroup)
        .collect();
    toggles(ui, "Workgroup", &mut settings.workgroup, &workgroups);
    toggles(
        ui,
        "Subgroup",
        &mut settings.subgroup,
        &machine.device.subgroup_sizes,
    );
    named(ui, "Layout", &mut settings.layout);
    named(ui, "Input", &mut settings.input);
    let compilers: &[_] = if machine.dxc_problem.is_none() {
        Compiler::value_variants()
    } else {
        &[Compiler::Shaderc]
    };
    toggles(ui, "Compiler", &mut settings.compiler, compilers);
    named(ui, "Optimize", &mut settings.optimize);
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
            settings.loops = (!calibrated).then_some(if machine.limits.is_cpu { 16 } else { 1000 });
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

fn named<T: ValueEnum + Ord + Copy + Display>(ui: &mut Ui, name: &str, chosen: &mut Vec<T>) {
    toggles(ui, name, chosen, T::value_variants());
}

/// The usual values, and any other that the command line gave. One always stays on.
fn toggles<T: Ord + Copy + Display>(ui: &mut Ui, name: &str, chosen: &mut Vec<T>, usual: &[T]) {
    let values: std::collections::BTreeSet<_> =
        usual.iter().chain(chosen.iter()).copied().collect();
    row(ui, name, |ui| {
        for value in values {
            let on = chosen.contains(&value);
            if !ui.add(Button::selectable(on, value.to_string())).clicked() {
                continue;
            }
            if !on {
                chosen.push(value);
                chosen.sort_unstable();
            } else if chosen.len() > 1 {
                chosen.retain(|&other| other != value);
            }
        }
    });
}
