//! Runs a job that the simulator has cleared on a device, and holds it to the simulator's outputs.

use std::sync::Arc;

use anyhow::Result;

use super::{support, timing};
use crate::check::job::findings::{Words, numbers_are};
use crate::check::job::merging::merged;
use crate::check::job::outputs::{self, Contents, Outputs};
use crate::check::job::tolerance::{Leeway, OF_HALVES};
use crate::context::device::Context;
use crate::context::error::StepResult;
use crate::context::timeline::Purpose;
use crate::job::shader::Shader;
use crate::job::{Job, program};
use crate::model::device::Quirk;
use crate::model::device::limits::Limits;
use crate::model::outcome::{Cause, Outcome};
use crate::model::program::readback::{Readback, Wanted};
use crate::model::program::{PipelineId, PipelineSpec, Program};
use crate::results::check::{Finding, Kind, Time};
use crate::shader::job::Finish;
use crate::shader::toolchain::Toolchain;
use crate::shader::whole::{Origin, Whole};
use crate::shader::worker::Stage;
use crate::timing::timer::Timer;

/// A device approximates sines and the like, where the simulator is exact.
const APPROXIMATION: f64 = 10.0;

/// Between a device and the simulator.
pub fn leeway(job: &Job) -> Leeway {
    let is_relaxed = job
        .dispatches
        .iter()
        .any(|it| it.shader.interface.is_relaxed);
    Leeway {
        share: job.tolerance * if is_relaxed { OF_HALVES } else { APPROXIMATION },
        allows_rounding: true,
    }
}

#[derive(Default)]
pub struct OnDevice {
    pub widths: Vec<u32>,
    pub findings: Vec<Finding>,
    pub times: Vec<Time>,
    /// Of the first width that failed, or else of the last.
    pub outputs: Option<Outputs>,
    /// What it takes to run the first width that failed again.
    pub failed: Option<(Vec<PipelineSpec>, Program)>,
}

/// The module of each dispatch. HLSL, GLSL and Slang that is timed goes through spirv-opt, as the program's own kernels do.
pub fn modules(job: &Job, toolchain: &Toolchain, is_timed: bool) -> Result<Vec<Arc<[u32]>>> {
    let mut all: Vec<Arc<[u32]>> = Vec::new();
    for (place, dispatch) in job.dispatches.iter().enumerate() {
        let Whole {
            words,
            origin,
            has_scalar_layout,
            ..
        } = &dispatch.shader.whole;
        all.push(match all.get(job.first_alike(place)) {
            Some(earlier) => Arc::clone(earlier),
            // spirv-opt can't be told of scalar layout.
            None if !is_timed || !matches!(origin, Origin::Compiler(_)) || *has_scalar_layout => {
                words[..].into()
            }
            None => {
                let finish = Finish {
                    optimize: true,
                    ..Finish::default()
                };
                let optimized = toolchain
                    .workers
                    .run(&Stage::Optimize(words.clone(), finish))?;
                toolchain
                    .workers
                    .run(&Stage::Validate(optimized.words.clone(), false))?;
                optimized.words.into()
            }
        });
    }
    Ok(all)
}

pub struct DeviceRun<'r, 'a> {
    pub context: &'r mut Context<'a>,
    pub job: &'r Job,
    pub modules: &'r [Arc<[u32]>],
    pub reference: &'r Outputs,
    /// For how long each is sampled, if they are timed.
    pub limit_s: Option<f64>,
}

impl DeviceRun<'_, '_> {
    pub fn run(mut self, widths: &[u32], seed: u64) -> Result<OnDevice> {
        let (mut all, mut timer) = (OnDevice::default(), Timer::new(seed));
        for &width in widths {
            let pipelines = self.register(width);
            let mut program = Program::new(self.job.program_buffers(), self.job.steps(&pipelines));
            program.setup = self.job.setup();
            let found = match self.run_at(width, &pipelines, &program, &mut timer, &mut all) {
                Ok(found) => found,
                Err(error) => Some(self.breakdown(width, error.outcome()?)?),
            };
            if found.is_some() && all.failed.is_none() {
                let mut specs = self.context.dispatcher.specs(&pipelines);
                specs.sort_by_key(|it| it.id.0);
                specs.dedup_by_key(|it| it.id);
                all.failed = Some((specs, program));
            }
            all.widths.push(width);
            all.findings.extend(found);
            self.context.dispatcher.release(&pipelines);
        }
        self.context.dispatcher.keep_busy(None);
        all.findings = merged(all.findings);
        Ok(all)
    }

    /// One for each dispatch.
    fn register(&mut self, width: u32) -> Vec<PipelineId> {
        let mut pipelines = Vec::new();
        for (place, dispatch) in self.job.dispatches.iter().enumerate() {
            let earlier = pipelines.get(self.job.first_alike(place)).copied();
            let Shader {
                path, interface, ..
            } = &*dispatch.shader;
            pipelines.push(earlier.unwrap_or_else(|| {
                self.context.dispatcher.register_spec(PipelineSpec {
                    id: PipelineId(0),
                    name: crate::files::name_of(path),
                    words: Arc::clone(&self.modules[place]),
                    workgroup: interface.size[0],
                    is_robust: false,
                    subgroup_size: support::required_size(
                        self.context.limits,
                        width,
                        &dispatch.shader,
                    )
                    .unwrap_or_default(),
                    layout: Some(program::layout(dispatch)),
                })
            }));
        }
        pipelines
    }

    fn run_at(
        &mut self,
        width: u32,
        pipelines: &[PipelineId],
        program: &Program,
        timer: &mut Timer,
        all: &mut OnDevice,
    ) -> StepResult<Option<Finding>> {
        let program = self.context.adopt(program.clone());
        self.context.run(None, program, Purpose::Check)?;
        let mut outputs = Outputs::new();
        for buffer in &self.job.buffers {
            let bytes = if buffer.is_written() {
                buffer.bytes()
            } else {
                0
            };
            let readback = Readback::new(&buffer.name_in_program(), 0..bytes, Wanted::Bytes);
            let words = bytemuck::pod_collect_to_vec(&self.context.read(readback)?.bytes);
            outputs.push(Contents {
                words,
                ..Contents::default()
            });
        }
        let found = self.compare(width, &outputs, self.context.limits);
        if all.failed.is_none() {
            all.outputs = Some(outputs);
        }
        if let Some(limit_s) = self.limit_s.filter(|_| found.is_none()) {
            all.times.extend(timing::time(
                self.context,
                timer,
                self.job,
                (width, pipelines),
                limit_s,
            )?);
        }
        Ok(found)
    }

    fn compare(&self, width: u32, outputs: &Outputs, limits: &Limits) -> Option<Finding> {
        let (job, words) = (self.job, Words(self.job));
        let first = outputs::differences(job, outputs, self.reference, leeway(job))
            .into_iter()
            .next()?;
        let [actual, simulated] = &first.values;
        let message = format!(
            "the device's result isn't the simulator's: {} is {actual} on the device, and {simulated} in the simulator; {} different",
            words.title(&first),
            numbers_are(first.count)
        );
        let mut help = format!(
            "It may be a fault of the driver, or an assumption that doesn't hold there. If it comes of floats that the \
             device works out another way, raise --tolerance, or give --any-value {}.",
            job.buffers[first.buffer].name
        );
        if limits.has_quirk(Quirk::LoopsAreCutShort) {
            help +=
                " If the shader has long loops, this driver ends them after 65,535 passes in all.";
        }
        Some(Finding {
            help: Some(help),
            ..words.about(first.buffer, Kind::Device, width, message, Vec::new())
        })
    }

    /// A crash or a hang is a finding. With any other fault, the machine couldn't do it.
    fn breakdown(&self, width: u32, outcome: Outcome) -> Result<Finding> {
        match outcome.cause() {
            Some(cause @ (Cause::Crashed | Cause::Hung)) => {
                Ok(Words(self.job).of_device(cause, width, outcome.to_string()))
            }
            _ => anyhow::bail!("the device failed: {outcome}"),
        }
    }
}
