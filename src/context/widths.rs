//! Counts the lanes that each of a device's subgroup sizes really has.

use anyhow::{Context, Result, anyhow, ensure};

use super::dispatcher::Dispatcher;
use super::error::StepResult;
use super::timeline::Purpose;
use crate::exec::Executor;
use crate::model::axes::SUBGROUP_SIZES;
use crate::model::device::info::DeviceInfo;
use crate::model::device::limits::Limits;
use crate::model::device::{Feature, Width};
use crate::model::outcome::notice::{Notice, Notices};
use crate::model::program::Program;
use crate::model::program::build::Shader;
use crate::model::program::readback::{Readback, Wanted};
use crate::shader::builder::Build;
use crate::shader::job::Job;
use crate::workload::harness::{self, Constants, OUTPUT};

/// The widest subgroup, and the largest workgroup that every device has.
const INVOCATIONS: u32 = 128;

pub fn count(
    executor: &mut dyn Executor,
    device: &DeviceInfo,
    builder: &dyn Build,
    notices: &Notices,
) -> Result<Vec<Width>> {
    let mut dispatcher = Dispatcher::new(executor, false, notices);
    let mut counted: Vec<Width> = Vec::new();
    for &width in &device.limits.widths {
        let runs = match count_lanes(&mut dispatcher, &device.limits, builder, width) {
            Ok(runs) => runs,
            Err(error) => {
                return Err(anyhow!(error.outcome()?)).context("can't count a subgroup's lanes");
            }
        };
        let reported = width.reported;
        if runs != reported {
            notices.send(Notice::OtherWidth { reported, runs });
        }
        let is_usable = SUBGROUP_SIZES.contains(&runs);
        if is_usable && counted.iter().all(|other| other.runs != runs) {
            counted.push(Width { runs, ..width });
        }
    }
    ensure!(
        !counted.is_empty(),
        "{} runs no subgroup of 4 to 128 lanes",
        device.id.name
    );
    Ok(counted)
}

fn count_lanes(
    dispatcher: &mut Dispatcher,
    limits: &Limits,
    builder: &dyn Build,
    width: Width,
) -> StepResult<u32> {
    let size = width.holdable.then_some(width.reported);
    let workgroup = match size {
        Some(size) => INVOCATIONS.min(size.saturating_mul(limits.max_held_subgroups.max(1))),
        None => INVOCATIONS,
    };
    let by_ballot = u8::from(limits.has(Feature::Ballot)).to_string();
    let mut job = Job::helper(
        builder.tools().preferred(),
        "width",
        &[("WIDTH_BY_BALLOT", by_ballot)],
    );
    job.finish.workgroup = Some(workgroup);
    let shader = Shader::new(builder.build_helper(&job)?, workgroup);
    let pipeline = dispatcher.register("width", &shader, size);

    let constants = Constants {
        groups: 1,
        ..Constants::default()
    };
    let dispatch = constants.dispatch(pipeline, limits);
    let mut program = Program::new(harness::least_buffers(), vec![dispatch]);
    program.readback = Some(Readback::new(
        &OUTPUT,
        0..u64::from(workgroup) * 4,
        Wanted::Bytes,
    ));
    let bytes = dispatcher.run(program, Purpose::Probe)?.contents.bytes;
    dispatcher.release(&[pipeline]);
    let counts: Vec<u32> = bytemuck::pod_collect_to_vec(&bytes);
    Ok(counts.into_iter().max().unwrap_or(0))
}
