//! Takes built kernels through the simulator, before any device sees them.

mod examine;
mod rig;

use std::mem::discriminant;

use anyhow::Result;
use rayon::prelude::*;

use super::agenda::Agenda;
use super::build::Built;
use crate::model::axes::Work;
use crate::model::case::code::Code;
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::{CaseError, Hint, Outcome};
use crate::model::program::PipelineId;
use crate::model::program::assumption::Assumption;
use crate::model::program::build::Module;
use crate::model::program::finding::Finding;
use crate::model::settings::Mode;
use crate::model::trial::Trial;
use crate::shader::builder::Build;
use crate::stop::Stopped;
use crate::workload::{self, Kernel, harness};
use examine::{Report, Sighting};
use rig::{Fault, Plan, Prepared, Rig, Stop, What};

struct Simulation<'a> {
    builder: &'a dyn Build,
    agenda: &'a Agenda,
    plan: Plan<'a>,
    built: &'a mut Built,
}

/// A user's kernels are simulated; for `simulate`, every kernel is.
pub fn is_wanted(agenda: &Agenda, code: Code) -> bool {
    match agenda.mode {
        Mode::Simulate => true,
        Mode::Compile => false,
        _ => code.is_custom() && !agenda.settings.no_simulate,
    }
}

/// Simulates those that are wanted, on all cores.
pub fn run(builder: &dyn Build, agenda: &Agenda, all: Vec<(&Work, &mut Built)>) -> Result<()> {
    let wanted = all.into_iter().filter(|it| is_wanted(agenda, it.1.code));
    wanted.par_bridge().try_for_each(|(work, built)| {
        let _span = tracing::info_span!("simulate", case = work.id("all")).entered();
        let Ok(module) = built.module.clone() else {
            return Ok(());
        };
        let kernel = Kernel {
            pipeline: PipelineId(0),
            launch: built.facts.launch(),
        };
        let plain = Trial::plain(*work, harness::seed_word(agenda.settings.seed()), 1);
        let mut trials = trials(&plain, kernel, built.code);
        let varied = trials.len();
        // `simulate` ends with the run's own trial.
        let loops = built.facts.loops;
        trials.extend((agenda.mode == Mode::Simulate).then_some(Trial { loops, ..plain }));
        let plan = Plan {
            work,
            kernel,
            trials: &trials,
            limits: &agenda.limits,
            stop: &agenda.stop,
        };
        let mut simulation = Simulation {
            builder,
            agenda,
            plan,
            built,
        };
        let outcome = match examine::examine(plan, &module, varied) {
            Ok(report) => simulation.judge(report, &module)?,
            Err(Stop::GaveUp(why)) if simulation.built.code.is_custom() => {
                Some(CaseError::NotSimulated(why).into())
            }
            Err(Stop::GaveUp(why)) => Some(Unsupported::NotSimulated(why).into()),
            Err(Stop::Stopped) => return Err(Stopped.into()),
        };
        built.module = outcome.map_or(Ok(module), Err);
        Ok(())
    })
}

/// The patterns come late, since they are the longest.
fn trials(plain: &Trial, kernel: Kernel, code: Code) -> Vec<Trial> {
    let workload = workload::of(&plain.work);
    let mut trials = workload.simulated_trials(plain, kernel);
    let short = workload.short_trials(plain, kernel, code);
    trials.extend(short.into_iter().filter(Trial::has_patterns));
    trials
}

impl Simulation<'_> {
    /// None for a kernel that may go on to a device.
    fn judge(&mut self, report: Report, module: &Module) -> Result<Option<Outcome>> {
        let is_alone = self.agenda.mode == Mode::Simulate;
        let facts = &mut self.built.facts;
        facts.assumes = report.assumes.iter().map(|it| it.0).collect();
        if let Some((checksum, kept)) = report.output.filter(|_| is_alone) {
            (facts.checksum, facts.kept) = (Some(checksum), kept);
        }
        let Some(sighting) = report.fault else {
            // A run on a device is about that device, whose own output shows whether they hold.
            let accepted = &self.agenda.settings.assume;
            let mut all = report.assumes.into_iter();
            let refused = all.find(|(assumption, _)| is_alone && !accepted.contains(assumption));
            return refused
                .map(|(name, it)| self.counts_on(name, it))
                .transpose();
        };
        if self.plan.work.has_partial_subgroup() && self.is_right_when_full()? {
            self.built.facts.assumes.push(Assumption::FullSubgroups);
            return self
                .counts_on(Assumption::FullSubgroups, sighting)
                .map(Some);
        }
        let (trial, is_hidden) = (self.plan.trials[sighting.trial], sighting.is_hidden);
        let mismatch = match self.explained(sighting)?.what {
            What::Found(finding) => {
                let trial = Box::new(trial);
                return Ok(Some(Outcome::Found { finding, trial }));
            }
            What::Wrong(mismatch) => mismatch,
        };
        let hints = match (is_hidden, is_alone) {
            (true, _) => vec![Hint::BeforeOptimizer],
            (_, true) => {
                workload::of(&trial.work).hints(&trial, self.built.code, module, self.plan.limits)
            }
            _ => vec![Hint::OnlyInSimulator],
        };
        let wrong = Some(Outcome::Wrong { mismatch, hints });
        if is_alone {
            return Ok(wrong);
        }
        // What the device makes of it says more, so this counts only if the device is right.
        self.built.suspicion = wrong;
        Ok(None)
    }

    /// Whether it has no fault in a workgroup that is filled up to whole subgroups.
    fn is_right_when_full(&self) -> Result<bool> {
        let filled = |work: &Work| Work {
            workgroup: work.padded_workgroup(),
            ..*work
        };
        let (work, recipe) = (&filled(self.plan.work), self.agenda.recipe());
        let mut job = workload::of(work).job(&recipe, work, self.built.code, work.id("full"));
        job.finish.keeps_front_end = true;
        let Some(Ok(module)) = self.builder.build_helpers(&[job])?.pop() else {
            return Ok(false);
        };
        let trials = self.plan.trials.iter();
        let trials: Vec<_> = trials
            .map(|it| Trial {
                work: filled(&it.work),
                ..*it
            })
            .collect();
        let plan = Plan {
            work,
            trials: &trials,
            ..self.plan
        };
        let report = examine::examine(plan, &module, trials.len());
        Ok(report.is_ok_and(|report| report.fault.is_none()))
    }

    fn counts_on(&self, assumption: Assumption, sighting: Sighting) -> Result<Outcome> {
        let trial = Box::new(self.plan.trials[sighting.trial]);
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
        let (work, recipe) = (self.plan.work, self.agenda.recipe());
        let job = workload::of(work).job(&recipe, work, self.built.code, work.id("lines"));
        for optimize in [false, true] {
            let mut job = job.clone().with_lines();
            job.finish.optimize = optimize;
            let Some(Ok(module)) = self.builder.build_helpers(&[job])?.pop() else {
                continue;
            };
            let again =
                Prepared::new(&self.plan.trials[trial], trial as u64).and_then(|prepared| {
                    // Its own patience may be short, since the fault is known.
                    Rig::new(self.plan, &module.words, true)?.run(&prepared, &assumed)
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
