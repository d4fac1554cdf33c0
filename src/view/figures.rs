//! Ratios and ceilings as text.

use crate::measure::stats::Ratio;
use crate::results::change::Change;
use crate::results::record::CaseRecord;
use crate::text::{optional, percent};

pub fn interval(ratio: &Ratio) -> String {
    format!("{:.2}x ({:.2}-{:.2})", ratio.value, ratio.low, ratio.high)
}

pub fn verdict(ratio: &Ratio) -> String {
    match ratio.near_tie {
        true => "near tie".into(),
        false => ratio.verdict.to_string(),
    }
}

pub fn ratio(ratio: &Ratio) -> String {
    format!("{} {}", interval(ratio), verdict(ratio))
}

pub fn change(change: &Change) -> String {
    format!("{} {}", interval(&change.ratio), change.finding)
}

/// `98% shuffle`.
pub fn ceiling(case: &CaseRecord) -> String {
    let both = case.ceiling_share().zip(case.ceiling.as_ref());
    optional(both.map(|(share, bound)| format!("{} {}", percent(Some(share)), bound.name)))
}
