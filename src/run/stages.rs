//! One case's way through a run, from top to bottom. Each stage drops the candidates that fail it.

use anyhow::Result;
use rayon::prelude::*;

use super::recorder::Recorder;
use super::{build, reproduce};
use crate::check::checker::Checker;
use crate::check::dump::Dump;
use crate::check::validate::Validator;
use crate::check::{simulation, watchdog};
use crate::contest::{Contest, pipelines};
use crate::context::device::Context;
use crate::context::error::StepError;
use crate::model::axes::values::Tune;
use crate::model::case::{Case, Comparison};
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::Status;
use crate::model::outcome::finished::FinishedCase;
use crate::model::outcome::notice::Notice;
use crate::model::program::PipelineId;
use crate::model::settings::Mode;
use crate::model::trial::Trial;
use crate::output::outputs::Outputs;
use crate::plan::Plan;
use crate::repro::rerun;
use crate::shader::builder::Build;
use crate::timing::bounds::{Bounds, Harnesses};
use crate::timing::measurer::Measurer;
use crate::timing::situations::Blame;
use crate::timing::timer::Timer;
use crate::timing::variants;
use crate::tune;

/// The stages that need no device: a kernel is built, and then simulated.
pub fn prepare(
    builder: &dyn Build,
    plan: &Plan,
    comparisons: &[Comparison],
) -> Result<Vec<Contest>> {
    let mut contests = build::contests(builder, plan, comparisons)?;
    let mut all = Vec::new();
    for contest in &contests {
        all.extend(contest.candidates().map(|it| (&contest.work, it)));
    }
    let simulate = |(work, candidate)| simulation::run(builder, plan, work, candidate);
    let each = all.into_par_iter().with_max_len(1).map(simulate);
    let mut simulated = each.collect::<Result<Vec<_>>>()?.into_iter();
    for contest in &mut contests {
        contest.try_each(|candidate| {
            let found = simulated.next().unwrap_or_default();
            candidate.assumes = found.assumes;
            candidate.simulated_fault = found.fault;
            if let Some((checksum, kept)) = found.output {
                candidate.checked.checksum = Some(checksum);
                candidate.checked.kept = kept;
            }
            found
                .rejection
                .map_or(Ok(()), |it| Err(StepError::Kernel(it)))
        })?;
    }
    Ok(contests)
}

pub struct Stages<'a, 'r> {
    pub context: Context<'a>,
    pub checker: Checker,
    pub timer: Timer,
    pub device: &'a DeviceInfo,
    pub outputs: &'a Outputs,
    pub recorder: &'a mut Recorder<'r>,
    /// All that the comparison in hand has had.
    pub pipelines: Vec<PipelineId>,
}

impl<'a> Stages<'a, '_> {
    /// Takes each contest out of the batch as it finishes. A capture's go to `held`, since they are finished
    /// only once the frame has fixed their loops.
    pub fn run_batch(
        &mut self,
        planned: &[Comparison],
        batch: &mut Vec<Contest>,
        held: &mut Vec<Contest>,
    ) -> Result<()> {
        let mode = self.context.plan.mode;
        pipelines::create(&mut self.context, batch)?;
        let timed = batch.iter().filter(|it| mode == Mode::Time && it.is_live());
        let harnesses = Harnesses::create(&mut self.context, timed.map(|it| it.work))?;
        for planned in planned {
            self.pipelines = batch[0].pipelines();
            let ran = self.run(planned, &mut batch[0], &harnesses);
            self.checker.forget();
            self.recorder.note_device(&self.timer);
            ran?;
            let contest = batch.remove(0);
            self.recorder.advance(contest.entries.len());
            if mode == Mode::Capture {
                held.push(contest);
            } else {
                self.context.dispatcher.release(&self.pipelines);
                let cases = self.record(contest.finish(mode));
                self.keep_failures(&cases)?;
            }
        }
        harnesses.release(&mut self.context);
        Ok(())
    }

    fn run(
        &mut self,
        planned: &Comparison,
        contest: &mut Contest,
        harnesses: &Harnesses,
    ) -> Result<()> {
        let plan = self.context.plan;
        let has_later = planned.cases.iter().any(Case::waits);
        if !has_later && !contest.is_live() {
            return Ok(());
        }
        self.recorder.start_comparison(&contest.work);
        let _span = tracing::info_span!("run", case = contest.work.id("all")).entered();

        pipelines::check_widths(&mut self.context, contest)?;
        if !has_later && !contest.is_live() {
            return Ok(());
        }
        // Once for a comparison, so that all its samples are in one unit.
        self.context.dispatcher.read_timestamp_period();
        if plan.mode == Mode::Validate {
            return self.validate(contest);
        }
        self.measurer(contest).lookout().start_clock()?;
        self.screen(contest)?;
        let searches = matches!(plan.settings.tune, Some(Tune::Search | Tune::All));
        if searches && (has_later || contest.candidates().any(|it| it.group_counts.is_some())) {
            self.search_schedules(planned, contest)?;
        }
        if plan.mode == Mode::Capture {
            return tune::choose(&mut self.measurer(contest), contest).map(drop);
        }
        let trial = self.time(contest)?;
        self.bound(contest, &trial, harnesses)
    }

    fn measurer(&mut self, contest: &Contest) -> Measurer<'_, 'a> {
        Measurer::new(
            &mut self.context,
            &mut self.checker,
            &mut self.timer,
            contest,
            &self.pipelines,
        )
    }

    fn validate(&mut self, contest: &mut Contest) -> Result<()> {
        let trial = Validator::trial(self.context.plan, contest);
        contest.try_each(|it| watchdog::check_length(&mut self.context, it, &trial))?;
        if trial.loops > 1 {
            self.measurer(contest).calibrate(contest)?;
        }
        let dump = self.outputs.dump.as_deref();
        Validator::run(&mut self.context, &mut self.checker, contest, dump)
    }

    /// Checks every candidate before any race, since a miscompiled form may well be the fastest.
    fn screen(&mut self, contest: &mut Contest) -> Result<()> {
        let trial = self.context.plan.trial(&contest.work, 1);
        contest.try_each(|candidate| {
            self.checker
                .short(&mut self.context, candidate, &trial.work)?;
            candidate.check_simulated()?;
            watchdog::check_length(&mut self.context, candidate, &trial)
        })?;
        let mut measurer = self.measurer(contest);
        measurer.lookout().look_for_neighbour()?;
        measurer.calibrate(contest)
    }

    /// Once the best schedules are known, the candidates that waited for them go through the stages above.
    fn search_schedules(&mut self, planned: &Comparison, contest: &mut Contest) -> Result<()> {
        let mut measurer = self.measurer(contest);
        let mut best = tune::best_schedules(&mut measurer, contest)?;
        if measurer.lookout().has_neighbour_arrived()? {
            best = tune::best_schedules(&mut measurer, contest)?;
        }
        let joining = tune::narrow(contest, planned, &best);
        let mut batch = prepare(self.context.builder, self.context.plan, &[joining])?;
        pipelines::create(&mut self.context, &mut batch)?;
        let mut later = batch.remove(0);
        self.pipelines.extend(later.pipelines());
        let checked = pipelines::check_widths(&mut self.context, &mut later)
            .and_then(|()| self.screen(&mut later))
            .and_then(|()| tune::groups::search(&mut self.measurer(&later), &mut later));
        for (entry, later) in contest.entries.iter_mut().zip(later.entries) {
            entry.append(later);
        }
        checked
    }

    /// Gives each case's winner its timing. Returns the trial that was repeated.
    fn time(&mut self, contest: &mut Contest) -> Result<Trial> {
        let mut measurer = self.measurer(contest);
        // A kernel that breaks down is rejected, and the others start again on the fresh device,
        // so that no comparison mixes samples from before and after.
        loop {
            let trial = tune::choose(&mut measurer, contest)?;
            if !contest.is_live() {
                return Ok(trial);
            }
            let winners: Vec<_> = contest.leaders().collect();
            let measured = variants::measure(&mut measurer, &winners, &trial);
            let mut live: Vec<_> = contest.live_entries().collect();
            match measured {
                Err(Blame(index, error)) => live[index].reject(0, error.outcome()?),
                Ok(timings) if !measurer.lookout().has_neighbour_arrived()? => {
                    for (entry, timing) in live.into_iter().zip(timings) {
                        match timing {
                            Ok(timing) => entry.candidates[0].timing = Some(timing),
                            Err(outcome) => entry.reject_all(outcome),
                        }
                    }
                    return Ok(trial);
                }
                Ok(_) if measurer.outline().has_rounds() => {
                    measurer.calibrate(contest)?;
                    contest.start_races_again();
                }
                // The search for schedules has had a look of its own.
                Ok(_) => {}
            }
        }
    }

    /// If the ceilings' kernels break down, the rest of the run goes without them.
    fn bound(&mut self, contest: &mut Contest, trial: &Trial, harnesses: &Harnesses) -> Result<()> {
        if self.recorder.tally.ceilings_fault.is_some() || !contest.is_live() {
            return Ok(());
        }
        match Bounds::measure(&mut self.measurer(contest), trial, harnesses) {
            Ok(None) => {}
            Ok(Some(bounds)) => {
                for winner in contest.leaders_mut() {
                    winner.timing = (winner.timing.take()).map(|it| bounds.over(it, &winner.built));
                }
            }
            Err(error) => {
                let outcome = error.outcome()?;
                self.context.notify(Notice::NoCeilings(outcome.clone()));
                self.recorder.tally.ceilings_fault = Some(outcome);
            }
        }
        Ok(())
    }

    pub fn record(&mut self, mut cases: Vec<FinishedCase>) -> Vec<FinishedCase> {
        for case in &mut cases {
            case.rerun = rerun::arguments(self.context.plan, case);
        }
        self.recorder.add(&cases);
        cases
    }

    /// Writes the dumps and the reproducers that were asked for.
    pub fn keep_failures(&mut self, cases: &[FinishedCase]) -> Result<()> {
        for case in cases
            .iter()
            .filter(|it| it.outcome.status() == Status::Fail)
        {
            let trial = self.checker.failed_trial(self.context.plan, case);
            if let Some(folder) = &self.outputs.dump
                && !case.outcome.was_seen_on_device()
            {
                Dump {
                    folder,
                    id: &case.id(),
                }
                .inputs_alone(&trial)?;
            }
            if let Some(folder) = &self.outputs.repro {
                reproduce::write(&mut self.context, self.device, folder, case, &trial)?;
            }
        }
        Ok(())
    }
}
