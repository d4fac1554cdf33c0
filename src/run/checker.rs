//! Checks kernels against the CPU, a chunk at a time so that memory stays bounded.

use std::ops::Range;

use super::bench::{self, Bench};
use super::checksum;
use super::dispatcher::{StepError, StepResult};
use super::entry::Candidate;
use crate::model::axes::Work;
use crate::model::axes::values::Scope;
use crate::model::outcome::{Hint, Outcome};
use crate::model::program::checksum::Checksum;
use crate::model::program::readback::{self, Contents, Readback, Wanted};
use crate::model::trial::{Mismatch, Trial};
use crate::workload::{self, Expected};

const CHUNK_BYTES: u64 = 16 << 20;
/// Element-rounds that the CPU spends on a timed case's sample of tiles.
const SAMPLE_BUDGET: u64 = 1 << 23;

/// Consecutive tiles.
#[derive(Clone, Copy, PartialEq)]
pub struct Chunk {
    pub first: u32,
    pub tiles: u32,
}

impl Chunk {
    /// Fetches this part of the output that the last program left.
    pub fn fetch(self, bench: &mut Bench, work: &Work) -> StepResult<Vec<u8>> {
        Ok(bench.read(self.readback(Wanted::Bytes, work))?.bytes)
    }

    fn readback(self, wanted: Wanted, work: &Work) -> Readback {
        let start = u64::from(self.first) * work.tile_bytes();
        let length = u64::from(self.tiles) * work.tile_bytes();
        bench::output(wanted, start..start + length)
    }
}

fn chunks_of(work: &Work, tiles: Range<u32>) -> Vec<Chunk> {
    let step = (CHUNK_BYTES / work.tile_bytes()) as u32;
    let firsts = tiles.clone().step_by(step as usize);
    firsts
        .map(|first| Chunk {
            first,
            tiles: step.min(tiles.end - first),
        })
        .collect()
}

pub fn chunks(work: &Work) -> Vec<Chunk> {
    chunks_of(work, 0..work.tiles())
}

/// Checks the kernels of one group. Chunks are compared by their hashes, and only one that
/// differs is fetched.
#[derive(Default)]
pub struct Checker {
    outputs: Vec<(Trial, Box<dyn Expected>)>,
    expected_hashes: Vec<(Trial, Chunk, u128)>,
}

impl Checker {
    /// Every element of the workload's short trials.
    pub fn short(&mut self, bench: &mut Bench, kernel: &Candidate, work: &Work) -> StepResult<()> {
        let plain = bench.trial(work, 1);
        for trial in workload::of(work).short_trials(&plain, kernel.kernel(), kernel.code) {
            self.whole(bench, kernel, &trial)?;
        }
        Ok(())
    }

    /// Every element of a trial.
    pub fn whole(
        &mut self,
        bench: &mut Bench,
        kernel: &Candidate,
        trial: &Trial,
    ) -> StepResult<()> {
        match self.find_mismatch(bench, kernel, trial)? {
            (_, Some(mismatch)) => Err(wrong(bench, kernel, mismatch)),
            (_, None) => Ok(()),
        }
    }

    /// Runs a trial. Returns the checksum of its output, and the first wrong element.
    pub fn find_mismatch(
        &mut self,
        bench: &mut Bench,
        kernel: &Candidate,
        trial: &Trial,
    ) -> StepResult<(Checksum, Option<Mismatch>)> {
        let Some(kernel) = kernel.kernel_for(trial) else {
            return Ok(Default::default());
        };
        // The first chunk comes with the run, which saves most trials a round trip.
        let first = self.chunks_to_check(bench, trial).into_iter().next();
        let readback = first.map(|chunk| chunk.readback(Wanted::Hash, &trial.work));
        let contents = bench.execute(kernel, trial, readback)?;
        let wrong_count = self.wrong_count(bench, trial)?;
        let (checksum, mismatch) = self.read_output(bench, trial, Some(contents))?;
        Ok((checksum, wrong_count.or(mismatch)))
    }

    /// In the output that the last trial left.
    pub fn first_wrong_element(
        &mut self,
        bench: &mut Bench,
        trial: &Trial,
    ) -> StepResult<Option<Mismatch>> {
        Ok(self.read_output(bench, trial, None)?.1)
    }

    /// Those of the output, and then those that must be untouched.
    fn chunks_to_check(&mut self, bench: &Bench, trial: &Trial) -> Vec<Chunk> {
        let work = &trial.work;
        let end = self.kept(trial).unwrap_or(work.tiles());
        [
            chunks_of(work, 0..end),
            chunks_of(work, end..bench.guarded_tiles(work)),
        ]
        .concat()
    }

    /// `first` is what the first chunk holds, if that has been read.
    fn read_output(
        &mut self,
        bench: &mut Bench,
        trial: &Trial,
        mut first: Option<Contents>,
    ) -> StepResult<(Checksum, Option<Mismatch>)> {
        let work = &trial.work;
        let end = self.kept(trial).unwrap_or(work.tiles());
        let (mut checksum, mut mismatch) = (Checksum::default(), None::<Mismatch>);
        let mut wrong = 0;
        for chunk in self.chunks_to_check(bench, trial) {
            let actual = match first.take() {
                Some(contents) => contents,
                None => bench.read(chunk.readback(Wanted::Hash, work))?,
            };
            if chunk.first < end {
                checksum.append(actual.checksum);
            }
            let found = self.compare(bench, trial, chunk, actual.hash)?;
            wrong += found.as_ref().map_or(0, |found| found.wrong);
            mismatch = mismatch.or(found);
        }
        let checked = u64::from(work.elements).max(wrong);
        Ok((
            checksum,
            mismatch.map(|first| Mismatch {
                wrong,
                checked,
                ..first
            }),
        ))
    }

    /// The count that a compaction should give.
    pub fn kept(&mut self, trial: &Trial) -> Option<u32> {
        self.output(trial).kept()
    }

    /// In what the last trial left. The checksum kernel overwrites the count.
    pub fn wrong_count(
        &mut self,
        bench: &mut Bench,
        trial: &Trial,
    ) -> StepResult<Option<Mismatch>> {
        let Some(expected) = self.kept(trial) else {
            return Ok(None);
        };
        Ok(Mismatch::of_count(
            trial,
            Some(expected),
            bench.read_count()?,
        ))
    }

    /// Tiles at the start of a trial, at its end, and somewhere between. Returns the checksum
    /// of the whole output. A whole buffer has one round, and every element is checked.
    pub fn sampled(
        &mut self,
        bench: &mut Bench,
        kernel: &Candidate,
        trial: &Trial,
    ) -> StepResult<Checksum> {
        let work = &trial.work;
        if work.scope == Scope::Device {
            return match self.find_mismatch(bench, kernel, trial)? {
                (_, Some(mismatch)) => Err(wrong(bench, kernel, mismatch)),
                (checksum, None) => Ok(checksum),
            };
        }
        let checksum = checksum::of_trial(bench, kernel.kernel(), trial)?;
        let affordable = SAMPLE_BUDGET / (u64::from(work.tile_size()) * u64::from(trial.loops));
        let tiles = (affordable / 3).clamp(1, 64).min(work.tiles().into()) as u32;
        let last = work.tiles() - tiles;
        let between = fastrand::Rng::with_seed(trial.seed_word.into()).u32(..=last);
        for first in [0, between, last] {
            let chunk = Chunk { first, tiles };
            let actual = bench.read(chunk.readback(Wanted::Hash, work))?;
            if let Some(mismatch) = self.compare(bench, trial, chunk, actual.hash)? {
                return Err(wrong(bench, kernel, mismatch));
            }
        }
        Ok(checksum)
    }

    fn compare(
        &mut self,
        bench: &mut Bench,
        trial: &Trial,
        chunk: Chunk,
        actual_hash: u128,
    ) -> StepResult<Option<Mismatch>> {
        if actual_hash == self.expected_hash(trial, chunk) {
            return Ok(None);
        }
        // The workload has the last word, since bytes can differ in ways that don't count.
        let actual = chunk.fetch(bench, &trial.work)?;
        let workload = workload::of(&trial.work);
        Ok(workload.first_mismatch(trial, chunk.first, &self.expected(trial, chunk), &actual))
    }

    fn expected_hash(&mut self, trial: &Trial, chunk: Chunk) -> u128 {
        for known in &self.expected_hashes {
            if (&known.0, known.1) == (trial, chunk) {
                return known.2;
            }
        }
        let hash = readback::hash(&self.expected(trial, chunk));
        self.expected_hashes.push((*trial, chunk, hash));
        hash
    }

    fn output(&mut self, trial: &Trial) -> &dyn Expected {
        let known = self.outputs.iter().position(|(other, _)| other == trial);
        let index = known.unwrap_or(self.outputs.len());
        if known.is_none() {
            let output = workload::of(&trial.work).expected(trial);
            self.outputs.push((*trial, output));
        }
        &*self.outputs[index].1
    }

    fn expected(&mut self, trial: &Trial, chunk: Chunk) -> Vec<u8> {
        let _span = tracing::info_span!("reference", case = trial.work.id("all")).entered();
        self.output(trial).bytes(chunk.first, chunk.tiles)
    }
}

pub fn wrong(bench: &mut Bench, kernel: &Candidate, mismatch: Mismatch) -> StepError {
    bench.distrust_state();
    let trial = &mismatch.trial;
    let mut hints =
        workload::of(&trial.work).hints(trial, kernel.code, &kernel.module, bench.limits);
    hints.extend(kernel.facts.assumes.iter().copied().map(Hint::Assumes));
    StepError::Kernel(Outcome::Wrong {
        mismatch: Box::new(mismatch),
        hints,
    })
}
