//! A choice in plain words.

use super::choice::Choice;
use crate::measure::stats::{Ratio, Verdict};
use crate::report::record::CaseRecord;
use crate::report::situation::Situation;
use crate::report::text::{listed, percent};

const NATIVE: &str = "native";

/// `place` words the case's values on the axes that there was a choice of.
pub fn of(choice: &Choice, place: &str) -> String {
    let variant = &choice.case.variant;
    let what = match place {
        "" => variant.clone(),
        _ => format!("{variant} with {place}"),
    };
    let all = &choice.situations;
    let mut clauses = if choice.others().next().is_none() {
        vec![format!("{what} has no other variant to compare with")]
    } else if variant == NATIVE && all.iter().all(|&each| native_will_do(choice, each)) {
        let tie = near_tie(choice, all);
        vec![format!("{what} will do: nothing is faster{tie}")]
    } else {
        for_each_situation(choice, &what)
    };
    clauses.extend(own_against_built_in(choice));
    let mut advice = clauses.join("; ");
    if let clock @ Some(_) = choice.row.low_clock() {
        advice += &format!(" (at a low clock, {})", percent(clock));
    }
    advice
}

/// Clauses that mention each situation once: as a margin, as one that another variant wins, or
/// as one where the choice doesn't matter.
fn for_each_situation(choice: &Choice, what: &str) -> Vec<String> {
    let (mut won, mut lost, mut indifferent) = (Vec::new(), Vec::new(), Vec::new());
    for &situation in &choice.situations {
        if let Some(clause) = exception(choice, situation) {
            lost.push(clause);
        } else if choice.case.variant != NATIVE && native_will_do(choice, situation) {
            indifferent.push(situation);
        } else {
            won.push(situation);
        }
    }
    let mut clauses = vec![headline(choice, what, &won)];
    clauses.extend(lost);
    if !indifferent.is_empty() {
        let phrases: Vec<_> = indifferent
            .iter()
            .map(|&each| phrase(choice, each))
            .collect();
        let tie = near_tie(choice, &indifferent);
        clauses.push(format!("{}, native will do{tie}", listed(&phrases)));
    }
    clauses
}

fn phrase(choice: &Choice, situation: Situation) -> &'static str {
    match situation {
        Situation::Repeated if choice.case.loops == 1 => "at 1 loop",
        Situation::Repeated => "when repeated",
        Situation::Latency => "in latency",
        Situation::Once => "scanned once",
    }
}

/// Every other variant's ratio to native. None if native has no figure.
fn against_native(choice: &Choice, situation: Situation) -> Option<Vec<Ratio>> {
    let native = choice.row.case_of(NATIVE)?;
    let others = choice.row.timed.iter().filter(|case| case.id != native.id);
    others.map(|other| situation.ratio(other, native)).collect()
}

fn native_will_do(choice: &Choice, situation: Situation) -> bool {
    against_native(choice, situation).is_some_and(|ratios| {
        let mut verdicts = ratios.iter().map(|ratio| ratio.verdict);
        verdicts.all(|verdict| matches!(verdict, Verdict::Same | Verdict::Slower))
    })
}

/// A remark, if native only just does in one of these situations.
fn near_tie(choice: &Choice, situations: &[Situation]) -> &'static str {
    let all = situations
        .iter()
        .flat_map(|&each| against_native(choice, each));
    if all
        .flatten()
        .any(|ratio| ratio.near_tie && ratio.value > 1.0)
    {
        " (a near tie)"
    } else {
        ""
    }
}

/// What the pick is first set against: the baseline, or the runner-up if it is the baseline.
fn rival<'a>(choice: &Choice<'a>) -> Option<&'a CaseRecord> {
    let baseline = choice.row.baseline();
    baseline
        .filter(|baseline| baseline.id != choice.case.id)
        .or_else(|| choice.best_other(|_| true))
}

fn headline(choice: &Choice, what: &str, situations: &[Situation]) -> String {
    let mut headline = match choice.doubts().as_slice() {
        [] => format!("ship {what}"),
        [other] => format!("too noisy to rule out {other}; {what} leads"),
        _ => format!("too noisy to name a winner; {what} leads"),
    };
    if let Some(rival) = rival(choice).filter(|_| !situations.is_empty()) {
        headline += &format!(": {}", margins(choice, rival, situations));
    }
    headline
}

/// Such as `2.92x native when repeated, 2.07x in latency, level scanned once`.
fn margins(choice: &Choice, rival: &CaseRecord, situations: &[Situation]) -> String {
    let mut parts = Vec::new();
    for &situation in situations {
        let Some(ratio) = situation.ratio(choice.case, rival) else {
            continue;
        };
        let (mut margin, link) = match ratio.verdict {
            Verdict::Faster | Verdict::Slower => (format!("{:.2}x", ratio.value), ""),
            Verdict::TooNoisy => (format!("perhaps {:.2}x", ratio.value), ""),
            Verdict::Same if ratio.near_tie => ("a near tie".to_owned(), " with"),
            Verdict::Same => ("level".to_owned(), " with"),
        };
        if parts.is_empty() {
            margin += &format!("{link} {}", rival.variant);
        }
        parts.push(format!("{margin} {}", phrase(choice, situation)));
    }
    parts.join(", ")
}

/// Names the variant that is clearly better in a situation, if one is.
fn exception(choice: &Choice, situation: Situation) -> Option<String> {
    let fastest = choice.row.fastest(situation)?;
    let ratio = situation.ratio(fastest, choice.case)?;
    (ratio.verdict == Verdict::Faster).then(|| {
        let (phrase, name) = (phrase(choice, situation), &fastest.variant);
        format!("{phrase}, {name} is {:.2}x as fast", ratio.value)
    })
}

/// Whoever brings a kernel wants to know how it does against the library's best.
fn own_against_built_in(choice: &Choice) -> Option<String> {
    let other = choice.best_other(|other| other.is_custom() != choice.case.is_custom())?;
    let is_told = rival(choice)?.id == other.id && choice.case.variant != NATIVE;
    let margins = margins(choice, other, &choice.situations);
    (!is_told).then(|| format!("{} is {margins}", choice.case.variant))
}
