//! Looks for the smallest input on which a wrong kernel is still wrong.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::checker;
use crate::context::device::Context;
use crate::context::error::StepResult;
use crate::context::timeline::Purpose;
use crate::model::axes::{Axis, Work};
use crate::model::program::Step;
use crate::model::trial::mismatch::Mismatch;
use crate::model::trial::{Trial, Values};
use crate::workload;
use crate::workload::contents::{Elements, InputBuffer};
use crate::workload::expected::Expected;
use crate::workload::interface::Kernel;

const PATIENCE: Duration = Duration::from_secs(5);
/// The longest input that the host edits and sends.
const MAX_EDITED_BYTES: u64 = 4 << 20;

/// A trial's inputs, and what comes of them.
pub struct Sample {
    pub inputs: Vec<InputBuffer>,
    pub expected: Expected,
    /// None unless the device was seen to get it wrong.
    pub seen: Option<Seen>,
}

pub struct Seen {
    pub outputs: Vec<Vec<u8>>,
    /// The first wrong element, and the place of its output.
    pub mismatch: Mismatch,
    pub place: usize,
}

impl Sample {
    /// What a trial should give, with no device.
    pub fn unseen(trial: &Trial) -> Self {
        let workload = workload::of(&trial.work);
        Self {
            inputs: workload.inputs(trial),
            expected: workload.expected(trial, None),
            seen: None,
        }
    }

    fn edited(&self, input: Vec<u8>) -> Self {
        let Elements {
            buffer, element, ..
        } = &self.inputs[0].elements;
        let mut trial = self.expected.trial;
        trial.values = Values::Edited;
        trial.work.elements = (input.len() / element.bytes()) as u32;
        let workload = workload::of(&trial.work);
        let expected = workload.expected(&trial, Some(&input));
        let mut inputs = workload.inputs(&trial);
        inputs[0].elements = Elements::held(buffer.clone(), *element, input);
        Self {
            inputs,
            expected,
            seen: None,
        }
    }
}

struct Shrinker<'s, 'a> {
    context: &'s mut Context<'a>,
    kernel: &'s Kernel,
    /// The smallest so far that fails.
    best: Sample,
    /// Brought forward if the kernel breaks down.
    deadline: Instant,
}

/// If the trial doesn't fail a second time, it is given as it was, with nothing seen.
pub fn shrink(context: &mut Context, kernel: &Kernel, mismatch: &Mismatch) -> Result<Sample> {
    let mut trial = mismatch.trial;
    trial.work = trial.work.prefix(mismatch.shown_by);
    let mut shrinker = Shrinker {
        context,
        kernel,
        best: Sample::unseen(&trial),
        deadline: Instant::now() + PATIENCE,
    };
    if shrinker.keep_if_wrong(Sample::unseen(&trial))? {
        shrinker.shorten()?;
        let best = &shrinker.best;
        // An edited input is compared exactly.
        let can_edit = best.expected.trial.loops == 1 && !trial.rounds();
        if can_edit && best.inputs[0].elements.bytes() <= MAX_EDITED_BYTES {
            shrinker.drop_first_workgroups()?;
            shrinker.simplify()?;
        }
    }
    Ok(shrinker.best)
}

/// The elements of a workgroup, where a length is a whole number of those.
fn independent_part(work: &Work) -> Option<u32> {
    let has_any_length = workload::of(work).outline().has(Axis::Size);
    (!has_any_length).then(|| work.elements.min(work.group_size()))
}

impl Shrinker<'_, '_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Fewer rounds, and then fewer elements.
    fn shorten(&mut self) -> Result<()> {
        let trial = self.best.expected.trial;
        self.least(trial.loops, |loops| Trial { loops, ..trial })?;
        let trial = self.best.expected.trial;
        let unit = independent_part(&trial.work).unwrap_or(1);
        self.least(trial.work.elements / unit, |units| {
            let mut shorter = trial;
            shorter.work.elements = units * unit;
            shorter
        })
    }

    /// Doubles a count until its trial fails, as that of `failing` does, and then bisects.
    fn least(&mut self, mut failing: u32, trial_of: impl Fn(u32) -> Trial) -> Result<()> {
        let mut passing = 0;
        while failing > passing + 1 && self.has_time() {
            let count = (2 * passing).clamp(1, passing.midpoint(failing));
            if self.keep_if_wrong(Sample::unseen(&trial_of(count)))? {
                failing = count;
            } else {
                passing = count;
            }
        }
        Ok(())
    }

    /// The last workgroup may well fail by itself.
    fn drop_first_workgroups(&mut self) -> Result<()> {
        let input = &self.best.inputs[0].elements;
        if let Some(part) = independent_part(&self.best.expected.trial.work) {
            let last = (input.part)(input.length - part..input.length);
            self.keep_if_wrong(self.best.edited(last))?;
        }
        Ok(())
    }

    /// Turns ever shorter runs of elements into the plainest, and then each that is left into the next.
    fn simplify(&mut self) -> Result<()> {
        let InputBuffer {
            elements, plainest, ..
        } = &self.best.inputs[0];
        let plainest = plainest.clone();
        let mut length = elements.length.next_power_of_two();
        for count in 1..=plainest.len() {
            while length > 1 {
                self.replace_runs(length, &plainest[..count])?;
                length /= 2;
            }
            self.replace_runs(1, &plainest[..count])?;
        }
        Ok(())
    }

    /// Tries the last of the plain elements in place of each run that holds any other.
    fn replace_runs(&mut self, length: u32, plain: &[Vec<u8>]) -> Result<()> {
        let mut input = self.best.inputs[0].elements.all();
        let value = &plain[plain.len() - 1];
        let run_bytes = length as usize * value.len();
        for start in (0..input.len()).step_by(run_bytes) {
            let run = start..input.len().min(start + run_bytes);
            let mut elements = input[run.clone()].chunks(value.len());
            if elements.all(|it| plain.iter().any(|plain| plain == it)) || !self.has_time() {
                continue;
            }
            let mut edited = input.clone();
            edited[run.clone()].copy_from_slice(&value.repeat(run.len() / value.len()));
            if self.keep_if_wrong(self.best.edited(edited.clone()))? {
                input = edited;
            }
        }
        Ok(())
    }

    fn keep_if_wrong(&mut self, mut sample: Sample) -> Result<bool> {
        self.context.distrust_state();
        match self.run(&sample) {
            Ok(seen) => sample.seen = seen,
            Err(error) => {
                error.outcome()?;
                self.deadline = Instant::now();
            }
        }
        self.context.distrust_state();
        let is_wrong = sample.seen.is_some();
        if is_wrong {
            self.best = sample;
        }
        Ok(is_wrong)
    }

    fn run(
        &mut self,
        Sample {
            inputs, expected, ..
        }: &Sample,
    ) -> StepResult<Option<Seen>> {
        let context = &mut *self.context;
        let mut program = checker::program(context, self.kernel, expected);
        let loading = context.loading_steps(inputs)?;
        program
            .setup
            .splice(..0, loading.into_iter().chain([Step::Barrier]));
        context.forget_inputs();
        context.run(None, program, Purpose::Check)?;
        let mut outputs = Vec::new();
        for output in &expected.outputs {
            let whole = 0..context.guarded_length(output);
            outputs.push(checker::fetch(context, output, &whole)?);
        }
        let found = expected.first_mismatch(&outputs);
        Ok(found.map(|(place, mismatch)| Seen {
            outputs,
            mismatch,
            place,
        }))
    }
}
