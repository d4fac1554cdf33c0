//! Is a user's own job right at every width, and in every order?

mod examine;
pub mod findings;
pub mod outputs;
mod rig;

use anyhow::Result;
use rayon::prelude::*;

use crate::error::bad_input;
use crate::job::Job;
use crate::model::axes::SUBGROUP_SIZES;
use crate::model::program::assumption::Assumption;
use crate::model::settings::Settings;
use crate::results::check::Finding;
use crate::stop::StopFlag;
use examine::{Baseline, Examination, Fault};
use findings::Words;
use outputs::Outputs;
use rig::Rig;

/// From the width whose run a finding is best told by.
const PREFERRED: [u32; 6] = [32, 64, 16, 8, 128, 4];
/// With buffers of more bytes, only two widths run at once.
const LARGE: u64 = 16 << 20;

#[derive(Default)]
pub struct Simulated {
    pub widths: Vec<u32>,
    pub runs: u32,
    pub findings: Vec<Finding>,
    /// Those of the run that others are held to, and how many elements of each buffer it wrote.
    pub reference: Option<(Outputs, Vec<u64>)>,
    /// Those of the first run whose outputs are a finding.
    pub faulty: Option<Outputs>,
    /// Whether a finding takes the buffers' random starts.
    pub is_randomized: bool,
}

/// Whether each workgroup is a whole number of subgroups.
fn fills_subgroups(job: &Job, width: u32) -> bool {
    (job.dispatches.iter()).all(|it| it.shader.invocations().is_multiple_of(width))
}

fn widths(job: &Job, settings: &Settings) -> Result<Vec<u32>> {
    let asked = match &settings.axes.subgroup[..] {
        [] => &SUBGROUP_SIZES[..],
        given => given,
    };
    let wants_full = settings.assume.contains(&Assumption::FullSubgroups);
    let mut widths = Vec::from(PREFERRED);
    widths.retain(|it| asked.contains(it) && (!wants_full || fills_subgroups(job, *it)));
    if widths.is_empty() {
        return Err(bad_input(
            "--assume full-subgroups leaves no width to check: none divides every workgroup",
        ));
    }
    Ok(widths)
}

pub fn simulate(job: &Job, settings: &Settings, stop: &StopFlag) -> Result<Simulated> {
    let mut widths = widths(job, settings)?;
    let examine = |&width: &u32| {
        let rig = Rig::new(job, width, settings.seed(), stop)?;
        Examination::run(job, rig, width, &settings.assume)
    };
    let at_once = if job.program_buffers().bytes() > LARGE {
        2
    } else {
        widths.len()
    };
    let mut all = Vec::new();
    for some in widths.chunks(at_once) {
        all.extend(
            some.par_iter()
                .with_max_len(1)
                .map(examine)
                .collect::<Result<Vec<_>>>()?,
        );
    }

    let reference = compare_widths(job, &mut all)?;
    let mut simulated = Simulated::default();
    let mut found = Vec::new();
    for (place, examination) in all.into_iter().enumerate() {
        simulated.runs += examination.rig.runs;
        simulated.is_randomized |= examination.is_randomized;
        if let Some(Baseline { ended, .. }) =
            examination.baseline.filter(|_| reference == Some(place))
        {
            simulated.reference =
                Some((ended.outputs, ended.written.iter().map(|it| it.0).collect()));
        }
        for Fault { finding, outputs } in examination.faults {
            simulated.faulty = simulated.faulty.or(outputs);
            found.push(finding);
        }
    }
    simulated.findings = findings::merged(found);
    for finding in &mut simulated.findings {
        let has_full = |widths: &[u32]| widths.iter().any(|&it| fills_subgroups(job, it));
        if finding.assumption.is_none() && has_full(&widths) && !has_full(&finding.widths) {
            findings::counts_on(finding, Assumption::FullSubgroups);
        }
    }
    widths.sort_unstable();
    simulated.widths = widths;
    Ok(simulated)
}

/// Holds each width to the result that most of them give. Returns the place of one that gives it.
fn compare_widths(job: &Job, all: &mut [Examination]) -> Result<Option<usize>> {
    let differences = |one: &Examination, other: &Examination| {
        let (one, other) = one.baseline.as_ref().zip(other.baseline.as_ref())?;
        Some(outputs::differences(
            job,
            &one.ended.outputs,
            &other.ended.outputs,
            job.tolerance,
        ))
    };
    let agreeing = |place: usize| {
        let others = all
            .iter()
            .filter_map(|other| differences(&all[place], other));
        others.filter(Vec::is_empty).count()
    };
    let places = (0..all.len())
        .rev()
        .filter(|&it| all[it].baseline.is_some());
    let Some(reference) = places.max_by_key(|&it| agreeing(it)) else {
        return Ok(None);
    };
    for place in 0..all.len() {
        let Some(found) = differences(&all[place], &all[reference]).filter(|it| !it.is_empty())
        else {
            continue;
        };
        let Ok([own, other]) = all.get_disjoint_mut([place, reference]) else {
            continue;
        };
        let Some((base, other_base)) = own.baseline.take().zip(other.baseline.as_ref()) else {
            continue;
        };
        let writer = |rig, way| examine::writer(rig, way, found[0].buffer, found[0].byte);
        let writers = [
            writer(&mut own.rig, &base.way)?,
            writer(&mut other.rig, &other_base.way)?,
        ];
        own.faults.push(Fault {
            finding: Words(job).disagreement([&base.way, &other_base.way], &found, writers),
            outputs: Some(base.ended.outputs),
        });
    }
    Ok(Some(reference))
}
