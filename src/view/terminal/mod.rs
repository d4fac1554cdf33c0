//! A run as text for a terminal: the verdict, the figures, and what went wrong.

pub mod build;
pub mod compare;

use std::borrow::Cow;
use std::path::Path;

use super::grid::fitted;
use super::{command, facts, problems, table};
use crate::model::axes::Axis;
use crate::model::outcome::timing::{Situation, Stop};
use crate::model::outcome::{Cause, Status};
use crate::results::file::{Device, Results};
use crate::results::record::CaseRecord;
use crate::results::rows::{self, Row};
use crate::results::{answer, situation};
use crate::text::{Width, counted};

/// `details` trades the compact table for one with intervals and ceilings in each situation.
/// `file` is where the run was saved.
pub fn render(results: &Results, width: Width, details: bool, file: Option<&Path>) -> String {
    let cases = &results.cases;
    let (axes, rows) = (results.varying_axes(), rows::rows(cases));
    let mut parts = vec![facts::heading(results, &axes, width)];
    let advises = details || !is_on_cpu(results);
    if rows.iter().any(|row| !row.timed.is_empty()) {
        parts.push(match advises {
            true => what_to_ship(results, width, details, file),
            false => what_a_cpu_tells(results, width, file),
        });
        let note = if details {
            parts.extend(detailed_tables(cases, &rows, &axes, width));
            sampling(cases)
        } else {
            parts.push(table::compact(&rows, &axes, width));
            String::from(match advises {
                true => {
                    "--details adds the intervals, the ceilings and every winner's command and defines."
                }
                false => {
                    "--details adds the advice for this CPU, the intervals and the warnings about them."
                }
            })
        };
        let key = situation::key(cases).into_iter();
        let indent = key
            .clone()
            .map(|(name, _)| name.len() + 2)
            .fold(10, usize::max);
        let key =
            key.map(|(name, meaning)| width.wrap(&format!("{name:<indent$}"), indent, meaning));
        parts.push(key.collect::<String>() + &width.wrap("", 0, &note));
    } else if results.count(Status::Skipped) < cases.len() {
        let variants = rows::variants(cases);
        parts.push(fitted(&rows, &axes, width, |rows, axes| {
            table::statuses(rows, axes, &variants)
        }));
    }
    let warnings = problems::warnings(cases, |kind| advises || !kind.is_about_timing()).into_iter();
    let warnings = warnings.map(|line| width.wrap("WARNING ", 8, &line));
    parts.extend([warnings.collect(), problems::render(results, width)]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn is_on_cpu(results: &Results) -> bool {
    results.about.device.as_ref().is_some_and(Device::is_cpu)
}

/// In place of advice that nobody should follow.
fn what_a_cpu_tells(results: &Results, width: Width, file: Option<&Path>) -> String {
    let passed = counted(results.count(Status::Pass), "case");
    let went_wrong = |case: &&CaseRecord| case.cause().is_some_and(|it| it != Cause::Unsupported);
    let outcome = match results.cases.iter().filter(went_wrong).count() {
        0 if results.about.partial => {
            format!("On this driver, {passed} passed before the run ended.")
        }
        0 => format!("Every result is right on this driver, in {passed}."),
        others => format!(
            "On this driver, {passed} passed, and {others} failed or had an error: see below."
        ),
    };
    let next = "Only a GPU can tell what to ship. Install its Vulkan driver and run this again: \
                `subgroup-bench devices` lists what Vulkan finds, and --device picks one.";
    let mut text = width.wrap("", 0, &outcome) + &width.wrap("", 0, next);
    // The one that `export` takes by itself.
    let winners = answer::winners(&results.cases);
    let mut cases = winners.iter().chain(&results.cases);
    if let Some(case) = cases.find(|case| case.speed().is_some() && !case.is_custom()) {
        text += &export_command(case, None, file, width);
    }
    text
}

fn what_to_ship(results: &Results, width: Width, details: bool, file: Option<&Path>) -> String {
    let title = if is_on_cpu(results) {
        "What to ship on this CPU driver (not on a GPU)"
    } else {
        "What to ship on this GPU"
    };
    let mut text = width.wrap("", 0, title);
    let questions = answer::questions(&results.cases);
    let answers = || questions.iter().flat_map(|question| &question.answers);
    let widest = answers()
        .map(|answer| answer.items.len())
        .max()
        .unwrap_or(0);
    for question in &questions {
        text += &width.wrap("", 2, &question.name);
        for answer in &question.answers {
            let lead = format!(" {:>widest$}  ", answer.items);
            text += &width.wrap(&lead, lead.len(), &answer.advice.sentence);
            let is_brief = questions.len() == 1 && answer.case.schedule.is_none();
            if !answer.defines.is_empty() && (details || is_brief) {
                text += &width.wrap(&" ".repeat(lead.len()), lead.len(), &answer.defines);
            }
            if details && answer.can_be_exported() {
                text += &command::wrapped(&command::export(&name_of(file), &answer.case), 2, width);
            }
        }
    }
    let verdicts = || answers().filter(|answer| answer.has_verdict);
    let winners: Vec<_> = verdicts().map(|answer| &answer.case).collect();
    if !winners.is_empty() {
        text += &width.wrap("", 0, &answer::needs(verdicts()));
    }
    if let Some(first) = winners.iter().find(|case| !case.is_custom() && !details) {
        let which = match winners.len() {
            1 => Some("it"),
            _ => (!winners[0].is_custom()).then_some("the first of these"),
        };
        text += &export_command(first, which, file, width);
    }
    text
}

fn name_of(file: Option<&Path>) -> Cow<'_, str> {
    file.map_or("RUN.json".into(), Path::to_string_lossy)
}

/// `which` are the words for this case, if the text above has singled it out.
fn export_command(
    case: &CaseRecord,
    which: Option<&str>,
    file: Option<&Path>,
    width: Width,
) -> String {
    let mut parts = command::export(&name_of(file), case);
    // An id is never broken. Without one, the command lists them.
    let fits = parts[1].len() + 6 <= width.0;
    if !fits {
        parts.remove(1);
    }
    let which = which.filter(|_| fits).unwrap_or("one");
    let save = match file {
        Some(_) => "",
        None => "save the run with --json RUN.json, and ",
    };
    let lead = format!("To get {which} as HLSL, GLSL, Slang or WGSL, {save}run:");
    width.wrap("", 0, &lead) + &command::wrapped(&parts, 2, width)
}

fn detailed_tables(cases: &[CaseRecord], rows: &[Row], axes: &[Axis], width: Width) -> Vec<String> {
    let versus = table::versus(rows);
    let tables = situation::timed_in(cases).into_iter().map(|situation| {
        fitted(rows, axes, width, |rows, axes| {
            let mut rows = rows.to_vec();
            rows.retain(|row| row.point().outline().is_timed_in(situation));
            rows.retain(|row| situation != Situation::Cold || row.fastest(situation).is_some());
            table::detailed(&rows, axes, &[situation], &versus)
        })
    });
    tables.collect()
}

fn sampling(cases: &[CaseRecord]) -> String {
    let stopped = |stop| cases.iter().filter(|case| case.stop == Some(stop)).count();
    let mut note = format!(
        "Brackets hold 95% intervals. Sampling reached a tight interval for {}",
        counted(stopped(Stop::Converged), "case")
    );
    match stopped(Stop::TimeLimit) {
        0 => note += ".",
        limited => note += &format!(", and the time limit for {limited}; --max-time raises it."),
    }
    note
}
