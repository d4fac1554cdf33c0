//! `--validate` for one group, with its dumps.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::bench::Bench;
use super::checker::{self, Checker};
use super::dispatcher::StepResult;
use super::entry::{Candidate, Entry};
use super::{checksum, watch};
use crate::model::axes::Work;
use crate::model::trial::Trial;
use crate::model::values::{Active, Scope};
use crate::workload;

/// Every candidate is checked, since a timed run may pick any.
pub fn group(
    bench: &mut Bench,
    work: &Work,
    entries: &mut [Entry],
    dump: Option<&Path>,
) -> Result<()> {
    let loops = bench.settings.loops.unwrap_or(1);
    let trial = match work.scope {
        Scope::Device => Trial {
            withhold: bench.settings.withhold,
            ..bench.trial(work, 1)
        },
        _ => bench.trial(work, loops),
    };
    let mut checker = Checker::default();
    if trial.loops > 1 {
        watch::calibrate(bench, work, entries)?;
    }
    for entry in entries.iter_mut().filter(|entry| entry.is_live()) {
        if let Some(folder) = dump {
            dump_input(folder, &work.id(&entry.variant), &trial)?;
        }
        // From the last, so that the dump ends up with the first candidate's output, or else
        // with that of the one that failed.
        for index in (0..entry.candidates.len()).rev() {
            if !entry.try_one(index, |kernel| {
                check(bench, &mut checker, kernel, &trial, dump)
            })? && entry.has_failed()
            {
                break;
            }
        }
    }
    Ok(())
}

fn check(
    bench: &mut Bench,
    checker: &mut Checker,
    kernel: &mut Candidate,
    trial: &Trial,
    dump: Option<&Path>,
) -> StepResult<()> {
    let (checksum, mismatch) = checker.find_mismatch(bench, kernel, trial)?;
    if let Some(folder) = dump {
        let mut file = Dump::create(folder, &kernel.label, "output")?;
        for chunk in checker::chunks(&trial.work) {
            file.write(&chunk.fetch(bench, &trial.work)?)?;
        }
    }
    kernel.facts.checksum = Some(checksum);
    kernel.facts.kept = checker.kept(trial);
    if mismatch.is_some() {
        bench.distrust_state();
    }
    // A short trial's mismatch explains a fault better, so it comes first.
    checker.short(bench, kernel, &trial.work)?;
    match mismatch {
        Some(mismatch) => Err(checker::wrong(bench, kernel, mismatch)),
        None if trial.work.scope == Scope::Device => check_again(bench, checker, kernel, trial),
        None => Ok(()),
    }
}

/// A race between workgroups may show once in many runs. So each of a whole buffer's loops is a
/// run by itself, and any whose checksum is new has every element checked.
///
/// A total that is left over from the same input is right. So half as many runs follow on three
/// inputs in turn, which keep out of step with the state's two banks.
fn check_again(
    bench: &mut Bench,
    checker: &mut Checker,
    kernel: &Candidate,
    trial: &Trial,
) -> StepResult<()> {
    let runs = bench.settings.loops.filter(|&loops| loops > 1).unwrap_or(0) as usize;
    let mut right = [None; 3];
    let in_turn = (0..right.len()).cycle().take(runs / 2);
    for input in std::iter::repeat_n(0, runs).chain(in_turn) {
        let trial = Trial {
            seed_word: trial.seed_word.wrapping_add(input as u32),
            ..*trial
        };
        bench.execute(kernel.kernel(), &trial, None)?;
        let mut mismatch = checker.wrong_count(bench, &trial)?;
        let checksum = Some(checksum::of_output(bench, &trial.work)?);
        if mismatch.is_none() && checksum != right[input] {
            mismatch = checker.first_wrong_element(bench, &trial)?;
            right[input] = checksum;
        }
        if let Some(mismatch) = mismatch {
            return Err(checker::wrong(bench, kernel, mismatch));
        }
    }
    Ok(())
}

fn dump_input(folder: &Path, id: &str, trial: &Trial) -> Result<()> {
    let (workload, chunks) = (workload::of(&trial.work), checker::chunks(&trial.work));
    let mut file = Dump::create(folder, id, "input")?;
    for chunk in &chunks {
        file.write(&workload.input(trial, chunk.first, chunk.tiles))?;
    }
    if trial.work.active != Active::All {
        let mut file = Dump::create(folder, id, "active")?;
        for chunk in &chunks {
            file.write(&workload.active(trial, chunk.first, chunk.tiles))?;
        }
    }
    Ok(())
}

struct Dump {
    file: File,
    path: PathBuf,
}

impl Dump {
    fn create(folder: &Path, id: &str, part: &str) -> Result<Self> {
        let path = folder.join(format!("{id}.{part}.bin"));
        let file =
            File::create(&path).with_context(|| format!("can't write {}", path.display()))?;
        Ok(Self { file, path })
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file
            .write_all(bytes)
            .with_context(|| format!("can't write {}", self.path.display()))
    }
}
