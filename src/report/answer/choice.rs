//! Picks the case to ship, with all the situations counting alike.

use crate::measure::stats::{Ratio, THRESHOLD, Verdict};
use crate::report::record::CaseRecord;
use crate::report::rows::{BUILT_IN, Row};
use crate::report::situation::{SITUATIONS, Situation};

pub struct Choice<'a> {
    pub row: &'a Row<'a>,
    pub case: &'a CaseRecord,
    /// Those in which every case that was considered has a figure.
    pub situations: Vec<Situation>,
}

impl<'a> Choice<'a> {
    /// An earlier row wins unless a later one is clearly better, so that runs agree.
    pub fn among(rows: &[&'a Row<'a>]) -> Option<Self> {
        let mut situations = SITUATIONS.to_vec();
        situations.retain(|situation| {
            let mut cases = rows.iter().flat_map(|row| &row.timed);
            cases.all(|case| situation.speed(case).is_some())
        });
        let picks = rows.iter().filter_map(|&row| {
            let case = pick(row, &situations)?;
            Some((row, case, score(case, &situations)))
        });
        let picks: Vec<_> = picks.collect();
        let best = picks.iter().map(|pick| pick.2).reduce(f64::max)?;
        let mut picks = picks.into_iter();
        let (row, case, _) = picks.find(|pick| pick.2 * (1.0 + THRESHOLD) >= best)?;
        Some(Self {
            row,
            case,
            situations,
        })
    }

    pub fn others(&self) -> impl Iterator<Item = &'a CaseRecord> {
        let timed = self.row.timed.iter().copied();
        timed.filter(|other| other.id != self.case.id)
    }

    /// The best of the others that this test lets through.
    pub fn best_other(&self, test: impl Fn(&CaseRecord) -> bool) -> Option<&'a CaseRecord> {
        best(self.others().filter(|other| test(other)), &self.situations)
    }

    /// The other variants that, for all the noise lets one tell, may be better.
    pub fn doubts(&self) -> Vec<&str> {
        let open = self.others().filter(|other| {
            let verdicts = verdicts(self.case, other, &self.situations);
            verdicts.contains(&Verdict::TooNoisy) && !verdicts.contains(&Verdict::Faster)
        });
        open.map(|other| other.variant.as_str()).collect()
    }
}

/// The geometric mean of a case's speeds.
fn score(case: &CaseRecord, situations: &[Situation]) -> f64 {
    let speeds = situations.iter().filter_map(|each| each.speed(case));
    let logs: f64 = speeds.map(|speed| speed.value.ln()).sum();
    (logs / situations.len() as f64).exp()
}

fn best<'a>(
    cases: impl Iterator<Item = &'a CaseRecord>,
    situations: &[Situation],
) -> Option<&'a CaseRecord> {
    cases.max_by(|a, b| score(a, situations).total_cmp(&score(b, situations)))
}

fn verdicts(case: &CaseRecord, other: &CaseRecord, situations: &[Situation]) -> Vec<Verdict> {
    let ratios = situations.iter().filter_map(|each| each.ratio(case, other));
    ratios.map(|Ratio { verdict, .. }| verdict).collect()
}

/// The variant with the best score, or else one with less code that is nowhere behind it.
fn pick<'a>(row: &Row<'a>, situations: &[Situation]) -> Option<&'a CaseRecord> {
    let leader = best(row.timed.iter().copied(), situations)?;
    let built_in = BUILT_IN.iter().filter_map(|name| row.case_of(name));
    let mut simpler = built_in
        .take_while(|case| case.id != leader.id)
        .filter(|case| case.speed().is_some());
    let keeps_up = |case: &&CaseRecord| {
        let mut verdicts = verdicts(case, leader, situations).into_iter();
        verdicts.all(|verdict| matches!(verdict, Verdict::Same | Verdict::Faster))
    };
    Some(simpler.find(keeps_up).unwrap_or(leader))
}
