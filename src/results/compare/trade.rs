//! Tells a search's other choice from a regression. Of two schedules that tie, one may be 7% faster in the caches
//! and the other 12% faster cold, and either may win a run.

use crate::measure::stats::{self, Verdict};
use crate::results::change::{Change, Finding};

/// For a case that took another schedule. One time isn't slower if the other makes up for it, as the search
/// weighs them.
pub fn excuse(warm: &mut Change, cold: &mut Change, threshold: f64) {
    let findings = [warm.finding, cold.finding];
    let is_opposed = findings.contains(&Finding::Slower) && findings.contains(&Finding::Faster);
    let mean = stats::weighted(warm.ratio.value, cold.ratio.value);
    if is_opposed && mean >= 1.0 / (1.0 + threshold) {
        for change in [warm, cold] {
            change.finding = Finding::Traded;
            change.ratio.verdict = Verdict::Same;
        }
    }
}
