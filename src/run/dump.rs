//! `--dump`: the input and the output of one pass of each case.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::bench::Bench;
use super::checker::{self, Chunk};
use super::dispatcher::StepResult;
use crate::model::axes::values::Active;
use crate::model::outcome::Status;
use crate::model::outcome::finished::FinishedCase;
use crate::model::trial::Trial;
use crate::{files, workload};

/// Writes a trial's input, and the output that it has just left on the device.
pub fn pass(bench: &mut Bench, folder: &Path, id: &str, trial: &Trial) -> StepResult<()> {
    input(folder, id, trial)?;
    write(folder, id, "output", trial, |chunk| {
        chunk.fetch(bench, &trial.work)
    })
}

/// For a case that failed with no output on the device: the input alone.
pub fn unseen_failure(bench: &Bench, folder: &Path, case: &FinishedCase) -> Result<()> {
    if case.outcome.status() != Status::Fail || case.outcome.was_seen_on_device() {
        return Ok(());
    }
    let id = case.work.id(&case.variant);
    files::remove(&path_of(folder, &id, "output"))?;
    input(folder, &id, &bench.failed_trial(case)).or_else(|error| error.outcome().map(drop))
}

fn input(folder: &Path, id: &str, trial: &Trial) -> StepResult<()> {
    let workload = workload::of(&trial.work);
    write(folder, id, "input", trial, |chunk| {
        Ok(workload.input(trial, chunk.first, chunk.tiles))
    })?;
    if trial.work.active == Active::All {
        return Ok(());
    }
    write(folder, id, "active", trial, |chunk| {
        Ok(workload.active(trial, chunk.first, chunk.tiles))
    })
}

fn path_of(folder: &Path, id: &str, part: &str) -> PathBuf {
    folder.join(format!("{id}.{part}.bin"))
}

fn write(
    folder: &Path,
    id: &str,
    part: &str,
    trial: &Trial,
    mut bytes_of: impl FnMut(Chunk) -> StepResult<Vec<u8>>,
) -> StepResult<()> {
    let path = path_of(folder, id, part);
    let failure = || format!("can't write {}", path.display());
    files::check_not_read_only(&path)?;
    let mut file = File::create(&path).with_context(failure)?;
    for chunk in checker::chunks(&trial.work) {
        file.write_all(&bytes_of(chunk)?).with_context(failure)?;
    }
    Ok(())
}
