//! README.md: a reproducer's page, for a bug report.

use std::env::consts::{ARCH, OS};

use super::reproducer::Reproducer;
use crate::check::shrink::{Sample, Seen};
use crate::model::axes::{AXES, Point};
use crate::model::outcome::Outcome;
use crate::model::trial::mismatch::Place;
use crate::results::record;
use crate::text::{counted, markdown};
use crate::view::command;
use crate::workload;
use crate::workload::contents::InputBuffer;

/// Of the input, and of the wrong output.
const ROWS: usize = 8;

pub fn render(repro: &Reproducer) -> String {
    let (case, sample) = (repro.case, &repro.sample);
    let reason = record::reason(case).unwrap_or_default();
    let rerun = command::in_parts(&case.rerun).join(" ");
    let describe = workload::of(&case.work).outline().describe;
    let parts = [
        format!("# {}", markdown(&case.id())),
        format!("{} It failed: {}.", describe(&case.work), markdown(&reason)),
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
| `repro.c`, `case.h` | The program, and this case's buffers and steps |

A second shader or output has files such as `shader.1.spv` and `expected.1.bin`.";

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
    let InputBuffer {
        elements, plainest, ..
    } = &sample.inputs[0];
    let bytes = elements.all();
    let show = |value: &[u8]| elements.element.show(value);
    let zeros = vec![0; elements.element.bytes()];
    let neutral = plainest.first().unwrap_or(&zeros);
    let values = bytes.chunks(zeros.len()).enumerate();
    let others = values.filter(|(_, value)| value != neutral);
    let mut text = counted(elements.length as usize, "element");
    let loops = sample.expected.trial.loops;
    if loops > 1 {
        text += &format!(", scanned {loops} times with each round feeding the next");
    }
    let neutral = show(neutral);
    match others.clone().count() {
        0 => return format!("{text}, each of which is {neutral}."),
        1..=ROWS => text += &format!(". Each is {neutral}, but for:"),
        many => text += &format!(". {many} of them are not {neutral}, and the first are:"),
    }
    let rows = others.take(ROWS);
    let rows = rows.map(|(at, value)| format!("\n| {at} | {} |", show(value)));
    format!(
        "{text}\n\n| Element | Input |\n| ---: | --- |{}",
        rows.collect::<String>()
    )
}

fn wrong_elements(sample: &Sample) -> String {
    let Some(Seen {
        outputs,
        mismatch,
        place,
    }) = &sample.seen
    else {
        return String::new();
    };
    let text = format!(
        "## The output\n\nThe first fault is at {}.",
        markdown(&mismatch.to_string())
    );
    if matches!(mismatch.place, Place::Count(_)) {
        return text;
    }
    let output = &sample.expected.outputs[*place];
    let expected = output.part(0..mismatch.checked as u32);
    let rows = output
        .wrong_elements(0, &expected, &outputs[*place])
        .map(|(_, at, both)| {
            let [expected, actual] = both.map(|it| mismatch.element.show(it));
            format!("\n| {at} | {expected} | {actual} |")
        });
    let rows: String = rows.take(ROWS).collect();
    format!("{text}\n\n| Element | Expected | Actual |\n| ---: | --- | --- |{rows}")
}
