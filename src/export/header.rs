//! The comment at the top of an export: what the run showed of it, what it needs, and how to call it.

use anyhow::Result;

use super::comment::{Paragraph, credit, paragraphs};
use super::subject::Export;
use super::{needs, notes, recipe, sort};
use crate::model::axes::values::Scope;

pub fn comment(export: &Export) -> Result<String> {
    let mut all = notes::provenance(export);
    all.extend(needs::of(export)?);
    all.extend(notes::remarks(export));
    all.extend(notes::left_to_the_shader(export));
    all.extend(recipe(export));
    Ok(paragraphs(all) + &usage(export) + &credit())
}

/// What the host has to do.
pub fn recipe(export: &Export) -> Vec<Paragraph> {
    match export.picked.code.schedule() {
        Some(schedule) if export.picked.sorts() => sort::recipe(export, schedule),
        Some(schedule) => recipe::of(export, schedule),
        None => Vec::new(),
    }
}

fn usage(export: &Export) -> String {
    let (name, example) = (export.name, export.example_file());
    let lane = "sgb_workgroup_lane(lane_index, one, group_index)";
    let items = match export.picked.work.has_segments() {
        true => "items, heads",
        false => "items",
    };
    let (lane, call) = match export.picked.work.scope {
        Scope::Subgroup => (
            "sgb_lane(lane_index, one)",
            format!("subgroup_scan({items}, lane)"),
        ),
        Scope::Workgroup => (lane, format!("workgroup_scan({items}, lane)")),
        Scope::Device if export.picked.sorts() => {
            (lane, "device_sort(dispatch, group, lane)".into())
        }
        Scope::Device => (
            lane,
            "device_scan(count, group, groups, phase, lane)".into(),
        ),
    };
    let place = match export.picked.work.scope {
        Scope::Workgroup => {
            " An invocation's place in the scan is lane.subgroup * lane.width + lane.index, which need not be its index."
        }
        _ => "",
    };
    let text = format!(
        "Make `lane` once, at the top of the shader, with {lane}. Then call {name}_{call}.{place} {example} is a whole shader."
    );
    paragraphs([("Call", text)])
}
