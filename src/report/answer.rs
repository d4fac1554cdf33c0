//! What to ship, in plain words.

use super::group::group_by;
use super::record::CaseRecord;
use super::rows::{self, Row, Timed};
use super::text;
use crate::measure::stats::{Ratio, THRESHOLD, Verdict};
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
    let answer = |rows: Vec<Row>| {
        let speed = |row: &Row| row.fastest().map_or(0.0, |(_, speed)| speed.value);
        let best = rows.iter().max_by(|a, b| speed(a).total_cmp(&speed(b)))?;
        let (case, advice) = advise(best, &choices)?;
        let defines: Vec<_> = case
            .defines
            .iter()
            .map(|define| format!("-D{define}"))
            .collect();
        Some(Answer {
            question: case.point.describe(&named),
            advice,
            starts_with_name: best.timed.len() == 1,
            defines: defines.join(" "),
            case: case.clone(),
        })
    };
    let questions = group_by(rows::rows(cases), |row| row.point().values(&QUESTION));
    questions.into_iter().filter_map(answer).collect()
}

fn advise<'a>(row: &Row<'a>, choices: &[Axis]) -> Option<(&'a CaseRecord, String)> {
    let leaders = row.leaders();
    // Where the driver's own scan is as fast as any, it is the least code to ship.
    let native = leaders
        .iter()
        .find(|((case, _), verdict)| case.variant == "native" && *verdict == Verdict::Same);
    let &(case, speed) = native.map(|&(timed, _)| timed).or(row.fastest())?;

    let place = Some(case.point.describe(choices)).filter(|place| !place.is_empty());
    let what = format!(
        "{}{}",
        case.variant,
        text::optional(place.map(|place| format!(" with {place}")))
    );
    let rate = format!("{} G elements/s", text::giga(speed.value));
    let against = |(other, old): &Timed| {
        let ratio = Ratio::of(&speed, old, THRESHOLD);
        let (interval, name) = (text::interval(&ratio), &other.variant);
        match ratio.verdict {
            Verdict::Faster | Verdict::Slower => format!("{interval} as fast as {name}"),
            Verdict::Same => format!("level with {name} at {interval}"),
            Verdict::TooNoisy => format!("perhaps {interval} as fast as {name}"),
        }
    };
    // The baseline and the runner-up say it all, however many variants there are.
    let others = || row.timed.iter().filter(|(other, _)| other.id != case.id);
    let baseline = row
        .baseline()
        .filter(|(baseline, _)| baseline.id != case.id);
    let runner_up = others()
        .filter(|(other, _)| baseline.is_none_or(|(baseline, _)| baseline.id != other.id))
        .max_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let margins: Vec<_> = baseline.into_iter().chain(runner_up).map(against).collect();

    let advice = if margins.is_empty() {
        format!("{what} runs at {rate}, with no other variant to compare.")
    } else if leaders
        .iter()
        .any(|&(_, verdict)| verdict == Verdict::TooNoisy)
    {
        format!(
            "too noisy to name a winner. {what} leads at {rate}, {}.",
            margins.join(" and ")
        )
    } else {
        format!("ship {what}: {rate}, {}.", margins.join(" and "))
    };
    Some((case, advice))
}
