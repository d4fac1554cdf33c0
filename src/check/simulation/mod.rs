//! Takes built kernels through the simulator, before any device sees them.

mod examine;
mod rig;

use std::mem::discriminant;

use anyhow::Result;

use crate::contest::candidate::Candidate;
use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::finished::Built;
use crate::model::outcome::{CaseError, Hint, Outcome};
use crate::model::program::PipelineId;
use crate::model::program::assumption::Assumption;
use crate::model::program::build::{Module, Shader};
use crate::model::program::checksum::Checksum;
use crate::model::program::finding::Finding;
use crate::model::settings::Mode;
use crate::model::trial::Trial;
use crate::plan::Plan;
use crate::shader::builder::Build;
use crate::shader::job::Job;
use crate::stop::Stopped;
use crate::workload;
use crate::workload::interface::{Kernel, Venue};
use examine::{Report, Sighting};
use rig::{Fault, Prepared, Rig, Stop, Task, What};

/// What the simulator found of one candidate.
#[derive(Default)]
pub struct Simulated {
    pub assumes: Vec<Assumption>,
    /// For `simulate`: the checksum of the run's own trial, and its count.
    pub output: Option<(Checksum, Option<u32>)>,
    /// None for a kernel that may go on to a device.
    pub rejection: Option<Outcome>,
    /// A wrong output. What the device makes of it says more, so it counts only if the device is right.
    pub fault: Option<Outcome>,
}

impl Simulated {
    fn rejected(self, outcome: impl Into<Outcome>) -> Self {
        Self {
            rejection: Some(outcome.into()),
            ..self
        }
    }
}

struct Simulation<'a> {
    builder: &'a dyn Build,
    task: Task<'a>,
    built: &'a Built,
}

/// A user's kernels are simulated; for `simulate`, every kernel is.
pub fn is_wanted(plan: &Plan, code: Code) -> bool {
    match plan.mode {
        Mode::Simulate => true,
        Mode::Compile => false,
        _ => code.is_custom() && !plan.settings.no_simulate,
    }
}

pub fn run(
    builder: &dyn Build,
    plan: &Plan,
    work: &Work,
    candidate: &Candidate,
) -> Result<Simulated> {
    let Candidate { code, built, .. } = candidate;
    if !is_wanted(plan, *code) {
        return Ok(Simulated::default());
    }
    let _span = tracing::info_span!("simulate", case = work.id("all")).entered();
    let workload = workload::of(work);
    let plain = plan.trial(work, 1);
    let mut trials = workload.trials(*code, &plain, Venue::Simulator);
    let varied = trials.len();
    // `simulate` ends with the run's own trial.
    trials.extend((plan.mode == Mode::Simulate).then(|| plan.trial(work, candidate.checked.loops)));
    let task = Task {
        work,
        kernel: &Kernel {
            pipelines: (0..built.shaders.len() as u32).map(PipelineId).collect(),
            ..candidate.kernel()
        },
        trials: &trials,
        tile: workload.inputs(&plain)[0].elements.tile,
        plan,
    };
    let modules: Vec<_> = built.shaders.iter().map(|shader| &shader.body).collect();
    let nothing = Simulated::default();
    match examine::examine(task, &modules, varied) {
        Ok(report) => Simulation {
            builder,
            task,
            built,
        }
        .judge(report),
        Err(Stop::GaveUp(why)) if code.is_custom() => {
            Ok(nothing.rejected(CaseError::NotSimulated(why)))
        }
        Err(Stop::GaveUp(why)) => Ok(nothing.rejected(Unsupported::NotSimulated(why))),
        Err(Stop::Stopped) => Err(Stopped.into()),
    }
}

impl Simulation<'_> {
    fn judge(&self, report: Report) -> Result<Simulated> {
        let Task { work, plan, .. } = self.task;
        let is_alone = plan.mode == Mode::Simulate;
        let mut found = Simulated {
            assumes: report.assumes.iter().map(|it| it.0).collect(),
            output: report.output.filter(|_| is_alone),
            ..Simulated::default()
        };
        let Some(sighting) = report.fault else {
            // A run on a device is about that device, whose own output shows whether they hold.
            let accepted = &plan.settings.assume;
            let mut all = report.assumes.into_iter();
            return match all.find(|(assumption, _)| is_alone && !accepted.contains(assumption)) {
                Some((refused, sighting)) => Ok(found.rejected(self.counts_on(refused, sighting)?)),
                None => Ok(found),
            };
        };
        if work.has_partial_subgroup() && self.is_right_when_full()? {
            found.assumes.push(Assumption::FullSubgroups);
            return Ok(found.rejected(self.counts_on(Assumption::FullSubgroups, sighting)?));
        }
        let (trial, is_hidden) = (self.task.trials[sighting.trial], sighting.is_hidden);
        let mismatch = match self.explained(sighting)?.what {
            What::Found(finding) => {
                let trial = Box::new(trial);
                return Ok(found.rejected(Outcome::Found { finding, trial }));
            }
            What::Wrong(mismatch) => mismatch,
        };
        let hints = match (is_hidden, is_alone) {
            (true, _) => vec![Hint::BeforeOptimizer],
            (_, true) => workload::of(work).hints(&trial, self.built, &plan.limits),
            _ => vec![Hint::OnlyInSimulator],
        };
        let wrong = Outcome::Wrong { mismatch, hints };
        if is_alone {
            return Ok(found.rejected(wrong));
        }
        found.fault = Some(wrong);
        Ok(found)
    }

    /// The kernel's modules for this work, from jobs that are changed first. None unless all are built.
    fn build_again(
        &self,
        work: &Work,
        label: &str,
        change: impl Fn(Job) -> Job,
    ) -> Result<Option<Vec<Module>>> {
        let design =
            workload::of(work).design(self.task.kernel.code, work, &self.task.plan.recipe());
        let labelled = |shader: Shader<Job>| Job {
            label: work.id(label),
            ..shader.body
        };
        let jobs: Vec<_> = design
            .shaders
            .into_iter()
            .map(labelled)
            .map(change)
            .collect();
        Ok(self
            .builder
            .build_helpers(&jobs)?
            .into_iter()
            .map(Result::ok)
            .collect())
    }

    /// Whether it has no fault in a workgroup that is filled up to whole subgroups.
    fn is_right_when_full(&self) -> Result<bool> {
        let filled = |work: &Work| Work {
            workgroup: work.padded_workgroup(),
            ..*work
        };
        let work = &filled(self.task.work);
        let keep_front_end = |mut job: Job| {
            job.finish.keeps_front_end = true;
            job
        };
        let Some(modules) = self.build_again(work, "full", keep_front_end)? else {
            return Ok(false);
        };
        let trials = self.task.trials.iter();
        let trials: Vec<_> = trials
            .map(|it| Trial {
                work: filled(&it.work),
                ..*it
            })
            .collect();
        let task = Task {
            work,
            trials: &trials,
            ..self.task
        };
        let report = examine::examine(task, &Vec::from_iter(&modules), trials.len());
        Ok(report.is_ok_and(|report| report.fault.is_none()))
    }

    fn counts_on(&self, assumption: Assumption, sighting: Sighting) -> Result<Outcome> {
        let trial = Box::new(self.task.trials[sighting.trial]);
        let then = match self.explained(sighting)? {
            Fault {
                what,
                split: Some(site),
            } => format!("{site} takes a subgroup operation without the others, and {what}"),
            Fault { what, .. } => what.to_string(),
        };
        let finding = Box::new(Finding::Assumes { assumption, then });
        Ok(Outcome::Found { finding, trial })
    }

    /// The same fault in a build that has names and lines, if it shows there too. The optimizer
    /// drops the names of local variables, so it is first left out.
    fn explained(&self, sighting: Sighting) -> Result<Fault> {
        let Sighting {
            fault,
            trial,
            assumed,
            ..
        } = sighting;
        if matches!(fault.what, What::Wrong(_)) && fault.split.is_none() {
            return Ok(fault);
        }
        for optimize in [false, true] {
            let with_lines = |mut job: Job| {
                job.finish.optimize = optimize;
                job.with_lines()
            };
            let Some(modules) = self.build_again(self.task.work, "lines", with_lines)? else {
                continue;
            };
            let words: Vec<_> = modules.iter().map(|it| &*it.words).collect();
            let again =
                Prepared::new(&self.task.trials[trial], trial as u64).and_then(|prepared| {
                    // Its own patience may be short, since the fault is known.
                    Rig::new(self.task, &words, true)?.run(&prepared, &assumed)
                });
            if let Ok(Some(again)) = again
                && are_alike(&again.what, &fault.what)
            {
                return Ok(again);
            }
        }
        Ok(fault)
    }
}

fn are_alike(a: &What, b: &What) -> bool {
    match (a, b) {
        (What::Found(a), What::Found(b)) => discriminant(&**a) == discriminant(&**b),
        _ => discriminant(a) == discriminant(b),
    }
}
