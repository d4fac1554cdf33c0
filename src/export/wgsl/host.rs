//! The host's JavaScript for a whole buffer, and the page that checks and times it.

use anyhow::{Context, Result};
use minijinja::context;
use serde_json::{Value, json};

use super::scan::Scan;
use crate::export::comment::credit;
use crate::export::example::{facts, render};
use crate::export::subject::{Export, File};
use crate::library::sort;
use crate::shader::sources;

/// One of the export's two files.
type Way<'a> = (&'a Export<'a>, &'a Scan);

/// `ways` are with subgroups and without.
pub fn files(ways: [Way; 2], example: &File) -> Result<[File; 2]> {
    let export = ways[0].0;
    let noun = if export.picked.sorts() {
        "sort"
    } else {
        "scan"
    };
    let table = serde_json::to_string_pretty(&table(ways)?)?;
    let module = format!(
        "{}{}\n/** What was exported. */\nexport const facts = {table};\n\n{}",
        render("web/top.txt", context! { noun, ..facts(export) })?,
        credit(),
        joined(&["device", noun])
    );
    let mut shaders = Vec::from(ways.map(|(it, scan)| (it.scan_file(), &scan.code)));
    shaders.push((example.0.clone(), &example.1));
    let script = module.clone() + "\n" + &joined(&["trial", &format!("{noun}_trial"), "page"]);
    let page = render(
        "web/page.html",
        context! { noun, shaders, script, ..facts(export) },
    )?;
    Ok([
        (export.host_file(), module),
        (format!("{}.html", export.name), page),
    ])
}

/// As `Facts` of shaders/export/web/facts.d.ts.
fn table(ways: [Way; 2]) -> Result<Value> {
    let export = ways[0].0;
    let (picked, work) = (export.picked, &export.picked.work);
    let told = facts(export);
    let own_bytes = picked
        .options
        .struct_words
        .map(|words| 4 * u64::from(words));
    Ok(json!({
        "name": export.name.to_string(),
        "op": told.get_attr("op")?,
        "scan": work.scan,
        "type": told.get_attr("type")?,
        "commutes": picked.options.commutes,
        "heads": picked.head_source(),
        "values": work.has_values(),
        "inPlace": work.is_in_place(),
        "bits": work.sorted_bits(),
        "elementBytes": own_bytes.unwrap_or(work.ty.bytes()),
        "elements": work.elements,
        "example": export.example_file(),
        "withSubgroups": way(ways[0])?,
        "withoutSubgroups": way(ways[1])?,
    }))
}

fn way((export, scan): Way) -> Result<Value> {
    let picked = export.picked;
    let schedule = picked.code.schedule().context("the case has no schedule")?;
    let state = match picked.sorts() {
        true => sort::state(&picked.work, schedule, picked.groups()),
        false => picked.state(schedule, picked.groups()),
    };
    Ok(json!({
        "file": export.scan_file(),
        "algorithm": schedule.algorithm.to_string(),
        "workgroup": schedule.workgroup,
        "sharedBytes": scan.shared_bytes,
        "tileSize": schedule.tile_size(),
        "groups": picked.groups(),
        "state": state,
    }))
}

/// These modules of shaders/export/web as one, which then needs no imports.
fn joined(stems: &[&str]) -> String {
    let texts = stems.iter().map(|stem| {
        let text = sources::text_of(format!("export/web/{stem}.js"));
        let own = text
            .lines()
            .filter(|line| !line.starts_with("import ") && !line.starts_with("/** @import "));
        own.collect::<Vec<_>>()
            .join("\n")
            .trim()
            .replace("\n\n\n", "\n\n")
            + "\n"
    });
    texts.collect::<Vec<_>>().join("\n")
}
