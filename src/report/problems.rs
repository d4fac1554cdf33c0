//! What went wrong in a run, or may have: warnings, failures and skips.

use super::group::group_by;
use super::record::CaseRecord;
use super::results::Results;
use super::text::{Width, counted};
use crate::model::outcome::{Cause, Status};
use crate::model::warning::WarningKind;

/// One line for each kind of warning, with the first case that has it, or the lowest clock.
pub fn warnings(cases: &[CaseRecord]) -> Vec<String> {
    let mut all = Vec::new();
    for case in cases {
        for (index, warning) in case.warnings.iter().enumerate() {
            all.push((case.warning_kinds.get(index), case, warning));
        }
    }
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

fn reason(case: &CaseRecord) -> &str {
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
                text += &(width.wrap("FAIL ", 5, &case.id) + &width.wrap("     ", 5, reason(case)))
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
    let done = if results.about.mode == "compile" {
        "built"
    } else {
        "passed"
    };
    let cases = counted(results.cases.len(), "case");
    let totals = format!("Of {cases}, {passed} {done}, {failed} failed and {skipped} skipped.");
    text + &width.wrap("", 0, &totals)
}
