//! How a case's speed changed between two runs, and whether the kernel or the device did it.

use super::record::CaseRecord;
use crate::measure::stats::{Ratio, Speed, THRESHOLD, Verdict};
use crate::model::outcome::timing::{Reading, Situation};

/// Runs differ by more than a run's own samples do: by at least this share, or by this many
/// times the reference's noise.
const BETWEEN_RUNS: f64 = 0.0025;
const BETWEEN_RUNS_IN_NOISE: f64 = 2.0;

/// A speed, with what it takes to compare it with another run's.
#[derive(Clone, Copy)]
pub struct Rate {
    pub speed: Speed,
    loops: u64,
    /// The share of the time that doesn't grow with the loops.
    fixed_share: Option<f64>,
    reference: Option<Reading>,
    /// One, unless the figure is marked.
    clock: f64,
}

impl Rate {
    pub fn of(case: &CaseRecord) -> Option<Self> {
        let median = case.summary()?.median;
        Some(Self {
            speed: case.speed()?,
            loops: case.loops,
            fixed_share: case.fixed_ns.map(|ns| (ns as f64 / median).min(1.0)),
            reference: case.reference.filter(|read| read.adds_per_second > 0.0),
            clock: case.low_clock().map_or(1.0, |clock| clock.max(0.01)),
        })
    }

    /// A situation with a figure of its own has no fixed cost to spread, and its own reference.
    pub fn in_situation(case: &CaseRecord, situation: Situation) -> Option<Self> {
        let speed = situation.speed(case)?;
        let main = Self::of(case)?;
        let Some(figure) = situation.own_figure(case) else {
            return Some(main);
        };
        let reference = figure.reference.filter(|read| read.adds_per_second > 0.0);
        Some(Self {
            speed,
            fixed_share: None,
            reference: reference.or(main.reference),
            ..main
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Finding {
    #[strum(to_string = "slower")]
    Slower,
    #[strum(to_string = "faster")]
    Faster,
    #[strum(to_string = "same")]
    Same,
    #[strum(to_string = "near tie")]
    NearTie,
    /// A search took another schedule, which gains in one time what it loses in the other.
    #[strum(to_string = "traded")]
    Traded,
    #[strum(to_string = "device slowed")]
    DeviceSlowed,
    #[strum(to_string = "device sped up")]
    DeviceSpedUp,
    #[strum(to_string = "low clock")]
    LowClock,
    #[strum(to_string = "shared device")]
    SharedDevice,
    #[strum(to_string = "too noisy")]
    TooNoisy,
}

#[derive(Clone, Copy)]
pub struct Change {
    /// Its value is as measured. Its interval holds the part that is the kernel's own.
    pub ratio: Ratio,
    /// How many times as fast the reference ran, where both runs have it from one device.
    pub device: Option<f64>,
    pub finding: Finding,
}

impl Change {
    /// Latencies compare only between tiles of one size. So do the buffers that are scanned
    /// once, unless each was sized for another device's caches.
    pub fn of(
        old: &CaseRecord,
        new: &CaseRecord,
        situation: Situation,
        is_same_device: bool,
    ) -> Option<Self> {
        let elements = |case| situation.own_figure(case).map(|figure| figure.elements);
        let rate = |case| Rate::in_situation(case, situation);
        let change = Self::between(&rate(old)?, &rate(new)?, THRESHOLD, is_same_device);
        let any_size_will_do = situation == Situation::Once && !is_same_device;
        (any_size_will_do || elements(old) == elements(new)).then_some(change)
    }

    pub fn between(old: &Rate, new: &Rate, threshold: f64, is_same_device: bool) -> Self {
        let references = old.reference.zip(new.reference).filter(|_| is_same_device);
        let device = references.map(|(old, new)| new.adds_per_second / old.adds_per_second);
        let speed = device.unwrap_or(1.0);
        let chance = between_runs(old, new);
        // Where the speed wasn't held, the kernel may have met another than the reference did.
        let clock = old.clock.min(new.clock);
        let slack = (1.0 + chance).max(1.0 / clock) * by_loops(old, new);
        // A kernel follows the device's speed wholly, or not at all if memory binds it.
        let factors = [1.0 / speed.max(1.0) / slack, slack / speed.min(1.0)];
        let ratio = Ratio::widened(&new.speed, &old.speed, threshold, factors);

        let device_changed = speed.max(1.0 / speed) - 1.0 > chance.max(threshold / 2.0);
        let shares_device = old.speed.shares_device || new.speed.shares_device;
        let finding = match ratio.verdict {
            Verdict::Slower => Finding::Slower,
            Verdict::Faster => Finding::Faster,
            Verdict::Same if ratio.near_tie => Finding::NearTie,
            Verdict::Same => Finding::Same,
            Verdict::TooNoisy if shares_device => Finding::SharedDevice,
            Verdict::TooNoisy if device_changed && speed < 1.0 => Finding::DeviceSlowed,
            Verdict::TooNoisy if device_changed => Finding::DeviceSpedUp,
            Verdict::TooNoisy if clock < 1.0 => Finding::LowClock,
            Verdict::TooNoisy => Finding::TooNoisy,
        };
        Self {
            ratio,
            device,
            finding,
        }
    }
}

/// As a share. Zero where neither run has the reference.
fn between_runs(old: &Rate, new: &Rate) -> f64 {
    let readings = [old.reference, new.reference].into_iter().flatten();
    readings
        .map(|reading| BETWEEN_RUNS.max(BETWEEN_RUNS_IN_NOISE * reading.noise))
        .fold(0.0, f64::max)
}

/// Other loop counts spread the fixed cost differently. This is the factor that they could explain.
fn by_loops(old: &Rate, new: &Rate) -> f64 {
    match old.fixed_share.zip(new.fixed_share) {
        Some((a, b)) if old.loops != new.loops => {
            (1.0 - a.min(b)).max(0.01) / (1.0 - a.max(b)).max(0.01)
        }
        _ => 1.0,
    }
}
