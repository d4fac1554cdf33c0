//! A run's buffers, and the steps that validating and timing both take on them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::agenda::Agenda;
use super::checksum::Trust;
use super::dispatcher::{Dispatcher, StepError, StepResult};
use super::neighbour::Sharing;
use super::reference::Reference;
use super::timeline::Purpose;
use super::twin::{self, Twin};
use crate::model::axes::Work;
use crate::model::axes::values::{Input, Op, Scope};
use crate::model::case::schedule::Schedule;
use crate::model::device::Quirk;
use crate::model::device::limits::Limits;
use crate::model::outcome::CaseError;
use crate::model::outcome::finished::FinishedCase;
use crate::model::program::build::Module;
use crate::model::program::readback::{Contents, Readback, Wanted};
use crate::model::program::{PipelineId, Program, Ran, Slot, Step};
use crate::model::settings::Settings;
use crate::model::trial::{POISON, Trial};
use crate::shader::builder::Build;
use crate::shader::job::{Defines, Job};
use crate::workload::harness::{self, HELPER_WORKGROUP, INPUT, OUTPUT, Room, STATE, SUMS};
use crate::workload::{self, Kernel};

pub struct Bench<'a> {
    pub dispatcher: Dispatcher<'a>,
    pub builder: &'a dyn Build,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    /// Those of the group in hand; None where they are calibrated.
    pub loops: Option<u32>,
    /// Those of the group in hand.
    pub pipelines: Vec<PipelineId>,
    pub rng: fastrand::Rng,
    pub reference: Reference,
    pub sharing: Sharing,
    pub checksum_kernel: Trust,
    room: Room,
    /// Where in the input and the output a kernel's elements start.
    offset: u64,
    /// The dispatcher's faults when the state was cleared, unless a wrong kernel has run since.
    cleared: Option<u32>,
    /// The harness's own kernels, by their label and defines.
    helpers: HashMap<(String, Defines), PipelineId>,
    /// The trial whose input was last loaded, and the dispatcher's faults at the time.
    loaded: Option<(Trial, u32)>,
    /// The modules that broke down in a check, each with the trial.
    broken: Vec<(Arc<[u32]>, Trial)>,
}

impl<'a> Bench<'a> {
    pub fn new(dispatcher: Dispatcher<'a>, builder: &'a dyn Build, agenda: &'a Agenda) -> Self {
        Self {
            dispatcher,
            builder,
            settings: &agenda.settings,
            limits: &agenda.limits,
            loops: None,
            pipelines: Vec::new(),
            rng: fastrand::Rng::with_seed(agenda.settings.seed()),
            offset: 0,
            room: agenda.room(),
            sharing: Sharing::default(),
            cleared: None,
            reference: Reference::default(),
            checksum_kernel: Trust::default(),
            helpers: HashMap::new(),
            loaded: None,
            broken: Vec::new(),
        }
    }

    pub fn trial(&self, work: &Work, loops: u32) -> Trial {
        Trial::plain(*work, harness::seed_word(self.settings.seed()), loops)
    }

    /// The tiles of a trial's output, and as many of the guard after it as the buffer has.
    pub fn guarded_tiles(&self, work: &Work) -> u32 {
        let fit = u32::try_from(self.room.output / work.tile_bytes()).unwrap_or(u32::MAX);
        work.tiles()
            + workload::of(work)
                .guard()
                .min(fit.saturating_sub(work.tiles()))
    }

    /// Zeroes the state of single passes, as a user does once after making its buffer.
    pub fn clear_state(&self) -> Option<Step> {
        (self.room.state > 0).then_some(Step::Fill {
            buffer: STATE,
            bytes: self.state_bytes(),
            word: 0,
        })
    }

    /// The size of the buffer that holds it.
    pub fn state_bytes(&self) -> u64 {
        self.room.state_bytes()
    }

    /// A wrong kernel may have left the state in any shape.
    pub fn distrust_state(&mut self) {
        self.cleared = None;
    }

    /// The most loops that calibration may choose for this work.
    pub fn max_loops_of(&self, work: &Work) -> u32 {
        match work.scope {
            // Its launch is part of what a user pays.
            Scope::Device => 1,
            _ => self.max_loops(),
        }
    }

    /// The most rounds that a kernel can loop through.
    pub fn max_loops(&self) -> u32 {
        if self.limits.has_quirk(Quirk::LoopsAreCutShort) {
            1 << 8
        } else {
            1 << 16
        }
    }

    pub fn program(&self, setup: Vec<Step>, timed: Vec<Step>) -> Program {
        Program {
            setup,
            timed,
            offsets: vec![self.offset; OUTPUT + 1],
            ..Program::of_buffers(harness::buffers(self.room))
        }
    }

    /// Has kernels work this far into the input and the output. Checks need it to be 0.
    pub fn move_to(&mut self, offset: u64) {
        self.offset = offset;
        self.loaded = None;
    }

    /// Reads more of what the last program left.
    pub fn read(&mut self, readback: Readback) -> StepResult<Contents> {
        let mut program = self.program(Vec::new(), Vec::new());
        program.readback = Some(readback);
        Ok(self.dispatcher.run(program, Purpose::Check)?.contents)
    }

    /// The count that the last compaction gave.
    pub fn read_count(&mut self) -> StepResult<u32> {
        let count = self.read(Readback {
            buffer: SUMS,
            range: 0..4,
            wanted: Wanted::Bytes,
        })?;
        Ok(count
            .bytes
            .first_chunk()
            .copied()
            .map_or(0, u32::from_le_bytes))
    }

    /// Describes the pipeline of a kernel that does this work.
    pub fn register(&mut self, name: &str, module: &Module, work: &Work) -> PipelineId {
        let size = self.limits.required_size(work.subgroup, work.workgroup);
        self.dispatcher
            .register(name, module, work.workgroup, size.unwrap_or_default())
    }

    /// The same for a case's kernel, which may have a schedule.
    pub fn register_scan(
        &mut self,
        name: &str,
        module: &Module,
        work: &Work,
        schedule: Option<Schedule>,
        twin: Twin,
    ) -> PipelineId {
        let module = Module {
            words: twin.words(
                &module.words,
                twin::drops_hooks(work, schedule, self.limits),
            ),
            ..module.clone()
        };
        self.register(name, &module, &work.scheduled(schedule))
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
        if trial.has_patterns() {
            return Ok(vec![write_input(workload.input(
                trial,
                0,
                trial.work.tiles(),
            ))]);
        }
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
        let faults = Some(self.dispatcher.faults());
        if let Some(clear) = self.clear_state().filter(|_| self.cleared != faults) {
            let program = self.program(vec![clear], Vec::new());
            self.dispatcher.run(program, Purpose::Input)?;
            self.cleared = faults;
        }
        let (mut programs, mut purposes): (Vec<_>, Vec<_>) = programs.into_iter().unzip();
        let input = input
            .filter(|trial| trial.work.input == Input::Buffer || trial.has_patterns())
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
        kernel: Kernel,
        trial: &Trial,
        readback: Option<Readback>,
    ) -> StepResult<Contents> {
        let program = self.check_program(kernel, trial, readback);
        let mut done = Vec::new();
        let ran = self.run_on(Some(trial), vec![(program, Purpose::Check)], &mut done);
        if ran.is_err() {
            let specs = self.dispatcher.specs(&[kernel.pipeline]);
            self.broken
                .extend(specs.into_iter().map(|spec| (spec.words, *trial)));
        }
        ran.map(|()| done.pop().unwrap_or_default().contents)
    }

    /// The same over any input, for a trial on patterns.
    pub fn execute_on(
        &mut self,
        input: &[u8],
        kernel: Kernel,
        trial: &Trial,
        readback: Option<Readback>,
    ) -> StepResult<Contents> {
        let mut program = self.check_program(kernel, trial, readback);
        program.setup.push(write_input(input.into()));
        self.loaded = None;
        let mut done = Vec::new();
        self.run_on(None, vec![(program, Purpose::Check)], &mut done)?;
        Ok(done.pop().unwrap_or_default().contents)
    }

    fn check_program(&self, kernel: Kernel, trial: &Trial, readback: Option<Readback>) -> Program {
        let steps = workload::of(&trial.work).check_steps(trial, kernel, self.limits);
        let tiles = self.guarded_tiles(&trial.work);
        let mut setup = vec![poison(OUTPUT, u64::from(tiles) * trial.work.tile_bytes())];
        setup.extend((trial.work.op == Op::Compact).then(|| poison(SUMS, 4)));
        Program {
            readback,
            ..self.program(setup, steps)
        }
    }

    /// The trial that a case failed. If it broke down outside a check, in its creation or while it
    /// was timed, that is the start of its own.
    pub fn failed_trial(&self, case: &FinishedCase) -> Trial {
        let drops_hooks = twin::drops_hooks(&case.work, case.facts.schedule, self.limits);
        let broken = self.broken.iter().find(|(words, trial)| {
            let (twin, module) = (Twin::for_trial(trial), case.facts.module.as_ref());
            module.is_some_and(|module| twin.words(&module.words, drops_hooks) == *words)
        });
        let known = case.outcome.trial().or(broken.map(|(_, trial)| trial));
        known.copied().unwrap_or_else(|| match case.work.scope {
            Scope::Device => self.trial(&case.work, 1),
            _ => self.trial(&case.work.prefix(1 << 20), case.facts.loops.max(1)),
        })
    }
}

pub fn output(wanted: Wanted, range: Range<u64>) -> Readback {
    Readback {
        buffer: OUTPUT,
        range,
        wanted,
    }
}

fn write_input(bytes: Vec<u8>) -> Step {
    Step::Write {
        buffer: INPUT,
        bytes,
    }
}

pub fn poison(buffer: Slot, bytes: u64) -> Step {
    Step::Fill {
        buffer,
        bytes,
        word: POISON,
    }
}
