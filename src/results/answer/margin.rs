//! How the pick does in one situation, for the views that give each situation a place.

use super::advice::native_will_do;
use super::choice::Choice;
use crate::measure::stats::{Ratio, Verdict};
use crate::model::outcome::timing::Situation;
use crate::results::record::{CaseRecord, NATIVE};

pub struct Margin {
    pub situation: Situation,
    /// None if there is nothing to set it against.
    pub ratio: Option<Ratio>,
    /// Such as `vs native` or `native will do`.
    pub words: String,
}

pub fn all(choice: &Choice) -> Vec<Margin> {
    let situations = choice.situations().into_iter();
    situations.map(|each| margin(choice, each)).collect()
}

fn margin(choice: &Choice, situation: Situation) -> Margin {
    let other = opponent(choice, situation).filter(|_| !choice.row.shares_device());
    let ratio = other.and_then(|other| situation.ratio(choice.case, other));
    let words = match other.map(|other| &other.variant).zip(ratio) {
        None => String::new(),
        Some(_) if choice.case.variant != NATIVE && native_will_do(choice, situation) => {
            "native will do".into()
        }
        Some((name, ratio)) => match ratio.verdict {
            Verdict::Faster | Verdict::Slower => format!("vs {name}"),
            Verdict::Same if ratio.near_tie => format!("near tie with {name}"),
            Verdict::Same => format!("tie with {name}"),
            Verdict::TooNoisy => format!("vs {name}, too noisy"),
        },
    };
    Margin {
        situation,
        ratio,
        words,
    }
}

/// The baseline; or, if that is the pick, the fastest other variant in this situation.
fn opponent<'a>(choice: &Choice<'a>, situation: Situation) -> Option<&'a CaseRecord> {
    let baseline = choice.row.baseline_for(choice.case);
    baseline.or_else(|| situation.fastest(choice.others()))
}
