//! One case: its statistics, its samples and its SPIR-V.

use std::sync::Arc;

use egui::{Grid, Label, RichText, ScrollArea, TextStyle, Ui};
use egui_plot::{HLine, Points};

use super::plots;
use crate::model::count;
use crate::model::timing::Stop;
use crate::report::record::CaseRecord;
use crate::report::text;
use crate::shader::spirv;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Statistics,
    Samples,
    Spirv,
}

#[derive(Default)]
pub struct Details {
    tab: Tab,
    /// The last module that was disassembled, and its lines.
    listing: Option<(Arc<[u32]>, Vec<String>)>,
}

impl Details {
    pub fn show(&mut self, ui: &mut Ui, case: &CaseRecord, module: Option<&Arc<[u32]>>) {
        ui.horizontal(|ui| {
            for (tab, name) in [
                (Tab::Statistics, "Statistics"),
                (Tab::Samples, "Samples"),
                (Tab::Spirv, "SPIR-V"),
            ] {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        ui.add(Label::new(RichText::new(&case.id).size(11.0).weak()).truncate());
        match (self.tab, module) {
            (Tab::Statistics, _) => statistics(ui, case),
            (Tab::Samples, _) => samples(ui, case),
            (Tab::Spirv, Some(module)) => self.disassembly(ui, module),
            (Tab::Spirv, None) => {
                drop(ui.weak("No SPIR-V is held for this case. The compile command writes it."))
            }
        }
    }

    fn disassembly(&mut self, ui: &mut Ui, module: &Arc<[u32]>) {
        self.listing
            .take_if(|(listed, _)| !Arc::ptr_eq(listed, module));
        let list = || {
            (
                Arc::clone(module),
                spirv::disassemble(module)
                    .lines()
                    .map(str::to_owned)
                    .collect(),
            )
        };
        let (_, lines) = self.listing.get_or_insert_with(list);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ui.text_style_height(&TextStyle::Monospace);
        ScrollArea::both()
            .id_salt("spirv")
            .auto_shrink(false)
            .show_rows(ui, height, lines.len(), |ui, visible| {
                for line in &lines[visible] {
                    ui.add(
                        Label::new(RichText::new(line).monospace())
                            .extend()
                            .selectable(true),
                    );
                }
            });
    }
}

fn statistics(ui: &mut Ui, case: &CaseRecord) {
    let ms = |ns: f64| format!("{:.3}", ns / 1e6);
    let mut facts = vec![(
        "Work".to_owned(),
        format!(
            "{} elements, {} loops",
            count::show(case.elements),
            case.loops
        ),
    )];
    let mut add = |name: &str, value: Option<String>| {
        facts.extend(value.map(|value| (name.to_owned(), value)))
    };
    let times = case.summary();
    add(
        "Median",
        times.map(|times| {
            format!(
                "{} ms ({} to {})",
                ms(times.median),
                ms(times.low),
                ms(times.high)
            )
        }),
    );
    let stop = if case.stop == Some(Stop::Converged) {
        "until tight"
    } else {
        "until the time limit"
    };
    add(
        "Samples",
        times.map(|times| format!("{}, {stop}", times.count)),
    );
    add("Form", case.form.clone());
    add(
        "Ceiling",
        case.ceiling.as_ref().map(|bound| {
            format!(
                "{} of {} G/s",
                text::ceiling(case),
                text::giga(bound.elements_per_second)
            )
        }),
    );
    add(
        "SPIR-V",
        case.build.map(|build| {
            format!(
                "{} instructions, in {:.0} ms",
                build.after.instructions,
                build.total_ms()
            )
        }),
    );
    add(
        "Pipeline",
        case.pipeline_ms.map(|ms| format!("created in {ms:.0} ms")),
    );
    facts.extend(
        case.pipeline_statistics
            .iter()
            .map(|(name, value)| (name.clone(), value.to_string())),
    );

    ScrollArea::vertical()
        .id_salt("statistics")
        .auto_shrink(false)
        .show(ui, |ui| {
            if let Some(reason) = &case.reason {
                ui.colored_label(
                    ui.visuals().error_fg_color,
                    format!("{}: {reason}", case.status),
                );
            }
            Grid::new("facts")
                .num_columns(2)
                .spacing([10.0, 0.0])
                .show(ui, |ui| {
                    for (name, value) in facts {
                        ui.weak(name);
                        ui.add(Label::new(value).wrap());
                        ui.end_row();
                    }
                });
            for warning in &case.warnings {
                ui.colored_label(ui.visuals().warn_fg_color, warning);
            }
        });
}

fn samples(ui: &mut Ui, case: &CaseRecord) {
    let Some(times) = case.summary() else {
        ui.weak("Only a case that passed has samples.");
        return;
    };
    let points: Vec<_> = case
        .samples_ns
        .iter()
        .enumerate()
        .map(|(index, &ns)| [index as f64 + 1.0, ns as f64 / 1e6])
        .collect();
    let (ink, grey) = (ui.visuals().text_color(), ui.visuals().weak_text_color());
    plots::still(
        ui,
        "samples",
        ui.available_height(),
        points.iter().map(|point| point[1]).fold(0.0, f64::max) * 1.1,
    )
    .x_axis_formatter(|_, _| String::new())
    .x_axis_label("ms for each sample, and the median")
    .show(ui, |plot| {
        plot.hline(HLine::new("median", times.median / 1e6).color(grey));
        plot.points(Points::new("sample", points).color(ink).radius(2.0));
    });
}
