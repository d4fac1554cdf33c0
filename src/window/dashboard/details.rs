//! One case: its statistics, its samples, its SPIR-V and its ISA.

use egui::{Grid, Label, RichText, ScrollArea, Ui};
use egui_plot::{HLine, Points};

use super::code::CodePane;
use super::plots::canvas;
use super::runs::Listings;
use super::widgets;
use crate::model::axes::count;
use crate::model::outcome::timing::Stop;
use crate::results::record::CaseRecord;
use crate::shader::spirv;
use crate::text;
use crate::view::figures;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Statistics,
    Samples,
    Spirv,
    Isa,
}

const TABS: [(Tab, &str); 4] = [
    (Tab::Statistics, "Statistics"),
    (Tab::Samples, "Samples"),
    (Tab::Spirv, "SPIR-V"),
    (Tab::Isa, "ISA"),
];

#[derive(Default)]
pub struct Details {
    /// Whether it takes the place of the other panes.
    pub is_enlarged: bool,
    tab: Tab,
    spirv: CodePane<[u32]>,
    isa: CodePane<str>,
}

impl Details {
    pub fn show(&mut self, ui: &mut Ui, case: &CaseRecord, code: Option<&Listings>) {
        let resize = |ui: &mut Ui, details: &mut Self| {
            let name = if details.is_enlarged {
                "Shrink"
            } else {
                "Enlarge"
            };
            details.is_enlarged ^= ui.button(name).clicked();
        };
        widgets::split_line(ui, self, resize, |ui, details| {
            widgets::tabs(ui, &mut details.tab, &TABS)
        });
        widgets::one_line(ui, RichText::new(&case.id).size(11.0).weak());
        let module = code.and_then(|code| code.spirv.as_ref());
        match (self.tab, module, code.and_then(|code| code.isa.as_ref())) {
            (Tab::Statistics, ..) => statistics(ui, case),
            (Tab::Samples, ..) => samples(ui, case),
            (Tab::Spirv, Some(module), _) => self.spirv.show(ui, module, spirv::disassemble),
            (Tab::Isa, _, Some(isa)) => self.isa.show(ui, isa, str::to_owned),
            (Tab::Isa, Some(_), None) if case.pipeline_ms.is_some() => {
                ui.weak("This driver gives no ISA. RADV does.");
            }
            (Tab::Spirv | Tab::Isa, ..) => {
                ui.weak("None is held for this case, and a saved run has none. The compile command writes it.");
            }
        }
    }
}

fn facts(case: &CaseRecord) -> Vec<(&str, String)> {
    let elements = count::show(case.elements);
    let mut facts = vec![(
        "Work",
        format!(
            "{elements} elements, {}",
            text::counted(case.loops as usize, "loop")
        ),
    )];
    if let Some(times) = case.summary() {
        let times_ns = [times.median, times.low, times.high];
        let median = if case.microseconds().is_some() {
            let [median, low, high] = times_ns.map(|ns| ns / 1e3);
            format!("{median:.1} us ({low:.1} to {high:.1})")
        } else {
            let [median, low, high] = times_ns.map(|ns| ns / 1e6);
            format!("{median:.3} ms ({low:.3} to {high:.3})")
        };
        facts.push(("Median", median));
        let until = match case.stop {
            Some(Stop::Converged) => "tight",
            _ => "the time limit",
        };
        let how = if case.estimated { " estimated" } else { "" };
        facts.push(("Samples", format!("{}{how}, until {until}", times.count)));
    }
    if let Some(speedup) = &case.speedup {
        let ratio = figures::interval(&speedup.ratio);
        facts.push(("Ratio", format!("{ratio} vs {}", speedup.over)));
    }
    if let Some(latency) = case.latency {
        let ([low, high], ns) = (latency.interval_ns, latency.median_ns);
        facts.push(("Latency", format!("{ns:.1} ns ({low:.1} to {high:.1})")));
    }
    if let Some(once) = case.once {
        let (ms, elements) = (once.median_ns / 1e6, count::show(once.elements));
        facts.push(("Once", format!("{ms:.3} ms for {elements} elements")));
    }
    if let Some(cold) = case.cold {
        facts.push(("Cold", format!("{} us", text::number(cold.median_ns / 1e3))));
    }
    if let share @ Some(_) = case.harness_share() {
        facts.push(("Harness", format!("{} of the time", text::percent(share))));
    }
    if case.clock.is_some() {
        facts.push((
            "Clock",
            format!("{} of its best", text::percent(case.clock)),
        ));
    }
    facts.extend(
        case.schedule
            .as_ref()
            .map(|schedule| ("Schedule", schedule.describe())),
    );
    facts.extend(case.kept.map(|kept| match case.point.segments {
        0 => ("Kept", format!("{kept} elements")),
        _ => ("Totals", format!("{kept} segments")),
    }));
    if let Some(form) = &case.form {
        facts.push(("Form", form.clone()));
    }
    if let Some(bound) = &case.ceiling {
        let (share, rate) = (
            figures::ceiling(case),
            text::giga(bound.elements_per_second),
        );
        facts.push(("Ceiling", format!("{share} of {rate} G/s")));
    }
    if let Some(build) = case.build {
        let (count, ms) = (build.after.instructions, build.total_ms());
        facts.push(("SPIR-V", format!("{count} instructions, in {ms:.0} ms")));
    }
    if let Some(ms) = case.pipeline_ms {
        facts.push(("Pipeline", format!("created in {ms:.0} ms")));
    }
    for (name, &value) in &case.pipeline_statistics {
        // NVIDIA's driver adds 2^36 to this one.
        let value = match name.as_str() {
            "Local Memory Size" => value % (1 << 32),
            _ => value,
        };
        facts.push((name, text::round_number(value as f64)));
    }
    facts
}

fn statistics(ui: &mut Ui, case: &CaseRecord) {
    ScrollArea::vertical()
        .id_salt("statistics")
        .min_scrolled_height(0.0)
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
                    for (name, value) in facts(case) {
                        ui.weak(name);
                        ui.add(Label::new(value).wrap());
                        ui.end_row();
                    }
                });
            if !case.assumes.is_empty() {
                let names = text::listed(&case.assumes);
                let note = format!("it counts on {names}, which Vulkan doesn't promise");
                ui.colored_label(ui.visuals().warn_fg_color, note);
            }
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
    let slowest = points.iter().map(|&[_, ms]| ms).fold(0.0, f64::max);
    canvas::still(ui, slowest * 1.1)
        .include_x(0.0)
        .include_x(points.len() as f64 + 1.0)
        .x_axis_formatter(|_, _| String::new())
        .x_axis_label("ms for each sample, and the median")
        .show(ui, |plot| {
            plot.hline(HLine::new("median", times.median / 1e6).color(grey));
            plot.points(Points::new("sample", points).color(ink).radius(2.0));
        });
}
