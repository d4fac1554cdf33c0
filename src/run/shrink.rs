//! Looks for the smallest input on which a wrong kernel is still wrong.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::bench::{self, Bench};
use super::dispatcher::StepResult;
use crate::model::axes::Work;
use crate::model::axes::values::{Scope, Type};
use crate::model::program::readback::Wanted;
use crate::model::trial::{Family, Mismatch, POISON, Patterns, Place, Trial, Values};
use crate::repro::Sample;
use crate::workload::{self, Kernel, elements};

const PATIENCE: Duration = Duration::from_secs(5);
/// The longest input that the host edits and sends.
const MAX_EDITED_BYTES: usize = 4 << 20;

struct Shrinker<'s, 'b> {
    bench: &'s mut Bench<'b>,
    kernel: Kernel,
    /// The smallest so far that fails.
    best: Sample,
    /// Brought forward if the kernel breaks down.
    deadline: Instant,
}

/// What a trial should give, with no device.
pub fn unseen(trial: &Trial) -> Sample {
    let (workload, tiles) = (workload::of(&trial.work), trial.work.tiles());
    let expected = workload.expected(trial);
    let (input, bytes) = (workload.input(trial, 0, tiles), expected.bytes(0, tiles));
    sample(trial, input, bytes, expected.kept())
}

fn sample(trial: &Trial, input: Vec<u8>, mut expected: Vec<u8>, kept: Option<u32>) -> Sample {
    let guard = u64::from(workload::of(&trial.work).guard()) * trial.work.tile_bytes();
    expected.extend(POISON.to_le_bytes().repeat(guard as usize / 4));
    Sample {
        trial: *trial,
        input,
        expected,
        kept,
        seen: None,
    }
}

/// If the trial doesn't fail a second time, it is given as it was, with nothing seen.
pub fn shrink(bench: &mut Bench, kernel: Kernel, mismatch: &Mismatch) -> Result<Sample> {
    let mut trial = mismatch.trial;
    if let Place::InTile { tile, .. } = mismatch.place {
        trial.work = trial.work.prefix((tile + 1) * trial.work.tile_size());
    }
    let mut shrinker = Shrinker {
        bench,
        kernel,
        best: unseen(&trial),
        deadline: Instant::now() + PATIENCE,
    };
    let again = shrinker.best.clone();
    if shrinker.keep_if_wrong(again, false)? {
        shrinker.shorten()?;
        // An edited input is compared exactly.
        let can_edit = shrinker.best.trial.loops == 1 && !trial.rounds();
        if can_edit && shrinker.best.input.len() <= MAX_EDITED_BYTES {
            shrinker.drop_first_workgroups()?;
            shrinker.simplify()?;
        }
    }
    Ok(shrinker.best)
}

/// The elements that a length must be a multiple of.
fn unit_of(work: &Work) -> u32 {
    match work.scope {
        Scope::Device => 1,
        _ => work.elements.min(work.group_size()),
    }
}

fn with_length(trial: &Trial, elements: u32) -> Trial {
    let work = Work {
        elements,
        ..trial.work
    };
    Trial { work, ..*trial }
}

impl Shrinker<'_, '_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Fewer rounds, and then fewer elements.
    fn shorten(&mut self) -> Result<()> {
        let trial = self.best.trial;
        self.least(trial.loops, |loops| Trial { loops, ..trial })?;
        let (trial, unit) = (self.best.trial, unit_of(&trial.work));
        let units = trial.work.elements / unit;
        self.least(units, |units| with_length(&trial, units * unit))
    }

    /// Doubles a count until its trial fails, as that of `failing` does, and then bisects.
    fn least(&mut self, mut failing: u32, trial_of: impl Fn(u32) -> Trial) -> Result<()> {
        let mut passing = 0;
        while failing > passing + 1 && self.has_time() {
            let count = (2 * passing).clamp(1, passing.midpoint(failing));
            if self.keep_if_wrong(unseen(&trial_of(count)), false)? {
                failing = count;
            } else {
                passing = count;
            }
        }
        Ok(())
    }

    /// Tiles are independent, so the last workgroup may well fail by itself.
    fn drop_first_workgroups(&mut self) -> Result<()> {
        let work = self.best.trial.work;
        if work.scope != Scope::Device {
            let bytes = (u64::from(unit_of(&work)) * work.ty.bytes()) as usize;
            self.try_input(self.best.input[self.best.input.len() - bytes..].into())?;
        }
        Ok(())
    }

    /// Turns ever shorter runs of elements into the identity, and then each that is left into 1.
    fn simplify(&mut self) -> Result<()> {
        let work = self.best.trial.work;
        let mut length = work.elements.next_power_of_two();
        while length > 0 {
            self.replace_runs(length, elements::neutral(work.op, work.ty))?;
            length /= 2;
        }
        // A sum of other floats might not be exact.
        if work.ty != Type::F32 {
            self.replace_runs(1, 1)?;
        }
        Ok(())
    }

    fn replace_runs(&mut self, length: u32, value: u64) -> Result<()> {
        let Work {
            op,
            ty,
            elements: count,
            ..
        } = self.best.trial.work;
        let neutral = elements::neutral(op, ty);
        for start in (0..count).step_by(length as usize) {
            let run = start..count.min(start + length);
            let is_plain =
                |at| [neutral, value].contains(&elements::load(ty, &self.best.input, at));
            if !run.clone().all(is_plain) && self.has_time() {
                let mut input = self.best.input.clone();
                run.for_each(|at| elements::store(ty, &mut input, at, value));
                self.try_input(input)?;
            }
        }
        Ok(())
    }

    fn try_input(&mut self, input: Vec<u8>) -> Result<bool> {
        let work = self.best.trial.work;
        let mut trial = with_length(
            &self.best.trial,
            (input.len() as u64 / work.ty.bytes()) as u32,
        );
        // This has even an inline kernel load its input.
        trial.values = Values::Patterns(Patterns {
            first: 0,
            family: Family::Extremes,
        });
        let (expected, kept) = workload::of(&work).scanned(&trial, &input);
        self.keep_if_wrong(sample(&trial, input, expected, kept), true)
    }

    fn keep_if_wrong(&mut self, mut sample: Sample, is_edited: bool) -> Result<bool> {
        match self.run(&sample, is_edited) {
            Ok(seen) => sample.seen = seen,
            Err(error) => {
                error.outcome()?;
                self.deadline = Instant::now();
            }
        }
        let is_wrong = sample.seen.is_some();
        if is_wrong {
            self.best = sample;
        }
        Ok(is_wrong)
    }

    /// The output and its first wrong element, if it has one.
    fn run(&mut self, sample: &Sample, is_edited: bool) -> StepResult<Option<(Vec<u8>, Mismatch)>> {
        let (bench, trial) = (&mut *self.bench, &sample.trial);
        let bytes = u64::from(bench.guarded_tiles(&trial.work)) * trial.work.tile_bytes();
        let readback = Some(bench::output(Wanted::Bytes, 0..bytes));
        bench.distrust_state();
        let output = if is_edited {
            bench.execute_on(&sample.input, self.kernel, trial, readback)?
        } else {
            bench.execute(self.kernel, trial, readback)?
        };
        bench.distrust_state();
        // An edited input is no longer the one that the trial names.
        let unnamed = Trial {
            values: if is_edited {
                Values::Hashed
            } else {
                trial.values
            },
            ..*trial
        };
        let count = match sample.kept {
            Some(_) => bench.read_count()?,
            None => 0,
        };
        let expected = &sample.expected[..output.bytes.len()];
        let wrong =
            || workload::of(&trial.work).first_mismatch(&unnamed, 0, expected, &output.bytes);
        let mismatch = Mismatch::of_count(&unnamed, sample.kept, count).or_else(wrong);
        Ok(mismatch.map(|mismatch| (output.bytes, mismatch)))
    }
}
