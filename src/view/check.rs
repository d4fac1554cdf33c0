//! What `check` found, in the words that the terminal and the dashboard share.

use super::grid::Grid;
use crate::model::outcome::Status;
use crate::results::check::{Finding, Kind, Report};
use crate::text::{Width, counted, listed, number, optional, printable};

/// From the vendors' own guides and their drivers' properties.
const GPUS: [(&str, &[u32]); 9] = [
    ("NVIDIA", &[32]),
    ("AMD RDNA", &[32, 64]),
    ("AMD GCN", &[64]),
    ("Intel", &[8, 16, 32]),
    ("Apple", &[32]),
    ("Qualcomm Adreno", &[64, 128]),
    ("Arm Mali", &[16]),
    ("older Arm Mali", &[4, 8]),
    ("PowerVR", &[32, 128]),
];

fn lanes(widths: &[u32]) -> String {
    listed(&Vec::from_iter(widths.iter().map(u32::to_string))) + " lanes"
}

/// The widths at which it shows, and the GPUs that have them.
pub fn where_it_shows(finding: &Finding) -> String {
    if finding.kind == Kind::Device {
        return format!("It shows on this device, at {}.", lanes(&finding.widths));
    }
    let gpus = GPUS
        .iter()
        .filter(|(_, widths)| widths.iter().any(|it| finding.widths.contains(it)));
    let gpus: Vec<_> = gpus.map(|(name, _)| name).collect();
    let run = match finding.run.as_str() {
        "" => String::new(),
        run => format!(" The above is from the run {run}."),
    };
    let does = match finding.kind {
        Kind::Width => "differs",
        _ => "shows",
    };
    format!(
        "It {does} at {}, which {} GPUs have.{run}",
        lanes(&finding.widths),
        listed(&gpus)
    )
}

pub fn verdict(report: &Report) -> String {
    let file = &report.file;
    let runs = format!(
        "{} at {}",
        counted(report.runs as usize, "simulated run"),
        lanes(&report.widths)
    );
    let assumed = match &report.assumed[..] {
        [] => String::new(),
        assumed => format!(", with {} assumed", listed(assumed)),
    };
    match report.status {
        Status::Fail => format!(
            "{file} fails: {} in {runs}{assumed}.",
            counted(report.findings.len(), "finding")
        ),
        _ if report.compared_nothing() => format!(
            "{file} is clean in {runs}{assumed}, but no result was compared: every output may hold anything."
        ),
        _ => format!("{file} is clean in {runs}{assumed}."),
    }
}

pub fn device(report: &Report) -> String {
    let name = report.device.as_ref().map(|it| it.label());
    let agrees = report.findings.iter().all(|it| it.kind != Kind::Device);
    match (&report.not_run, name) {
        (Some(why), _) => format!("No device ran it: {why}."),
        (None, Some(name)) if agrees && !report.compared_nothing() => format!(
            "{name} gives the same output, at {}.",
            lanes(&report.device_widths)
        ),
        (None, name) => format!("It ran on {}.", optional(name)),
    }
}

/// Without the trailing sides of 1.
pub fn size(sides: [u32; 3]) -> String {
    let count = sides
        .iter()
        .rposition(|&it| it != 1)
        .map_or(1, |last| last + 1);
    Vec::from_iter(sides[..count].iter().map(u32::to_string)).join("×")
}

pub fn dispatches(report: &Report) -> Grid {
    let mut grid = Grid::new(
        &[],
        &[
            "Dispatch",
            "Shader",
            "Entry",
            "Compiler",
            "Workgroups",
            "Workgroup size",
        ],
    );
    for (it, number) in report.dispatches.iter().zip(1..) {
        let texts = [&it.shader, &it.entry, &it.compiler].map(|it| printable(it));
        let sizes = [size(it.groups), size(it.workgroup)];
        grid.push([&[format!("{number}")], &texts[..], &sizes].concat());
    }
    grid
}

pub fn buffers(report: &Report) -> Grid {
    let mut grid = Grid::new(
        &[],
        &[
            "Buffer",
            "Elements",
            "Bytes each",
            "Written",
            "Starts as",
            "Must end as",
        ],
    );
    let count = |count: u64| crate::text::round_number(count as f64);
    for it in &report.buffers {
        grid.push(vec![
            printable(&it.name),
            count(it.elements),
            it.element_bytes.to_string(),
            optional(it.written.map(count)),
            printable(&it.fill),
            printable(it.expect.as_deref().unwrap_or_default()),
        ]);
    }
    grid.without_empty_columns()
}

pub fn times(report: &Report) -> Grid {
    let mut grid = Grid::new(
        &[],
        &["Timed", "Lanes", "Median, µs", "95% from", "To", "Samples"],
    );
    for it in &report.times {
        let mark = if it.warnings.is_empty() { "" } else { " (!)" };
        let [median, low, high] =
            [it.median_ns, it.interval_ns[0], it.interval_ns[1]].map(|ns| number(ns / 1e3));
        let (width, samples) = (it.width.to_string(), it.samples_ns.len().to_string());
        grid.push(vec![
            timed(report, it.dispatch) + mark,
            width,
            median,
            low,
            high,
            samples,
        ]);
    }
    grid
}

fn timed(report: &Report, dispatch: Option<usize>) -> String {
    let found =
        dispatch.and_then(|number| Some((number, report.dispatches.get(number.checked_sub(1)?)?)));
    found.map_or("whole job".into(), |(number, it)| {
        printable(&format!("{number}: {}", it.shader))
    })
}

/// The report's own, and the warnings of its times.
pub fn notes(report: &Report) -> Vec<String> {
    let warnings = report.times.iter().flat_map(|time| {
        let what = timed(report, time.dispatch);
        time.warnings
            .iter()
            .map(move |it| format!("(!) {what}: {it}."))
    });
    report.notes.iter().cloned().chain(warnings).collect()
}

/// Its first line stays whole, as a compiler's does, so that an editor finds the place.
pub fn finding(finding: &Finding, width: Width) -> String {
    let mut text = printable(&format!("{}: error: {}", finding.location, finding.message)) + "\n";
    for side in &finding.sides {
        text += &(printable(&format!("{}: note: {}", side.location, side.text)) + "\n");
    }
    text += &width.wrap("    ", 4, &where_it_shows(finding));
    text + &optional(
        finding
            .help
            .as_ref()
            .map(|help| width.wrap("    ", 4, help)),
    )
}

pub fn render(report: &Report, width: Width) -> String {
    let mut parts = vec![dispatches(report).plain(width)];
    parts.extend((!report.buffers.is_empty()).then(|| buffers(report).plain(width)));
    parts.extend(report.findings.iter().map(|it| finding(it, width)));
    parts.extend((!report.times.is_empty()).then(|| times(report).plain(width)));
    let ending = notes(report)
        .into_iter()
        .chain([verdict(report), device(report)]);
    parts.push(ending.map(|it| width.wrap("", 0, &it)).collect());
    parts.join("\n")
}
