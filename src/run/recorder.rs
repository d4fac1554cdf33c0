//! Where finished cases go: into the results, the files, and whoever is watching.

use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;

use super::tally::Tally;
use crate::error::{Exit, is_success};
use crate::model::axes::{Axis, Point, Work};
use crate::model::device::info::DeviceInfo;
use crate::model::outcome::finished::FinishedCase;
use crate::model::program::Frame;
use crate::output::saver::Saver;
use crate::plan::Plan;
use crate::results::file::{About, Device, FORMAT, Results};
use crate::results::record::{self, CaseRecord};
use crate::shader::includes::FileRead;
use crate::shader::toolchain::Tools;
use crate::timing::timer::Timer;

pub enum Event<'a> {
    /// The run's results so far, which have no cases yet.
    Started(&'a Results),
    Progress {
        done: usize,
        total: usize,
        doing: &'a str,
    },
    Case(&'a CaseRecord, &'a FinishedCase),
}

pub type Observer<'a> = &'a mut dyn FnMut(Event);

/// A run that has ended. What finished is in `results`, even if an error ended it.
pub struct FinishedRun {
    pub results: Results,
    pub exit: Result<Exit>,
    pub tally: Tally,
    pub frame: Option<Frame>,
    /// The files that its kernels' builds looked for.
    pub reads: BTreeSet<FileRead>,
}

pub struct Recorder<'a> {
    pub results: Results,
    pub tally: Tally,
    saver: &'a mut Saver,
    observe: Observer<'a>,
    reads: BTreeSet<FileRead>,
    planned: usize,
    done: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(
        plan: &Plan,
        device: Option<&DeviceInfo>,
        tools: &Tools,
        saver: &'a mut Saver,
        observe: Observer<'a>,
    ) -> Self {
        let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH);
        let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        let about = About {
            version: env!("CARGO_PKG_VERSION").into(),
            mode: plan.mode.to_string(),
            partial: true,
            started_unix: since_1970.unwrap_or_default().as_secs(),
            command_line: words.collect(),
            device: device.map(Device::of),
            tools: tools.versions(),
            settings: plan.settings.to_map(),
            ..About::default()
        };
        let results = Results {
            format: FORMAT,
            about,
            cases: Vec::new(),
        };
        observe(Event::Started(&results));
        Self {
            results,
            tally: Tally::default(),
            saver,
            observe,
            reads: BTreeSet::new(),
            planned: plan.count_cases(),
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

    pub fn start_comparison(&mut self, work: &Work) {
        let point = Point::of(work);
        let mut words = point.values(&[Axis::Scope, Axis::Type, Axis::Op, Axis::Scan]);
        words.retain(|word| !word.is_empty());
        let swept = point.describe(&[point.swept_axis()]);
        self.progress(&format!("{}, {swept}", words.join(" ")));
    }

    /// Refuses a run that would write over a file that a kernel includes.
    pub fn add_reads(&mut self, reads: BTreeSet<FileRead>) -> Result<()> {
        let found = reads.iter().filter(|read| read.was_found());
        let paths: Vec<_> = found.map(FileRead::path).collect();
        self.saver.outputs.check_apart_from(&paths)?;
        self.reads.extend(reads);
        Ok(())
    }

    pub fn advance(&mut self, planned_cases: usize) {
        self.done += planned_cases;
    }

    /// Where the device turns out faster than it had seemed, earlier cases were further from its
    /// best than they say.
    pub fn note_device(&mut self, timer: &Timer) {
        self.tally.clock_fault.clone_from(&timer.clock_fault);
        self.results.about.ceilings.clone_from(&timer.ceilings);
        let Some(best) = timer.best_speed() else {
            return;
        };
        let before = self.results.about.best_adds_per_second.replace(best);
        if let Some(before) = before.filter(|&before| before < best) {
            for case in &mut self.results.cases {
                case.set_clock(case.clock.map(|clock| clock * before / best));
            }
        }
    }

    /// Records the cases of one comparison.
    pub fn add(&mut self, cases: &[FinishedCase]) {
        for (case, record) in cases.iter().zip(record::of_comparison(cases)) {
            self.tally.add(case);
            (self.observe)(Event::Case(&record, case));
            self.results.cases.push(record);
        }
        self.saver.checkpoint(&self.results);
    }

    /// Saves everything, however the run ended. One that broke off with nothing found writes
    /// nothing. The caller finishes the saver, once it knows how the whole run went.
    pub fn finish(mut self, ran: Result<Option<Frame>>) -> FinishedRun {
        self.results.about.layer_errors = self.tally.layer_errors;
        self.results.about.partial = ran.is_err();
        let (frame, mut exit) = match ran {
            Ok(frame) => (frame, self.tally.exit()),
            Err(error) => (None, Err(error)),
        };
        let is_worth_saving = !self.results.about.partial || self.results.has_findings();
        if is_worth_saving && let Err(error) = self.saver.save(&self.results, is_success(&exit)) {
            match exit {
                Ok(_) => exit = Err(error),
                Err(_) => self.saver.warn_unsaved(&error),
            }
        }

        FinishedRun {
            results: self.results,
            exit,
            tally: self.tally,
            frame,
            reads: self.reads,
        }
    }
}
