//! The one runner behind `--headless`, the dashboard and `--capture`.

mod batches;
mod build;
pub mod check;
pub mod driver;
mod frame;
pub mod offline;
pub mod recorder;
mod reproduce;
mod stages;
pub mod tally;
#[cfg(test)]
mod tests;

use anyhow::Result;

use crate::check::checker::Checker;
use crate::context::device::Context;
use crate::context::dispatcher::Dispatcher;
use crate::context::widths;
use crate::exec::{Executor, Fault};
use crate::model::case::Comparison;
use crate::model::device::Kind;
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::program::Program;
use crate::model::settings::{Mode, Settings};
use crate::output::saver::Saver;
use crate::plan::Plan;
use crate::results::file::Device;
use crate::shader::builder::{Build, Builder};
use crate::shader::toolchain::Toolchain;
use crate::stop::StopFlag;
use crate::timing::timer::Timer;
use recorder::{FinishedRun, Observer, Recorder};
use stages::Stages;

pub struct Runner {
    pub executor: Box<dyn Executor>,
    pub builder: Box<dyn Build>,
    /// With the widths that were counted.
    pub device: DeviceInfo,
    pub notices: Notices,
    pub stop: StopFlag,
    /// The validation layer's errors that earlier runs have answered for.
    past_layer_errors: u64,
}

impl Runner {
    /// Opens the device, finds the compilers, and counts the lanes.
    pub fn start(
        mut executor: Box<dyn Executor>,
        settings: &Settings,
        stop: &StopFlag,
        notices: &Notices,
    ) -> Result<Self> {
        let mut device = executor.open()?;
        if device.limits.kind == Kind::Cpu {
            notices.send(Notice::CpuDevice(device.id.name.clone()));
        }
        let builder = Builder::new(Toolchain::find(settings, stop, notices)?, settings, notices)?;
        device.limits.widths = widths::count(&mut *executor, &device, &builder, notices)?;
        Ok(Self {
            executor,
            builder: Box::new(builder),
            device,
            notices: notices.clone(),
            stop: stop.clone(),
            past_layer_errors: 0,
        })
    }

    /// An error here means that the run couldn't start. The device is closed after a run, so
    /// that an idle dashboard or a capture holds none of its memory.
    pub fn run<'a>(
        &mut self,
        settings: &Settings,
        mode: Mode,
        saver: &'a mut Saver,
        observe: Observer<'a>,
    ) -> Result<FinishedRun> {
        let plan = self.plan(settings, mode)?;
        let tools = self.builder.tools();
        if let Some(saved) = &settings.from
            && saved.device != Device::of(&self.device).label()
        {
            self.notices
                .send(Notice::SavedElsewhere(saved.device.clone()));
        }
        let outputs = saver.outputs.clone();
        let mut recorder = Recorder::new(&plan, Some(&self.device), tools, saver, observe);

        let heeds_layer = settings.validation_layer;
        let dispatcher = Dispatcher::new(&mut *self.executor, heeds_layer, &self.notices);
        let ran = batches::run(Stages {
            context: Context::new(dispatcher, &*self.builder, &plan),
            checker: Checker::default(),
            timer: Timer::new(plan.settings.seed()),
            device: &self.device,
            outputs: &outputs,
            recorder: &mut recorder,
            pipelines: Vec::new(),
        });
        self.executor.close();

        recorder.results.about.build = self.builder.finish_run();
        recorder.tally.layer_errors = self.notices.layer_errors() - self.past_layer_errors;
        self.past_layer_errors += recorder.tally.layer_errors;
        Ok(recorder.finish(ran))
    }

    /// Plans against the memory that is free now, and makes the buffers. A budget is an estimate,
    /// so if they don't fit after all, it plans against less.
    fn plan(&mut self, settings: &Settings, mode: Mode) -> Result<Plan> {
        let mut limits = self.device.limits.clone();
        // A stop, or any fault but a lack of memory, comes again in a step that can answer for it.
        if let Ok(device) = self.executor.open() {
            limits.memory_budget = device.limits.memory_budget;
        }
        let mut too_large = None;
        loop {
            let plan = Plan::new(settings, mode, &limits, self.builder.tools(), &self.stop)?;
            if !plan.comparisons.iter().any(Comparison::can_run) {
                // Where nothing fits, the run ends with the driver's own refusal.
                return Ok(too_large.unwrap_or(plan));
            }
            let program = Program::new(plan.buffers(), Vec::new());
            let opened = self.executor.open();
            let made = opened.map(|_| self.executor.run(&[program], &mut drop));
            if !matches!(made, Ok(Err(Fault::OutOfMemory(_)))) {
                return Ok(plan);
            }
            limits.memory_budget = plan.buffers().bytes() / 4 * 3;
            too_large = Some(plan);
        }
    }
}
