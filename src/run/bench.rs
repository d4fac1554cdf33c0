//! A run's buffers, and the steps that validating and timing both take on them.

use std::collections::hash_map::{self, HashMap};
use std::time::Instant;

use anyhow::Result;

use super::kernels::Entry;
use super::{Agenda, Runner};
use crate::check::input::seed_word;
use crate::check::{POISON, Trial};
use crate::gpu::pipeline::{Pipeline, Subgroups};
use crate::gpu::workspace::{Constants, Workspace};
use crate::measure::Stopwatch;
use crate::measure::calibrate::Cost;
use crate::model::axes::Work;
use crate::model::device::Quirk;
use crate::model::settings::Settings;
use crate::model::values::{Input, Layout, Op, Type};
use crate::shader::job::Job;
use crate::stop::StopFlag;

/// The workgroup of the harness's own kernels.
pub const HELPER_WORKGROUP: u32 = 128;

pub struct Bench<'a> {
    pub runner: &'a Runner,
    pub settings: &'a Settings,
    pub workspace: Workspace,
    pub rng: fastrand::Rng,
    fills: HashMap<(Op, Type), Pipeline>,
    /// The trial whose input the input buffer holds.
    loaded: Option<Trial>,
}

pub fn constants(trial: &Trial) -> Constants {
    let work = &trial.work;
    Constants {
        background: trial.edge.map_or(0, |edge| edge.background),
        marked: trial.edge.map_or(0, |edge| edge.marked),
        first_mark: trial.edge.map_or(0, |edge| edge.first_mark),
        mode: trial.edge.map_or(0, |_| Constants::MODE_EDGE),
        seed: trial.seed_word,
        loops: trial.loops,
        one: 1,
        groups: work.groups(),
        groups_x: 0,
        workgroup: work.workgroup,
        subgroup: work.subgroup,
        lanes: work.lanes(),
        items: work.items,
        strided: (work.layout == Layout::Strided).into(),
    }
}

impl<'a> Bench<'a> {
    pub fn new(runner: &'a Runner, agenda: &'a Agenda) -> Result<Self> {
        let live = || {
            agenda
                .groups
                .iter()
                .filter(|group| group.cases.iter().any(|case| case.codes.is_ok()))
                .map(|group| &group.work)
        };
        let input = live()
            .filter(|work| work.input == Input::Buffer)
            .map(Work::bytes)
            .max();
        let output = live().map(Work::bytes).max();
        Ok(Self {
            runner,
            settings: &agenda.settings,
            workspace: Workspace::new(&runner.gpu, input.unwrap_or(0), output.unwrap_or(0))?,
            rng: fastrand::Rng::with_seed(agenda.settings.seed()),
            fills: HashMap::new(),
            loaded: None,
        })
    }

    pub fn trial(&self, work: &Work, loops: u32) -> Trial {
        Trial {
            work: *work,
            seed_word: seed_word(self.settings.seed()),
            loops,
            edge: None,
        }
    }

    /// The most loops that calibration may choose. Lavapipe cuts a shader's loops short after
    /// 65,535 passes in all, inner ones included.
    pub fn max_loops(&self) -> u32 {
        if self.runner.limits.has_quirk(Quirk::LoopsAreCutShort) {
            1 << 8
        } else {
            1 << 16
        }
    }

    /// Fills the input buffer for a trial, if it reads one.
    pub fn load(&mut self, trial: &Trial) -> Result<()> {
        let (work, input) = (&trial.work, Some(Trial { loops: 1, ..*trial }));
        if work.input == Input::Inline || self.loaded == input {
            return Ok(());
        }
        let fill = match self.fills.entry((work.op, work.ty)) {
            hash_map::Entry::Occupied(made) => made.into_mut(),
            hash_map::Entry::Vacant(slot) => {
                let builder = &self.runner.builder;
                let module = builder.build_helper(&Job::fill(
                    builder.tools.preferred(),
                    work.op,
                    work.ty,
                ))?;
                let subgroups = Subgroups {
                    size: None,
                    workgroup: HELPER_WORKGROUP,
                };
                slot.insert(Pipeline::new(
                    &self.runner.gpu,
                    "fill",
                    &module.words,
                    subgroups,
                )?)
            }
        };
        let groups = work.elements.div_ceil(HELPER_WORKGROUP);
        self.workspace.dispatch(
            fill,
            &Constants {
                groups,
                loops: work.elements,
                ..constants(trial)
            },
            "input",
        )?;
        self.loaded = input;
        Ok(())
    }

    /// Runs a trial once, over a poisoned output.
    pub fn execute(&mut self, pipeline: &Pipeline, trial: &Trial) -> Result<()> {
        self.runner.stop.check()?;
        self.load(trial)?;
        self.workspace.fill_output(trial.work.bytes(), POISON)?;
        self.workspace
            .dispatch(pipeline, &constants(trial), "check")?;
        Ok(())
    }

    pub fn read_tiles(
        &mut self,
        pipeline: &Pipeline,
        work: &Work,
        first: u32,
        tiles: u32,
    ) -> Result<Vec<u8>> {
        let _span = tracing::info_span!("readback", case = pipeline.name).entered();
        self.runner.stop.check()?;
        let bytes = u64::from(work.tile_size()) * work.ty.bytes();
        Ok(self
            .workspace
            .read_output(u64::from(first) * bytes, u64::from(tiles) * bytes)?)
    }

    /// Drops pipelines that don't run at the width that they were compiled for. They would
    /// write outside their tiles, so this comes before any scan.
    pub fn drop_wrong_widths(&mut self, work: &Work, entries: &mut [Entry]) -> Result<()> {
        let probe = Constants {
            mode: Constants::MODE_LANES,
            groups: 1,
            ..constants(&self.trial(work, 1))
        };
        let mut objection = |pipeline: &Pipeline| -> Result<Option<String>> {
            self.runner.stop.check()?;
            // Each invocation fills one access, of up to four words, with its lane index.
            let most = u64::from(work.workgroup) * 16;
            self.workspace.fill_output(most, POISON)?;
            self.workspace.dispatch(pipeline, &probe, "probe")?;
            let mut lanes: Vec<u32> =
                bytemuck::pod_collect_to_vec(&self.workspace.read_output(0, most)?);
            lanes.retain(|&word| word != POISON);
            lanes.sort_unstable();
            let runs: Vec<_> = lanes.chunk_by(u32::eq).map(<[u32]>::len).collect();
            Ok(if runs.len() != work.subgroup as usize {
                Some(format!(
                    "the driver runs this pipeline {} lanes wide, not {}",
                    runs.len(),
                    work.subgroup
                ))
            } else {
                runs.iter()
                    .any(|&count| count != runs[0])
                    .then(|| "the driver leaves this pipeline's subgroups partly empty".into())
            })
        };
        entries
            .iter_mut()
            .try_for_each(|entry| entry.sift(|kernel| objection(&kernel.pipeline)))
    }

    /// Finds each candidate's cost, and drops those that `loops` would take near a watchdog.
    pub fn calibrate(
        &mut self,
        work: &Work,
        entries: &mut [Entry],
        loops: Option<u32>,
    ) -> Result<()> {
        let (trial, most) = (self.trial(work, 1), self.max_loops());
        self.load(&trial)?;
        for entry in entries {
            entry.sift(|kernel| {
                let mut watch = Watch::new(
                    &mut self.workspace,
                    &self.runner.stop,
                    constants(&trial),
                    vec![&kernel.pipeline],
                );
                let cost = Cost::measure(&mut watch, 0, loops.unwrap_or(most))?;
                kernel.cost = Some(cost);
                Ok(loops.and_then(|loops| cost.refusal(loops)))
            })?;
        }
        Ok(())
    }
}

/// Times pipelines that share their push constants.
pub struct Watch<'a> {
    workspace: &'a mut Workspace,
    stop: &'a StopFlag,
    constants: Constants,
    pipelines: Vec<&'a Pipeline>,
    origin: Instant,
    sampling: bool,
}

impl<'a> Watch<'a> {
    pub fn new(
        workspace: &'a mut Workspace,
        stop: &'a StopFlag,
        constants: Constants,
        pipelines: Vec<&'a Pipeline>,
    ) -> Self {
        Self {
            workspace,
            stop,
            constants,
            pipelines,
            origin: Instant::now(),
            sampling: false,
        }
    }
}

impl Stopwatch for Watch<'_> {
    fn time(&mut self, kernel: usize, loops: u32) -> Result<u64> {
        self.stop.check()?;
        let kind = if self.sampling { "sample" } else { "warm-up" };
        Ok(self.workspace.dispatch(
            self.pipelines[kernel],
            &Constants {
                loops,
                ..self.constants
            },
            kind,
        )?)
    }

    fn now_s(&self) -> f64 {
        self.origin.elapsed().as_secs_f64()
    }

    fn set_sampling(&mut self, sampling: bool) {
        self.sampling = sampling;
    }
}
