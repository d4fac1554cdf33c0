//! The constants and the code of one scan or sort.

use anyhow::Result;

use super::pick::Picked;
use super::source;
use super::subject::Export;
use crate::error::bad_input;
use crate::library::settings;
use crate::library::sort::{self, Offered};
use crate::model::axes::values::Scope;
use crate::model::case::schedule::Algorithm;
use crate::shader::job::{Defines, define};

fn settings_of(picked: &Picked) -> Defines {
    let offered = Offered {
        shuffle_up: picked.has_shuffle_up(),
        partition: picked.has_partition(),
    };
    match picked.code.schedule().filter(|_| picked.sorts()) {
        Some(schedule) => sort::settings(&picked.work, picked.code, schedule, offered),
        None => settings::of(&picked.work, picked.code, offered.shuffle_up),
    }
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
    let mut settings = settings_of(picked);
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
