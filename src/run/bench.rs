//! A run's buffers, and the steps that validating and timing both take on them.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;

use super::agenda::Agenda;
use super::dispatcher::{Dispatcher, Purpose, StepError, StepResult};
use super::entry::{Candidate, Entry};
use crate::measure::Stopwatch;
use crate::measure::calibrate::Cost;
use crate::model::axes::Work;
use crate::model::device::Quirk;
use crate::model::limits::Limits;
use crate::model::outcome::CaseError;
use crate::model::program::{BufferSpec, Elapsed, PipelineId, Program, Step};
use crate::model::settings::Settings;
use crate::model::trial::{POISON, Trial};
use crate::model::unsupported::Unsupported;
use crate::model::values::Input;
use crate::shader::builder::Build;
use crate::shader::job::Defines;
use crate::workload;
use crate::workload::harness::{self, HELPER_WORKGROUP, OUTPUT};

pub struct Bench<'a> {
    pub dispatcher: Dispatcher<'a>,
    pub builder: &'a dyn Build,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub rng: fastrand::Rng,
    buffers: Vec<BufferSpec>,
    /// The kernels that fill the input, by their label and defines.
    fills: HashMap<(String, Defines), PipelineId>,
    /// The trial whose input was last loaded, and the dispatcher's faults at the time.
    loaded: Option<(Trial, u32)>,
}

impl<'a> Bench<'a> {
    pub fn new(dispatcher: Dispatcher<'a>, builder: &'a dyn Build, agenda: &'a Agenda) -> Self {
        let (mut input_bytes, mut output_bytes) = (0, 0);
        for group in &agenda.groups {
            if group.cases.iter().any(|case| case.support.is_ok()) {
                output_bytes = group.work.bytes().max(output_bytes);
                if group.work.input == Input::Buffer {
                    input_bytes = group.work.bytes().max(input_bytes);
                }
            }
        }
        Self {
            dispatcher,
            builder,
            settings: &agenda.settings,
            limits: &agenda.limits,
            rng: fastrand::Rng::with_seed(agenda.settings.seed()),
            buffers: harness::buffers(input_bytes, output_bytes),
            fills: HashMap::new(),
            loaded: None,
        }
    }

    pub fn trial(&self, work: &Work, loops: u32) -> Trial {
        Trial {
            work: *work,
            seed_word: harness::seed_word(self.settings.seed()),
            loops,
            edge: None,
        }
    }

    /// The most loops that calibration may choose.
    pub fn max_loops(&self) -> u32 {
        if self.limits.has_quirk(Quirk::LoopsAreCutShort) {
            1 << 8
        } else {
            1 << 16
        }
    }

    pub fn program(&self, setup: Vec<Step>, timed: Vec<Step>) -> Program {
        Program {
            buffers: self.buffers.clone(),
            setup,
            timed,
        }
    }

    pub fn run(
        &mut self,
        setup: Vec<Step>,
        timed: Vec<Step>,
        purpose: Purpose,
    ) -> StepResult<Elapsed> {
        self.dispatcher.run(&self.program(setup, timed), purpose)
    }

    /// The steps that fill the input buffer for a trial.
    pub fn input_steps(&mut self, trial: &Trial) -> Result<Vec<Step>> {
        let workload = workload::of(&trial.work);
        let job = workload.input_job(&trial.work, self.builder.tools().preferred());
        let key = (job.label.clone(), job.source.defines.clone());
        let fill = match self.fills.get(&key) {
            Some(&fill) => fill,
            None => {
                let module = self.builder.build_helper(&job)?;
                let fill = self
                    .dispatcher
                    .register(&job.label, &module, HELPER_WORKGROUP, None);
                self.fills.insert(key, fill);
                fill
            }
        };
        Ok(workload.input_steps(trial, fill, self.limits))
    }

    /// Fills the input buffer for a trial, unless it reads none or has been filled already.
    pub fn load(&mut self, trial: &Trial) -> StepResult<()> {
        let wanted = Some((Trial { loops: 1, ..*trial }, self.dispatcher.faults()));
        if trial.work.input == Input::Inline || self.loaded == wanted {
            return Ok(());
        }
        let steps = self.input_steps(trial)?;
        self.loaded = None;
        self.run(Vec::new(), steps, Purpose::Input)?;
        self.loaded = wanted;
        Ok(())
    }

    /// Runs a trial once, over a poisoned output.
    pub fn execute(&mut self, kernel: PipelineId, trial: &Trial) -> StepResult<()> {
        self.load(trial)?;
        let steps = workload::of(&trial.work).steps(trial, kernel, self.limits);
        self.run(poison(trial.work.bytes()), steps, Purpose::Check)?;
        Ok(())
    }

    /// A pipeline that doesn't run at the width that it was compiled for would write outside
    /// its tiles, so this comes before any scan.
    pub fn check_width(&mut self, work: &Work, kernel: PipelineId) -> StepResult<()> {
        let bytes = u64::from(work.workgroup) * 16;
        let probe = workload::of(work).lane_probe(&self.trial(work, 1), kernel, self.limits);
        self.run(poison(bytes), probe, Purpose::Probe)?;

        let mut lanes: Vec<u32> =
            bytemuck::pod_collect_to_vec(&self.dispatcher.read(OUTPUT, 0..bytes)?);
        lanes.retain(|&word| word != POISON);
        lanes.sort_unstable();
        let counts: Vec<_> = lanes.chunk_by(u32::eq).map(<[u32]>::len).collect();
        // A kernel that does nothing right must not pass for one of another width.
        if lanes.last().map(|&last| last as usize + 1) != Some(counts.len()) {
            return Err(StepError::kernel(CaseError::NoLanes));
        }
        if counts.len() != work.subgroup as usize {
            return Err(StepError::kernel(Unsupported::OtherWidth {
                runs: counts.len(),
                wanted: work.subgroup,
            }));
        }
        if counts.iter().any(|&count| count != counts[0]) {
            return Err(StepError::kernel(Unsupported::PartlyEmptySubgroups));
        }
        Ok(())
    }

    /// Finds each candidate's cost, and drops those that `--loops` would take near a watchdog.
    pub fn calibrate(&mut self, work: &Work, entries: &mut [Entry]) -> Result<()> {
        let loops = self.settings.loops;
        let most = loops.unwrap_or(self.max_loops());
        for entry in entries {
            entry.try_each(|candidate| {
                candidate.cost = Cost::measure(&mut self.watch(work, [&*candidate]), 0, most)?;
                candidate
                    .cost
                    .check_watchdog(loops.unwrap_or(1))
                    .map_err(StepError::kernel)
            })?;
        }
        Ok(())
    }

    /// A stopwatch whose kernels are these candidates, in order.
    pub fn watch<'w, 'c>(
        &'w mut self,
        work: &Work,
        candidates: impl IntoIterator<Item = &'c Candidate>,
    ) -> Watch<'w, 'a> {
        let (trial, limits) = (self.trial(work, 1), self.limits);
        let pipelines: Vec<_> = candidates
            .into_iter()
            .map(|candidate| candidate.pipeline)
            .collect();
        Watch::new(self, Some(trial), move |kernel, loops| {
            workload::of(&trial.work).steps(&Trial { loops, ..trial }, pipelines[kernel], limits)
        })
    }
}

fn poison(bytes: u64) -> Vec<Step> {
    vec![Step::Fill {
        buffer: OUTPUT,
        bytes,
        word: POISON,
    }]
}

/// Times kernels on the bench.
pub struct Watch<'w, 'a> {
    bench: &'w mut Bench<'a>,
    /// The trial whose input the kernels read.
    input: Option<Trial>,
    /// The steps of a kernel, at a loop count.
    steps: Box<dyn Fn(usize, u32) -> Vec<Step> + 'a>,
    origin: Instant,
    pub purpose: Purpose,
    /// The kernel that was timed last, and so the one to blame for an error.
    pub current: usize,
}

impl<'w, 'a> Watch<'w, 'a> {
    pub fn new(
        bench: &'w mut Bench<'a>,
        input: Option<Trial>,
        steps: impl Fn(usize, u32) -> Vec<Step> + 'a,
    ) -> Self {
        Self {
            bench,
            input,
            steps: Box::new(steps),
            origin: Instant::now(),
            purpose: Purpose::WarmUp,
            current: 0,
        }
    }
}

impl Stopwatch for Watch<'_, '_> {
    type Error = StepError;

    fn time(&mut self, kernel: usize, loops: u32) -> StepResult<Elapsed> {
        self.current = kernel;
        if let Some(trial) = &self.input {
            self.bench.load(trial)?;
        }
        self.bench
            .run(Vec::new(), (self.steps)(kernel, loops), self.purpose)
    }

    fn now_s(&self) -> f64 {
        self.origin.elapsed().as_secs_f64()
    }

    fn set_sampling(&mut self, sampling: bool) {
        self.purpose = if sampling {
            Purpose::Sample
        } else {
            Purpose::WarmUp
        };
    }
}
