//! `--capture --from`: the cases of a saved run, and the settings that their code depends on.

use std::path::Path;

use anyhow::Result;

use super::config::{self, Flags};
use crate::error::bad_input;
use crate::model::outcome::Status;
use crate::model::saved::{SavedCase, SavedRun};
use crate::model::settings::{MAX_LOOPS, Mode};
use crate::report::record::CaseRecord;
use crate::report::results::Results;
use crate::report::text::printable;

/// Paths to programs are not among them: a file from someone else must not choose what is run.
const TAKEN: [&str; 6] = [
    "seed",
    "device",
    "debug-info",
    "kernel",
    "include",
    "define",
];

/// The run, and the flags to start from. `chosen` has those that the user gave.
pub fn load(path: &Path, chosen: &[String]) -> Result<(SavedRun, Flags)> {
    let results: Results = Results::load(path)?;
    let is_chosen = |name: &str| chosen.iter().any(|chosen| chosen == name);
    let mut passed = results.cases.iter().filter(|it| it.status == Status::Pass);
    let takes_kernels =
        !is_chosen("kernel") && !is_chosen("variant") && passed.any(CaseRecord::is_custom);
    let read = || {
        let cases = passed_cases(&results)?;
        let mut settings = results.about.settings.clone();
        settings.retain(|key, _| TAKEN.contains(&key.as_str()));
        if !takes_kernels {
            settings.remove("kernel");
        }
        if !takes_kernels && !is_chosen("kernel") {
            settings.retain(|key, _| key != "include" && key != "define");
        }
        if let Some(kernels) = settings.get("kernel").and_then(|it| it.as_array()) {
            check_kernels(kernels)?;
        }
        Ok((cases, config::from_saved(settings)?))
    };
    let (cases, flags) = read().map_err(|why: String| {
        bad_input(printable(&format!(
            "results file {}: {why}",
            path.display()
        )))
    })?;
    let device = results.about.device.map(|device| printable(&device.name));
    let run = SavedRun {
        path: path.into(),
        device: device.unwrap_or_default(),
        cases,
    };
    Ok((run, flags))
}

fn check_kernels(kernels: &[serde_json::Value]) -> Result<(), String> {
    let mut paths = kernels.iter().filter_map(|path| path.as_str());
    match paths.find(|path| !Path::new(path).exists()) {
        None => Ok(()),
        Some(path) => Err(format!(
            "it ran the kernel file {path}, which isn't there from this folder; give its path \
             with --kernel, or choose built-in scans alone with --variant"
        )),
    }
}

fn passed_cases(results: &Results) -> Result<Vec<SavedCase>, String> {
    let mode = &results.about.mode;
    if ![Mode::Time, Mode::Capture]
        .iter()
        .any(|it| it.to_string() == *mode)
    {
        return Err(format!(
            "a run of `{mode}` chooses no forms or loops; save one with --headless --json"
        ));
    }
    if results.count(Status::Pass) == 0 {
        return Err("no case passed in it".into());
    }
    let passed = results.cases.iter().filter(|it| it.status == Status::Pass);
    let recall = |case: &CaseRecord| {
        let id = &case.id;
        saved_case(case).ok_or(format!(
            "case {id} is of a kind that this version doesn't have"
        ))
    };
    passed.map(recall).collect()
}

fn saved_case(case: &CaseRecord) -> Option<SavedCase> {
    let work = case.work()?;
    let loops = u32::try_from(case.loops).ok();
    Some(SavedCase {
        work,
        variant: printable(&case.variant),
        code: match case.is_custom() {
            true => None,
            false => Some(case.code(&work)?),
        },
        loops: loops.filter(|loops| (1..=MAX_LOOPS).contains(loops))?,
        groups: case.schedule.as_ref().map_or(0, |schedule| schedule.groups),
        spirv_sha256: case.spirv_sha256.clone(),
    })
}
