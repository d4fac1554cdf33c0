//! `check`: a user's own shader or job, in the simulator and then on the device.

mod device;
mod files;
mod support;
mod timing;

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};

use crate::check::job::findings::expectation;
use crate::check::job::{Simulated, simulate};
use crate::context::device::Context;
use crate::context::dispatcher::Dispatcher;
use crate::context::widths;
use crate::error::Exit;
use crate::exec::Executor;
use crate::job::Job;
use crate::job::asked::keys::Fill;
use crate::job::asked::request::Request;
use crate::model::device::Kind;
use crate::model::device::info::DeviceInfo;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::Status;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::settings::{Mode, Settings};
use crate::plan::Plan;
use crate::results::check::{BufferRecord, COMMAND, DispatchRecord, Report};
use crate::results::file::Device;
use crate::shader::builder::{Build, Builder};
use crate::shader::includes::FileRead;
use crate::shader::toolchain::Toolchain;
use crate::shader::whole::Compilation;
use crate::stop::{StopFlag, Stopped};
use device::{DeviceRun, OnDevice};

/// For each of the things that are timed, unless `--max-time` says otherwise.
const SAMPLING_S: f64 = 0.5;

pub struct Check<'a> {
    pub request: &'a Request,
    pub settings: &'a Settings,
    pub executor: &'a mut dyn Executor,
    pub stop: &'a StopFlag,
    pub notices: &'a Notices,
    /// Is told how many of so many stages are done, and what the next is.
    pub progress: &'a dyn Fn(usize, usize, &str),
    /// The files that were looked for, whether or not the check came to its end.
    pub reads: &'a mut BTreeSet<FileRead>,
}

pub struct Checked {
    pub report: Report,
    /// What the machine couldn't do of what was asked.
    pub error: Option<anyhow::Error>,
    job: Job,
    simulated: Simulated,
    device: Option<(DeviceInfo, OnDevice)>,
}

impl Checked {
    pub fn exit(self) -> Result<Exit> {
        match (self.report.status, self.error) {
            (Status::Fail, _) => Ok(Exit::Wrong),
            (_, Some(error)) => Err(error),
            _ => Ok(Exit::Success),
        }
    }
}

impl Check<'_> {
    pub fn run(mut self) -> Result<Checked> {
        let settings = self.settings;
        crate::shader::user::check_include_folders(settings)?;
        (self.progress)(0, 3, "compiling");
        let builder = Builder::new(
            Toolchain::find(settings, self.stop, self.notices)?,
            settings,
            self.notices,
        )?;
        let compilation = Compilation {
            toolchain: &builder.toolchain,
            settings,
            reads: self.reads,
        };
        let job = Job::load(self.request, compilation)?;
        (self.progress)(1, 3, "simulating");
        let simulated = simulate(&job, settings, self.stop)?;

        let mut report = self.report(&job, &simulated);
        let (mut device, mut error) = (None, None);
        let ran = self.run_on_device(&job, &simulated, &builder);
        self.executor.close();
        builder.finish_run();
        match ran {
            Ok(Ok((info, on_device))) => {
                report.device = Some(Device::of(&info));
                report.device_widths.clone_from(&on_device.widths);
                report.findings.clone_from(&on_device.findings);
                report.times.clone_from(&on_device.times);
                device = Some((info, on_device));
            }
            Ok(Err(why)) => {
                let was_asked =
                    self.request.time || settings.device.is_some() && !self.request.no_device;
                error = was_asked.then(|| anyhow!("no device ran it: {why}"));
                report.not_run = Some(why);
            }
            Err(cause) if cause.is::<Stopped>() => return Err(cause),
            Err(cause) => {
                report.not_run = Some(format!("{cause:#}"));
                error = Some(cause);
            }
        }
        report.status = match (&report.findings[..], &error) {
            ([_, ..], _) => Status::Fail,
            (_, Some(_)) => Status::Skipped,
            _ => Status::Pass,
        };
        Ok(Checked {
            report,
            error,
            job,
            simulated,
            device,
        })
    }

    /// The inner error is why it wasn't sent there.
    fn run_on_device(
        &mut self,
        job: &Job,
        simulated: &Simulated,
        builder: &Builder,
    ) -> Result<Result<(DeviceInfo, OnDevice), String>> {
        let (request, settings) = (self.request, self.settings);
        let reference = match &simulated.reference {
            _ if request.no_device => return Ok(Err("--no-device was given".into())),
            Some((outputs, _)) if simulated.findings.is_empty() => outputs,
            _ => {
                return Ok(Err(
                    "only what is clean in the simulator is sent to one".into()
                ));
            }
        };
        (self.progress)(2, 3, "running on the device");
        let mut info = match self.executor.open() {
            Ok(info) => info,
            Err(error) if Exit::of(&error) != Exit::Machine => return Err(error),
            Err(error) => return Ok(Err(format!("{error:#}"))),
        };
        info.limits.widths = widths::count(self.executor, &info, builder, self.notices)?;
        let modules = device::modules(job, &builder.toolchain, request.time)?;
        let widths = match support::widths(job, &modules, &info.limits, &simulated.widths) {
            Ok(_) if request.time && !info.limits.timestamps => {
                return Ok(Err(Unsupported::NoTimestamps.to_string()));
            }
            Ok(widths) => widths,
            Err(why) => return Ok(Err(why)),
        };
        if request.time && info.limits.kind == Kind::Cpu {
            self.notices.send(Notice::CpuDevice(info.id.name.clone()));
        }

        let plan = Plan {
            settings: settings.clone(),
            mode: Mode::Validate,
            limits: info.limits.clone(),
            kernels: Vec::new(),
            comparisons: Vec::new(),
            stop: self.stop.clone(),
        };
        let mut buffers = job.program_buffers();
        if request.time {
            buffers = buffers.merged(timing::buffers(job));
        }
        let dispatcher = Dispatcher::new(self.executor, settings.validation_layer, self.notices);
        let run = DeviceRun {
            context: &mut Context::new(dispatcher, builder, &plan).with_buffers(buffers),
            job,
            modules: &modules,
            reference,
            limit_s: request
                .time
                .then(|| settings.max_time.unwrap_or(SAMPLING_S)),
        };
        let on_device = run.run(&widths, settings.seed())?;
        Ok(Ok((info, on_device)))
    }

    fn report(&self, job: &Job, simulated: &Simulated) -> Report {
        let dispatches = job.dispatches.iter().map(|it| DispatchRecord {
            shader: it.shader.path.display().to_string(),
            entry: it.shader.whole.entry_point.clone(),
            compiler: it.shader.whole.origin.to_string(),
            groups: it.groups,
            workgroup: it.shader.interface.size,
        });
        let written = simulated.reference.as_ref().map(|(_, written)| written);
        let buffers = job
            .buffers
            .iter()
            .enumerate()
            .map(|(place, it)| BufferRecord {
                name: it.name.clone(),
                elements: it.elements,
                element_bytes: it.view.stride,
                fill: match &it.fill {
                    Fill::Zero => "zeros".into(),
                    Fill::Random => "random".into(),
                    Fill::Index => "indices".into(),
                    Fill::File(path) => path.display().to_string(),
                },
                expect: (it.is_written() || it.expect.is_some())
                    .then(|| expectation(it.expect.as_ref())),
                written: written.filter(|_| it.is_written()).map(|all| all[place]),
            });
        let buffers: Vec<_> = buffers.collect();
        let mut notes = job.notes.clone();
        let is_untouched = |place: usize| {
            let outputs = simulated
                .reference
                .as_ref()
                .map(|(outputs, _)| &outputs[place]);
            buffers[place].written.is_some() && outputs == Some(&job.buffers[place].start)
        };
        for place in (0..buffers.len()).filter(|&it| is_untouched(it)) {
            notes.push(format!(
                "`{}` ends as it started, so these inputs and constants may leave the code that writes it untried. A job can give each buffer a fill.",
                buffers[place].name
            ));
        }
        notes.dedup();
        Report {
            command: COMMAND.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            file: self.request.file.display().to_string(),
            widths: simulated.widths.clone(),
            runs: simulated.runs,
            seed: self.settings.seed(),
            assumed: self
                .settings
                .assume
                .iter()
                .map(ToString::to_string)
                .collect(),
            dispatches: dispatches.collect(),
            buffers,
            findings: simulated.findings.clone(),
            notes,
            ..Report::default()
        }
    }
}
