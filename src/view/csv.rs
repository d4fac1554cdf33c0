//! One row for each case, for spreadsheets.

use anyhow::Result;

use crate::model::axes::{self, AXES, Axis};
use crate::model::outcome::timing::Figure;
use crate::results::file::Results;
use crate::results::record::{CaseRecord, ScheduleRecord};
use crate::text::optional;

/// Keeps a name from being read as a formula, a number or a date.
fn text(name: &str) -> String {
    let safe = name.chars().next().is_none_or(char::is_alphabetic);
    format!("{}{name}", if safe { "" } else { "'" })
}

/// The axes that follow the id. Columns never move, so a new axis goes at the end.
const LEADING_AXES: [Axis; 11] = [
    Axis::Scope,
    Axis::Op,
    Axis::Scan,
    Axis::Type,
    Axis::Layout,
    Axis::Input,
    Axis::Compiler,
    Axis::Subgroup,
    Axis::Items,
    Axis::Workgroup,
    Axis::Optimize,
];

/// The axes after [`LATER_COLUMNS`].
const MIDDLE_AXES: [Axis; 2] = [Axis::Active, Axis::Size];

type Column = (&'static str, fn(&CaseRecord) -> String);

const COLUMNS: &[Column] = &[
    ("variant", |case| text(&case.variant)),
    ("form", |case| text(&optional(case.form.as_ref()))),
    ("elements", |case| case.elements.to_string()),
    ("loops", |case| case.loops.to_string()),
    ("status", |case| case.status.to_string()),
    ("reason", |case| text(&optional(case.reason.as_ref()))),
    ("samples", |case| case.samples_ns.len().to_string()),
    ("median_ns", |case| optional(case.median_ns)),
    ("low_ns", |case| {
        optional(case.interval_ns.map(|[low, _]| low))
    }),
    ("high_ns", |case| {
        optional(case.interval_ns.map(|[_, high]| high))
    }),
    ("elements_per_second", |case| {
        optional(case.elements_per_second.map(f64::round))
    }),
    ("speedup", |case| {
        optional(case.speedup.as_ref().map(|speedup| speedup.ratio.value))
    }),
    ("speedup_low", |case| {
        optional(case.speedup.as_ref().map(|speedup| speedup.ratio.low))
    }),
    ("speedup_high", |case| {
        optional(case.speedup.as_ref().map(|speedup| speedup.ratio.high))
    }),
    ("speedup_over", |case| {
        optional(case.speedup.as_ref().map(|speedup| text(&speedup.over)))
    }),
    ("verdict", |case| {
        optional(case.speedup.as_ref().map(|speedup| speedup.ratio.verdict))
    }),
    ("ceiling", |case| {
        optional(case.ceiling.as_ref().map(|bound| text(&bound.name)))
    }),
    ("ceiling_share", |case| optional(case.ceiling_share())),
    ("registers", |case| optional(case.registers())),
    ("code_bytes", |case| optional(case.code_bytes())),
    ("spirv_bytes", |case| {
        optional(case.build.map(|build| build.after.bytes))
    }),
    ("front_end_ms", |case| {
        optional(case.build.map(|build| build.front_end_ms))
    }),
    ("optimize_ms", |case| {
        optional(case.build.map(|build| build.optimize_ms))
    }),
    ("pipeline_ms", |case| optional(case.pipeline_ms)),
    ("spirv_sha256", |case| optional(case.spirv_sha256.as_ref())),
];

/// The columns after `cause`.
const LATER_COLUMNS: &[Column] = &[
    ("clock", |case| optional(case.clock)),
    ("latency_ns", |case| {
        time(case.latency, |time| time.median_ns)
    }),
    ("latency_low_ns", |case| {
        time(case.latency, |time| time.interval_ns[0])
    }),
    ("latency_high_ns", |case| {
        time(case.latency, |time| time.interval_ns[1])
    }),
    ("once_elements", |case| {
        optional(case.once.map(|once| once.elements))
    }),
    ("once_ns", |case| time(case.once, |time| time.median_ns)),
    ("once_low_ns", |case| {
        time(case.once, |time| time.interval_ns[0])
    }),
    ("once_high_ns", |case| {
        time(case.once, |time| time.interval_ns[1])
    }),
    ("once_elements_per_second", |case| {
        optional(case.once.map(|once| once.elements_per_second.round()))
    }),
    ("harness_elements_per_second", |case| {
        optional(case.harness_elements_per_second.map(f64::round))
    }),
    ("near_tie", |case| {
        optional(case.speedup.as_ref().map(|speedup| speedup.ratio.near_tie))
    }),
];

/// The columns after `size`.
const BUFFER_COLUMNS: &[Column] = &[
    ("algorithm", |case| {
        text(&of_schedule(case, |schedule| schedule.algorithm.clone()))
    }),
    ("schedule_workgroup", |case| {
        of_schedule(case, |schedule| schedule.workgroup)
    }),
    ("schedule_items", |case| {
        of_schedule(case, |schedule| schedule.items)
    }),
    ("groups", |case| {
        of_schedule(case, |schedule| schedule.groups)
    }),
    ("kept", |case| optional(case.kept)),
];

/// The axes after [`BUFFER_COLUMNS`].
const OUTPUT_AXES: [Axis; 2] = [Axis::Values, Axis::InPlace];

/// The columns after those.
const LAST_COLUMNS: &[Column] = &[
    ("cold_ns", |case| time(case.cold, |time| time.median_ns)),
    ("cold_low_ns", |case| {
        time(case.cold, |time| time.interval_ns[0])
    }),
    ("cold_high_ns", |case| {
        time(case.cold, |time| time.interval_ns[1])
    }),
    ("cold_elements_per_second", |case| {
        optional(case.cold.map(|cold| cold.elements_per_second.round()))
    }),
    ("shared_device", |case| {
        optional(case.median_ns.map(|_| case.shares_device()))
    }),
];

fn of_schedule<T: ToString>(case: &CaseRecord, field: fn(&ScheduleRecord) -> T) -> String {
    optional(case.schedule.as_ref().map(field))
}

fn time(figure: Option<Figure>, ns: fn(&Figure) -> f64) -> String {
    optional(figure.map(|figure| format!("{:.3}", ns(&figure))))
}

pub fn render(results: &Results) -> Result<Vec<u8>> {
    let device = results.about.device.clone().unwrap_or_default();
    let last_axes = axes::without(
        AXES,
        &[&LEADING_AXES[..], &MIDDLE_AXES, &OUTPUT_AXES].concat(),
    );
    let mut writer = ::csv::Writer::from_writer(Vec::new());

    let mut names = vec!["id".to_owned()];
    names.extend(LEADING_AXES.iter().map(Axis::to_string));
    names.extend(COLUMNS.iter().map(|&(name, _)| name.to_owned()));
    names.extend(["device", "driver", "cause"].map(String::from));
    names.extend(LATER_COLUMNS.iter().map(|&(name, _)| name.to_owned()));
    names.extend(MIDDLE_AXES.iter().map(Axis::to_string));
    names.extend(BUFFER_COLUMNS.iter().map(|&(name, _)| name.to_owned()));
    names.extend(OUTPUT_AXES.iter().map(Axis::to_string));
    names.extend(LAST_COLUMNS.iter().map(|&(name, _)| name.to_owned()));
    names.extend(last_axes.iter().map(Axis::to_string));
    writer.write_record(names)?;

    for case in &results.cases {
        let mut cells = vec![text(&case.id)];
        cells.extend(LEADING_AXES.map(|axis| case.point.raw_value(axis)));
        cells.extend(COLUMNS.iter().map(|(_, cell)| cell(case)));
        cells.extend([
            text(&device.name),
            text(&device.driver),
            optional(case.cause()),
        ]);
        cells.extend(LATER_COLUMNS.iter().map(|(_, cell)| cell(case)));
        cells.extend(MIDDLE_AXES.iter().map(|&axis| case.point.raw_value(axis)));
        cells.extend(BUFFER_COLUMNS.iter().map(|(_, cell)| cell(case)));
        cells.extend(OUTPUT_AXES.map(|axis| case.point.raw_value(axis)));
        cells.extend(LAST_COLUMNS.iter().map(|(_, cell)| cell(case)));
        cells.extend(last_axes.iter().map(|&axis| case.point.raw_value(axis)));
        writer.write_record(cells)?;
    }
    let bytes = writer.into_inner()?;
    // Excel needs the mark to read accents, and plain readers are better off without it.
    Ok(if bytes.is_ascii() {
        bytes
    } else {
        ["\u{feff}".as_bytes(), &bytes].concat()
    })
}
