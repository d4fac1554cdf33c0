//! The lowest ceiling over each timed case: one of the device's, or the harness with no scan.

use std::collections::HashMap;

use anyhow::Result;

use super::ceilings;
use super::measurer::Measurer;
use crate::context::device::Context;
use crate::context::error::{StepError, StepResult};
use crate::context::probe;
use crate::measure::stats;
use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::outcome::finished::Built;
use crate::model::outcome::timing::{Bound, Ceilings, Timing, if_low};
use crate::model::outcome::{CaseError, Outcome};
use crate::model::program::PipelineId;
use crate::model::trial::Trial;
use crate::workload;
use crate::workload::interface::Kernel;

/// The harness's time is the best of this many runs.
const HARNESS_RUNS: usize = 5;

/// For each piece of work in a batch, its kernel without the scan.
pub struct Harnesses(HashMap<Work, Result<PipelineId, Outcome>>);

impl Harnesses {
    /// Builds them and creates their pipelines, on all cores.
    pub fn create(context: &mut Context, works: impl Iterator<Item = Work>) -> Result<Self> {
        let limits = context.limits;
        let wanted =
            works.filter_map(|work| Some((work, workload::of(&work).harness(&work, limits)?)));
        let wanted: Vec<_> = wanted.collect();
        let jobs: Vec<_> = wanted.iter().map(|(_, it)| it.body.clone()).collect();
        let (mut all, mut built, mut ids) = (HashMap::new(), Vec::new(), Vec::new());
        for ((work, shader), module) in wanted.iter().zip(context.builder.build_helpers(&jobs)?) {
            match module {
                Ok(module) => {
                    built.push(*work);
                    ids.push(context.register("harness", &shader.with_body(module), work.subgroup));
                }
                Err(error) => drop(all.insert(*work, Err(CaseError::Build(error).into()))),
            }
        }
        let mut created = Vec::new();
        context.dispatcher.create(&ids, &mut created)?;
        for ((work, id), created) in built.into_iter().zip(ids).zip(created) {
            all.insert(work, created.map(|_| id));
        }
        Ok(Self(all))
    }

    pub fn release(self, context: &mut Context) {
        let ids: Vec<_> = self.0.into_values().flatten().collect();
        context.dispatcher.release(&ids);
    }

    /// Elements a second. None where the driver runs it at another width than the scans.
    fn rate(&self, measurer: &mut Measurer, trial: &Trial) -> StepResult<Option<f64>> {
        let Some(pipeline) = self.0.get(&trial.work).cloned() else {
            return Ok(None);
        };
        let kernel = Kernel {
            code: Code::Emulated,
            pipelines: vec![pipeline.map_err(StepError::Kernel)?],
            groups: 0,
        };
        match probe::check_width(measurer.context, &trial.work, &kernel) {
            Err(StepError::Kernel(Outcome::Unsupported(_))) => return Ok(None),
            other => other?,
        }
        let mut watch = measurer.watch(&trial.work, vec![kernel]);
        ceilings::best_rate(&mut watch, trial.element_loops(), trial.loops, HARNESS_RUNS)
    }
}

/// What the kernels of one comparison are set against.
pub struct Bounds {
    trial: Trial,
    ceilings: Ceilings,
    harness: Option<f64>,
    /// A harness that was timed at a low clock marks the figures that it is set against.
    low_clock: Option<f64>,
}

impl Bounds {
    pub fn measure(
        measurer: &mut Measurer,
        trial: &Trial,
        harnesses: &Harnesses,
    ) -> StepResult<Option<Self>> {
        let before = measurer.timer.ceilings.clone();
        let mut ceilings = ceilings::of_work(measurer)?;
        // New ones serve the rest of the run.
        if measurer.timer.ceilings != before && measurer.lookout().has_neighbour_arrived()? {
            measurer.timer.ceilings = before;
            ceilings = ceilings::of_work(measurer)?;
        }
        let Some(ceilings) = ceilings else {
            return Ok(None);
        };
        let harness = harnesses.rate(measurer, trial)?;
        let speed = measurer.timer.take_ceilings_speed();
        Ok(Some(Self {
            trial: *trial,
            ceilings,
            harness,
            low_clock: if_low(measurer.timer.share_of_best(speed)),
        }))
    }

    /// A kernel's timing, with its ceiling.
    pub fn over(&self, timing: Timing, built: &Built) -> Timing {
        let Self {
            trial, ceilings, ..
        } = self;
        let workload = workload::of(&trial.work);
        let rate = trial.element_loops() * 1e9 / stats::median(&timing.samples_ns);
        let mut bound = workload.bound(trial, ceilings, built.main_module());
        let limit = bound.as_ref().map(|bound| bound.elements_per_second);
        if built.code.is_some_and(Code::is_custom) && limit.is_some_and(|limit| rate > limit) {
            // A user's kernel may branch around instructions that its module holds.
            bound = workload.bound(trial, ceilings, None);
        }
        // Around a scan, a compiler can sometimes do less of the harness's work than without.
        let by_harness = self.harness.filter(|&harness| harness >= rate);
        let by_harness = by_harness.map(|elements_per_second| Bound {
            name: "harness".into(),
            elements_per_second,
        });
        let bounds = bound.into_iter().chain(by_harness);
        Timing {
            clock: timing
                .clock
                .into_iter()
                .chain(self.low_clock)
                .reduce(f64::min),
            harness_elements_per_second: self.harness,
            ceiling: bounds.min_by(|a, b| a.elements_per_second.total_cmp(&b.elements_per_second)),
            ..timing
        }
    }
}
