//! Measures how fast this device can shuffle, add, copy and store.

use anyhow::Result;

use super::bench::{Bench, HELPER_WORKGROUP, Watch, constants};
use crate::gpu::pipeline::{Pipeline, Subgroups};
use crate::gpu::workspace::Constants;
use crate::measure::Stopwatch;
use crate::measure::calibrate::{Cost, common_loops};
use crate::measure::ceiling::Ceilings;
use crate::measure::sampler::Sampler;
use crate::model::axes::Work;
use crate::model::device::Feature;
use crate::model::device::Kind;
use crate::model::values::Input;
use crate::shader::job::Job;

// For each loop or invocation of shaders/harness/ceiling.hlsl.
const SHUFFLES: f64 = 64.0;
const ADDS: f64 = 256.0;
const BYTES: u64 = 16;
/// A ceiling is the best of this many runs.
const RUNS: usize = 15;
/// Clocks take about this long to leave their idle state.
const WAKE_S: f64 = 0.25;

/// The ceilings for this work's width and buffer size, measured if `known` has none.
pub fn for_work(bench: &mut Bench, work: &Work, known: &mut Vec<Ceilings>) -> Result<Ceilings> {
    let buffer_bytes =
        u64::from(bench.settings.elements.unwrap_or(work.elements)) * work.ty.bytes();
    let same = |ceilings: &Ceilings| {
        (ceilings.subgroup, ceilings.buffer_bytes) == (work.subgroup, buffer_bytes)
    };
    let index = known.iter().position(same).unwrap_or(known.len());
    let mut meter = Meter { bench, work };
    let groups = (work.bytes() / (BYTES * u64::from(HELPER_WORKGROUP))).max(1) as u32;
    if index == known.len() {
        let shuffles = meter.bench.runner.limits.has(Feature::Shuffle);
        known.push(Ceilings {
            subgroup: work.subgroup,
            buffer_bytes,
            adds_per_second: meter.looping("CEILING_ADD")? * ADDS,
            shuffles_per_second: shuffles
                .then(|| meter.looping("CEILING_SHUFFLE"))
                .transpose()?
                .map(|rate| rate * SHUFFLES),
            store_bytes_per_second: meter.streaming("CEILING_STORE", groups)?,
            copy_bytes_per_second: None,
        });
    }
    if work.input == Input::Buffer && known[index].copy_bytes_per_second.is_none() {
        // Real data: a device may compress zeros.
        meter.bench.load(&meter.bench.trial(work, 1))?;
        let by_kernel = meter.streaming("CEILING_COPY", groups)?;
        let by_driver =
            work.bytes() as f64 / best_seconds(|| Ok(meter.bench.workspace.copy(work.bytes())?))?;
        known[index].copy_bytes_per_second = Some(by_kernel.max(by_driver));
    }
    Ok(known[index])
}

fn best_seconds(mut run: impl FnMut() -> Result<u64>) -> Result<f64> {
    let best = (0..RUNS).try_fold(u64::MAX, |best, _| run().map(|ns| best.min(ns)))?;
    Ok(best.max(1) as f64 / 1e9)
}

struct Meter<'a, 'b> {
    bench: &'a mut Bench<'b>,
    work: &'a Work,
}

impl Meter<'_, '_> {
    fn with_watch(
        &mut self,
        kernel: &str,
        groups: u32,
        measure: impl FnOnce(&mut Watch) -> Result<f64>,
    ) -> Result<f64> {
        let (runner, work) = (self.bench.runner, self.work);
        let defines = [
            ("CEILING", kernel.to_owned()),
            ("SUBGROUP_SIZE", work.subgroup.to_string()),
        ];
        let module = runner.builder.build_helper(&Job::helper(
            runner.builder.tools.preferred(),
            "ceiling",
            &defines,
        ))?;
        let size = runner
            .limits
            .required_size(work.subgroup, HELPER_WORKGROUP)
            .unwrap_or_default();
        let pipeline = Pipeline::new(
            &runner.gpu,
            &kernel.to_lowercase(),
            &module.words,
            Subgroups {
                size,
                workgroup: HELPER_WORKGROUP,
            },
        )?;
        let constants = Constants {
            groups,
            ..constants(&self.bench.trial(work, 1))
        };
        measure(&mut Watch::new(
            &mut self.bench.workspace,
            &runner.stop,
            constants,
            vec![&pipeline],
        ))
    }

    /// Loops a second, over all invocations.
    fn looping(&mut self, kernel: &str) -> Result<f64> {
        let groups = if self.bench.runner.limits.kind == Kind::Cpu {
            1 << 6
        } else {
            1 << 15
        };
        let most = self.bench.max_loops();
        self.with_watch(kernel, groups, |watch| {
            let loops = common_loops(&[Cost::measure(watch, 0, most)?], most);
            Sampler {
                watch,
                kernels: &[0],
                loops,
                rng: &mut fastrand::Rng::with_seed(0),
            }
            .warm_up(WAKE_S, 2.0 * WAKE_S)?;
            Ok(f64::from(groups * HELPER_WORKGROUP) * f64::from(loops)
                / best_seconds(|| watch.time(0, loops))?)
        })
    }

    /// Bytes a second.
    fn streaming(&mut self, kernel: &str, groups: u32) -> Result<f64> {
        let bytes = f64::from(groups) * f64::from(HELPER_WORKGROUP) * BYTES as f64;
        self.with_watch(kernel, groups, |watch| {
            Ok(bytes / best_seconds(|| watch.time(0, 1))?)
        })
    }
}
