//! Runs programs through an executor, and opens the device afresh after each fault.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::error::{StepError, StepResult};
use super::timeline::{Purpose, Timeline};
use crate::exec::{Executor, Fault};
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::outcome::{CaseError, Outcome};
use crate::model::program::build::Shader;
use crate::model::program::{PipelineId, PipelineReport, PipelineSpec, Program, Ran};
use crate::stop::Stopped;

/// How creating one pipeline went.
pub type Creation = Result<PipelineReport, Outcome>;

pub struct Dispatcher<'a> {
    executor: &'a mut dyn Executor,
    /// Whether an error from the validation layer ends the kernel in hand.
    heeds_layer: bool,
    pub notices: &'a Notices,
    specs: HashMap<PipelineId, PipelineSpec>,
    next_id: u32,
    is_open: bool,
    /// The pipelines that exist on the device as it is now.
    created: HashSet<PipelineId>,
    faults: u32,
    /// For traces: the pipeline whose output a readback gets.
    last_name: String,
    pub timeline: Timeline,
    filler: Option<Program>,
    /// Whether the device, as it is now, has been given the filler.
    has_filler: bool,
}

impl<'a> Dispatcher<'a> {
    pub fn new(executor: &'a mut dyn Executor, heeds_layer: bool, notices: &'a Notices) -> Self {
        Self {
            executor,
            heeds_layer,
            notices,
            specs: HashMap::new(),
            next_id: 0,
            is_open: false,
            created: HashSet::new(),
            faults: 0,
            last_name: String::new(),
            timeline: Timeline::default(),
            filler: None,
            has_filler: false,
        }
    }

    /// Buffers keep their contents only while this count stays the same.
    pub fn faults(&self) -> u32 {
        self.faults
    }

    /// Describes a pipeline. It is created when it is asked for or needed, and again after a
    /// fault.
    pub fn register(
        &mut self,
        name: &str,
        shader: &Shader,
        subgroup_size: Option<u32>,
    ) -> PipelineId {
        self.register_spec(PipelineSpec {
            id: PipelineId(0),
            name: name.to_owned(),
            words: Arc::clone(&shader.body.words),
            workgroup: shader.workgroup,
            is_robust: shader.is_robust,
            subgroup_size,
            layout: None,
        })
    }

    /// The same. It gives the spec an id of its own.
    pub fn register_spec(&mut self, spec: PipelineSpec) -> PipelineId {
        let id = PipelineId(self.next_id);
        self.next_id += 1;
        self.specs.insert(id, PipelineSpec { id, ..spec });
        id
    }

    pub fn specs(&self, ids: &[PipelineId]) -> Vec<PipelineSpec> {
        ids.iter()
            .filter_map(|id| self.specs.get(id))
            .cloned()
            .collect()
    }

    pub fn release(&mut self, ids: &[PipelineId]) {
        for id in ids {
            self.specs.remove(id);
            self.created.remove(id);
        }
        self.executor.destroy_pipelines(ids);
    }

    /// Destroys pipelines and creates them again in this order, which gives their code other addresses.
    /// NVIDIA's driver keeps one copy for all pipelines with the same code, so those go with them.
    /// One that is refused now says so when it is next needed.
    pub fn create_again(&mut self, ids: &[PipelineId]) -> Result<()> {
        let moved = self.specs(ids);
        let alike = self.specs.values().filter(|spec| {
            let shares_code = moved.iter().any(|other| other.words == spec.words);
            shares_code && self.created.contains(&spec.id) && !ids.contains(&spec.id)
        });
        let all: Vec<_> = ids.iter().copied().chain(alike.map(|it| it.id)).collect();
        self.created.retain(|id| !all.contains(id));
        self.executor.destroy_pipelines(&all);
        self.create(&all, &mut Vec::new())
    }

    /// Gives the device something to run between requests, here and after any fault.
    pub fn keep_busy(&mut self, filler: Option<Program>) {
        self.executor.keep_busy(None);
        (self.filler, self.has_filler) = (filler, false);
    }

    pub fn read_timestamp_period(&mut self) {
        self.executor.read_timestamp_period();
    }

    fn is_ready(&self, program: &Program) -> bool {
        let pipelines = program.pipelines();
        pipelines.iter().all(|id| self.created.contains(id))
    }

    /// Creates pipelines together, and adds to `done` how each went. After a fault they go one at a
    /// time, to show whose it was.
    pub fn create(&mut self, ids: &[PipelineId], done: &mut Vec<Creation>) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        match self.create_together(ids) {
            Ok(created) => done.extend(created),
            Err(error) if ids.len() == 1 => done.push(Err(error.outcome()?)),
            Err(error) => {
                let (outcome, first) = (error.outcome()?, done.len());
                for &id in ids {
                    self.create(&[id], done)?;
                }
                if done[first..].iter().all(Result::is_ok) {
                    self.notices.send(Notice::PipelinesRetried(outcome));
                }
            }
        }
        Ok(())
    }

    fn create_together(&mut self, ids: &[PipelineId]) -> StepResult<Vec<Creation>> {
        let specs = self.specs(ids);
        let created = self.call(|executor| executor.create_pipelines(&specs))?;
        let mut reports = Vec::new();
        for (spec, created) in specs.iter().zip(created) {
            if let Ok(report) = &created {
                self.created.insert(spec.id);
                tracing::info!(
                    case = spec.name,
                    kind = "pipeline creation",
                    thread = report.thread,
                    ns = report.creation_ns,
                    ago_ns = report.ago_ns
                );
            }
            reports.push(created.map_err(|call| CaseError::Refused(call).into()));
        }
        Ok(reports)
    }

    pub fn run(&mut self, program: Program, purpose: Purpose) -> StepResult<Ran> {
        let mut ran = Vec::new();
        self.run_all(&[program], &[purpose], &mut ran)?;
        Ok(ran.pop().unwrap_or_default())
    }

    /// Runs programs, each for its purpose, and adds to `done` what each gave. An error is that
    /// of the first program that added nothing.
    pub fn run_all(
        &mut self,
        programs: &[Program],
        purposes: &[Purpose],
        done: &mut Vec<Ran>,
    ) -> StepResult<()> {
        self.timeline.flush();
        let filler = self.filler.as_ref();
        if !self.has_filler && filler.is_some_and(|filler| self.is_ready(filler)) {
            self.executor.keep_busy(filler);
            self.has_filler = true;
        }
        if programs.iter().all(|program| self.is_ready(program)) && !self.heeds_layer {
            return self.run_together(programs, purposes, done);
        }
        // One at a time, since the layer's errors and a pipeline's must find their program.
        for (index, program) in programs.iter().enumerate() {
            for id in program.pipelines() {
                if !self.created.contains(&id)
                    && let Some(Err(outcome)) = self.create_together(&[id])?.pop()
                {
                    return Err(StepError::Kernel(outcome));
                }
            }
            let mut ran = Vec::new();
            self.run_together(&programs[index..=index], &purposes[index..=index], &mut ran)?;
            done.extend(ran);
        }
        Ok(())
    }

    fn run_together(
        &mut self,
        programs: &[Program],
        purposes: &[Purpose],
        done: &mut Vec<Ran>,
    ) -> StepResult<()> {
        let (mut programs, mut names) = (programs.to_vec(), Vec::new());
        for (program, &purpose) in programs.iter_mut().zip(purposes) {
            if !program.timed.is_empty() {
                let spec = program
                    .pipelines()
                    .first()
                    .and_then(|id| self.specs.get(id));
                self.last_name = spec.map_or("copy", |spec| &spec.name).to_owned();
                program.label = purpose.label(&self.last_name);
            }
            names.push((purpose, self.last_name.clone()));
        }
        let mut described = programs.iter().zip(names);
        let mut timeline = std::mem::take(&mut self.timeline);
        let ran = self.call(|executor| {
            executor.run(&programs, &mut |ran| {
                if let Some((program, (purpose, name))) = described.next() {
                    timeline.add(program, purpose, &name, &ran);
                }
                done.push(ran);
            })
        });
        self.timeline = timeline;
        ran
    }

    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut dyn Executor) -> Result<T, Fault>,
    ) -> StepResult<T> {
        if !self.is_open {
            self.executor.open()?;
            self.is_open = true;
            // What the layer says of opening a device is no kernel's doing.
            self.executor.take_layer_error();
        }
        let result = call(self.executor);
        match (result, self.executor.take_layer_error()) {
            (Ok(_), Some(message)) if self.heeds_layer => {
                Err(StepError::kernel(CaseError::Layer(message)))
            }
            (Ok(value), _) => Ok(value),
            (Err(fault), _) => {
                (self.is_open, self.has_filler) = (false, false);
                self.created.clear();
                self.faults += 1;
                Err(match fault {
                    Fault::Crashed(crash) => StepError::kernel(crash),
                    Fault::Hung(timeout) => StepError::kernel(Outcome::Hung(timeout)),
                    Fault::Refused(call) => StepError::kernel(CaseError::Refused(call)),
                    Fault::OutOfMemory(what) => StepError::Fatal(anyhow!(what)),
                    Fault::Stopped => StepError::Fatal(Stopped.into()),
                })
            }
        }
    }
}
