//! A choice in plain words.

use super::choice::{self, Choice};
use crate::measure::stats::{Ratio, Verdict};
use crate::model::axes::Axis;
use crate::model::outcome::timing::Situation;
use crate::results::record::{CaseRecord, NATIVE};
use crate::results::rows::Row;
use crate::text::{clock_mark, counted, listed, number, optional, percent};

#[derive(Default)]
pub struct Advice {
    /// Such as `ship tuned`.
    pub headline: String,
    /// What neither the headline nor the margins tell.
    pub remarks: Vec<String>,
    /// All of it, with the margins.
    pub sentence: String,
}

impl Advice {
    fn new(headline: String) -> Self {
        Self {
            sentence: headline.clone(),
            headline,
            ..Self::default()
        }
    }

    pub fn add(&mut self, remark: String) {
        self.sentence += &format!("; {remark}");
        self.remarks.push(remark);
    }
}

/// `open` are the axes that there was a choice of, and `left_out` the marked rows.
pub fn of(choice: &Choice, open: &[Axis], left_out: &[&Row]) -> Advice {
    if choice.row.shares_device() {
        let mut advice = Advice::new("no verdict".into());
        advice.add("another program was using the device".into());
        return advice;
    }
    let variant = &choice.case.variant;
    let what = match choice.case.point.describe(open).as_str() {
        "" => variant.clone(),
        place => format!("{variant} with {place}"),
    };
    let all = choice.situations();
    let will_do = variant == NATIVE && all.iter().all(|&each| native_will_do(choice, each));
    let mut advice = if choice.others().next().is_none() {
        Advice::new(match choice.runner_up {
            None => format!("{what} has no other variant to compare with"),
            Some(_) => format!("ship {what}"),
        })
    } else if will_do {
        let tie = near_tie(choice, &all);
        let mut advice = Advice::new(format!("{what} will do"));
        advice.sentence += &format!(": nothing is faster{tie}");
        advice
    } else {
        for_each_situation(choice, &what)
    };
    let remarks = [
        schedule(choice.case),
        own_against_built_in(choice, rival(choice).filter(|_| !will_do)),
        against_runner_up(choice, open),
    ];
    for remark in remarks.into_iter().flatten() {
        advice.add(remark);
    }
    if let clock @ Some(_) = choice.row.low_clock() {
        advice.sentence += &clock_mark(clock);
        let remark = format!("timed at a low clock, {}", percent(clock));
        advice.remarks.push(remark);
    }
    let which = match left_out {
        [] => return advice,
        [only] => only.point().describe(open),
        _ => counted(left_out.len(), "other row"),
    };
    let why = match left_out.iter().any(|row| row.shares_device()) {
        true => "a shared device",
        false => "a low clock",
    };
    advice.add(format!("not compared, for {why}: {which}"));
    advice
}

/// Such as `pipelined, 152 workgroups of 512 x 32 items: 720 us`.
fn schedule(case: &CaseRecord) -> Option<String> {
    let time = number(case.microseconds()?);
    let schedule = case.schedule.as_ref()?.describe();
    let ranking = optional(
        case.ranking()
            .map(|ranking| format!(", ranked by {ranking}")),
    );
    Some(format!("{schedule}{ranking}: {time} us"))
}

/// Mentions each situation once: as a margin, as one that another variant wins, or as one where
/// the choice doesn't matter.
fn for_each_situation(choice: &Choice, what: &str) -> Advice {
    let (mut won, mut lost, mut indifferent) = (Vec::new(), Vec::new(), Vec::new());
    for situation in choice.situations() {
        if let Some((better, ratio)) = clearly_better(choice, situation) {
            let (name, phrase) = (&better.variant, phrase(choice, situation));
            lost.push(format!("{name} is {ratio:.2}x as fast {phrase}"));
        } else if choice.case.variant != NATIVE && native_will_do(choice, situation) {
            indifferent.push(situation);
        } else {
            won.push(situation);
        }
    }
    let mut advice = Advice::new(headline(choice, what));
    let margins = rival(choice).map(|rival| margins(choice, rival, &rival.variant, &won));
    if let Some(margins) = margins.filter(|margins| !margins.is_empty()) {
        advice.sentence += &format!(": {margins}");
    }
    for clause in lost {
        advice.add(clause);
    }
    if !indifferent.is_empty() {
        let phrases: Vec<_> = indifferent
            .iter()
            .map(|&each| phrase(choice, each))
            .collect();
        let tie = near_tie(choice, &indifferent);
        advice.sentence += &format!("; native will do {}{tie}", listed(&phrases));
    }
    advice
}

fn phrase(choice: &Choice, situation: Situation) -> &'static str {
    match situation {
        Situation::Repeated if choice.case.loops == 1 => "at 1 loop",
        Situation::Repeated => "repeated",
        Situation::Latency => "in latency",
        Situation::Once => "scanned once",
        Situation::Buffer => "over the buffer",
        Situation::Cold => "cold",
    }
}

/// Every other variant's ratio to native. None if native has no figure.
fn against_native(choice: &Choice, situation: Situation) -> Option<Vec<Ratio>> {
    let native = choice.row.case_of(NATIVE)?;
    let others = choice.row.timed.iter().filter(|case| case.id != native.id);
    others.map(|other| situation.ratio(other, native)).collect()
}

pub fn native_will_do(choice: &Choice, situation: Situation) -> bool {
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
    let baseline = choice.row.baseline_for(choice.case);
    baseline.or_else(|| choice::leader(choice.others()))
}

fn headline(choice: &Choice, what: &str) -> String {
    let doubts: Vec<_> = choice
        .others()
        .filter(|other| choice.may_lose_to(other))
        .collect();
    match doubts.as_slice() {
        [] => format!("ship {what}"),
        [other] => format!(
            "too noisy to rule out {}; {what} is the best guess",
            other.variant
        ),
        _ => format!("too noisy to name a winner; {what} is the best guess"),
    }
}

/// Such as `2.92x native's speed repeated, 2.07x in latency, a tie scanned once`.
fn margins(choice: &Choice, rival: &CaseRecord, name: &str, situations: &[Situation]) -> String {
    let mut parts = Vec::new();
    for &situation in situations {
        let Some(ratio) = situation.ratio(choice.case, rival) else {
            continue;
        };
        let mut margin = match ratio.verdict {
            Verdict::Faster | Verdict::Slower => format!("{:.2}x", ratio.value),
            Verdict::TooNoisy => format!("perhaps {:.2}x", ratio.value),
            Verdict::Same if ratio.near_tie => "a near tie".into(),
            Verdict::Same => "a tie".into(),
        };
        match ratio.verdict {
            _ if !parts.is_empty() => {}
            Verdict::Same => margin += &format!(" with {name}"),
            _ => margin += &format!(" {name}'s speed"),
        }
        parts.push(format!("{margin} {}", phrase(choice, situation)));
    }
    parts.join(", ")
}

/// The variant that beats the pick in a situation, if one does, and by how much.
fn clearly_better<'a>(choice: &Choice<'a>, situation: Situation) -> Option<(&'a CaseRecord, f64)> {
    let fastest = choice.row.fastest(situation)?;
    let ratio = situation.ratio(fastest, choice.case)?;
    (ratio.verdict == Verdict::Faster).then_some((fastest, ratio.value))
}

/// Whoever brings a kernel wants to know how it does against the library's best. The advice has
/// already given its margins over `told`, and each situation that another variant wins.
fn own_against_built_in(choice: &Choice, told: Option<&CaseRecord>) -> Option<String> {
    let is_custom = choice.case.is_custom();
    let other = choice::leader(
        choice
            .others()
            .filter(|other| other.is_custom() != is_custom),
    )?;
    if told.is_some_and(|told| told.id == other.id) {
        return None;
    }
    let mut untold = choice.situations();
    untold.retain(|&each| clearly_better(choice, each).is_none_or(|(it, _)| it.id != other.id));
    let margins = margins(choice, other, &other.variant, &untold);
    (!margins.is_empty()).then(|| format!("{} has {margins}", choice.case.variant))
}

/// What the choice of layout, compiler and sizes is worth.
fn against_runner_up(choice: &Choice, open: &[Axis]) -> Option<String> {
    let other = choice.runner_up?;
    let mut differing = open.to_vec();
    differing.retain(|&axis| other.point.value(axis) != choice.case.point.value(axis));
    let place = other.point.describe(&differing);
    let mut verdicts = choice::verdicts(choice.case, other).into_iter();
    Some(if verdicts.all(|verdict| verdict == Verdict::Same) {
        format!("{place} is as good")
    } else if choice.may_lose_to(other) {
        format!("too noisy to rule out {place}")
    } else {
        let situations = choice::shared_situations(choice.case, other);
        format!("it has {}", margins(choice, other, &place, &situations))
    })
}
