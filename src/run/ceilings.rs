//! Measures how fast this device can shuffle, add, copy and store.

use super::bench::Bench;
use super::dispatcher::StepResult;
use super::reference;
use super::timeline::Purpose;
use super::watch::Watch;
use crate::measure::Stopwatch;
use crate::measure::calibrate::{Cost, common_loops};
use crate::model::axes::Work;
use crate::model::device::{Feature, Kind};
use crate::model::program::Step;
use crate::model::timing::Ceilings;
use crate::model::trial::Trial;
use crate::model::values::{Input, Scope};
use crate::shader::job::Job;
use crate::workload::harness::{self, Constants, HELPER_WORKGROUP, INPUT, OUTPUT};

// For each loop or invocation of shaders/harness/ceiling.hlsl.
const SHUFFLES: f64 = 64.0;
const ADDS: f64 = 256.0;
const BYTES: u64 = 16;
/// A ceiling is the best of this many runs.
const RUNS: usize = 15;

/// The ceilings for this work's width and buffer size, measured if `known` has none.
pub fn for_work(bench: &mut Bench, work: &Work, known: &mut Vec<Ceilings>) -> StepResult<Ceilings> {
    let elements = match work.scope {
        Scope::Device => work.elements,
        _ => bench.settings.elements.unwrap_or(work.elements),
    };
    let buffer_bytes = u64::from(elements) * work.ty.bytes();
    let found = known
        .iter()
        .position(|known| known.subgroup == work.subgroup && known.buffer_bytes == buffer_bytes);
    let index = found.unwrap_or(known.len());
    if found.is_none() {
        let adds_per_second = loop_rate(bench, work, "CEILING_ADD")? * ADDS;
        let mut shuffles_per_second = None;
        if bench.limits.has(Feature::Shuffle) {
            shuffles_per_second = Some(loop_rate(bench, work, "CEILING_SHUFFLE")? * SHUFFLES);
        }
        known.push(Ceilings {
            subgroup: work.subgroup,
            buffer_bytes,
            adds_per_second,
            shuffles_per_second,
            store_bytes_per_second: byte_rate(bench, work, "CEILING_STORE", None)?,
            copy_bytes_per_second: None,
            reference_adds_per_second: None,
        });
    }
    if work.input == Input::Buffer && known[index].copy_bytes_per_second.is_none() {
        known[index].copy_bytes_per_second = Some(copy_rate(bench, work)?);
    }
    let slowest = &mut known[index].reference_adds_per_second;
    let speeds = [*slowest, reference::take_ceilings_speed(bench)];
    *slowest = speeds.into_iter().flatten().reduce(f64::min);
    Ok(known[index])
}

/// A stopwatch for one of the kernels in ceiling.hlsl.
fn watch<'w, 'a>(
    bench: &'w mut Bench<'a>,
    work: &Work,
    kernel: &str,
    groups: u32,
    input: Option<Trial>,
) -> StepResult<Watch<'w, 'a>> {
    let defines = [
        ("CEILING", kernel.to_owned()),
        ("SUBGROUP_SIZE", work.subgroup.to_string()),
    ];
    let job = Job::helper(bench.builder.tools().preferred(), "ceiling", &defines);
    let module = bench.builder.build_helper(&job)?;
    let limits = bench.limits;
    let size = limits
        .required_size(work.subgroup, HELPER_WORKGROUP)
        .unwrap_or_default();
    let pipeline =
        bench
            .dispatcher
            .register(&kernel.to_lowercase(), &module, HELPER_WORKGROUP, size);
    let constants = Constants {
        groups,
        seed: harness::seed_word(bench.settings.seed()),
        ..Constants::default()
    };
    Ok(Watch::new(bench, input, move |_, loops| {
        vec![Constants { loops, ..constants }.dispatch(pipeline, limits)]
    }))
}

pub fn best_seconds(watch: &mut Watch, loops: u32, runs: usize) -> StepResult<f64> {
    watch.purpose = Purpose::Ceiling;
    let runs = watch.time_each(&vec![0; runs], loops)?;
    let best = runs.iter().map(|run| run.ns).min().unwrap_or(0);
    Ok(best.max(1) as f64 / 1e9)
}

/// Loops a second, over all invocations.
fn loop_rate(bench: &mut Bench, work: &Work, kernel: &str) -> StepResult<f64> {
    let groups = match bench.limits.kind {
        Kind::Cpu => 1 << 6,
        _ => 1 << 15,
    };
    let most = bench.max_loops();
    let watch = &mut watch(bench, work, kernel, groups, None)?;
    let loops = common_loops(&[Cost::measure(watch, 0, most)?], most);
    Ok(f64::from(groups * HELPER_WORKGROUP) * f64::from(loops) / best_seconds(watch, loops, RUNS)?)
}

/// Bytes a second.
fn byte_rate(
    bench: &mut Bench,
    work: &Work,
    kernel: &str,
    input: Option<Trial>,
) -> StepResult<f64> {
    let group_bytes = BYTES * u64::from(HELPER_WORKGROUP);
    let groups = (work.bytes() / group_bytes).max(1);
    let watch = &mut watch(bench, work, kernel, groups as u32, input)?;
    Ok(work.bytes().min(groups * group_bytes) as f64 / best_seconds(watch, 1, RUNS)?)
}

/// The better of a kernel and the driver's own copy.
fn copy_rate(bench: &mut Bench, work: &Work) -> StepResult<f64> {
    // Real data: a device may compress zeros.
    let input = Some(bench.trial(work, 1));
    let by_kernel = byte_rate(bench, work, "CEILING_COPY", input)?;
    let bytes = work.bytes();
    let mut watch = Watch::new(bench, input, move |_, _| {
        vec![Step::Copy {
            from: INPUT,
            to: OUTPUT,
            bytes,
        }]
    });
    Ok(by_kernel.max(bytes as f64 / best_seconds(&mut watch, 1, RUNS)?))
}
