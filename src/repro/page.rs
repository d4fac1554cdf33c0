//! README.md: a reproducer's page, for a bug report.

use std::env::consts::{ARCH, OS};

use super::{Reproducer, Sample};
use crate::model::axes::values::{Op, Scope};
use crate::model::axes::{AXES, Point, Work};
use crate::model::outcome::Outcome;
use crate::model::trial::{Place, show};
use crate::results::record;
use crate::text::{counted, markdown};
use crate::view::command;
use crate::workload::elements;
use crate::workload::patterns::rounding;

/// Of the input, and of the wrong output.
const ROWS: usize = 8;

pub fn render(repro: &Reproducer) -> String {
    let (case, sample) = (repro.case, &repro.sample);
    let reason = record::reason(case).unwrap_or_default();
    let rerun = command::in_parts(&case.facts.rerun).join(" ");
    let parts = [
        format!("# {}", markdown(&case.work.id(&case.variant))),
        format!("{} It failed: {}.", what_it_does(&case.work), markdown(&reason)),
        facts(repro),
        "## To see it".into(),
        "    cc repro.c -lvulkan && ./a.out".into(),
        "Run that in this folder. It exits 1 if the output is wrong, or the driver crashes or hangs; \
         0 if the output is right; and 2 if it can't run. `./a.out N` takes device N."
            .into(),
        outlook(repro).into(),
        "## The input".into(),
        input(sample),
        wrong_elements(sample),
        "## Files".into(),
        FILES.into(),
        format!("The case runs again with:\n\n    {rerun}"),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join("\n\n") + "\n"
}

const FILES: &str = "\
| File | Holds |
| --- | --- |
| `shader.spv`, `shader.spvasm` | The compute shader, which has passed `spirv-val`, and its disassembly |
| `input.bin` | Binding 0, as little-endian elements |
| `expected.bin` | Binding 1 as the CPU works it out. Every word starts as `0xdeadbeef`. |
| `allowed.bin` | For sums that round, how far each element may be from the expected one |
| `actual.bin` | What the device gave, where it was seen to be wrong |
| `repro.c`, `case.h` | The program, and this case's sizes and push constants |";

fn what_it_does(work: &Work) -> String {
    let span = match work.scope {
        Scope::Device => "the whole buffer".into(),
        scope => format!(
            "each {scope}'s {}",
            counted(work.tile_size() as usize, "element")
        ),
    };
    match work.op {
        Op::Compact => format!(
            "This shader keeps the odd `{}` elements of {span}.",
            work.ty
        ),
        op => format!(
            "This shader makes a `{}` {op} scan ({}) of {span}.",
            work.ty, work.scan
        ),
    }
}

fn facts(repro: &Reproducer) -> String {
    let device = repro.device;
    let uuid: String = device.id.uuid.map(|byte| format!("{byte:02x}")).concat();
    let tools = repro.tools.iter();
    let mut tools: Vec<_> = tools
        .map(|(name, version)| format!("{name} {version}"))
        .collect();
    tools.push(concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION")).into());
    let rows = [
        ("Device", device.id.name.clone()),
        (
            "Ids",
            format!(
                "vendor {:#06x}, device {:#06x}, UUID {uuid}",
                device.vendor_id, device.device_id
            ),
        ),
        (
            "Driver",
            format!(
                "{} (version {:#x})",
                device.id.driver, device.driver_version
            ),
        ),
        ("Vulkan", device.api_version.clone()),
        ("OS", system()),
        ("Tools", tools.join("; ")),
        ("Case", Point::of(&repro.case.work).describe(AXES)),
    ];
    let rows = rows.map(|(name, value)| format!("\n| {name} | {} |", markdown(&value)));
    format!("| Where | |\n| --- | --- |{}", rows.concat())
}

fn system() -> String {
    #[cfg(unix)]
    if let Ok(system) = nix::sys::utsname::uname() {
        return format!("{OS} {}, {ARCH}", system.release().to_string_lossy());
    }
    format!("{OS}, {ARCH}")
}

fn outlook(repro: &Reproducer) -> &'static str {
    match (&repro.sample.seen, &repro.case.outcome) {
        (Some(_), _) => "",
        (_, Outcome::Crashed(_) | Outcome::Hung(_)) => {
            "**This shader brought the device down**, so it was not run again, and its input is not \
             cut down."
        }
        (_, Outcome::Found { .. }) => {
            "**The fault is in the shader, and not in the driver.** A simulator found it, and it was \
             never run on the device. A device may hide it, and then this program exits 0; or it may \
             hang or crash."
        }
        _ => {
            "**The device was not seen to get this input wrong by itself**, so this program may exit 0."
        }
    }
}

fn input(sample: &Sample) -> String {
    let Work {
        op,
        ty,
        elements: count,
        ..
    } = sample.trial.work;
    let neutral = elements::neutral(op, ty);
    let values = (0..count).map(|at| (at, elements::load(ty, &sample.input, at)));
    let others = values.filter(|&(_, value)| value != neutral);
    let mut text = counted(count as usize, "element");
    if sample.trial.loops > 1 {
        text += &format!(
            ", scanned {} times with each round feeding the next",
            sample.trial.loops
        );
    }
    let neutral = show(ty, neutral);
    match others.clone().count() {
        0 => return format!("{text}, each of which is {neutral}."),
        1..=ROWS => text += &format!(". Each is {neutral}, but for:"),
        many => text += &format!(". {many} of them are not {neutral}, and the first are:"),
    }
    let rows = others.take(ROWS);
    let rows = rows.map(|(at, value)| format!("\n| {at} | {} |", show(ty, value)));
    format!(
        "{text}\n\n| Element | Input |\n| ---: | --- |{}",
        rows.collect::<String>()
    )
}

fn wrong_elements(sample: &Sample) -> String {
    let Some((actual, mismatch)) = &sample.seen else {
        return String::new();
    };
    let text = format!(
        "## The output\n\nThe first fault is at {}.",
        markdown(&mismatch.to_string())
    );
    if mismatch.place == Place::Count {
        return text;
    }
    let ty = sample.trial.work.output_type();
    let actual = rounding::forgiven(&sample.trial, 0, &sample.expected, actual);
    let rows = (0..mismatch.checked as u32).filter_map(|at| {
        let [expected, actual] =
            [&sample.expected, &*actual].map(|bytes| elements::load(ty, bytes, at));
        elements::differ(ty, expected, actual)
            .then(|| format!("\n| {at} | {} | {} |", show(ty, expected), show(ty, actual)))
    });
    let rows: String = rows.take(ROWS).collect();
    format!("{text}\n\n| Element | Expected | Actual |\n| ---: | --- | --- |{rows}")
}
