//! Checks kernels against the CPU, a chunk at a time so that memory stays bounded.

use anyhow::Result;

use super::bench::Bench;
use super::dispatcher::{StepError, StepResult};
use super::entry::Candidate;
use crate::model::axes::Work;
use crate::model::checksum::Checksum;
use crate::model::outcome::Outcome;
use crate::model::program::Readback;
use crate::model::trial::{Mismatch, Trial};
use crate::workload;
use crate::workload::harness::OUTPUT;

const CHUNK_BYTES: u64 = 16 << 20;
/// Expected output is kept for the next kernel up to this size.
const KEPT_BYTES: usize = 64 << 20;
/// Element-rounds that the CPU spends on a timed case's sample of tiles.
const SAMPLE_BUDGET: u64 = 1 << 23;

/// Consecutive tiles.
#[derive(Clone, Copy, PartialEq)]
pub struct Chunk {
    pub first: u32,
    pub tiles: u32,
}

impl Chunk {
    fn readback(self, work: &Work) -> Readback {
        let start = u64::from(self.first) * work.tile_bytes();
        let length = u64::from(self.tiles) * work.tile_bytes();
        Readback::Bytes(OUTPUT, start..start + length)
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

/// Checks the kernels of one group, working out each expected chunk once where it can.
#[derive(Default)]
pub struct Checker {
    kept: Vec<(Trial, Chunk, Vec<u8>)>,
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
        match self.find_mismatch(bench, kernel, trial, |_| Ok(()))? {
            Some(mismatch) => Err(wrong(bench, kernel, mismatch)),
            None => Ok(()),
        }
    }

    /// The first wrong element of a trial. `sink` gets all of the output, right or wrong.
    pub fn find_mismatch(
        &mut self,
        bench: &mut Bench,
        kernel: &Candidate,
        trial: &Trial,
        mut sink: impl FnMut(&[u8]) -> Result<()>,
    ) -> StepResult<Option<Mismatch>> {
        let mut mismatch = None;
        for chunk in chunks(&trial.work) {
            let readback = chunk.readback(&trial.work);
            let actual = match chunk.first {
                0 => bench.execute(kernel.pipeline, trial, readback)?.bytes,
                _ => bench.read(readback)?.bytes,
            };
            sink(&actual)?;
            if mismatch.is_none() {
                mismatch = self.compare(trial, chunk, &actual);
            }
        }
        Ok(mismatch)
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
        let whole = Readback::Checksum(OUTPUT, 0..work.bytes());
        let checksum = bench.execute(kernel.pipeline, trial, whole)?.checksum;
        let affordable = SAMPLE_BUDGET / (u64::from(work.tile_size()) * u64::from(trial.loops));
        let tiles = (affordable / 3).clamp(1, 64).min(work.tiles().into()) as u32;
        let last = work.tiles() - tiles;
        let between = fastrand::Rng::with_seed(trial.seed_word.into()).u32(..=last);
        for first in [0, between, last] {
            let chunk = Chunk { first, tiles };
            let actual = bench.read(chunk.readback(work))?.bytes;
            if let Some(mismatch) = self.compare(trial, chunk, &actual) {
                return Err(wrong(bench, kernel, mismatch));
            }
        }
        Ok(checksum)
    }

    fn compare(&mut self, trial: &Trial, chunk: Chunk, actual: &[u8]) -> Option<Mismatch> {
        let workload = workload::of(&trial.work);
        let kept = self
            .kept
            .iter()
            .find(|kept| (&kept.0, kept.1) == (trial, chunk));
        if let Some((_, _, expected)) = kept {
            return workload.first_mismatch(trial, chunk.first, expected, actual);
        }
        let expected = tracing::info_span!("reference", case = trial.work.id("all"))
            .in_scope(|| workload.expected(trial, chunk.first, chunk.tiles));
        let mismatch = workload.first_mismatch(trial, chunk.first, &expected, actual);
        if self.kept.iter().map(|kept| kept.2.len()).sum::<usize>() < KEPT_BYTES {
            self.kept.push((*trial, chunk, expected));
        }
        mismatch
    }
}

pub fn wrong(bench: &Bench, kernel: &Candidate, mismatch: Mismatch) -> StepError {
    let trial = &mismatch.trial;
    let hints = workload::of(&trial.work).hints(trial, kernel.code, &kernel.module, bench.limits);
    StepError::Kernel(Outcome::Wrong {
        mismatch: Box::new(mismatch),
        hints,
    })
}
