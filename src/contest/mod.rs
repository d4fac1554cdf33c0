//! A comparison on its way through a run.

pub mod candidate;
pub mod entry;
pub mod pipelines;

use anyhow::Result;

use crate::context::error::StepResult;
use crate::model::axes::Work;
use crate::model::outcome::finished::FinishedCase;
use crate::model::program::PipelineId;
use crate::model::settings::Mode;
use candidate::Candidate;
use entry::Entry;

pub struct Contest {
    pub work: Work,
    /// None where they are calibrated.
    pub loops: Option<u32>,
    /// One for each case.
    pub entries: Vec<Entry>,
}

impl Contest {
    pub fn is_live(&self) -> bool {
        self.entries.iter().any(Entry::is_live)
    }

    pub fn live_entries(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.entries.iter_mut().filter(|entry| entry.is_live())
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.entries.iter().flat_map(|entry| &entry.candidates)
    }

    /// The first candidate of each entry that has any.
    pub fn leaders(&self) -> impl Iterator<Item = &Candidate> {
        (self.entries.iter()).filter_map(|entry| entry.candidates.first())
    }

    pub fn leaders_mut(&mut self) -> impl Iterator<Item = &mut Candidate> {
        (self.entries.iter_mut()).filter_map(|entry| entry.candidates.first_mut())
    }

    pub fn start_races_again(&mut self) {
        for entry in &mut self.entries {
            entry.has_winner = false;
        }
    }

    /// Takes every candidate through a step, and rejects those that fail it.
    pub fn try_each(
        &mut self,
        mut step: impl FnMut(&mut Candidate) -> StepResult<()>,
    ) -> Result<()> {
        (self.entries.iter_mut()).try_for_each(|entry| entry.try_each(&mut step))
    }

    pub fn finish(self, mode: Mode) -> Vec<FinishedCase> {
        let entries = self.entries.into_iter();
        entries.flat_map(|entry| entry.finish(mode)).collect()
    }

    /// Of one that didn't finish: what is known to have gone wrong.
    pub fn into_problems(self) -> Vec<FinishedCase> {
        let entries = self.entries.into_iter().filter(Entry::has_problem);
        entries.filter_map(Entry::into_worst).collect()
    }

    /// Those of the candidates in play.
    pub fn pipelines(&self) -> Vec<PipelineId> {
        self.candidates().flat_map(|it| it.twins.all()).collect()
    }
}
