//! The file that makes one scan: what the run showed of it, its constants, and its code.

use anyhow::Result;

use super::{Export, needs, notes, recipe, source};
use crate::error::bad_input;
use crate::model::axes::values::Scope;
use crate::model::case::schedule::Algorithm;
use crate::shader::job::define;
use crate::text::Width;
use crate::workload;

/// Leaves room for `// `.
const COMMENT: Width = Width(117);
const LABEL: usize = 9;
const LICENCE: &str = include_str!("../../LICENSE");

/// A label, and what follows it.
pub type Paragraph = (&'static str, String);

/// Which program wrote a file, and its licence.
pub fn credit() -> String {
    // Its title, its copyright, and its terms.
    let licence = LICENCE.replace("\r\n", "\n");
    let mut parts = licence.splitn(3, "\n\n").skip(1);
    let copyright = parts.next().unwrap_or_default();
    let terms: Vec<_> = parts.flat_map(str::split_whitespace).collect();
    let version = env!("CARGO_PKG_VERSION");
    paragraphs([
        (
            "Source",
            format!("subgroup-bench {version}. {copyright}. SPDX-License-Identifier: MIT"),
        ),
        ("Licence", terms.join(" ")),
    ])
}

pub fn comment(export: &Export) -> Result<String> {
    let mut all = notes::provenance(export);
    all.extend(needs::of(export)?);
    all.extend(notes::remarks(export));
    all.extend(recipe::of(export));
    Ok(paragraphs(all) + &usage(export) + &credit())
}

fn paragraphs(all: impl IntoIterator<Item = Paragraph>) -> String {
    let mut text = String::new();
    for (label, paragraph) in all {
        // A backslash at the end of a line would join the next one to it.
        let paragraph = paragraph.replace('\\', "/");
        let wrapped = COMMENT.fill(&format!("{label:<LABEL$}"), LABEL, &paragraph);
        text.extend(wrapped.lines().map(|line| format!("// {line}\n")));
    }
    text
}

pub fn code(export: &Export) -> Result<String> {
    let Export { name, picked, .. } = export;
    let work = picked.work.scheduled(picked.code.schedule());
    let mut constants = vec![
        define(&format!("{name}_ITEMS"), work.items),
        define(&format!("{name}_SUBGROUP_SIZE"), work.subgroup),
        define(&format!("{name}_WORKGROUP_SIZE"), work.workgroup),
    ];
    if let Some(schedule) = picked.code.schedule() {
        constants.push(define(&format!("{name}_TILE_SIZE"), schedule.tile_size()));
        if schedule.algorithm != Algorithm::Direct {
            constants.push(define(&format!("{name}_GROUPS"), picked.groups()));
        }
    }

    // The code gives the sizes by name.
    let mut settings =
        workload::of(&work).settings(&picked.work, picked.code, picked.has_shuffle_up());
    for (setting, value) in &mut settings {
        let constant = match setting.as_str() {
            "SGB_ITEMS" if work.scope == Scope::Device => format!("{name}_ROW_ITEMS"),
            "SGB_DEVICE_ROWS" => format!("{name}_ROWS"),
            "SGB_ITEMS" | "SGB_SUBGROUP_SIZE" | "SGB_WORKGROUP_SIZE" => {
                setting.replacen("SGB", &name.to_string(), 1)
            }
            _ => continue,
        };
        let size = define(&constant, std::mem::replace(value, constant.clone()));
        if !constants.contains(&size) {
            constants.push(size);
        }
    }
    let scan = source::of_scan(name, export.language, &settings, &constants)
        .map_err(|why| bad_input(format!("the case is not one that the library has: {why}")))?;

    let mut text = format!("#ifndef SGB_EXPORTED_{name}\n#define SGB_EXPORTED_{name}\n");
    text.extend(
        constants
            .iter()
            .map(|(name, value)| format!("#define {name} {value}\n")),
    );
    Ok(format!("{text}\n{scan}#endif\n"))
}

fn usage(export: &Export) -> String {
    let (name, example) = (export.name, export.example_file());
    let lane = "sgb_workgroup_lane(lane_index, one, group_index)";
    let (lane, call) = match export.picked.work.scope {
        Scope::Subgroup => ("sgb_lane(lane_index, one)", "subgroup_scan(items, lane)"),
        Scope::Workgroup => (lane, "workgroup_scan(items, lane)"),
        Scope::Device => (lane, "device_scan(count, group, groups, phase, lane)"),
    };
    let text = format!(
        "Make `lane` once, at the top of the shader, with {lane}. Then call {name}_{call}. {example} is a whole shader."
    );
    paragraphs([("Call", text)])
}
