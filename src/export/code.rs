//! The constants and the code of one scan or sort.

use anyhow::Result;

use super::options::HeadSource;
use super::source;
use super::subject::Export;
use crate::error::bad_input;
use crate::library::settings;
use crate::library::sort::{self, Offered};
use crate::model::axes::values::Scope;
use crate::model::case::schedule::Algorithm;
use crate::shader::job::{Defines, define};

/// Without subgroups: the invocations that a workgroup around a subgroup scan may have.
pub const MOST_PASSING: u32 = 1024;

fn settings_of(export: &Export) -> Defines {
    let picked = export.picked;
    let offered = Offered {
        shuffle_up: picked.has_shuffle_up(),
        partition: picked.has_partition() && !export.is_wgsl(),
    };
    match picked.code.schedule().filter(|_| picked.sorts()) {
        Some(schedule) => sort::settings(&picked.work, picked.code, schedule, offered),
        None => settings::of(&picked.work, picked.code, offered.shuffle_up),
    }
}

/// What a shader in another language defines for itself, before it includes the export.
fn wgsl_settings(export: &Export) -> Defines {
    let Export { name, picked, .. } = export;
    let work = &picked.work;
    let is_whole_buffer = work.scope == Scope::Device;
    let has_access = is_whole_buffer || export.has_loads();
    let is_struct = picked.options.struct_words.is_some();
    let heads = picked.head_source().filter(|_| has_access);
    let hooks = [
        (has_access, "SGB_READ", "read"),
        (has_access, "SGB_WRITE", "write"),
        (export.reads_words(), "SGB_READ_WORDS", "read_words"),
        (export.writes_words(), "SGB_WRITE_WORDS", "write_words"),
        (is_whole_buffer, "SGB_STATE", "state"),
        (is_whole_buffer, "SGB_WRITE_COUNT", "write_count"),
        (is_whole_buffer, "SGB_KEEP", "keep"),
        (is_whole_buffer, "SGB_READ_VALUE", "read_value"),
        (is_whole_buffer, "SGB_WRITE_VALUE", "write_value"),
        (
            heads == Some(HeadSource::Bits),
            "SGB_READ_HEADS",
            "read_heads",
        ),
        (
            heads == Some(HeadSource::Offsets),
            "SGB_READ_OFFSET",
            "read_offset",
        ),
        (
            heads == Some(HeadSource::Offsets),
            "SGB_SEGMENT_COUNT",
            "segment_count()",
        ),
        (heads == Some(HeadSource::Keys), "SGB_READ_KEY", "read_key"),
        (
            heads == Some(HeadSource::Rows),
            "SGB_ROW_LENGTH",
            "row_length()",
        ),
        (is_struct, "SGB_STRUCT_TYPE", "Item"),
        (is_struct, "SGB_COMBINE", "combine"),
        (is_struct, "SGB_IDENTITY", "no_item()"),
        (is_struct, "SGB_PACK", "pack"),
        (is_struct, "SGB_UNPACK", "unpack"),
    ];
    let used = hooks.into_iter().filter(|hook| hook.0);
    let mut all: Defines = used
        .map(|(_, setting, own)| define(setting, format!("{name}_{own}")))
        .collect();
    all.push(define(
        "SGB_STATE_SIZE",
        format!("arrayLength({name}_state)"),
    ));
    all.extend((!picked.has_subgroups).then(|| match work.scope {
        Scope::Subgroup => define("SGB_NO_SUBGROUPS", MOST_PASSING),
        _ => define("SGB_NO_SUBGROUPS", format!("{name}_WORKGROUP_SIZE")),
    }));
    all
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
    let mut settings = settings_of(export);
    picked.fit_struct(&mut settings);
    for (setting, value) in &mut settings {
        let constant = match setting.as_str() {
            "SGB_ITEMS" if work.scope == Scope::Device => format!("{name}_ROW_ITEMS"),
            "SGB_DEVICE_ROWS" if picked.sorts() => format!("{name}_ITEMS"),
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
    if export.is_wgsl() {
        settings.extend(wgsl_settings(export));
    }
    let scan = source::of_scan(name, export.language, &settings, &constants)
        .map_err(|why| bad_input(format!("the case is not one that the library has: {why}")))?;
    if export.is_wgsl() {
        return Ok(scan);
    }

    let mut text = format!("#ifndef SGB_EXPORTED_{name}\n#define SGB_EXPORTED_{name}\n");
    text.extend(
        constants
            .iter()
            .map(|(name, value)| format!("#define {name} {value}\n")),
    );
    Ok(format!("{text}\n{scan}#endif\n"))
}
