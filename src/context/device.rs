//! A run's buffers on the device, and what they hold.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::dispatcher::Dispatcher;
use super::error::{StepError, StepResult};
use super::timeline::Purpose;
use crate::model::axes::Work;
use crate::model::device::limits::Limits;
use crate::model::outcome::CaseError;
use crate::model::outcome::notice::Notice;
use crate::model::program::buffers::Buffers;
use crate::model::program::build::{Module, Shader};
use crate::model::program::readback::{Contents, Readback};
use crate::model::program::{PipelineId, Program, Ran, Step};
use crate::model::trial::Trial;
use crate::plan::Plan;
use crate::shader::builder::Build;
use crate::shader::job::Job;
use crate::workload;
use crate::workload::contents::{InputBuffer, Loading};
use crate::workload::expected::OutputBuffer;
use crate::workload::harness::{self, HELPER_WORKGROUP, Helper, INPUT, OUTPUT};
use crate::workload::interface::{Kernel, Pass};

pub struct Context<'a> {
    pub dispatcher: Dispatcher<'a>,
    pub builder: &'a dyn Build,
    pub plan: &'a Plan,
    pub limits: &'a Limits,
    buffers: Buffers,
    /// Where in the input and the output a kernel's elements start.
    offset: u64,
    /// The dispatcher's faults when buffers were zeroed, unless a wrong kernel has run since.
    zeroed: Option<u32>,
    helpers: HashMap<Helper, PipelineId>,
    /// The trial whose inputs were last loaded, and the dispatcher's faults at the time.
    loaded: Option<(Trial, u32)>,
}

impl<'a> Context<'a> {
    pub fn new(dispatcher: Dispatcher<'a>, builder: &'a dyn Build, plan: &'a Plan) -> Self {
        Self {
            dispatcher,
            builder,
            plan,
            limits: &plan.limits,
            buffers: plan.buffers(),
            offset: 0,
            zeroed: None,
            helpers: HashMap::new(),
            loaded: None,
        }
    }

    /// Beside those of the plan.
    pub fn with_buffers(mut self, buffers: Buffers) -> Self {
        self.buffers = self.buffers.merged(buffers);
        self
    }

    pub fn notify(&self, notice: Notice) {
        self.dispatcher.notices.send(notice);
    }

    /// An output's room, and as much of its guard as its buffer has.
    pub fn guarded_length(&self, output: &OutputBuffer) -> u32 {
        let fit = self.buffers.bytes_of(&output.elements.buffer) / output.elements.bytes_of(1);
        let spare = fit.saturating_sub(output.room.into());
        output.room + spare.min(output.guard.into()) as u32
    }

    /// What a user does once, after making the buffers.
    pub fn zeroing_steps(&self) -> Vec<Step> {
        let zeroed = self.buffers.specs().iter().filter(|spec| spec.is_zeroed);
        zeroed.map(|it| Step::fill(&it.name, it.bytes, 0)).collect()
    }

    /// A wrong kernel may have left its state in any shape.
    pub fn distrust_state(&mut self) {
        self.zeroed = None;
    }

    /// Has kernels work this far into the input and the output. Checks need it to be 0.
    pub fn move_to(&mut self, offset: u64) {
        self.offset = offset;
        self.loaded = None;
    }

    /// The same, on the run's buffers.
    pub fn adopt(&self, program: Program) -> Program {
        Program {
            buffers: self.buffers.clone(),
            offsets: vec![(INPUT, self.offset), (OUTPUT, self.offset)],
            ..program
        }
    }

    pub fn program(&self, timed: Vec<Step>) -> Program {
        self.adopt(Program::new(Buffers::default(), timed))
    }

    pub fn program_of(&self, kernel: &Kernel, trial: &Trial, pass: Pass) -> Program {
        self.adopt(workload::of(&trial.work).program(kernel, trial, pass, self.limits))
    }

    /// Reads more of what the last program left.
    pub fn read(&mut self, readback: Readback) -> StepResult<Contents> {
        let mut program = self.program(Vec::new());
        program.readback = Some(readback);
        Ok(self.dispatcher.run(program, Purpose::Check)?.contents)
    }

    /// Describes a pipeline that must run at this width.
    pub fn register(&mut self, name: &str, shader: &Shader, subgroup: u32) -> PipelineId {
        let size = self.limits.required_size(subgroup, shader.workgroup);
        (self.dispatcher).register(name, shader, size.unwrap_or_default())
    }

    pub fn build_helper(&self, Helper(name, defines): &Helper) -> Result<Module> {
        let job = Job::helper(self.builder.tools().preferred(), name, defines);
        self.builder.build_helper(&job)
    }

    /// The pipeline of one that runs at any width.
    pub fn helper(&mut self, helper: &Helper) -> Result<PipelineId> {
        if let Some(&known) = self.helpers.get(helper) {
            return Ok(known);
        }
        let module = self.build_helper(helper)?;
        let pipeline =
            (self.dispatcher).register(helper.0, &Shader::new(module, HELPER_WORKGROUP), None);
        self.helpers.insert(helper.clone(), pipeline);
        Ok(pipeline)
    }

    pub fn loading_steps(&mut self, inputs: &[InputBuffer]) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for InputBuffer {
            elements, loading, ..
        } in inputs
        {
            let buffer = elements.buffer.clone();
            steps.push(match loading {
                Loading::Never => continue,
                Loading::ByHost => Step::Write {
                    buffer,
                    bytes: elements.all(),
                },
                Loading::ByKernel(helper, constants) => {
                    let mut bindings = harness::BINDINGS;
                    bindings[0] = buffer;
                    constants.dispatch_on(bindings, self.helper(helper)?, self.limits)
                }
            });
        }
        Ok(steps)
    }

    /// For a program that loads its own.
    pub fn forget_inputs(&mut self) {
        self.loaded = None;
    }

    /// Kernels check no bounds, so work that the plan made no room for must never reach the device.
    fn check_room(&self, work: &Work) -> Result<()> {
        let fits = self.offset + work.bytes() <= self.buffers.bytes_of(&OUTPUT);
        ensure!(fits, "{} has no buffers; this is a bug", work.id("all"));
        Ok(())
    }

    /// Runs programs on a trial's inputs, and adds to `done` what each gave. An error is that of
    /// the first program that added nothing.
    pub fn run_on(
        &mut self,
        trial: Option<&Trial>,
        programs: Vec<(Program, Purpose)>,
        done: &mut Vec<Ran>,
    ) -> StepResult<()> {
        trial.map_or(Ok(()), |trial| self.check_room(&trial.work))?;
        let faults = self.dispatcher.faults();
        if self.zeroed != Some(faults) {
            let mut program = self.program(Vec::new());
            program.setup = self.zeroing_steps();
            if !program.setup.is_empty() {
                self.dispatcher.run(program, Purpose::Input)?;
            }
            self.zeroed = Some(faults);
        }
        let (mut programs, mut purposes): (Vec<_>, Vec<_>) = programs.into_iter().unzip();
        let wanted = trial.map(|trial| (Trial { loops: 1, ..*trial }, faults));
        let loading = match wanted.filter(|_| wanted != self.loaded) {
            Some((trial, _)) => self.loading_steps(&workload::of(&trial.work).inputs(&trial))?,
            None => Vec::new(),
        };
        if loading.is_empty() {
            return self.dispatcher.run_all(&programs, &purposes, done);
        }
        programs.insert(0, self.program(loading));
        purposes.insert(0, Purpose::Input);
        let mut all = Vec::new();
        let ran = self.dispatcher.run_all(&programs, &purposes, &mut all);
        let is_loaded = !all.is_empty();
        self.loaded = wanted.filter(|_| is_loaded);
        done.extend(all.into_iter().skip(1));
        match ran {
            // The harness broke down, which is no verdict on the kernel.
            Err(StepError::Kernel(outcome)) if !is_loaded => {
                Err(StepError::kernel(CaseError::NoInput(Box::new(outcome))))
            }
            other => other,
        }
    }

    /// The same for one program.
    pub fn run(
        &mut self,
        trial: Option<&Trial>,
        program: Program,
        purpose: Purpose,
    ) -> StepResult<Ran> {
        let mut done = Vec::new();
        self.run_on(trial, vec![(program, purpose)], &mut done)?;
        Ok(done.pop().unwrap_or_default())
    }
}
