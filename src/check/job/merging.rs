//! Tells when two findings are one fault.

use crate::model::outcome::Cause;
use crate::results::check::{Finding, Kind};

fn are_one_fault(a: &Finding, b: &Finding) -> bool {
    let shares_line = || {
        a.sides
            .iter()
            .any(|a| b.sides.iter().any(|b| a.location == b.location))
    };
    let is_on_memory = |it: &Finding| {
        matches!(it.kind, Kind::Race | Kind::UndefinedValue) && it.variable.is_some()
    };
    if a.assumption.is_some() || b.assumption.is_some() {
        return a.assumption == b.assumption;
    }
    match a.kind {
        _ if is_on_memory(a) && is_on_memory(b) => a.variable == b.variable && shares_line(),
        _ if a.cause == Cause::Wrong => b.cause == Cause::Wrong,
        kind => kind == b.kind && a.variable == b.variable && shares_line(),
    }
}

/// Each fault once, with all its widths. It keeps the words of its first finding, unless a later one has the race behind it.
pub fn merged(all: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
    let mut faults: Vec<Finding> = Vec::new();
    for mut finding in all {
        let Some(known) = faults.iter_mut().find(|it| are_one_fault(it, &finding)) else {
            faults.push(finding);
            continue;
        };
        if finding.kind == Kind::Race && known.kind == Kind::UndefinedValue {
            std::mem::swap(known, &mut finding);
        }
        known.widths.extend(finding.widths);
        known.widths.sort_unstable();
        known.widths.dedup();
    }
    // Where the result is wrong anyway, it says little that it changes with an assumption too.
    let plain = Vec::from_iter(faults.iter().filter(|it| it.assumption.is_none()).cloned());
    let is_wrong_at = |variable: &Option<String>, width: &u32| {
        plain.iter().any(|it| {
            it.widths.contains(width) || (it.kind == Kind::Width && it.variable == *variable)
        })
    };
    faults.retain(|it| {
        it.assumption.is_none()
            || it.kind != Kind::Order
            || it
                .widths
                .iter()
                .any(|width| !is_wrong_at(&it.variable, width))
    });
    faults
}
