//! `check`: a user's own shader or job, in the simulator and then on the device.

mod device;
mod files;
mod report;
mod support;
mod timing;

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};

use crate::check::job::{Simulated, simulate};
use crate::context::device::Context;
use crate::context::dispatcher::Dispatcher;
use crate::context::widths;
use crate::error::Exit;
use crate::exec::Executor;
use crate::job::Job;
use crate::job::asked::request::Request;
use crate::model::device::Kind;
use crate::model::device::info::DeviceInfo;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::Status;
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::settings::{Mode, Settings};
use crate::plan::Plan;
use crate::results::check::Report;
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

        let mut report = report::of_simulation(self.request, settings, &job, &simulated);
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
            _ if simulated.waits_for_later && simulated.findings.is_empty() => {
                return Ok(Err("its workgroups wait for later ones, which hangs a device that can't hold them all at once".into()));
            }
            Some(outputs) if simulated.findings.is_empty() => outputs,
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
}
