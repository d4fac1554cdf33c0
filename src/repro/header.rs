//! case.h: all that repro.c needs to know of one case.

use super::Reproducer;
use crate::model::axes::values::Type;
use crate::model::device::extension::Extension;
use crate::model::program::Step;
use crate::shader::inspect;

fn extensions(module: &[u32]) -> String {
    let known = inspect::extensions(module)
        .into_iter()
        .filter_map(|name| Extension::named(&name));
    let entries = known.map(|extension| {
        let (name, features) = (extension.vulkan, extension.features.unwrap_or(0));
        format!("{{\"{}\", {features}}},", name.to_string_lossy())
    });
    entries.collect()
}

pub fn render(repro: &Reproducer) -> String {
    let (device, sample, ty) = (repro.device, &repro.sample, repro.case.work.output_type());
    let full_subgroups = device.can_require_full_subgroups(&repro.pipeline);
    let size = device.subgroup_size_of(&repro.pipeline);
    let defines: [(&str, u64, &str); 10] = [
        (
            "VENDOR_ID",
            device.vendor_id.into(),
            "the device that it failed on",
        ),
        ("DEVICE_ID", device.device_id.into(), ""),
        (
            "SUBGROUP_SIZE",
            size.unwrap_or(0).into(),
            "as the driver reports it",
        ),
        (
            "HOLDS_SUBGROUP_SIZE",
            repro.pipeline.subgroup_size.is_some().into(),
            "",
        ),
        ("FULL_SUBGROUPS", full_subgroups.into(), ""),
        ("ELEMENT_BYTES", ty.bytes(), ""),
        (
            "IS_FLOAT",
            (ty == Type::F32).into(),
            "the sign of a zero then doesn't count",
        ),
        (
            "ROUNDS",
            sample.trial.rounds().into(),
            "allowed.bin then says how far each float may be off",
        ),
        (
            "STATE_BYTES",
            repro.state_bytes,
            "binding 2, which starts as zeros",
        ),
        ("HAS_COUNT", sample.kept.is_some().into(), "in binding 3"),
    ];
    let mut text = String::from("// What repro.c runs.\n#pragma once\n\n");
    for (name, value, note) in defines {
        let note = if note.is_empty() {
            String::new()
        } else {
            format!("  // {note}")
        };
        text += &format!("#define CASE_{name} {value}u{note}\n");
    }
    text += &format!("#define CASE_COUNT {}u\n", sample.kept.unwrap_or(0));
    text += "\n// What the module's extensions take: a name, and the sType of its features or 0.\n";
    text += &format!(
        "#define CASE_EXTENSIONS {}\n",
        extensions(&repro.pipeline.words)
    );
    text += "\n// With a barrier between each two: the workgroups, and the push constants.\n";
    text += "#define CASE_DISPATCHES { \\\n";
    for step in &repro.steps {
        if let Step::Dispatch {
            constants,
            groups: [x, y],
            ..
        } = step
        {
            let words: Vec<_> = constants.iter().map(|word| format!("{word:#x}")).collect();
            text += &format!("  {{{x}, {y}, {{{}}}}}, \\\n", words.join(", "));
        }
    }
    text + "}\n"
}
