//! Counts the lanes that each of a device's subgroup sizes really has.

use std::sync::Arc;

use anyhow::Result;

use crate::console;
use crate::gpu::device::Gpu;
use crate::gpu::pipeline::{Pipeline, Subgroups};
use crate::gpu::workspace::{Constants, Workspace};
use crate::model::device::{Feature, Width};
use crate::model::notice::Notice;
use crate::shader::builder::Builder;
use crate::shader::job::Job;

/// The widest subgroup, and the largest workgroup that every device has.
const INVOCATIONS: u32 = 128;

pub fn count(gpu: &Arc<Gpu>, builder: &Builder) -> Result<Vec<Width>> {
    let limits = &gpu.adapter.limits;
    let by_ballot = u8::from(limits.has(Feature::Ballot)).to_string();
    let mut job = Job::helper(
        builder.tools.preferred(),
        "width",
        &[("WIDTH_BY_BALLOT", by_ballot)],
    );
    let mut workspace = Workspace::new(gpu, 0, 0)?;
    let mut counted: Vec<Width> = Vec::new();
    for &width in &limits.widths {
        let size = width.holdable.then_some(width.reported);
        let workgroup = size.map_or(INVOCATIONS, |size| {
            INVOCATIONS.min(size.saturating_mul(limits.max_held_subgroups.max(1)))
        });
        job.finish.workgroup = Some(workgroup);
        let pipeline = Pipeline::new(
            gpu,
            "width",
            &builder.build_helper(&job)?.words,
            Subgroups { size, workgroup },
        )?;
        workspace.dispatch(
            &pipeline,
            &Constants {
                groups: 1,
                ..Constants::default()
            },
            "probe",
        )?;
        let words: Vec<u32> =
            bytemuck::pod_collect_to_vec(&workspace.read_output(0, u64::from(workgroup) * 4)?);
        let runs = words.into_iter().max().unwrap_or(0);
        if runs != width.reported {
            console::notices().send(Notice::OtherWidth {
                reported: width.reported,
                runs,
            });
        }
        if runs.is_power_of_two()
            && (4..=INVOCATIONS).contains(&runs)
            && counted.iter().all(|other| other.runs != runs)
        {
            counted.push(Width { runs, ..width });
        }
    }
    anyhow::ensure!(
        !counted.is_empty(),
        "{} runs no subgroup of 4 to 128 lanes",
        gpu.adapter.name
    );
    Ok(counted)
}
