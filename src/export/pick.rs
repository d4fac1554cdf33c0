//! Finds the case to export, and the code that it ran.

use std::collections::HashSet;

use anyhow::Result;

use super::options::Options;
use crate::error::bad_input;
use crate::library::state::MAX_GROUPS;
use crate::model::axes::Work;
use crate::model::axes::values::Op;
use crate::model::case::code::Code;
use crate::model::case::form::Lanes;
use crate::model::outcome::Status;
use crate::results::answer;
use crate::results::file::Results;
use crate::results::record::CaseRecord;
use crate::text::printable;

const MOST_CHOICES: usize = 40;

#[derive(Clone)]
pub struct Picked<'a> {
    pub case: &'a CaseRecord,
    pub work: Work,
    pub code: Code,
    pub options: Options,
    /// False for the second file of WGSL, in which shared memory stands in for them.
    pub has_subgroups: bool,
}

impl<'a> Picked<'a> {
    /// The case with this id; without one, the run's only winner.
    pub fn from(results: &'a Results, id: Option<&str>) -> Result<Self> {
        let case = match id.map(str::trim) {
            None => only_winner(results)?,
            Some(id) => {
                let found = results.cases.iter().find(|case| case.id == id);
                found.ok_or_else(|| {
                    let choices = choices(results, &answer::winners(&results.cases));
                    ask_for_one(&format!("the run has no case {id}"), &choices)
                })?
            }
        };
        Self::of(case).map_err(|why| bad_input(printable(&format!("case {} {why}", case.id))))
    }

    fn of(case: &'a CaseRecord) -> Result<Self, String> {
        let reason = case.reason.as_deref().unwrap_or_default();
        match case.status {
            Status::Fail => return Err(format!("failed, so it is not exported: {reason}")),
            Status::Skipped => return Err(format!("was skipped, so it is not exported: {reason}")),
            Status::Pass if case.is_custom() => {
                return Err("ran a kernel file of yours, which is source already".into());
            }
            Status::Pass => {}
        }
        let known = case.work().and_then(|work| Some((work, case.code(&work)?)));
        let (work, code) = known.ok_or("is of a kind that this version doesn't have")?;
        Ok(Self {
            case,
            work,
            code,
            options: Options::default(),
            has_subgroups: true,
        })
    }

    /// The count of workgroups that ran, at device scope.
    pub fn groups(&self) -> u32 {
        let saved = self.case.schedule.as_ref();
        saved.map_or(1, |saved| saved.groups.clamp(1, MAX_GROUPS))
    }

    pub fn sorts(&self) -> bool {
        self.work.op == Op::Sort
    }

    /// Whether a sort ranked with NVIDIA's partition instruction.
    pub fn has_partition(&self) -> bool {
        self.case.ranking() == Some(Lanes::Partition.to_string())
    }

    /// Whether the device that it ran on had relative shuffles. In files from 0.1, the define may
    /// start with `SCAN`.
    pub fn has_shuffle_up(&self) -> bool {
        let mut defines = self.case.defines.iter();
        !defines.any(|define| define.ends_with("_SHUFFLE_UP=0"))
    }
}

fn only_winner(results: &Results) -> Result<&CaseRecord> {
    let winners = answer::winners(&results.cases);
    match choices(results, &winners).as_slice() {
        &[only] if !winners.iter().any(CaseRecord::is_custom) => Ok(only),
        choices => Err(ask_for_one("name a case with --case", choices)),
    }
}

/// The library's winners; where it has none, all its cases that passed.
fn choices<'a>(results: &'a Results, winners: &[CaseRecord]) -> Vec<&'a CaseRecord> {
    let is_exportable = |case: &&CaseRecord| case.status == Status::Pass && !case.is_custom();
    let passed = || results.cases.iter().filter(is_exportable);
    let winners: HashSet<_> = winners.iter().map(|case| &case.id).collect();
    let won: Vec<_> = passed().filter(|case| winners.contains(&case.id)).collect();
    if won.is_empty() {
        passed().collect()
    } else {
        won
    }
}

fn ask_for_one(why: &str, choices: &[&CaseRecord]) -> anyhow::Error {
    if choices.is_empty() {
        return bad_input(
            "no built-in scan or sort passed in this run, so there is nothing to export",
        );
    }
    let mut message = format!("{}. The choices:", printable(why));
    for case in choices.iter().take(MOST_CHOICES) {
        message += &format!("\n  {}", printable(&case.id));
    }
    if choices.len() > MOST_CHOICES {
        message += &format!("\n  and {} more", choices.len() - MOST_CHOICES);
    }
    bad_input(message + "\nAny other built-in case that passed will do too.")
}
