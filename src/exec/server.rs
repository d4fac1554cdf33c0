//! The child process that holds the device.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::Fault;
pub use super::protocol::ROLE;
use super::protocol::{Opening, Reply, Request};
use crate::child::{self, Replies};
use crate::error::Exit;
use crate::gpu::adapter;
use crate::gpu::compute::Compute;
use crate::gpu::device::{Gpu, Patience};
use crate::gpu::error::VulkanError;
use crate::gpu::instance::{Instance, LayerSink};
use crate::model::outcome::Crash;
use crate::model::program::{PipelineSpec, Program};

/// What a driver may need to compile and run one kernel.
const KERNEL_HEADROOM: usize = 128 << 20;
/// What it may need to load.
const DRIVER_HEADROOM: usize = 512 << 20;
/// The filler starts once a request is this late, so that it doesn't hold up a quick one.
const FILLER_DELAY: Duration = Duration::from_millis(2);
/// It stops after this long, so that a suspended program doesn't hold the device.
const FILLER_LIMIT: Duration = Duration::from_secs(5);

pub fn serve() -> Result<()> {
    let (requests, replies) = child::connect()?;
    let Request::Open(opening) = requests.recv()? else {
        bail!("the first request must open a device");
    };
    check_headroom(DRIVER_HEADROOM, &replies);
    let mut compute = match open(&opening, &replies) {
        Ok(compute) => compute,
        Err(error) => {
            replies.send(&Reply::NotOpened {
                why: format!("{error:#}"),
                is_bad_input: Exit::of(&error) == Exit::BadInput,
            });
            return Ok(());
        }
    };
    let mut filler = None;
    while let Some(request) = next_request(&requests, &mut compute, filler.as_ref()) {
        let served = match request {
            Request::Open(_) | Request::Close => break,
            Request::CreatePipelines(specs) => create_pipelines(&mut compute, &specs, &replies),
            Request::DestroyPipelines(ids) => {
                compute.destroy_pipelines(&ids);
                Ok(())
            }
            Request::KeepBusy(program) => {
                filler = program;
                Ok(())
            }
            Request::ReadTimestampPeriod => {
                compute.read_timestamp_period();
                Ok(())
            }
            Request::Run(programs) => programs
                .iter()
                .try_for_each(|program| run(&mut compute, program, &replies)),
        };
        if let Err(error) = served {
            replies.send(&Reply::Failed(fault_of(&error)));
        }
    }
    Ok(())
}

/// Runs the filler while it waits. A fault in that is left for the request to find.
fn next_request(
    requests: &Receiver<Request>,
    compute: &mut Compute,
    filler: Option<&Program>,
) -> Option<Request> {
    if let Some(filler) = filler {
        let start = Instant::now();
        let mut request = requests.recv_timeout(FILLER_DELAY).ok();
        while request.is_none() && start.elapsed() < FILLER_LIMIT && compute.run(filler).is_ok() {
            request = requests.try_recv().ok();
        }
        if request.is_some() {
            return request;
        }
    }
    requests.recv().ok()
}

fn create_pipelines(
    compute: &mut Compute,
    specs: &[PipelineSpec],
    replies: &Replies,
) -> Result<(), VulkanError> {
    check_headroom(KERNEL_HEADROOM, replies);
    let mut all = Vec::new();
    for created in compute.create_pipelines(specs) {
        match created {
            Err(error) if error.is_device_lost() || error.is_out_of_memory() => return Err(error),
            other => all.push(other.map_err(|error| error.to_string())),
        }
    }
    replies.send(&Reply::Pipelines(all));
    Ok(())
}

fn run(compute: &mut Compute, program: &Program, replies: &Replies) -> Result<(), VulkanError> {
    compute.allocate(&program.buffers)?;
    check_headroom(KERNEL_HEADROOM, replies);
    replies.send(&Reply::Ran(compute.run(program)?));
    Ok(())
}

fn open(opening: &Opening, replies: &Replies) -> Result<Compute> {
    // Left to itself, rayon panics where it can't have its threads.
    rayon::ThreadPoolBuilder::new()
        .build_global()
        .context("can't start threads")?;
    let layer = opening.validation_layer.then(|| -> LayerSink {
        let replies = replies.clone();
        Box::new(move |message| replies.send(&Reply::Layer(message)))
    });
    let instance = Instance::new(layer, &[])?;
    let adapter = adapter::find(&instance, None, &opening.device)?;
    let gpu = Gpu::open(&instance, adapter, Patience::Endless)?;
    let compute = Compute::new(&gpu, opening.extras);
    replies.send(&Reply::Opened(gpu.adapter.info.clone()));
    Ok(compute)
}

fn fault_of(error: &VulkanError) -> Fault {
    if error.is_device_lost() {
        Fault::Crashed(Crash::DeviceLost)
    } else if error.is_out_of_memory() {
        Fault::OutOfMemory(error.to_string())
    } else {
        Fault::Refused(error.to_string())
    }
}

/// Drivers crash when an allocation of their own fails, and no kernel should take the blame.
/// The memory is only reserved, and never touched.
fn check_headroom(bytes: usize, replies: &Replies) {
    let mut room = Vec::<u8>::new();
    if room.try_reserve_exact(bytes).is_err() {
        replies.send(&Reply::LowOnMemory);
    }
    std::hint::black_box(room);
}
