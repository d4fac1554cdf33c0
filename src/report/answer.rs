//! What to ship, in plain words.

use super::group::group_by;
use super::record::CaseRecord;
use super::rows::{self, Row, Timed};
use super::text;
use crate::measure::stats::{Ratio, Speed, THRESHOLD, Verdict};
use crate::model::axes::{self, Axis};

/// What a user has no choice about. The answer picks the best values of the other axes.
pub const QUESTION: [Axis; 4] = [Axis::Scope, Axis::Op, Axis::Scan, Axis::Type];

pub struct Answer {
    /// Such as `plus, inclusive`.
    pub question: String,
    pub advice: String,
    /// Whether the advice opens with a variant's name, whose letter case must stay.
    starts_with_name: bool,
    /// Compiler flags; empty for a user's own kernel.
    pub defines: String,
    /// The case that the advice is about.
    pub case: CaseRecord,
}

impl Answer {
    /// The advice, to stand by itself.
    pub fn sentence(&self) -> String {
        let mut sentence = self.advice.clone();
        if let Some(first) = sentence.get_mut(..1)
            && !self.starts_with_name
        {
            first.make_ascii_uppercase();
        }
        sentence
    }
}

pub fn answers(cases: &[CaseRecord]) -> Vec<Answer> {
    let varying = rows::varying(cases.iter().map(|case| &case.point));
    let choices = axes::without(&varying, &QUESTION);
    let named: Vec<_> = QUESTION
        .into_iter()
        .filter(|axis| varying.contains(axis) || matches!(axis, Axis::Op | Axis::Scan))
        .collect();
    let questions = group_by(rows::rows(cases), |row| row.point().values(&QUESTION));
    questions
        .iter()
        .filter_map(|rows| answer(rows, &named, &choices))
        .collect()
}

fn top_speed(row: &Row) -> f64 {
    row.fastest().map_or(0.0, |(_, speed)| speed.value)
}

/// `named` are the axes that the question is worded with, and `choices` those of the advice.
fn answer(rows: &[Row], named: &[Axis], choices: &[Axis]) -> Option<Answer> {
    let best = rows
        .iter()
        .max_by(|a, b| top_speed(a).total_cmp(&top_speed(b)))?;
    let pick = pick(best)?;
    let &(case, _) = pick;
    let defines = case.defines.iter().map(|define| format!("-D{define}"));
    Some(Answer {
        question: case.point.describe(named),
        advice: advice(best, pick, choices),
        starts_with_name: best.timed.len() == 1,
        defines: defines.collect::<Vec<_>>().join(" "),
        case: case.clone(),
    })
}

fn pick<'a, 'b>(row: &'b Row<'a>) -> Option<&'b Timed<'a>> {
    // Where the driver's own scan is as fast as any, it is the least code to ship.
    for (timed @ (case, _), verdict) in row.leaders() {
        if case.variant == "native" && verdict == Verdict::Same {
            return Some(timed);
        }
    }
    row.fastest()
}

/// The baseline and the runner-up, which say it all however many variants there are.
fn rivals<'a, 'b>(row: &'b Row<'a>, case: &CaseRecord) -> Vec<&'b Timed<'a>> {
    let baseline = row.baseline().filter(|(other, _)| other.id != case.id);
    let runner_up = row
        .timed
        .iter()
        .filter(|(other, _)| other.id != case.id)
        .filter(|(other, _)| baseline.is_none_or(|(baseline, _)| baseline.id != other.id))
        .max_by(|(_, a), (_, b)| a.value.total_cmp(&b.value));
    baseline.into_iter().chain(runner_up).collect()
}

fn margin(speed: &Speed, (rival, rival_speed): &Timed) -> String {
    let ratio = Ratio::of(speed, rival_speed, THRESHOLD);
    let (interval, name) = (text::interval(&ratio), &rival.variant);
    match ratio.verdict {
        Verdict::Faster | Verdict::Slower => format!("{interval} as fast as {name}"),
        Verdict::Same => format!("level with {name} at {interval}"),
        Verdict::TooNoisy => format!("perhaps {interval} as fast as {name}"),
    }
}

fn advice(row: &Row, (case, speed): &Timed, choices: &[Axis]) -> String {
    let what = match case.point.describe(choices).as_str() {
        "" => case.variant.clone(),
        place => format!("{} with {place}", case.variant),
    };
    let rate = format!("{} G elements/s", text::giga(speed.value));
    let rivals = rivals(row, case);
    let margins: Vec<_> = rivals.iter().map(|rival| margin(speed, rival)).collect();
    let margins = margins.join(" and ");
    let mut verdicts = row.leaders().into_iter().map(|(_, verdict)| verdict);
    if rivals.is_empty() {
        format!("{what} runs at {rate}, with no other variant to compare.")
    } else if verdicts.any(|verdict| verdict == Verdict::TooNoisy) {
        format!("too noisy to name a winner. {what} leads at {rate}, {margins}.")
    } else {
        format!("ship {what}: {rate}, {margins}.")
    }
}
