//! Checks pipelines against the CPU, a chunk at a time so that memory stays bounded.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::bench::Bench;
use super::kernels::Entry;
use crate::check::edges::{Edge, edges};
use crate::check::{Checksum, Mismatch, Trial};
use crate::gpu::pipeline::Pipeline;
use crate::model::axes::Work;
use crate::model::device::Quirk;
use crate::report::results::Status;

const CHUNK_BYTES: u64 = 16 << 20;
/// What a pass covers when it needn't cover everything.
const SHORT_ELEMENTS: u32 = 1 << 18;
/// Element-rounds that the CPU spends on a timed case's sample of tiles.
const SAMPLE_BUDGET: u64 = 1 << 23;

/// The same work over its first workgroups, with at least this many elements if it has them.
fn prefix(work: &Work, elements: u32) -> Work {
    Work {
        elements: elements
            .next_multiple_of(work.workgroup * work.items)
            .min(work.elements),
        ..*work
    }
}

/// The first tile and the tile count of each chunk.
fn chunks(work: &Work) -> impl Iterator<Item = (u32, u32)> + use<> {
    let (tiles, step) = (
        work.tiles(),
        (CHUNK_BYTES / work.ty.bytes()) as u32 / work.tile_size(),
    );
    (0..tiles)
        .step_by(step as usize)
        .map(move |first| (first, step.min(tiles - first)))
}

/// Every edge input, each in as many passes as it takes to mark every lane of a tile.
fn edge_trials(plain: &Trial) -> Vec<Trial> {
    let lanes = plain.work.lanes();
    let passes = |edge: Edge| {
        let marks = if edge.marked == edge.background {
            1
        } else {
            lanes.max(plain.work.items)
        };
        let work = prefix(&plain.work, marks * plain.work.tile_size());
        let pass = move |first_mark| Trial {
            work,
            loops: 1,
            edge: Some(Edge { first_mark, ..edge }),
            ..*plain
        };
        (0..marks).step_by(work.tiles() as usize).map(pass)
    };
    edges(plain.work.op, plain.work.ty)
        .into_iter()
        .flat_map(passes)
        .collect()
}

/// Runs trials on a group's pipelines, working out each expected chunk once where it can.
pub struct Checker<'a, 'b> {
    bench: &'a mut Bench<'b>,
    /// Expected bytes by trial and first tile, up to a few chunks' worth.
    known: Vec<(Trial, u32, Vec<u8>)>,
}

impl<'a, 'b> Checker<'a, 'b> {
    pub fn new(bench: &'a mut Bench<'b>) -> Self {
        Self {
            bench,
            known: Vec::new(),
        }
    }

    pub fn on_cpu(&self) -> bool {
        self.bench.runner.limits.has_quirk(Quirk::LoopsAreCutShort)
    }

    fn compare(&mut self, trial: &Trial, first: u32, actual: &[u8]) -> Option<Mismatch> {
        let same = |(known, start, bytes): &&(Trial, u32, Vec<u8>)| {
            (known, *start, bytes.len()) == (trial, first, actual.len())
        };
        if let Some((_, _, expected)) = self.known.iter().find(same) {
            return trial.first_mismatch(first, expected, actual);
        }
        let expected = trial.expected(
            first,
            (actual.len() as u64 / trial.work.ty.bytes()) as u32 / trial.work.tile_size(),
        );
        let mismatch = trial.first_mismatch(first, &expected, actual);
        if self
            .known
            .iter()
            .map(|(_, _, bytes)| bytes.len() as u64)
            .sum::<u64>()
            < 4 * CHUNK_BYTES
        {
            self.known.push((*trial, first, expected));
        }
        mismatch
    }

    /// Checks every element of a trial. `sink` gets all of the output, right or wrong.
    pub fn whole(
        &mut self,
        pipeline: &Pipeline,
        trial: &Trial,
        sink: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<Option<Mismatch>> {
        self.bench.execute(pipeline, trial)?;
        let mut mismatch = None;
        for (first, tiles) in chunks(&trial.work) {
            let actual = self.bench.read_tiles(pipeline, &trial.work, first, tiles)?;
            sink(&actual)?;
            mismatch = mismatch.or_else(|| self.compare(trial, first, &actual));
        }
        Ok(mismatch)
    }

    /// One round, whose mismatch points at the faulty lane; the edge inputs; and enough rounds
    /// to go through both the unrolled loop and its remainder.
    fn short_passes(&mut self, pipeline: &Pipeline, work: &Work) -> Result<Option<Mismatch>> {
        let one_round = self.bench.trial(&prefix(work, SHORT_ELEMENTS), 1);
        let rounds = Trial {
            loops: work.round_copies(),
            ..one_round
        };
        for trial in [one_round]
            .into_iter()
            .chain(edge_trials(&self.bench.trial(work, 1)))
            .chain([rounds])
        {
            if let Some(mismatch) = self.whole(pipeline, &trial, &mut |_| Ok(()))? {
                return Ok(Some(mismatch));
            }
        }
        Ok(None)
    }

    /// The check of a case that is to be timed: the short passes, then a sample of tiles at its
    /// real size and loop count. Returns the output's checksum if all is right.
    pub fn sampled(
        &mut self,
        pipeline: &Pipeline,
        trial: &Trial,
    ) -> Result<Result<Checksum, Mismatch>> {
        let work = &trial.work;
        if let Some(mismatch) = self.short_passes(pipeline, work)? {
            return Ok(Err(mismatch));
        }
        self.bench.execute(pipeline, trial)?;
        let affordable = SAMPLE_BUDGET / (u64::from(work.tile_size()) * u64::from(trial.loops));
        // Runs of tiles at the start, at the end, and somewhere between.
        let run = (affordable / 3).clamp(1, 64).min(work.tiles().into()) as u32;
        let last = work.tiles() - run;
        for first in [
            0,
            fastrand::Rng::with_seed(trial.seed_word.into()).u32(..=last),
            last,
        ] {
            let actual = self.bench.read_tiles(pipeline, work, first, run)?;
            if let Some(mismatch) = self.compare(trial, first, &actual) {
                return Ok(Err(mismatch));
            }
        }
        let mut checksum = Checksum::default();
        for (first, tiles) in chunks(work) {
            checksum.add(&self.bench.read_tiles(pipeline, work, first, tiles)?);
        }
        Ok(Ok(checksum))
    }
}

/// `--validate` for one group. Every candidate is checked, since a timed run may pick any.
pub fn group(
    bench: &mut Bench,
    work: &Work,
    entries: &mut [Entry],
    dump: Option<&Path>,
) -> Result<()> {
    let trial = bench.trial(work, bench.settings.loops.unwrap_or(1));
    if trial.loops > 1 {
        bench.calibrate(work, entries, Some(trial.loops))?;
    }
    let mut checker = Checker::new(bench);
    for entry in entries.iter_mut().filter(|entry| entry.is_live()) {
        let mut wrong = None;
        // From the last, so that the record and the dump end up with the first, or a wrong one.
        for (index, kernel) in entry.kernels.iter().enumerate().rev() {
            let mut output = dump
                .map(|folder| Dump::create(folder, &entry.record.id, "output"))
                .transpose()?;
            let mut checksum = Checksum::default();
            let mut sink = |bytes: &[u8]| {
                checksum.add(bytes);
                output.as_mut().map_or(Ok(()), |file| file.write(bytes))
            };
            let whole = checker.whole(&kernel.pipeline, &trial, &mut sink)?;
            entry.record.checksum = Some(checksum.to_string());
            if let Some(mismatch) = checker.short_passes(&kernel.pipeline, work)?.or(whole) {
                wrong = Some((index, mismatch));
                break;
            }
        }
        if let Some(folder) = dump {
            let mut input = Dump::create(folder, &entry.record.id, "input")?;
            chunks(work).try_for_each(|(first, tiles)| input.write(&trial.input(first, tiles)))?;
        }
        entry.keep(wrong.as_ref().map_or(0, |&(index, _)| index));
        match wrong {
            Some((_, mismatch)) => entry.fail(&mismatch, checker.on_cpu()),
            None => entry.record.status = Status::Pass,
        }
    }
    Ok(())
}

struct Dump(File, String);

impl Dump {
    fn create(folder: &Path, id: &str, part: &str) -> Result<Self> {
        let path = folder.join(format!("{id}.{part}.bin"));
        let failure = format!("can't write {}", path.display());
        Ok(Self(File::create(&path).context(failure.clone())?, failure))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).with_context(|| self.1.clone())
    }
}
