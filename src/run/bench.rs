//! A run's buffers, and the steps that validating and timing both take on them.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;

use super::agenda::Agenda;
use super::checksum::Trust;
use super::dispatcher::{Dispatcher, StepError, StepResult};
use super::reference::Reference;
use super::timeline::Purpose;
use crate::model::axes::Work;
use crate::model::build::Module;
use crate::model::device::Quirk;
use crate::model::limits::Limits;
use crate::model::outcome::CaseError;
use crate::model::program::{BufferSpec, PipelineId, Program, Ran, Step};
use crate::model::readback::{Contents, Readback, Wanted};
use crate::model::settings::{Mode, Settings};
use crate::model::trial::{POISON, Trial};
use crate::model::unsupported::Unsupported;
use crate::model::values::Input;
use crate::shader::builder::Build;
use crate::shader::job::{Defines, Job};
use crate::workload;
use crate::workload::harness::{self, HELPER_WORKGROUP, OUTPUT};

pub struct Bench<'a> {
    pub dispatcher: Dispatcher<'a>,
    pub builder: &'a dyn Build,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub rng: fastrand::Rng,
    pub reference: Reference,
    pub checksum_kernel: Trust,
    buffers: Vec<BufferSpec>,
    /// The harness's own kernels, by their label and defines.
    helpers: HashMap<(String, Defines), PipelineId>,
    /// The trial whose input was last loaded, and the dispatcher's faults at the time.
    loaded: Option<(Trial, u32)>,
}

impl<'a> Bench<'a> {
    pub fn new(dispatcher: Dispatcher<'a>, builder: &'a dyn Build, agenda: &'a Agenda) -> Self {
        let (mut input_bytes, mut output_bytes) = (0, 0);
        for group in &agenda.groups {
            if group.cases.iter().any(|case| case.support.is_ok()) {
                let bytes = match agenda.mode {
                    Mode::Time => group.work.filling(agenda.limits.uncached_bytes()).bytes(),
                    _ => group.work.bytes(),
                };
                output_bytes = bytes.max(output_bytes);
                if group.work.input == Input::Buffer {
                    input_bytes = bytes.max(input_bytes);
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
            reference: Reference::default(),
            checksum_kernel: Trust::default(),
            helpers: HashMap::new(),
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
            readback: None,
        }
    }

    /// Reads more of what the last program left.
    pub fn read(&mut self, readback: Readback) -> StepResult<Contents> {
        let mut program = self.program(Vec::new(), Vec::new());
        program.readback = Some(readback);
        Ok(self.dispatcher.run(program, Purpose::Check)?.contents)
    }

    /// Describes the pipeline of a kernel that does this work.
    pub fn register(&mut self, name: &str, module: &Module, work: &Work) -> PipelineId {
        let size = self.limits.required_size(work.subgroup, work.workgroup);
        self.dispatcher
            .register(name, module, work.workgroup, size.unwrap_or_default())
    }

    /// One of the harness's own kernels, which runs at any subgroup size.
    pub fn helper(&mut self, job: &Job) -> Result<PipelineId> {
        let key = (job.label.clone(), job.source.defines.clone());
        if let Some(&known) = self.helpers.get(&key) {
            return Ok(known);
        }
        let module = self.builder.build_helper(job)?;
        let pipeline = self
            .dispatcher
            .register(&job.label, &module, HELPER_WORKGROUP, None);
        self.helpers.insert(key, pipeline);
        Ok(pipeline)
    }

    /// The steps that fill the input buffer for a trial.
    pub fn input_steps(&mut self, trial: &Trial) -> Result<Vec<Step>> {
        let workload = workload::of(&trial.work);
        let job = workload.input_job(&trial.work, self.builder.tools().preferred());
        Ok(workload.input_steps(trial, self.helper(&job)?, self.limits))
    }

    /// Runs programs on a trial's input, and adds to `done` what each gave. An error is that of
    /// the first program that added nothing.
    pub fn run_on(
        &mut self,
        input: Option<&Trial>,
        programs: Vec<(Program, Purpose)>,
        done: &mut Vec<Ran>,
    ) -> StepResult<()> {
        let (mut programs, mut purposes): (Vec<_>, Vec<_>) = programs.into_iter().unzip();
        let input = input
            .filter(|trial| trial.work.input == Input::Buffer)
            .map(|trial| (Trial { loops: 1, ..*trial }, self.dispatcher.faults()));
        let Some((trial, _)) = input.filter(|_| input != self.loaded) else {
            return self.dispatcher.run_all(&programs, &purposes, done);
        };
        let fill = self.input_steps(&trial)?;
        programs.insert(0, self.program(Vec::new(), fill));
        purposes.insert(0, Purpose::Input);
        let mut all = Vec::new();
        let ran = self.dispatcher.run_all(&programs, &purposes, &mut all);
        let is_filled = !all.is_empty();
        self.loaded = input.filter(|_| is_filled);
        done.extend(all.into_iter().skip(1));
        match ran {
            // The harness broke down, which is no verdict on the kernel.
            Err(StepError::Kernel(outcome)) if !is_filled => {
                Err(StepError::kernel(CaseError::NoInput(Box::new(outcome))))
            }
            other => other,
        }
    }

    /// Runs a trial once, over a poisoned output.
    pub fn execute(
        &mut self,
        kernel: PipelineId,
        trial: &Trial,
        readback: Option<Readback>,
    ) -> StepResult<Contents> {
        let steps = workload::of(&trial.work).steps(trial, kernel, self.limits);
        let mut program = self.program(poison(trial.work.bytes()), steps);
        program.readback = readback;
        let mut done = Vec::new();
        self.run_on(Some(trial), vec![(program, Purpose::Check)], &mut done)?;
        Ok(done.pop().unwrap_or_default().contents)
    }

    /// A pipeline that doesn't run at the width that it was compiled for would write outside
    /// its tiles, so this comes before any scan.
    pub fn check_width(&mut self, work: &Work, kernel: PipelineId) -> StepResult<()> {
        let bytes = u64::from(work.workgroup) * 16;
        let probe = workload::of(work).lane_probe(&self.trial(work, 1), kernel, self.limits);
        let mut program = self.program(poison(bytes), probe);
        program.readback = Some(output(Wanted::Bytes, 0..bytes));
        let ran = self.dispatcher.run(program, Purpose::Probe)?;

        let mut lanes: Vec<u32> = bytemuck::pod_collect_to_vec(&ran.contents.bytes);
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
}

pub fn output(wanted: Wanted, range: Range<u64>) -> Readback {
    Readback {
        buffer: OUTPUT,
        range,
        wanted,
    }
}

fn poison(bytes: u64) -> Vec<Step> {
    vec![Step::Fill {
        buffer: OUTPUT,
        bytes,
        word: POISON,
    }]
}
