//! What went wrong in a run, or may have: warnings, failures and skips.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::command;
use crate::model::outcome::warning::WarningKind;
use crate::model::outcome::{Cause, Status};
use crate::model::settings::Mode;
use crate::results::file::Results;
use crate::results::group::group_by;
use crate::results::record::CaseRecord;
use crate::text::{Width, counted, listed};

/// One line for each wanted kind of warning, with the first case that has it, or the lowest clock.
pub fn warnings(cases: &[CaseRecord], is_wanted: impl Fn(&WarningKind) -> bool) -> Vec<String> {
    let mut all = Vec::new();
    for case in cases {
        for (index, warning) in case.warnings.iter().enumerate() {
            all.push((case.warning_kinds.get(index), case, warning));
        }
    }
    all.retain(|(kind, _, _)| kind.is_none_or(&is_wanted));
    let lines = group_by(all, |&(kind, _, _)| kind)
        .into_iter()
        .map(|alike| {
            let clock = |case: &CaseRecord| case.clock.unwrap_or(1.0);
            let slowest = alike
                .iter()
                .min_by(|a, b| clock(a.1).total_cmp(&clock(b.1)));
            let &(_, CaseRecord { id, .. }, warning) = slowest
                .filter(|(kind, _, _)| *kind == Some(&WarningKind::Clock))
                .unwrap_or(&alike[0]);
            match alike.len() {
                1 => format!("{id}: {warning}"),
                count => format!("{id} (and {} more): {warning}", count - 1),
            }
        });
    lines.collect()
}

/// One variant's failures.
pub struct Failure {
    /// Such as `my_scan is wrong in 2 of its 3 cases`.
    pub headline: String,
    /// Its reason names the first wrong element.
    pub first: CaseRecord,
}

pub fn failures(cases: &[CaseRecord]) -> Vec<Failure> {
    let ran = cases.iter().filter(|case| case.status != Status::Skipped);
    let variants = group_by(ran, |case| &case.variant).into_iter();
    variants.filter_map(|ran| failure(&ran)).collect()
}

fn failure(ran: &[&CaseRecord]) -> Option<Failure> {
    let mut failed = ran.iter().filter(|case| case.status == Status::Fail);
    let first = *failed.next()?;
    let verb = match first.cause() {
        _ if failed.clone().any(|case| case.cause() != first.cause()) => "fails",
        Some(Cause::Crashed) => "crashes the driver",
        Some(Cause::Hung) => "hangs",
        Some(Cause::Undefined) => "has undefined behaviour",
        _ => "is wrong",
    };
    let share = match (failed.count() + 1, ran.len()) {
        (_, 1) => String::new(),
        (failed, all) => format!(" in {failed} of its {all} cases"),
    };
    Some(Failure {
        headline: format!("{} {verb}{share}", first.variant),
        first: first.clone(),
    })
}

pub fn reason(case: &CaseRecord) -> &str {
    case.reason.as_deref().unwrap_or_default()
}

/// Every failure, each reason for a skip, and the totals.
pub fn render(results: &Results, width: Width) -> String {
    let mut text = String::new();
    let mut skips = Vec::new();
    for case in &results.cases {
        match case.status {
            Status::Pass => {}
            Status::Fail => {
                text += &(width.wrap("FAIL ", 5, &case.id) + &width.wrap("     ", 5, reason(case)));
                if !case.rerun.is_empty() {
                    text += &command::wrapped(&command::in_parts(&case.rerun), 5, width);
                }
            }
            Status::Skipped => skips.push(case),
        }
    }
    for alike in group_by(skips, |case| &case.reason) {
        let which = if let [only] = alike.as_slice() {
            only.id.clone()
        } else {
            counted(alike.len(), "case")
        };
        let lead = match alike[0].cause() {
            Some(Cause::Error) => "ERROR   ",
            _ => "skipped ",
        };
        text += &width.wrap(lead, 8, &format!("{which}: {}", reason(alike[0])));
    }
    let [passed, failed, skipped] =
        [Status::Pass, Status::Fail, Status::Skipped].map(|status| results.count(status));
    let done = results.about.word_for_pass();
    let cases = counted(results.cases.len(), "case");
    let totals = format!("Of {cases}, {passed} {done}, {failed} failed and {skipped} skipped.");
    text += &width.wrap("", 0, &totals);
    if results.about.is(Mode::Simulate) {
        text.extend(widths(&results.cases).map(|line| width.wrap("", 2, &line)));
    }
    text.extend(assumptions(results).map(|line| width.wrap("", 2, &line)));
    text
}

/// For each variant, what the cases that passed count on.
fn assumptions(results: &Results) -> impl Iterator<Item = String> {
    let why_it_passed = match results.about.is(Mode::Simulate) {
        true => "--assume accepts that",
        false => "It held on this device, and `simulate` shows what happens where it doesn't",
    };
    let passed = results
        .cases
        .iter()
        .filter(|case| case.status == Status::Pass);
    let counting = passed.filter(|case| !case.assumes.is_empty());
    group_by(counting, |case| &case.variant)
        .into_iter()
        .map(move |alike| {
            let names: IndexSet<_> = alike.iter().flat_map(|case| case.assumes.clone()).collect();
            let (variant, names) = (&alike[0].variant, listed(&Vec::from_iter(names)));
            format!("{variant} counts on {names}, which Vulkan doesn't promise. {why_it_passed}.")
        })
}

/// For each variant: the widths at which all its cases passed, and those at which any failed.
fn widths(cases: &[CaseRecord]) -> impl Iterator<Item = String> {
    let ran = cases.iter().filter(|case| case.status != Status::Skipped);
    group_by(ran, |case| &case.variant)
        .into_iter()
        .map(|alike| {
            let mut fails = BTreeMap::<u32, bool>::new();
            for case in &alike {
                *fails.entry(case.point.subgroup).or_default() |= case.status == Status::Fail;
            }
            let verdicts = [(true, "fails"), (false, "is clean")].map(|(failed, verb)| {
                let lanes = fails.iter().filter(|(_, fails)| **fails == failed);
                let lanes: Vec<_> = lanes.map(|(lanes, _)| lanes.to_string()).collect();
                (!lanes.is_empty()).then(|| format!("{verb} at {} lanes", listed(&lanes)))
            });
            let verdicts: Vec<_> = verdicts.into_iter().flatten().collect();
            format!("{} {}.", alike[0].variant, verdicts.join(", and "))
        })
}
