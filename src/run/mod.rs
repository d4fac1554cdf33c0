//! The one runner behind `--headless`, the dashboard and `--capture`.

pub mod agenda;
mod bench;
mod bounds;
mod build;
mod ceilings;
mod checker;
mod checksum;
mod dispatcher;
pub mod driver;
mod dump;
mod entry;
mod figures;
mod frame;
mod groups;
mod neighbour;
pub mod offline;
pub mod outputs;
mod pipelines;
mod places;
mod probe;
pub mod recorder;
mod reference;
mod reproduce;
mod rerun;
pub mod saver;
mod schedules;
mod search;
mod shrink;
mod simulation;
mod situations;
pub mod tally;
#[cfg(test)]
mod tests;
mod timeline;
mod timing;
mod twin;
mod validate;
mod watch;
mod watchdog;
pub mod widths;

use anyhow::Result;

use crate::exec::{Executor, Fault};
use crate::model::case::Group;
use crate::model::device::Kind;
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::program::Program;
use crate::model::settings::{Mode, Settings};
use crate::results::file::Device;
use crate::shader::builder::{Build, Builder};
use crate::shader::toolchain::Toolchain;
use crate::stop::StopFlag;
use crate::workload::harness;
use agenda::Agenda;
use bench::Bench;
use dispatcher::Dispatcher;
use groups::Groups;
use recorder::{FinishedRun, Observer, Recorder};
use saver::Saver;

pub struct Runner {
    executor: Box<dyn Executor>,
    pub builder: Box<dyn Build>,
    /// With the widths that were counted.
    pub device: DeviceInfo,
    notices: Notices,
    stop: StopFlag,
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
        let agenda = self.plan(settings, mode)?;
        let tools = self.builder.tools();
        if let Some(saved) = &settings.from
            && saved.device != Device::of(&self.device).label()
        {
            self.notices
                .send(Notice::SavedElsewhere(saved.device.clone()));
        }
        let about = agenda.about(Some(&self.device), tools);
        let outputs = saver.outputs.clone();
        let mut recorder = Recorder::new(about, agenda.count_cases(), saver, observe);

        let dispatcher = Dispatcher::new(
            &mut *self.executor,
            settings.validation_layer,
            &self.notices,
        );
        let groups = Groups {
            bench: Bench::new(dispatcher, &*self.builder, &agenda),
            agenda: &agenda,
            device: &self.device,
            outputs: &outputs,
            notices: &self.notices,
            recorder: &mut recorder,
        };
        let ran = groups.run();
        self.executor.close();

        recorder.results.about.build = self.builder.finish_run();
        recorder.tally.layer_errors = self.notices.layer_errors() - self.past_layer_errors;
        self.past_layer_errors += recorder.tally.layer_errors;
        Ok(recorder.finish(ran))
    }

    /// Plans against the memory that is free now, and makes the buffers. A budget is an estimate,
    /// so if they don't fit after all, it plans against less.
    fn plan(&mut self, settings: &Settings, mode: Mode) -> Result<Agenda> {
        let mut limits = self.device.limits.clone();
        // A stop, or any fault but a lack of memory, comes again in a step that can answer for it.
        if let Ok(device) = self.executor.open() {
            limits.memory_budget = device.limits.memory_budget;
        }
        let mut too_large = None;
        loop {
            let agenda = Agenda::new(settings, mode, &limits, self.builder.tools(), &self.stop)?;
            if !agenda.groups.iter().any(Group::can_run) {
                // Where nothing fits, the run ends with the driver's own refusal.
                return Ok(too_large.unwrap_or(agenda));
            }
            let program = Program::of_buffers(harness::buffers(agenda.room()));
            let opened = self.executor.open();
            let made = opened.map(|_| self.executor.run(&[program], &mut drop));
            if !matches!(made, Ok(Err(Fault::OutOfMemory(_)))) {
                return Ok(agenda);
            }
            limits.memory_budget = agenda.room().bytes() / 4 * 3;
            too_large = Some(agenda);
        }
    }
}
