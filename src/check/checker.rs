//! Checks kernels against the CPU, a part at a time so that memory stays bounded.

use std::ops::Range;
use std::rc::Rc;

use super::checksum::Trust;
use crate::contest::candidate::Candidate;
use crate::context::device::Context;
use crate::context::error::{StepError, StepResult};
use crate::context::timeline::Purpose;
use crate::context::twin::Twin;
use crate::model::axes::Work;
use crate::model::outcome::finished::{Checked, FinishedCase};
use crate::model::outcome::{Hint, Outcome};
use crate::model::program::buffers::POISON;
use crate::model::program::checksum::Checksum;
use crate::model::program::readback::{self, Contents, Readback, Wanted};
use crate::model::program::{Program, Step};
use crate::model::trial::Trial;
use crate::model::trial::mismatch::Mismatch;
use crate::plan::Plan;
use crate::workload;
use crate::workload::contents::Elements;
use crate::workload::expected::{Expected, OutputBuffer};
use crate::workload::harness::VALUES;
use crate::workload::interface::{Kernel, Pass, Venue};

/// Element-rounds that the CPU spends on a timed case's sample of tiles.
const SAMPLE_BUDGET: u64 = 1 << 23;

/// A trial, the place of one of its outputs, and a range of that.
type Part = (Trial, usize, Range<u32>);

/// Parts are compared by their hashes, and only one that differs is fetched.
#[derive(Default)]
pub struct Checker {
    checksum_kernel: Trust,
    expected: Vec<Rc<Expected>>,
    hashes: Vec<(Part, u128)>,
    /// The trials that kernels broke down in, each with its kernel's hash.
    broken: Vec<(Option<String>, Trial)>,
}

/// What checks a kernel: its outputs are poisoned first.
pub fn program(context: &Context, kernel: &Kernel, expected: &Expected) -> Program {
    let mut program = context.program_of(kernel, &expected.trial, Pass::Checked);
    let poison = |output: &OutputBuffer| {
        let bytes = output.elements.bytes_of(context.guarded_length(output));
        Step::fill(&output.elements.buffer, bytes.next_multiple_of(4), POISON)
    };
    let mut setup: Vec<_> = expected.outputs.iter().map(poison).collect();
    setup.extend((!program.setup.is_empty()).then_some(Step::Barrier));
    program.setup.splice(..0, setup);
    program
}

fn readback(output: &OutputBuffer, part: &Range<u32>, wanted: Wanted) -> Readback {
    let elements = &output.elements;
    let bytes = elements.bytes_of(part.start)..elements.bytes_of(part.end);
    Readback::new(&elements.buffer, bytes, wanted)
}

/// A part of what the last program left.
pub fn fetch(
    context: &mut Context,
    output: &OutputBuffer,
    part: &Range<u32>,
) -> StepResult<Vec<u8>> {
    Ok(context.read(readback(output, part, Wanted::Bytes))?.bytes)
}

/// Those of its results, and then those that must be untouched.
fn parts_of(context: &Context, output: &OutputBuffer) -> Vec<Range<u32>> {
    let results = output.elements.length;
    let mut parts = output.elements.parts(0..results);
    parts.extend(
        output
            .elements
            .parts(results..context.guarded_length(output)),
    );
    parts
}

impl Checker {
    /// Lets go of what the CPU has worked out, which the next comparison won't need.
    pub fn forget(&mut self) {
        self.expected.clear();
        self.hashes.clear();
    }

    pub fn expected(&mut self, trial: &Trial) -> Rc<Expected> {
        if let Some(known) = self.expected.iter().find(|it| it.trial == *trial) {
            return Rc::clone(known);
        }
        let expected = Rc::new(workload::of(&trial.work).expected(trial, None));
        self.expected.push(Rc::clone(&expected));
        expected
    }

    /// Every element of the workload's short trials.
    pub fn short(
        &mut self,
        context: &mut Context,
        candidate: &Candidate,
        work: &Work,
    ) -> StepResult<()> {
        let plain = context.plan.trial(work, 1);
        for trial in workload::of(work).trials(candidate.code, &plain, Venue::Device) {
            self.whole(context, candidate, &trial)?;
        }
        Ok(())
    }

    /// Every element of a trial.
    pub fn whole(
        &mut self,
        context: &mut Context,
        candidate: &Candidate,
        trial: &Trial,
    ) -> StepResult<Checked> {
        match self.find_mismatch(context, candidate, trial)? {
            (_, Some(mismatch)) => Err(wrong(context, candidate, mismatch)),
            (checked, None) => Ok(checked),
        }
    }

    /// Runs a trial. Returns what it gave, and its first wrong element.
    pub fn find_mismatch(
        &mut self,
        context: &mut Context,
        candidate: &Candidate,
        trial: &Trial,
    ) -> StepResult<(Checked, Option<Mismatch>)> {
        if candidate.kernel_for(trial).is_none() {
            return Ok((Checked::not_yet(trial.loops), None));
        }
        let expected = self.expected(trial);
        // The first part comes with the run, which saves most trials a round trip.
        let main = &expected.outputs[0];
        let first = parts_of(context, main)
            .first()
            .map(|part| readback(main, part, Wanted::Hash));
        let contents = self.execute(context, candidate, &expected, first)?;
        let (values_checksum, in_others) = self.read_others(context, &expected)?;
        let (checksum, in_main) = self.read_output(context, &expected, 0, Some(contents))?;
        let checked = Checked {
            values_checksum,
            ..checked(&expected, checksum)
        };
        Ok((checked, in_others.or(in_main)))
    }

    /// Tiles at the start of a trial, at its end, and somewhere between. Without rounds, the CPU can
    /// afford every element.
    pub fn sampled(
        &mut self,
        context: &mut Context,
        candidate: &Candidate,
        trial: &Trial,
    ) -> StepResult<Checked> {
        if !workload::of(&trial.work).outline().has_rounds() {
            return self.whole(context, candidate, trial);
        }
        let expected = self.expected(trial);
        let checksum = self.checksum_of_run(context, candidate, &expected)?;
        let Elements { length, tile, .. } = expected.outputs[0].elements;
        let affordable = SAMPLE_BUDGET / (u64::from(tile) * u64::from(trial.loops));
        let tiles = (affordable / 3).clamp(1, 64).min((length / tile).into()) as u32;
        let last = length / tile - tiles;
        let between = fastrand::Rng::with_seed(trial.seed_word.into()).u32(..=last);
        for first in [0, between, last] {
            let part = first * tile..(first + tiles) * tile;
            let actual = context.read(readback(&expected.outputs[0], &part, Wanted::Hash))?;
            if let Some(mismatch) = self.compare(context, &expected, 0, part, actual.hash)? {
                return Err(wrong(context, candidate, mismatch));
            }
        }
        Ok(checked(&expected, checksum))
    }

    /// Runs a trial again. Every element is checked unless its checksum is the known one.
    pub fn again(
        &mut self,
        context: &mut Context,
        candidate: &Candidate,
        trial: &Trial,
        known: Option<Checksum>,
    ) -> StepResult<Checksum> {
        let expected = self.expected(trial);
        let checksum = self.checksum_of_run(context, candidate, &expected)?;
        if known != Some(checksum)
            && let (_, Some(mismatch)) = self.read_output(context, &expected, 0, None)?
        {
            return Err(wrong(context, candidate, mismatch));
        }
        Ok(checksum)
    }

    /// Runs a trial, checks all but its first output, and takes the checksum of that with its guard.
    fn checksum_of_run(
        &mut self,
        context: &mut Context,
        candidate: &Candidate,
        expected: &Expected,
    ) -> StepResult<Checksum> {
        loop {
            self.execute(context, candidate, expected, None)?;
            if let (_, Some(mismatch)) = self.read_others(context, expected)? {
                return Err(wrong(context, candidate, mismatch));
            }
            if let Some(checksum) = self.checksum_kernel.take(context, &expected.outputs[0])? {
                return Ok(checksum);
            }
        }
    }

    fn execute(
        &mut self,
        context: &mut Context,
        candidate: &Candidate,
        expected: &Expected,
        readback: Option<Readback>,
    ) -> StepResult<Contents> {
        let trial = &expected.trial;
        let mut program = program(context, &candidate.twin(Twin::for_trial(trial)), expected);
        program.readback = readback;
        let ran = context.run(Some(trial), program, Purpose::Check);
        if ran.is_err() {
            self.broken.push((candidate.built.sha256(), *trial));
        }
        Ok(ran?.contents)
    }

    /// The outputs after the first: the checksum of any values among them, and the first wrong element.
    fn read_others(
        &mut self,
        context: &mut Context,
        expected: &Expected,
    ) -> StepResult<(Option<Checksum>, Option<Mismatch>)> {
        let mut of_values = None;
        for (place, output) in expected.outputs.iter().enumerate().skip(1) {
            let (checksum, mismatch) = self.read_output(context, expected, place, None)?;
            if output.elements.buffer == VALUES {
                of_values = Some(checksum);
            }
            if mismatch.is_some() {
                return Ok((of_values, mismatch));
            }
        }
        Ok((of_values, None))
    }

    /// `first` is what its first part holds, if that has been read.
    fn read_output(
        &mut self,
        context: &mut Context,
        expected: &Expected,
        place: usize,
        mut first: Option<Contents>,
    ) -> StepResult<(Checksum, Option<Mismatch>)> {
        let output = &expected.outputs[place];
        let mut checksum = Checksum::default();
        let mut mismatches = Vec::new();
        for part in parts_of(context, output) {
            let actual = match first.take() {
                Some(contents) => contents,
                None => context.read(readback(output, &part, Wanted::Hash))?,
            };
            if part.start < output.elements.length {
                checksum.append(actual.checksum);
            }
            mismatches.extend(self.compare(context, expected, place, part, actual.hash)?);
        }
        let wrong = mismatches.iter().map(|it| it.wrong).sum();
        let mismatch = mismatches.into_iter().next().map(|first| Mismatch {
            wrong,
            checked: u64::from(output.room).max(wrong),
            ..first
        });
        Ok((checksum, mismatch))
    }

    fn compare(
        &mut self,
        context: &mut Context,
        Expected { trial, outputs, .. }: &Expected,
        place: usize,
        part: Range<u32>,
        actual_hash: u128,
    ) -> StepResult<Option<Mismatch>> {
        let output = &outputs[place];
        let key = (*trial, place, part.clone());
        let known = self.hashes.iter().find(|(other, _)| *other == key);
        let hash = known.map(|&(_, hash)| hash).unwrap_or_else(|| {
            let _span = tracing::info_span!("reference", case = trial.work.id("all")).entered();
            let hash = readback::hash(&output.part(part.clone()));
            self.hashes.push((key, hash));
            hash
        });
        if hash == actual_hash {
            return Ok(None);
        }
        // Bytes can differ in ways that don't count.
        Ok(output.first_mismatch(trial, part.start, &fetch(context, output, &part)?))
    }

    /// The trial that a case failed. If it broke down outside a check, in its creation or while it
    /// was timed, that is the start of its own.
    pub fn failed_trial(&self, plan: &Plan, case: &FinishedCase) -> Trial {
        let is_its_own = |(sha256, trial): &&(_, Trial)| {
            *sha256 == case.built.sha256() && trial.work.id("") == case.work.id("")
        };
        let broken = self.broken.iter().find(is_its_own).map(|(_, trial)| trial);
        match case.outcome.trial().or(broken) {
            Some(&known) => known,
            None if workload::of(&case.work).outline().has_rounds() => {
                plan.trial(&case.work.prefix(1 << 20), case.checked.loops.max(1))
            }
            None => plan.trial(&case.work, 1),
        }
    }
}

fn checked(expected: &Expected, checksum: Checksum) -> Checked {
    Checked {
        loops: expected.trial.loops,
        checksum: Some(checksum),
        values_checksum: None,
        kept: expected.kept,
    }
}

pub fn wrong(context: &mut Context, candidate: &Candidate, mismatch: Mismatch) -> StepError {
    context.distrust_state();
    let trial = &mismatch.trial;
    let mut hints = workload::of(&trial.work).hints(trial, &candidate.built, context.limits);
    hints.extend(candidate.assumes.iter().copied().map(Hint::Assumes));
    StepError::Kernel(Outcome::Wrong {
        mismatch: Box::new(mismatch),
        hints,
    })
}
