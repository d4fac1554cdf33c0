//! Runs trials on one kernel in the simulator.

use crate::model::axes::Work;
use crate::model::program::assumption::Assumption;
use crate::model::program::buffers::{BufferName, Buffers, POISON};
use crate::model::program::checksum::Checksum;
use crate::model::program::finding::{Finding, GaveUp, Site};
use crate::model::program::memory::{KernelCall, Memory};
use crate::model::trial::Trial;
use crate::model::trial::mismatch::Mismatch;
use crate::plan::Plan;
use crate::simulate::Simulator;
use crate::simulate::dispatch::{Dispatch, Halt, Options};
use crate::workload;
use crate::workload::expected::{Expected, OutputBuffer};
use crate::workload::interface::{Kernel, Pass};

/// Steps of one lane: about a second of one core.
const PATIENCE: u64 = 500_000_000;
/// What all the trials of a module may take.
const BUDGET: u64 = 30 * PATIENCE;
/// A module takes up to this many times the steps before it is optimized.
const UNOPTIMIZED: u64 = 6;
const MAX_BYTES: u64 = 64 << 20;

/// Why a trial has no answer.
pub enum Stop {
    GaveUp(GaveUp),
    Stopped,
}

pub struct Fault {
    pub what: What,
    /// Where lanes that had stayed apart first took a subgroup operation.
    pub split: Option<Site>,
}

#[derive(thiserror::Error, Debug)]
pub enum What {
    #[error("there is {0}")]
    Found(Box<Finding>),
    #[error("the output is wrong at {0}")]
    Wrong(Box<Mismatch>),
}

/// A trial, with what every run of it shares.
pub struct Prepared {
    seed: u64,
    inputs: Vec<(BufferName, Vec<u8>)>,
    pub expected: Expected,
}

impl Prepared {
    pub fn new(trial: &Trial, seed: u64) -> Result<Self, Stop> {
        if trial.work.bytes() > MAX_BYTES {
            return Err(Stop::GaveUp(GaveUp::TooManyElements));
        }
        let workload = workload::of(&trial.work);
        let mut expected = workload.expected(trial, None);
        for output in &mut expected.outputs {
            output.elements.hold();
        }
        let inputs = workload.inputs(trial).into_iter().map(|it| it.elements);
        Ok(Self {
            seed,
            inputs: inputs.map(|it| (it.buffer.clone(), it.all())).collect(),
            expected,
        })
    }

    /// Each buffer is no longer than it has to be, so that an access past its end shows.
    fn memory(&self, mut buffers: Buffers) -> Memory {
        for (name, bytes) in &self.inputs {
            buffers = buffers.with(name.clone(), bytes.len() as u64);
        }
        for OutputBuffer { elements, room, .. } in &self.expected.outputs {
            buffers = buffers.with(elements.buffer.clone(), elements.bytes_of(*room));
        }
        let mut memory = Memory::new(&buffers, POISON);
        for (name, bytes) in &self.inputs {
            memory.write(name, bytes);
        }
        memory
    }
}

/// What the builds of one candidate have in common.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub work: &'a Work,
    /// Its pipelines are numbered from 0.
    pub kernel: &'a Kernel,
    pub trials: &'a [Trial],
    /// The elements of a tile, which a kernel may loop over.
    pub tile: u32,
    pub plan: &'a Plan,
}

pub struct Rig<'a> {
    task: Task<'a>,
    /// One for each pipeline.
    simulators: Vec<Simulator>,
    is_optimized: bool,
    /// Of the last output.
    pub checksum: Option<Checksum>,
}

fn allowance(steps: u64, is_optimized: bool) -> u64 {
    steps * if is_optimized { 1 } else { UNOPTIMIZED }
}

impl<'a> Rig<'a> {
    pub fn new(task: Task<'a>, modules: &[&[u32]], is_optimized: bool) -> Result<Self, Stop> {
        // The harness has a loop of its own, over the rounds.
        let rounds = task.trials.iter().map(|trial| trial.loops);
        let simulators = modules.iter().map(|module| {
            let options = Options {
                width: task.work.subgroup,
                patience: allowance(PATIENCE, is_optimized),
                longest_loop: (rounds.clone()).fold(task.tile.max(1024), u32::max),
                elements: 0,
                stop: task.plan.stop.clone(),
            };
            Simulator::new(module, options).map_err(Stop::GaveUp)
        });
        Ok(Self {
            task,
            simulators: simulators.collect::<Result<_, _>>()?,
            is_optimized,
            checksum: None,
        })
    }

    /// Each trial has its share, so that a kernel which is far too slow is refused at the first.
    fn budget_of(&self, trial: &Trial) -> u64 {
        let all: f64 = self.task.trials.iter().map(Trial::element_loops).sum();
        let share = (BUDGET as f64 * trial.element_loops() / all) as u64;
        allowance(share.max(2 * PATIENCE), self.is_optimized)
    }

    pub fn run(
        &mut self,
        prepared: &Prepared,
        assumed: &[Assumption],
    ) -> Result<Option<Fault>, Stop> {
        let mut split = None;
        let what = match self.find_mismatch(prepared, assumed, &mut split) {
            Ok(None) => return Ok(None),
            Ok(Some(mismatch)) => What::Wrong(Box::new(mismatch)),
            Err(Halt::Found(finding)) => What::Found(finding),
            Err(Halt::GaveUp(why)) => return Err(Stop::GaveUp(why)),
            Err(Halt::Stopped) => return Err(Stop::Stopped),
        };
        Ok(Some(Fault { what, split }))
    }

    fn find_mismatch(
        &mut self,
        prepared: &Prepared,
        assumed: &[Assumption],
        split: &mut Option<Site>,
    ) -> Result<Option<Mismatch>, Halt> {
        let Expected { trial, outputs, .. } = &prepared.expected;
        let Task {
            work, kernel, plan, ..
        } = self.task;
        let program = workload::of(work).program(kernel, trial, Pass::Checked, &plan.limits);
        let mut memory = prepared.memory(program.buffers);
        let budget = self.budget_of(trial);
        memory.run(
            &[program.setup, program.timed].concat(),
            &mut |call: KernelCall| {
                let simulator = &mut self.simulators[call.pipeline.0 as usize];
                let ran = simulator.dispatch(Dispatch {
                    groups: call.groups,
                    constants: call.constants,
                    buffers: call.buffers,
                    bindings: call.bindings,
                    assumed,
                    seed: prepared.seed,
                    budget,
                    ..Dispatch::default()
                });
                *split = split.take().or(simulator.first_split());
                ran.map(drop)
            },
        )?;
        let actual = outputs.iter().map(|it| memory.bytes(&it.elements.buffer));
        let actual: Vec<_> = actual.collect();
        let checksum = self.checksum.insert(Checksum::default());
        checksum.add(&actual[0][..outputs[0].elements.bytes() as usize]);
        Ok(prepared.expected.first_mismatch(&actual).map(|it| it.1))
    }
}
