//! Where finished cases go: into the results, the files, and whoever is watching.

use anyhow::Result;

use super::outputs::{Outputs, Saver};
use super::tally::Tally;
use crate::error::Exit;
use crate::model::build::Module;
use crate::model::finished::FinishedCase;
use crate::model::program::Frame;
use crate::report::record::{self, CaseRecord};
use crate::report::results::{About, FORMAT, Results};

pub enum Event<'a> {
    /// The run's results so far, which have no cases yet.
    Started(&'a Results),
    Progress {
        done: usize,
        total: usize,
        doing: &'a str,
    },
    Case(&'a CaseRecord, Option<&'a Module>),
}

pub type Observer<'a> = &'a mut dyn FnMut(Event);

/// A run that has ended. What finished is in `results`, even if an error ended it.
pub struct FinishedRun {
    pub results: Results,
    pub exit: Result<Exit>,
    pub tally: Tally,
    pub frame: Option<Frame>,
}

pub struct Recorder<'a> {
    pub results: Results,
    pub tally: Tally,
    saver: Saver<'a>,
    observe: Observer<'a>,
    planned: usize,
    done: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(about: About, planned: usize, outputs: &'a Outputs, observe: Observer<'a>) -> Self {
        let results = Results {
            format: FORMAT,
            about,
            cases: Vec::new(),
        };
        observe(Event::Started(&results));
        Self {
            results,
            tally: Tally::default(),
            saver: Saver::new(outputs),
            observe,
            planned,
            done: 0,
        }
    }

    pub fn progress(&mut self, doing: &str) {
        (self.observe)(Event::Progress {
            done: self.done,
            total: self.planned,
            doing,
        });
    }

    pub fn advance(&mut self, planned_cases: usize) {
        self.done += planned_cases;
    }

    /// Records the cases of one comparison.
    pub fn add(&mut self, cases: &[FinishedCase]) -> Result<()> {
        for (case, record) in cases.iter().zip(record::of_group(cases)) {
            self.tally.add(case);
            (self.observe)(Event::Case(&record, case.facts.module.as_ref()));
            self.results.cases.push(record);
        }
        self.saver.checkpoint(&self.results)
    }

    /// Saves everything, however the run ended.
    pub fn finish(mut self, ran: Result<Option<Frame>>) -> FinishedRun {
        self.results.about.layer_errors = self.tally.layer_errors;
        let (frame, error) = self.saver.finish(&mut self.results, ran);
        FinishedRun {
            exit: error.map_or_else(|| self.tally.exit(), Err),
            results: self.results,
            tally: self.tally,
            frame: frame.flatten(),
        }
    }
}
