//! Runs programs in a child process, so that a driver's crash or hang can't end this one.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use parking_lot::FairMutex;

use super::protocol::{Opening, ROLE, Reply, Request};
use super::{Created, Executor, Fault};
use crate::child::{self, Child, NoReply};
use crate::error::bad_input;
use crate::model::device::Kind;
use crate::model::device::info::{DeviceInfo, WantedDevice};
use crate::model::outcome::Crash;
use crate::model::outcome::notice::{LayerMessage, Notice, Notices};
use crate::model::program::readback::{Readback, Wanted};
use crate::model::program::{Extras, PipelineId, PipelineSpec, Program, Ran};
use crate::model::settings::Settings;
use crate::stop::{StopFlag, Stopped};

/// Nothing that is submitted should take over 1.5 s.
const GPU_TIMEOUT: Duration = Duration::from_secs(10);
/// It gets a second more for this much that is read back.
const READBACK_BYTES_PER_SECOND: u64 = 64 << 20;
/// A CPU driver compiles a kernel during its first dispatch.
const CPU_TIMEOUT: Duration = Duration::from_secs(60);
/// It gets a second more for this much of the largest buffer.
const CPU_BYTES_PER_SECOND: u64 = 4 << 20;
/// For opening the device, and for creating pipelines.
const SETUP_TIMEOUT: Duration = Duration::from_secs(120);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(10);
/// A GPU that is being reset takes a few seconds to come back.
pub const REOPEN_TRIES: u32 = 4;
pub const REOPEN_PAUSE: Duration = Duration::from_secs(1);

/// Held by whoever is using the GPU, so that drawing can't fall inside a sample. It is fair,
/// so that a run can't starve the window.
pub type GpuLock = Arc<FairMutex<()>>;

pub struct Supervised {
    opening: Opening,
    /// From `--device-timeout`.
    timeout: Option<Duration>,
    gpu_lock: GpuLock,
    stop: StopFlag,
    notices: Notices,
    /// None while the device is closed.
    child: Option<Child<Reply>>,
    /// None until it has been opened once.
    device: Option<DeviceInfo>,

    layer_error: Option<String>,
    shown: HashSet<LayerMessage>,
}

impl Supervised {
    pub fn new(
        device: WantedDevice,
        settings: &Settings,
        gpu_lock: GpuLock,
        stop: &StopFlag,
        notices: &Notices,
    ) -> Self {
        Self {
            opening: Opening {
                device,
                validation_layer: settings.validation_layer,
                extras: Extras {
                    clock: tracing::enabled!(tracing::Level::INFO),
                    isa: false,
                },
            },
            timeout: settings.device_timeout.map(Duration::from_secs_f64),
            gpu_lock,
            stop: stop.clone(),
            notices: notices.clone(),
            child: None,
            device: None,

            layer_error: None,
            shown: HashSet::new(),
        }
    }

    /// Has each pipeline's report hold its machine code, where the driver gives that.
    pub fn with_isa(mut self, isa: bool) -> Self {
        self.opening.extras.isa = isa;
        self
    }

    fn start(&mut self) -> Result<DeviceInfo> {
        let mut command = child::command(ROLE)?;
        // Otherwise the layer goes quiet after ten alike, and later cases would seem clean.
        command.env("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0");
        let notices = self.notices.clone();
        let child = Child::spawn(command, move |line| {
            notices.send(Notice::Printed(line.into()))
        });
        self.child = Some(child.context("can't start a process for the device")?);

        let reply = self.call(&Request::Open(self.opening.clone()), SETUP_TIMEOUT);
        if let Ok(Reply::Opened(device)) = reply {
            self.opening.device = WantedDevice::Exactly(device.id.clone());
            self.device = Some(device.clone());
            return Ok(device);
        }
        self.child = None;
        match reply {
            Ok(Reply::NotOpened {
                why,
                is_bad_input: true,
            }) => Err(bad_input(why)),
            Ok(Reply::NotOpened { why, .. }) => Err(anyhow!(why)),
            Err(Fault::Stopped) => Err(Stopped.into()),
            Err(Fault::OutOfMemory(what)) => Err(anyhow!(what)),
            Err(Fault::Crashed(crash)) => bail!("can't open the device: {crash}"),
            _ => bail!("can't open the device: the driver doesn't answer"),
        }
    }

    fn restart(&mut self) -> Result<DeviceInfo> {
        for _ in 1..REOPEN_TRIES {
            match self.start() {
                Ok(device) => return Ok(device),
                Err(_) => self.stop.sleep(REOPEN_PAUSE)?,
            }
        }
        self.start().context("the device can't be opened again")
    }

    fn send(&mut self, request: &Request) -> Result<(), Fault> {
        let child = self.child.take().ok_or_else(not_open)?;
        child
            .send(request)
            .map_err(|error| Fault::Refused(error.to_string()))?;
        self.child = Some(child);
        Ok(())
    }

    fn call(&mut self, request: &Request, timeout: Duration) -> Result<Reply, Fault> {
        self.send(request)?;
        self.receive(timeout)
    }

    /// A fault closes the device.
    fn receive(&mut self, timeout: Duration) -> Result<Reply, Fault> {
        let mut child = self.child.take().ok_or_else(not_open)?;
        let mut left = timeout;
        let mut is_low_on_memory = false;
        loop {
            return match child.receive(&mut left, &self.stop) {
                Ok(Reply::Layer(message)) => {
                    self.note_layer_message(message);
                    continue;
                }
                Ok(Reply::LowOnMemory) => {
                    is_low_on_memory = true;
                    continue;
                }
                Ok(Reply::NotOpened {
                    why,
                    is_bad_input: false,
                }) if is_low_on_memory => Err(Fault::OutOfMemory(format!(
                    "{why}; too little host memory may be the cause"
                ))),
                Ok(Reply::Failed(fault)) => Err(fault),
                Ok(reply) => {
                    self.child = Some(child);
                    Ok(reply)
                }
                Err(NoReply::Stopped) => Err(Fault::Stopped),
                Err(NoReply::TimedOut) => Err(Fault::Hung(timeout)),
                Err(NoReply::Died(how)) if is_low_on_memory => Err(Fault::OutOfMemory(format!(
                    "out of host memory, and the driver crashed ({how}); lower --elements"
                ))),
                Err(NoReply::Died(how)) => Err(Fault::Crashed(Crash::Died(how))),
            };
        }
    }

    fn note_layer_message(&mut self, message: LayerMessage) {
        if message.is_error && self.layer_error.is_none() {
            self.layer_error = Some(message.text.clone());
        }
        if self.shown.insert(message.clone()) {
            self.notices.send(Notice::Layer(message));
        }
    }

    fn timeout_for(&self, program: &Program) -> Duration {
        let largest = program
            .buffers
            .specs()
            .iter()
            .map(|buffer| buffer.bytes)
            .max();
        let allowance = Duration::from_secs(largest.unwrap_or(0) / CPU_BYTES_PER_SECOND);
        let read = program.readback.as_ref().map_or(0, Readback::length);
        let kind = self.device.as_ref().map(|device| device.limits.kind);
        self.timeout.unwrap_or(match kind {
            Some(Kind::Cpu) => CPU_TIMEOUT + allowance,
            _ => GPU_TIMEOUT + Duration::from_secs(read / READBACK_BYTES_PER_SECOND),
        })
    }

    /// A child that gives the wrong kind of reply has had its memory overwritten.
    fn garbled(&mut self) -> Fault {
        self.child = None;
        Fault::Crashed(Crash::Died("its process gave a garbled reply".into()))
    }
}

fn not_open() -> Fault {
    Fault::Refused("the device is not open".into())
}

impl Executor for Supervised {
    fn open(&mut self) -> Result<DeviceInfo> {
        match (&self.device, &self.child) {
            (Some(device), Some(_)) => Ok(device.clone()),
            (Some(_), None) => self.restart(),
            (None, _) => self.start(),
        }
    }

    /// Lets the child end by itself, since a profiler in it saves its data as the process exits.
    fn close(&mut self) {
        // Every result is in by now, so no fault here matters.
        let _ = self.send(&Request::Close);
        let Some(child) = self.child.take() else {
            return;
        };
        for reply in child.let_end(CLOSE_TIMEOUT, &self.stop) {
            if let Reply::Layer(message) = reply {
                self.note_layer_message(message);
            }
        }
    }

    fn create_pipelines(&mut self, specs: &[PipelineSpec]) -> Result<Vec<Created>, Fault> {
        let timeout = self.timeout.unwrap_or(SETUP_TIMEOUT);
        match self.call(&Request::CreatePipelines(specs.to_vec()), timeout)? {
            Reply::Pipelines(created) if created.len() == specs.len() => Ok(created),
            _ => Err(self.garbled()),
        }
    }

    fn destroy_pipelines(&mut self, ids: &[PipelineId]) {
        if let Some(child) = &self.child {
            // At worst they last until the device is closed.
            let _ = child.send(&Request::DestroyPipelines(ids.to_vec()));
        }
    }

    fn run(&mut self, programs: &[Program], on_ran: &mut dyn FnMut(Ran)) -> Result<(), Fault> {
        let gpu_lock = Arc::clone(&self.gpu_lock);
        let _held = loop {
            match gpu_lock.try_lock_for(Duration::from_millis(100)) {
                Some(held) => break held,
                None if self.stop.is_raised() => {
                    self.child = None;
                    return Err(Fault::Stopped);
                }
                None => {}
            }
        };
        self.send(&Request::Run(programs.to_vec()))?;
        for program in programs {
            let length = match &program.readback {
                Some(readback) if readback.wanted == Wanted::Bytes => readback.length(),
                _ => 0,
            };
            match self.receive(self.timeout_for(program))? {
                Reply::Ran(ran) if ran.contents.bytes.len() as u64 == length => on_ran(ran),
                _ => return Err(self.garbled()),
            }
        }
        Ok(())
    }

    fn keep_busy(&mut self, filler: Option<&Program>) {
        if let Some(child) = &self.child {
            // At worst the device has to be heated more often.
            let _ = child.send(&Request::KeepBusy(filler.cloned()));
        }
    }

    fn read_timestamp_period(&mut self) {
        // If the process is gone, the next request finds out, and its successor reads the period.
        if let Some(child) = &self.child {
            let _ = child.send(&Request::ReadTimestampPeriod);
        }
    }

    fn take_layer_error(&mut self) -> Option<String> {
        self.layer_error.take()
    }
}
