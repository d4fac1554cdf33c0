//! Checks kernels against the CPU, a chunk at a time so that memory stays bounded.

use super::bench::{self, Bench};
use super::checksum;
use super::dispatcher::{StepError, StepResult};
use super::entry::Candidate;
use crate::model::axes::Work;
use crate::model::checksum::Checksum;
use crate::model::outcome::Outcome;
use crate::model::readback::{self, Readback, Wanted};
use crate::model::trial::{Mismatch, Trial};
use crate::workload;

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

pub fn chunks(work: &Work) -> Vec<Chunk> {
    let step = (CHUNK_BYTES / work.tile_bytes()) as u32;
    let firsts = (0..work.tiles()).step_by(step as usize);
    firsts
        .map(|first| Chunk {
            first,
            tiles: step.min(work.tiles() - first),
        })
        .collect()
}

/// Checks the kernels of one group. Chunks are compared by their hashes, and only one that
/// differs is fetched.
#[derive(Default)]
pub struct Checker {
    expected_hashes: Vec<(Trial, Chunk, u128)>,
}

impl Checker {
    /// Every element of the workload's short trials.
    pub fn short(&mut self, bench: &mut Bench, kernel: &Candidate, work: &Work) -> StepResult<()> {
        for trial in workload::of(work).short_trials(&bench.trial(work, 1)) {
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
        let (mut checksum, mut mismatch) = (Checksum::default(), None);
        for chunk in chunks(&trial.work) {
            let readback = chunk.readback(Wanted::Hash, &trial.work);
            let actual = match chunk.first {
                0 => bench.execute(kernel.pipeline, trial, Some(readback))?,
                _ => bench.read(readback)?,
            };
            checksum.append(actual.checksum);
            if mismatch.is_none() {
                mismatch = self.compare(bench, trial, chunk, actual.hash)?;
            }
        }
        Ok((checksum, mismatch))
    }

    /// Tiles at the start of a trial, at its end, and somewhere between. Returns the checksum
    /// of the whole output.
    pub fn sampled(
        &mut self,
        bench: &mut Bench,
        kernel: &Candidate,
        trial: &Trial,
    ) -> StepResult<Checksum> {
        let work = &trial.work;
        let checksum = checksum::of_trial(bench, kernel.pipeline, trial)?;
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
        Ok(workload.first_mismatch(trial, chunk.first, &expected(trial, chunk), &actual))
    }

    fn expected_hash(&mut self, trial: &Trial, chunk: Chunk) -> u128 {
        for known in &self.expected_hashes {
            if (&known.0, known.1) == (trial, chunk) {
                return known.2;
            }
        }
        let hash = readback::hash(&expected(trial, chunk));
        self.expected_hashes.push((*trial, chunk, hash));
        hash
    }
}

fn expected(trial: &Trial, chunk: Chunk) -> Vec<u8> {
    let _span = tracing::info_span!("reference", case = trial.work.id("all")).entered();
    workload::of(&trial.work).expected(trial, chunk.first, chunk.tiles)
}

pub fn wrong(bench: &Bench, kernel: &Candidate, mismatch: Mismatch) -> StepError {
    let trial = &mismatch.trial;
    let hints = workload::of(&trial.work).hints(trial, kernel.code, &kernel.module, bench.limits);
    StepError::Kernel(Outcome::Wrong {
        mismatch: Box::new(mismatch),
        hints,
    })
}
