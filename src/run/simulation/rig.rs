//! Runs trials on one module in the simulator.

use crate::model::axes::Work;
use crate::model::device::limits::Limits;
use crate::model::program::Step;
use crate::model::program::assumption::Assumption;
use crate::model::program::checksum::Checksum;
use crate::model::program::finding::{Finding, GaveUp, Site};
use crate::model::trial::{Mismatch, POISON, Trial};
use crate::simulate::Simulator;
use crate::simulate::dispatch::{Dispatch, Halt, Options};
use crate::stop::StopFlag;
use crate::workload::device::steps;
use crate::workload::harness::{OUTPUT, Room, SUMS};
use crate::workload::{self, Kernel};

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
    pub trial: Trial,
    seed: u64,
    input: Vec<u32>,
    expected: Vec<u8>,
    pub kept: Option<u32>,
}

impl Prepared {
    pub fn new(trial: &Trial, seed: u64) -> Result<Self, Stop> {
        if trial.work.bytes() > MAX_BYTES {
            return Err(Stop::GaveUp(GaveUp::TooManyElements));
        }
        let (workload, tiles) = (workload::of(&trial.work), trial.work.tiles());
        let expected = workload.expected(trial);
        Ok(Self {
            trial: *trial,
            seed,
            input: bytemuck::pod_collect_to_vec(&workload.input(trial, 0, tiles)),
            expected: expected.bytes(0, tiles),
            kept: expected.kept(),
        })
    }
}

/// What the modules of one case have in common.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub work: &'a Work,
    pub kernel: Kernel,
    pub trials: &'a [Trial],
    pub limits: &'a Limits,
    pub stop: &'a StopFlag,
}

pub struct Rig<'a> {
    plan: Plan<'a>,
    simulator: Simulator,
    is_optimized: bool,
    /// Of the last output.
    pub checksum: Option<Checksum>,
}

fn allowance(steps: u64, is_optimized: bool) -> u64 {
    steps * if is_optimized { 1 } else { UNOPTIMIZED }
}

impl<'a> Rig<'a> {
    pub fn new(plan: Plan<'a>, module: &[u32], is_optimized: bool) -> Result<Self, Stop> {
        // The harness has a loop of its own, over the rounds.
        let rounds = plan.trials.iter().map(|trial| trial.loops);
        let options = Options {
            width: plan.work.subgroup,
            patience: allowance(PATIENCE, is_optimized),
            longest_loop: rounds.fold(plan.work.tile_size().max(1024), u32::max),
            stop: plan.stop.clone(),
        };
        Ok(Self {
            plan,
            simulator: Simulator::new(module, options).map_err(Stop::GaveUp)?,
            is_optimized,
            checksum: None,
        })
    }

    /// Each trial has its share, so that a kernel which is far too slow is refused at the first.
    fn budget_of(&self, trial: &Trial) -> u64 {
        let all: f64 = self.plan.trials.iter().map(Trial::element_loops).sum();
        let share = (BUDGET as f64 * trial.element_loops() / all) as u64;
        allowance(share.max(2 * PATIENCE), self.is_optimized)
    }

    pub fn run(
        &mut self,
        prepared: &Prepared,
        assumed: &[Assumption],
    ) -> Result<Option<Fault>, Stop> {
        let what = match self.find_mismatch(prepared, assumed) {
            Ok(None) => return Ok(None),
            Ok(Some(mismatch)) => What::Wrong(Box::new(mismatch)),
            Err(Halt::Found(finding)) => What::Found(finding),
            Err(Halt::GaveUp(why)) => return Err(Stop::GaveUp(why)),
            Err(Halt::Stopped) => return Err(Stop::Stopped),
        };
        let split = self.simulator.first_split();
        Ok(Some(Fault { what, split }))
    }

    fn find_mismatch(
        &mut self,
        prepared: &Prepared,
        assumed: &[Assumption],
    ) -> Result<Option<Mismatch>, Halt> {
        let (trial, Plan { work, kernel, .. }) = (&prepared.trial, self.plan);
        let room = kernel.launch.map_or(Room::default(), |(schedule, _)| {
            steps::room(work, schedule, trial.work.elements)
        });
        let mut buffers = [
            prepared.input.clone(),
            vec![POISON; prepared.expected.len() / 4],
            vec![0; kernel.launch.map_or(1, |_| room.state_bytes() as usize / 4)],
            vec![POISON],
        ];
        let workload = workload::of(work);
        for step in workload.check_steps(trial, kernel, self.plan.limits) {
            if let Step::Dispatch {
                constants, groups, ..
            } = step
            {
                self.simulator.dispatch(Dispatch {
                    groups,
                    constants: &constants,
                    buffers: &mut buffers,
                    assumed,
                    seed: prepared.seed,
                    budget: self.budget_of(trial),
                })?;
            }
        }
        let actual: &[u8] = bytemuck::cast_slice(&buffers[OUTPUT]);
        let tiles = prepared.kept.unwrap_or(trial.work.tiles());
        let checksum = self.checksum.insert(Checksum::default());
        checksum.add(&actual[..tiles as usize * trial.work.tile_bytes() as usize]);
        let wrong_count = Mismatch::of_count(trial, prepared.kept, buffers[SUMS][0]);
        Ok(wrong_count.or_else(|| workload.first_mismatch(trial, 0, &prepared.expected, actual)))
    }
}
