//! Measures how fast this device can shuffle, add, copy and store.

use super::bench::Bench;
use super::dispatcher::StepResult;
use super::reference;
use super::timeline::Purpose;
use super::watch::Watch;
use crate::measure::Stopwatch;
use crate::measure::calibrate::{Cost, common_loops};
use crate::measure::stats::quantile;
use crate::model::axes::Work;
use crate::model::axes::values::{Input, Scope};
use crate::model::device::{Feature, Kind};
use crate::model::outcome::timing::Ceilings;
use crate::model::program::Step;
use crate::model::trial::Trial;
use crate::shader::job::Job;
use crate::workload::harness::{self, Constants, HELPER_WORKGROUP, INPUT, OUTPUT};

// For each loop or invocation of shaders/harness/ceiling.hlsl.
const SHUFFLES: f64 = 64.0;
const ADDS: f64 = 256.0;
const BYTES: u64 = 16;
/// A ceiling is the best of this many runs.
const RUNS: usize = 15;

/// The ceilings for this work's width and buffer size, measured if `known` has none. None if
/// another program keeps them from being measured.
pub fn for_work(
    bench: &mut Bench,
    work: &Work,
    known: &mut Vec<Ceilings>,
) -> StepResult<Option<Ceilings>> {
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
        let Some(ceilings) = measure(bench, work, buffer_bytes)? else {
            return Ok(None);
        };
        known.push(ceilings);
    }
    if work.input == Input::Buffer && known[index].copy_bytes_per_second.is_none() {
        known[index].copy_bytes_per_second = copy_rate(bench, work)?;
    }
    let slowest = &mut known[index].reference_adds_per_second;
    let speeds = [*slowest, reference::take_ceilings_speed(bench)];
    *slowest = speeds.into_iter().flatten().reduce(f64::min);
    Ok(Some(known[index]))
}

/// All but the copy, which needs an input buffer.
fn measure(bench: &mut Bench, work: &Work, buffer_bytes: u64) -> StepResult<Option<Ceilings>> {
    let adds = loop_rate(bench, work, "CEILING_ADD")?;
    let mut shuffles = None;
    if bench.limits.has(Feature::Shuffle) {
        shuffles = loop_rate(bench, work, "CEILING_SHUFFLE")?;
    }
    let stores = byte_rate(bench, work, "CEILING_STORE", None)?;
    Ok(adds.zip(stores).map(|(adds, stores)| Ceilings {
        subgroup: work.subgroup,
        buffer_bytes,
        adds_per_second: adds * ADDS,
        shuffles_per_second: shuffles.map(|rate| rate * SHUFFLES),
        store_bytes_per_second: stores,
        copy_bytes_per_second: None,
        reference_adds_per_second: None,
    }))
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

/// `amount` for each second, in the best of some runs. None if another program was in them all.
pub fn best_rate(
    watch: &mut Watch,
    amount: f64,
    loops: u32,
    runs: usize,
) -> StepResult<Option<f64>> {
    watch.purpose = Purpose::Ceiling;
    watch.may_shorten = loops > 1;
    let runs = watch.time_each(&vec![0; runs], loops)?;
    // The best of some estimates would be the one with the largest error.
    let share = if watch.is_estimated(0) { 0.5 } else { 0.0 };
    let ns = quantile(runs.iter().map(|run| run.ns as f64), share);
    Ok((!watch.is_spoiled(0)).then(|| amount * 1e9 / ns.max(1.0)))
}

/// Loops a second, over all invocations.
fn loop_rate(bench: &mut Bench, work: &Work, kernel: &str) -> StepResult<Option<f64>> {
    let groups = match bench.limits.kind {
        Kind::Cpu => 1 << 6,
        _ => 1 << 15,
    };
    let most = bench.max_loops();
    let watch = &mut watch(bench, work, kernel, groups, None)?;
    let loops = common_loops(&[Cost::measure(watch, 0, most)?], most);
    let all_loops = f64::from(groups * HELPER_WORKGROUP) * f64::from(loops);
    best_rate(watch, all_loops, loops, RUNS)
}

/// Bytes a second.
fn byte_rate(
    bench: &mut Bench,
    work: &Work,
    kernel: &str,
    input: Option<Trial>,
) -> StepResult<Option<f64>> {
    let group_bytes = BYTES * u64::from(HELPER_WORKGROUP);
    let groups = (work.bytes() / group_bytes).max(1);
    let watch = &mut watch(bench, work, kernel, groups as u32, input)?;
    best_rate(
        watch,
        work.bytes().min(groups * group_bytes) as f64,
        1,
        RUNS,
    )
}

/// The better of a kernel and the driver's own copy.
fn copy_rate(bench: &mut Bench, work: &Work) -> StepResult<Option<f64>> {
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
    let by_driver = best_rate(&mut watch, bytes as f64, 1, RUNS)?;
    Ok(by_kernel.zip(by_driver).map(|(one, other)| one.max(other)))
}
