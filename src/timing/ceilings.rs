//! Measures how fast this device can shuffle, add, copy and store.

use super::measurer::Measurer;
use super::watch::Watch;
use crate::context::error::StepResult;
use crate::context::timeline::Purpose;
use crate::measure::Stopwatch;
use crate::measure::calibrate::{Cost, common_loops};
use crate::measure::stats::quantile;
use crate::model::axes::Axis;
use crate::model::axes::values::Input;
use crate::model::device::{Feature, Kind};
use crate::model::outcome::timing::Ceilings;
use crate::model::program::buffers::Buffers;
use crate::model::program::build::Shader;
use crate::model::program::{Program, Step};
use crate::model::trial::Trial;
use crate::workload::harness::{Constants, HELPER_WORKGROUP, Helper, INPUT, OUTPUT};

// For each loop or invocation of shaders/harness/ceiling.hlsl.
const SHUFFLES: f64 = 64.0;
const ADDS: f64 = 256.0;
const BYTES: u64 = 16;
/// A ceiling is the best of this many runs.
const RUNS: usize = 15;

/// The ceilings for the work's width and buffer size, measured unless they are known. None if
/// another program keeps them from being measured.
pub fn of_work(measurer: &mut Measurer) -> StepResult<Option<Ceilings>> {
    let work = measurer.work;
    // Lengths that were rounded up from the run's own share theirs.
    let asked = measurer.context.plan.settings.elements;
    let asked = asked.filter(|_| !measurer.outline().has(Axis::Size));
    let buffer_bytes = u64::from(asked.unwrap_or(work.elements)) * work.ty.bytes();
    let is_wanted = |it: &Ceilings| it.subgroup == work.subgroup && it.buffer_bytes == buffer_bytes;
    let found = measurer.timer.ceilings.iter().position(is_wanted);
    let index = found.unwrap_or(measurer.timer.ceilings.len());
    if found.is_none() {
        let Some(ceilings) = measure(measurer, buffer_bytes)? else {
            return Ok(None);
        };
        measurer.timer.ceilings.push(ceilings);
    }
    let mut ceilings = measurer.timer.ceilings[index];
    if work.input == Input::Buffer && ceilings.copy_bytes_per_second.is_none() {
        ceilings.copy_bytes_per_second = copy_rate(measurer)?;
    }
    let speeds = [
        ceilings.reference_adds_per_second,
        measurer.timer.take_ceilings_speed(),
    ];
    ceilings.reference_adds_per_second = speeds.into_iter().flatten().reduce(f64::min);
    measurer.timer.ceilings[index] = ceilings;
    Ok(Some(ceilings))
}

/// All but the copy, which needs an input buffer.
fn measure(measurer: &mut Measurer, buffer_bytes: u64) -> StepResult<Option<Ceilings>> {
    let adds = loop_rate(measurer, "CEILING_ADD")?;
    let mut shuffles = None;
    if measurer.context.limits.has(Feature::Shuffle) {
        shuffles = loop_rate(measurer, "CEILING_SHUFFLE")?;
    }
    let stores = byte_rate(measurer, "CEILING_STORE", None)?;
    Ok(adds.zip(stores).map(|(adds, stores)| Ceilings {
        subgroup: measurer.work.subgroup,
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
    Measurer {
        context,
        timer,
        work,
        ..
    }: &'w mut Measurer<'_, 'a>,
    kernel: &str,
    groups: u32,
    input: Option<Trial>,
) -> StepResult<Watch<'w, 'a>> {
    let defines = vec![
        ("CEILING", kernel.to_owned()),
        ("SUBGROUP_SIZE", work.subgroup.to_string()),
    ];
    let module = context.build_helper(&Helper("ceiling", defines))?;
    let shader = Shader::new(module, HELPER_WORKGROUP);
    let pipeline = context.register(&kernel.to_lowercase(), &shader, work.subgroup);
    let constants = Constants {
        groups,
        seed: context.plan.trial(work, 1).seed_word,
        ..Constants::default()
    };
    let limits = context.limits;
    Ok(Watch::new(context, timer, input, move |_, loops| {
        let dispatch = Constants { loops, ..constants }.dispatch(pipeline, limits);
        Program::new(Buffers::default(), vec![dispatch])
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
fn loop_rate(measurer: &mut Measurer, kernel: &str) -> StepResult<Option<f64>> {
    let groups = match measurer.context.limits.kind {
        Kind::Cpu => 1 << 6,
        _ => 1 << 15,
    };
    let most = measurer.context.limits.max_loops();
    let watch = &mut watch(measurer, kernel, groups, None)?;
    let loops = common_loops(&[Cost::measure(watch, 0, most)?], most);
    let all_loops = f64::from(groups * HELPER_WORKGROUP) * f64::from(loops);
    best_rate(watch, all_loops, loops, RUNS)
}

/// Bytes a second.
fn byte_rate(
    measurer: &mut Measurer,
    kernel: &str,
    input: Option<Trial>,
) -> StepResult<Option<f64>> {
    let work = measurer.work;
    let group_bytes = BYTES * u64::from(HELPER_WORKGROUP);
    let groups = (work.bytes() / group_bytes).max(1);
    let watch = &mut watch(measurer, kernel, groups as u32, input)?;
    best_rate(
        watch,
        work.bytes().min(groups * group_bytes) as f64,
        1,
        RUNS,
    )
}

/// The better of a kernel and the driver's own copy.
fn copy_rate(measurer: &mut Measurer) -> StepResult<Option<f64>> {
    // Real data: a device may compress zeros.
    let input = Some(measurer.trial(1));
    let by_kernel = byte_rate(measurer, "CEILING_COPY", input)?;
    let bytes = measurer.work.bytes();
    let mut watch = Watch::new(measurer.context, measurer.timer, input, move |_, _| {
        let copy = Step::Copy {
            from: INPUT,
            to: OUTPUT,
            bytes,
        };
        Program::new(Buffers::default(), vec![copy])
    });
    let by_driver = best_rate(&mut watch, bytes as f64, 1, RUNS)?;
    Ok(by_kernel.zip(by_driver).map(|(one, other)| one.max(other)))
}
