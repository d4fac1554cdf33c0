//! Is a user's own job right at every width, and in every order?

mod examine;
mod expected;
pub mod findings;
pub mod merging;
pub mod outputs;
mod reordered;
mod rig;
pub mod tolerance;

use anyhow::Result;
use rayon::prelude::*;

use crate::error::bad_input;
use crate::job::Job;
use crate::model::program::assumption::Assumption;
use crate::model::settings::Settings;
use crate::results::check::{Finding, Kind};
use crate::stop::{StopFlag, Stopped};
use crate::text::listed_names;
use examine::{Examination, Fault};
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
    pub notes: Vec<String>,
    /// Those of the run that others are held to.
    pub reference: Option<Outputs>,
    /// Those of the first run whose outputs are a finding.
    pub faulty: Option<Outputs>,
    /// Whether the buffers had their random starts.
    pub is_randomized: bool,
    /// Whether a workgroup waited for one that hadn't started.
    pub waits_for_later: bool,
    pub is_clean_when_randomized: bool,
    has_read_zeros: bool,
}

/// Whether each workgroup is a whole number of subgroups.
fn fills_subgroups(job: &Job, width: u32) -> bool {
    (job.dispatches.iter()).all(|it| it.shader.invocations().is_multiple_of(width))
}

/// Those that were asked for, or else all that the shaders allow.
fn widths(job: &Job, settings: &Settings) -> Result<Vec<u32>> {
    let allowed = job
        .dispatches
        .iter()
        .filter_map(|it| it.shader.whole.wave_sizes.as_ref());
    let wants_full = settings.assume.contains(&Assumption::FullSubgroups);
    let mut widths = Vec::from(PREFERRED);
    widths.retain(|width| match &settings.axes.subgroup[..] {
        [] => allowed.clone().all(|it| it.contains(width)),
        given => given.contains(width),
    });
    widths.retain(|&it| !wants_full || fills_subgroups(job, it));
    if widths.is_empty() {
        return Err(bad_input(
            "no width is left to check: none suits every [WaveSize], or with --assume full-subgroups divides every workgroup",
        ));
    }
    Ok(widths)
}

pub fn simulate(job: &Job, settings: &Settings, stop: &StopFlag) -> Result<Simulated> {
    let widths = widths(job, settings)?;
    let mut simulated = simulate_at(job, &widths, settings, stop, false)?;
    if simulated.findings.is_empty() && simulated.has_read_zeros {
        match simulate_at(job, &widths, settings, stop, true) {
            Ok(randomized) => simulated = with_randomized(job, simulated, randomized),
            Err(error) if error.is::<Stopped>() => return Err(error),
            Err(_) => simulated.notes.push(ONLY_ZEROS.into()),
        }
    }
    if settings.axes.subgroup.is_empty()
        && job
            .dispatches
            .iter()
            .any(|it| it.shader.whole.wave_sizes.is_some())
    {
        simulated.notes.push("Only the widths of [WaveSize] were checked. Under Vulkan, the host has to require one of them.".into());
    }
    Ok(simulated)
}

const ONLY_ZEROS: &str = "It works on a buffer in place, and was checked only with zeros there, since random \
    numbers don't suit it. A job can give that buffer a fill.";

/// A shader may rightly need its zeros, and then goes wrong in other ways than these.
fn with_randomized(job: &Job, mut zeroed: Simulated, mut randomized: Simulated) -> Simulated {
    let counts = |it: &Finding| {
        matches!(
            it.kind,
            Kind::Race | Kind::Order | Kind::Width | Kind::Barrier
        )
    };
    zeroed.runs += randomized.runs;
    if !randomized.findings.iter().all(counts) {
        zeroed.notes.push(ONLY_ZEROS.into());
        return zeroed;
    }
    if randomized.findings.is_empty() {
        zeroed.is_clean_when_randomized = true;
        return zeroed;
    }
    let buffers = job.buffers.iter().filter(|it| it.random_start.is_some());
    let names = listed_names(buffers.map(|it| &it.name));
    randomized.notes.push(format!(
        "That shows with random numbers in {names}, where zeros hide it."
    ));
    randomized.runs = zeroed.runs;
    randomized
}

fn simulate_at(
    job: &Job,
    widths: &[u32],
    settings: &Settings,
    stop: &StopFlag,
    is_randomized: bool,
) -> Result<Simulated> {
    let examine = |&width: &u32| {
        let mut rig = Rig::new(job, width, settings.seed(), stop)?;
        rig.is_randomized = is_randomized;
        Examination::run(job, rig, width, &settings.assume)
    };
    let at_once = if job.program_buffers().bytes() > LARGE {
        2
    } else {
        widths.len()
    };
    let mut simulated = Simulated {
        is_randomized,
        ..Simulated::default()
    };
    let mut all: Vec<Examination> = Vec::new();
    for some in widths.chunks(at_once) {
        let examined: Vec<_> = some.par_iter().with_max_len(1).map(examine).collect();
        let has_fault = examined
            .iter()
            .flatten()
            .chain(&all)
            .any(|it| !it.faults.is_empty());
        for (examination, &width) in examined.into_iter().zip(some) {
            match examination {
                Ok(examination) => {
                    all.push(examination);
                    simulated.widths.push(width);
                }
                // A fault at another width is still an answer.
                Err(why) if has_fault && !why.is::<Stopped>() => {
                    simulated.notes.push(format!("At {width} lanes, {why}."))
                }
                Err(why) => return Err(why),
            }
        }
    }
    simulated.widths.sort_unstable();

    let reference = compare_widths(job, &mut all)?;
    let mut found = Vec::new();
    for (place, examination) in all.into_iter().enumerate() {
        simulated.runs += examination.rig.runs;
        simulated.waits_for_later |= examination.rig.waits_for_later();
        if let Some(baseline) = examination.baseline.filter(|_| reference == Some(place)) {
            simulated.has_read_zeros = baseline.ended.has_read_zeros;
            simulated.reference = Some(baseline.ended.outputs);
        }
        for Fault { finding, outputs } in examination.faults {
            simulated.faulty = simulated.faulty.or(outputs);
            found.push(finding);
        }
    }
    simulated.findings = merging::merged(found);
    for finding in &mut simulated.findings {
        let has_full = |widths: &[u32]| widths.iter().any(|&it| fills_subgroups(job, it));
        if finding.assumption.is_none() && has_full(&simulated.widths) && !has_full(&finding.widths)
        {
            findings::counts_on(finding, Assumption::FullSubgroups);
        }
    }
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
            outputs::leeway(job),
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
