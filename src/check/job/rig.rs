//! Runs a whole job in the simulator, at one width.

use std::fmt;

use anyhow::Result;

use super::outputs::{Contents, Outputs};
use crate::job::Job;
use crate::job::asked::keys::MAX_STEPS;
use crate::job::buffer::{Buffer, Use};
use crate::model::program::assumption::Assumption;
use crate::model::program::finding::{Finding, Site};
use crate::model::program::memory::{KernelCall, Memory};
use crate::model::program::{PipelineId, Step};
use crate::simulate::Simulator;
use crate::simulate::dispatch::{Dispatch, Halt, Interleaving, Options};
use crate::simulate::watched::{Marks, Watched};
use crate::stop::{StopFlag, Stopped};

/// Steps of one lane: about two seconds of one core.
const PATIENCE: u64 = 1_000_000_000;
/// A loop may always have so many passes.
const LONGEST_LOOP: u32 = 1 << 16;

/// One way for a job to run.
#[derive(Clone)]
pub struct Way {
    pub width: u32,
    pub interleaving: Interleaving,
    /// These hold. For each of the others, the simulator goes the other way.
    pub assumed: Vec<Assumption>,
}

impl Way {
    pub fn assuming(&self, more: &[Assumption]) -> Self {
        Self {
            assumed: [&self.assumed, more].concat(),
            ..self.clone()
        }
    }
}

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {} lanes in {} order", self.width, self.interleaving)
    }
}

/// An invocation of the dispatch at this place.
pub type Actor = (usize, Site);

#[derive(Default)]
pub struct Ended {
    pub outputs: Outputs,
    /// Whether it read the zeros of a buffer that has a random start too.
    pub has_read_zeros: bool,
    /// The last to write the byte that was followed.
    pub writer: Option<Actor>,
    /// Where lanes that had stayed apart first took a subgroup operation.
    pub split: Option<Actor>,
}

pub struct Found {
    pub dispatch: usize,
    pub finding: Box<Finding>,
    pub split: Option<Actor>,
}

pub struct Rig<'a> {
    job: &'a Job,
    /// At the place of the first dispatch of each shader.
    simulators: Vec<Option<Simulator>>,
    seed: u64,
    /// Whether the buffers that have a random start get that.
    pub is_randomized: bool,
    pub runs: u32,
}

impl<'a> Rig<'a> {
    pub fn new(job: &'a Job, width: u32, seed: u64, stop: &StopFlag) -> Result<Self> {
        let elements = job.buffers.iter().map(|it| it.elements as u32);
        let elements = elements.max().unwrap_or(0);
        let mut simulators = Vec::new();
        for (place, dispatch) in job.dispatches.iter().enumerate() {
            let options = Options {
                width,
                patience: PATIENCE,
                longest_loop: LONGEST_LOOP,
                elements,
                stop: stop.clone(),
            };
            let simulator = (job.first_alike(place) == place)
                .then(|| Simulator::new(&dispatch.shader.whole.words, options));
            simulators.push(
                simulator
                    .transpose()
                    .map_err(|why| dispatch.place.give_up(&why))?,
            );
        }
        Ok(Self {
            job,
            simulators,
            seed,
            is_randomized: false,
            runs: 0,
        })
    }

    pub fn waits_for_later(&self) -> bool {
        self.simulators
            .iter()
            .flatten()
            .any(Simulator::waits_for_later)
    }

    /// `followed` is a buffer's place, and a byte in it.
    pub fn run(
        &mut self,
        way: &Way,
        followed: Option<(usize, u64)>,
    ) -> Result<Result<Ended, Found>> {
        let job = self.job;
        self.runs += 1;
        let mut watched: Vec<_> = job.buffers.iter().map(watch).collect();
        if let Some((buffer, byte)) = followed {
            watched[buffer].followed = Some(byte as usize);
        }
        let pipelines: Vec<_> = (0..job.dispatches.len() as u32).map(PipelineId).collect();
        let mut steps = job.setup();
        for buffer in job.buffers.iter().filter(|_| self.is_randomized) {
            steps.extend(buffer.random_start.as_deref().map(|words| Step::Write {
                buffer: buffer.name_in_program(),
                bytes: bytemuck::cast_slice(words).into(),
            }));
        }
        steps.extend(job.steps(&pipelines));
        let mut memory = Memory::new(&job.program_buffers(), 0);
        let (mut ended, mut budget) = (Ended::default(), MAX_STEPS);
        let ran = memory.run(&steps, &mut |call: KernelCall| {
            let place = call.pipeline.0 as usize;
            let Some(simulator) = &mut self.simulators[job.first_alike(place)] else {
                return Ok(());
            };
            for (watched, buffer) in watched.iter_mut().zip(&job.buffers) {
                watched.is_result = buffer.is_result && is_others_to_write(&buffer.used, place);
            }
            let work = simulator.dispatch(Dispatch {
                groups: call.groups,
                constants: call.constants,
                buffers: call.buffers,
                watched: &mut watched,
                bindings: call.bindings,
                assumed: &way.assumed,
                interleaving: way.interleaving,
                seed: seed_of(self.seed, way, place),
                budget,
            });
            let own = |site| (place, site);
            ended.split = ended.split.take().or(simulator.first_split().map(own));
            let writer = watched.iter_mut().find_map(|it| it.writer.take());
            ended.writer = writer.map(own).or(ended.writer.take());
            budget = budget.saturating_sub(work.map_err(|halt| (place, halt))?);
            Ok(())
        });
        match ran {
            Ok(()) => {}
            Err((dispatch, Halt::Found(finding))) => {
                return Ok(Err(Found {
                    dispatch,
                    finding,
                    split: ended.split,
                }));
            }
            Err((dispatch, Halt::GaveUp(why))) => {
                return Err(job.dispatches[dispatch].place.give_up(&why));
            }
            Err((_, Halt::Stopped)) => return Err(Stopped.into()),
        }
        for ((buffer, words), watched) in job.buffers.iter().zip(memory.into_words()).zip(watched) {
            ended.has_read_zeros |= watched.is_input && buffer.random_start.is_some();
            let contents = Contents {
                words,
                marks: watched.marks,
            };
            ended.outputs.push(
                Some(contents)
                    .filter(|_| buffer.is_written())
                    .unwrap_or_default(),
            );
        }
        Ok(Ok(ended))
    }
}

/// Whether an earlier dispatch stores to a buffer, or only a later one writes it. One that is first
/// written by this dispatch, or only by atomics, is taken to be cleared.
fn is_others_to_write(used: &Use, dispatch: usize) -> bool {
    used.first_store.is_some_and(|it| it < dispatch) || used.first_write > Some(dispatch)
}

/// One more than a multiple of 3, for which the first workgroup's subgroups are shuffled.
fn seed_of(seed: u64, way: &Way, dispatch: usize) -> u64 {
    let mut rng = fastrand::Rng::with_seed(seed);
    let own = (dispatch as u64) << 16 | u64::from(way.width) << 8 | way.interleaving as u64;
    (u64::from(rng.u32(..)) + own) * 3 + 1
}

fn watch(buffer: &Buffer) -> Watched {
    Watched {
        name: buffer.name.clone(),
        header: buffer.view.header,
        stride: buffer.view.stride,
        marks: Marks::new(buffer.start.len()),
        ..Watched::default()
    }
}
