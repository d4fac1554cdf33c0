//! Takes built kernels through the simulator, before any device sees them.

use std::mem::discriminant;

use anyhow::Result;
use rayon::prelude::*;

use super::agenda::Agenda;
use super::build::Built;
use crate::model::axes::Work;
use crate::model::checksum::Checksum;
use crate::model::finding::{Finding, GaveUp};
use crate::model::outcome::{Hint, Outcome};
use crate::model::program::{PipelineId, Step};
use crate::model::settings::Mode;
use crate::model::trial::{Mismatch, POISON, Trial};
use crate::model::unsupported::Unsupported;
use crate::model::warning::Warning;
use crate::shader::builder::Build;
use crate::simulate::{Dispatch, Halt, Options, Simulator};
use crate::stop::Stopped;
use crate::workload::device::steps;
use crate::workload::harness::{self, KEPT, OUTPUT, Room};
use crate::workload::{self, Kernel};

/// Steps of one lane: under a second of one core.
const PATIENCE: u64 = 100_000_000;
/// `simulate` has nothing else to do, and so takes this many times as long.
const THOROUGH: u64 = 50;

/// Why a kernel's trials didn't all pass.
enum Stop {
    Halted(Halt, Box<Trial>),
    Wrong(Box<Mismatch>),
}

struct Simulation<'a> {
    builder: &'a dyn Build,
    agenda: &'a Agenda,
    work: &'a Work,
    built: &'a mut Built,
}

/// Simulates the user's kernels among these, on all cores; for `simulate`, every kernel.
pub fn run(builder: &dyn Build, agenda: &Agenda, all: Vec<(&Work, &mut Built)>) -> Result<()> {
    let is_wanted = |built: &Built| match agenda.mode {
        Mode::Simulate => true,
        Mode::Compile => false,
        _ => built.code.is_custom() && !agenda.settings.no_simulate,
    };
    let wanted = all.into_iter().filter(|(_, built)| is_wanted(built));
    wanted.par_bridge().try_for_each(|(work, built)| {
        let _span = tracing::info_span!("simulate", case = work.id("all")).entered();
        let simulation = Simulation {
            builder,
            agenda,
            work,
            built,
        };
        simulation.run()
    })
}

impl Simulation<'_> {
    fn run(mut self) -> Result<()> {
        let Ok(module) = self.built.module.clone() else {
            return Ok(());
        };
        let is_alone = self.agenda.mode == Mode::Simulate;
        let outcome = match self.run_trials(&module.words, &self.trials()) {
            Ok(()) => return Ok(()),
            Err(Stop::Halted(Halt::Stopped, _)) => return Err(Stopped.into()),
            Err(Stop::Halted(Halt::GaveUp(why), _)) if is_alone => {
                Unsupported::NotSimulated(why).into()
            }
            Err(Stop::Halted(Halt::GaveUp(why), _)) => {
                self.built.facts.warnings.push(Warning::NotSimulated(why));
                return Ok(());
            }
            Err(Stop::Halted(Halt::Found(finding), trial)) => Outcome::Found {
                finding: self.explained(&finding, &trial)?.unwrap_or(finding),
                trial,
            },
            Err(Stop::Wrong(mismatch)) if is_alone => {
                let (code, limits) = (self.built.code, &self.agenda.limits);
                let hints = workload::of(self.work).hints(&mismatch.trial, code, &module, limits);
                Outcome::Wrong { mismatch, hints }
            }
            // What the device makes of it says more, so this counts only if the device is right.
            Err(Stop::Wrong(mismatch)) => {
                self.built.suspicion = Some(Outcome::Wrong {
                    mismatch,
                    hints: vec![Hint::OnlyInSimulator],
                });
                return Ok(());
            }
        };
        self.built.module = Err(outcome);
        Ok(())
    }

    fn kernel(&self) -> Kernel {
        Kernel {
            pipeline: PipelineId(0),
            launch: self.built.facts.launch(),
        }
    }

    /// The patterns come late, since they are the longest. `simulate` ends with the run's own trial.
    fn trials(&self) -> Vec<Trial> {
        let (workload, settings) = (workload::of(self.work), &self.agenda.settings);
        let plain = Trial::plain(*self.work, harness::seed_word(settings.seed()), 1);
        let mut trials = workload.simulated_trials(&plain, self.kernel());
        let short = workload.short_trials(&plain, self.kernel());
        trials.extend(short.into_iter().filter(Trial::has_patterns));
        trials.extend((self.agenda.mode == Mode::Simulate).then_some(Trial {
            loops: self.built.facts.loops,
            ..plain
        }));
        trials
    }

    /// A wrong output is no reason to stop, since a later trial may show its cause.
    fn run_trials(&mut self, module: &[u32], trials: &[Trial]) -> Result<(), Stop> {
        let options = Options {
            width: self.work.subgroup,
            // A user's kernel may count on what every driver does. The library doesn't.
            strict: !self.built.code.is_custom(),
            budget: match self.agenda.mode {
                Mode::Simulate => THOROUGH * PATIENCE,
                _ => PATIENCE,
            },
            patience: PATIENCE,
            // The harness has a loop of its own, over the rounds.
            longest_loop: trials
                .iter()
                .map(|trial| trial.loops)
                .fold(self.work.tile_size().max(1024), u32::max),
            stop: self.agenda.stop.clone(),
        };
        let mut simulator = Simulator::new(module, options);
        let mut wrong = None;
        for trial in trials {
            let ran = match &mut simulator {
                Ok(simulator) => self.run_trial(simulator, trial),
                Err(why) => Err(Halt::GaveUp(why.clone())),
            };
            match ran {
                Ok(mismatch) => wrong = wrong.or(mismatch),
                Err(Halt::GaveUp(_)) if wrong.is_some() => break,
                Err(halt) => return Err(Stop::Halted(halt, Box::new(*trial))),
            }
        }
        wrong.map_or(Ok(()), |mismatch| Err(Stop::Wrong(Box::new(mismatch))))
    }

    fn run_trial(
        &mut self,
        simulator: &mut Simulator,
        trial: &Trial,
    ) -> Result<Option<Mismatch>, Halt> {
        let (workload, tiles) = (workload::of(self.work), trial.work.tiles());
        if trial.work.bytes() > 64 << 20 {
            return Err(Halt::GaveUp(GaveUp::TooManyElements));
        }
        let input: Vec<u32> = bytemuck::pod_collect_to_vec(&workload.input(trial, 0, tiles));
        let output = vec![POISON; (u64::from(tiles) * trial.work.tile_bytes()) as usize / 4];
        let schedule = self.built.facts.schedule;
        let room = schedule.map_or(Room::default(), |schedule| {
            steps::room(self.work, schedule, trial.work.elements)
        });
        let mut buffers = [
            input,
            output,
            vec![0; room.sums() as usize / 4],
            vec![POISON],
        ];
        for step in workload.check_steps(trial, self.kernel(), &self.agenda.limits) {
            if let Step::Dispatch {
                constants, groups, ..
            } = step
            {
                simulator.dispatch(Dispatch {
                    groups,
                    constants: &constants,
                    buffers: &mut buffers,
                })?;
            }
        }
        let expected = workload.expected(trial);
        let actual: &[u8] = bytemuck::cast_slice(&buffers[OUTPUT]);
        if self.agenda.mode == Mode::Simulate {
            let end = expected.kept().unwrap_or(tiles) as usize * trial.work.tile_bytes() as usize;
            let mut checksum = Checksum::default();
            checksum.add(&actual[..end]);
            let facts = &mut self.built.facts;
            (facts.checksum, facts.kept) = (Some(checksum), expected.kept());
        }
        let wrong_count = Mismatch::of_count(trial, expected.kept(), buffers[KEPT][0]);
        let wrong = || workload.first_mismatch(trial, 0, &expected.bytes(0, tiles), actual);
        Ok(wrong_count.or_else(wrong))
    }

    /// The same finding in a build that has names and lines, if it shows there too. The optimizer
    /// drops the names of local variables, so it is first left out.
    fn explained(&mut self, finding: &Finding, trial: &Trial) -> Result<Option<Box<Finding>>> {
        let (recipe, label) = (self.agenda.recipe(), self.work.id("lines"));
        let job = workload::of(self.work).job(&recipe, self.work, self.built.code, label);
        for optimize in [false, true] {
            let mut job = job.clone().with_lines();
            job.finish.optimize = optimize;
            if let Some(Ok(module)) = self.builder.build_helpers(&[job])?.pop()
                && let Err(Stop::Halted(Halt::Found(again), _)) =
                    self.run_trials(&module.words, &[*trial])
                && discriminant(&*again) == discriminant(finding)
            {
                return Ok(Some(again));
            }
        }
        Ok(None)
    }
}
