//! `--capture --from`: the cases of a saved run, and the settings that their code depends on.

use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value};

use super::config::{self, Flags};
use crate::error::bad_input;
use crate::model::case::saved::{SavedCase, SavedRun};
use crate::model::outcome::Status;
use crate::model::settings::{MAX_LOOPS, Mode, REPEATED};
use crate::results::file::Results;
use crate::results::record::CaseRecord;
use crate::shader::user;
use crate::text::printable;

/// Paths to programs are not among them: a file from someone else must not choose what is run.
const TAKEN: [&str; 8] = [
    "seed",
    "device",
    "debug-info",
    "kernel",
    "include",
    "hlsl-version",
    "vulkan",
    "define",
];

/// The run, and the flags to start from. `chosen` has those that the user gave.
pub fn load(path: &Path, chosen: &[String]) -> Result<(SavedRun, Flags)> {
    let results: Results = Results::load(path)?;
    let read = || {
        let cases = passed_cases(&results)?;
        let settings = taken_settings(&results, &cases, chosen)?;
        Ok((cases, config::from_saved(settings)?))
    };
    let (cases, flags) = read().map_err(|why: String| {
        bad_input(printable(&format!(
            "results file {}: {why}",
            path.display()
        )))
    })?;
    let device = results.about.device.map(|it| it.label());
    let run = SavedRun {
        path: path.into(),
        device: device.unwrap_or_default(),
        cases,
    };
    Ok((run, flags))
}

fn taken_settings(
    results: &Results,
    cases: &[SavedCase],
    chosen: &[String],
) -> Result<Map<String, Value>, String> {
    let is_chosen = |name: &str| chosen.iter().any(|chosen| chosen == name);
    let mut settings = results.about.settings.clone();
    settings.retain(|key, _| TAKEN.contains(&key.as_str()) && !is_chosen(key));
    let mut has_kernels = is_chosen("kernel");
    if let Some(Value::Array(kernels)) = settings.get_mut("kernel") {
        kernels.retain(|path| {
            let name = user::name_of(Path::new(path.as_str().unwrap_or_default()));
            !is_chosen("variant") && cases.iter().any(|case| case.variant == name)
        });
        has_kernels = !kernels.is_empty();
    }
    if !has_kernels {
        settings.retain(|key, _| !REPEATED.contains(&key.as_str()));
    }
    for flag in ["kernel", "include"] {
        let paths = settings.get(flag).and_then(Value::as_array);
        let mut paths = paths.into_iter().flatten().filter_map(Value::as_str);
        if let Some(path) = paths.find(|path| !Path::new(path).exists()) {
            return Err(format!(
                "its --{flag} {path} isn't there from this folder; give --{flag} yourself, or \
                 choose built-in scans alone with --variant"
            ));
        }
    }
    Ok(settings)
}

fn passed_cases(results: &Results) -> Result<Vec<SavedCase>, String> {
    let mode = &results.about.mode;
    if !results.about.is(Mode::Time) && !results.about.is(Mode::Capture) {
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
        saved_case(case).ok_or(format!("case {id} has values that this version can't run"))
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
