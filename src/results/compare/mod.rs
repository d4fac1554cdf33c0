//! What changed between two runs, and whether that should fail a gate.

mod case;
mod pairing;
mod trade;

use anyhow::Result;

use super::change::{Change, Finding};
use super::file::Results;
use crate::measure::stats::Verdict;
use crate::model::outcome::Status;
use crate::model::outcome::timing::Situation;
use case::Brief;
pub use pairing::Ignored;

pub type Run = Results<Brief>;

pub struct Options {
    /// The smallest change that counts, as a share.
    pub threshold: f64,
    pub strict: bool,
    pub ignored: Vec<Ignored>,
}

/// A case of the new run, with its counterpart.
pub struct Pair<'a> {
    pub old: Option<&'a Brief>,
    pub new: &'a Brief,
    pub change: Option<Change>,
}

/// A change in latency, once or cold.
pub struct OtherChange<'a> {
    pub case: &'a Brief,
    pub situation: Situation,
    pub change: Change,
}

impl OtherChange<'_> {
    fn is_clear(&self) -> bool {
        use Finding::{Faster, Slower, Traded};
        matches!(self.change.finding, Slower | Faster | Traded)
    }
}

pub struct Diff<'a> {
    pub old: &'a Run,
    pub new: &'a Run,
    pub options: &'a Options,
    pub pairs: Vec<Pair<'a>>,
    /// The clear ones.
    pub other_changes: Vec<OtherChange<'a>>,
    /// The old run's cases with no counterpart.
    pub missing: Vec<&'a Brief>,
}

impl<'a> Diff<'a> {
    pub fn new(old: &'a Run, new: &'a Run, options: &'a Options) -> Result<Self> {
        let indices = pairing::pair(&old.cases, &new.cases, &options.ignored)?;
        let is_same_device = old.about.has_device_of(&new.about);
        let mut unpaired: Vec<_> = old.cases.iter().map(Some).collect();
        let mut pairs = Vec::with_capacity(new.cases.len());
        let mut others = Vec::new();
        for (new, index) in new.cases.iter().zip(indices) {
            if let Some(index) = index {
                unpaired[index] = None;
            }
            let old = index.map(|index| &old.cases[index]);
            let rates = new.rate.zip(old.and_then(|old| old.rate));
            let change = rates
                .map(|(new, old)| Change::between(&old, &new, options.threshold, is_same_device));
            let mut pair = Pair { old, new, change };
            let mut changes = other_changes(&pair, options.threshold, is_same_device);
            let cold = changes
                .iter_mut()
                .find(|it| it.situation == Situation::Cold);
            if let (Some(warm), Some(cold)) = (&mut pair.change, cold)
                && old.is_some_and(|old| old.schedule != new.schedule)
            {
                trade::excuse(warm, &mut cold.change, options.threshold);
            }
            others.extend(changes.into_iter().filter(OtherChange::is_clear));
            pairs.push(pair);
        }
        Ok(Self {
            other_changes: others,
            old,
            new,
            options,
            pairs,
            missing: unpaired.into_iter().flatten().collect(),
        })
    }

    /// Whether the new run says anything about the old one: its speeds, if it has any.
    pub fn is_meaningful(&self) -> bool {
        if self.old.cases.iter().any(|case| case.rate.is_some()) {
            return self.pairs.iter().any(|pair| pair.change.is_some());
        }
        self.common().any(|pair| pair.new.status != Status::Skipped)
    }

    pub fn regressed(&self) -> bool {
        let slower = self.count(Verdict::Slower) + self.otherwise_slower();
        let broken = self.newly_failing() + self.new_errors();
        let unseen = self.newly_skipped() + self.cut_off();
        slower + broken + unseen > 0
            || self.upset_the_layer()
            || self.options.strict && self.unsure() > 0
    }

    pub fn otherwise_slower(&self) -> usize {
        let findings = self.other_changes.iter().map(|other| other.change.finding);
        findings.filter(|&found| found == Finding::Slower).count()
    }

    /// The validation layer's errors may belong to no case.
    pub fn upset_the_layer(&self) -> bool {
        self.new.about.layer_errors > 0 && (self.options.strict || self.old.about.layer_errors == 0)
    }

    pub fn common(&self) -> impl Iterator<Item = &Pair<'a>> {
        self.pairs.iter().filter(|pair| pair.old.is_some())
    }

    fn changes(&self) -> impl Iterator<Item = Change> {
        self.pairs.iter().filter_map(|pair| pair.change)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        let ratios = self.changes().map(|change| change.ratio);
        ratios.filter(|ratio| ratio.verdict == verdict).count()
    }

    pub fn found(&self, finding: Finding) -> usize {
        let findings = self.changes().map(|change| change.finding);
        findings.filter(|&found| found == finding).count()
    }

    /// Those that only the new run has count too.
    pub fn newly_failing(&self) -> usize {
        let failing = self
            .pairs
            .iter()
            .filter(|pair| pair.new.status == Status::Fail);
        failing
            .filter(|pair| pair.old.is_none_or(|old| old.status != Status::Fail))
            .count()
    }

    /// Those that only the new run has count too: a tuned form is a case only when it breaks.
    pub fn new_errors(&self) -> usize {
        let errors = self.pairs.iter().filter(|pair| pair.new.is_error);
        errors
            .filter(|pair| pair.old.is_none_or(|old| old.status == Status::Pass))
            .count()
    }

    /// Cases that passed, and that the device or the compiler no longer offers.
    pub fn newly_skipped(&self) -> usize {
        let skipped = self
            .pairs
            .iter()
            .filter(|pair| pair.new.status == Status::Skipped && !pair.new.is_error);
        skipped
            .filter(|pair| pair.old.is_some_and(|old| old.status == Status::Pass))
            .count()
    }

    /// Cases that passed, and that the new run may have ended too early to reach.
    pub fn cut_off(&self) -> usize {
        let passed = self
            .missing
            .iter()
            .filter(|case| case.status == Status::Pass);
        if self.new.about.partial {
            passed.count()
        } else {
            0
        }
    }

    /// Cases that either run lacks, unless the new run was simply asked for more.
    pub fn absent(&self) -> usize {
        let added = self.pairs.len() - self.common().count();
        self.missing.len() + if self.old.about.partial { added } else { 0 }
    }

    pub fn skipped(&self) -> usize {
        self.pairs
            .iter()
            .filter(|pair| pair.new.status == Status::Skipped)
            .count()
    }

    /// Latency, once and cold figures that the new run lacks, or has over other elements.
    pub fn unmatched_figures(&self) -> usize {
        let timed = self.pairs.iter().filter(|pair| pair.change.is_some());
        let count = |pair: &Pair| {
            let new = || pair.new.other_rates.iter();
            let old = pair.old.iter().flat_map(|old| &old.other_rates);
            old.filter(|old| new().all(|new| (new.0, new.1) != (old.0, old.1)))
                .count()
        };
        timed.map(count).sum()
    }

    /// The cases about which the comparison can't say.
    fn unsure(&self) -> usize {
        self.absent() + self.skipped() + self.count(Verdict::TooNoisy) + self.unmatched_figures()
    }
}

/// Only figures over as many elements are compared.
fn other_changes<'a>(
    pair: &Pair<'a>,
    threshold: f64,
    is_same_device: bool,
) -> Vec<OtherChange<'a>> {
    let case = pair.new;
    let changes = case
        .other_rates
        .iter()
        .filter_map(|&(situation, elements, rate)| {
            let mut before = pair.old?.other_rates.iter();
            let before = before.find(|old| (old.0, old.1) == (situation, elements))?;
            Some(OtherChange {
                case,
                situation,
                change: Change::between(&before.2, &rate, threshold, is_same_device),
            })
        });
    changes.collect()
}
