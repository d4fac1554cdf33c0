//! The measuring, against a seeded fake clock.

use super::Stopwatch;
use super::calibrate::{Cost, common_loops};
use super::sampler::{Sampler, Samples};
use super::stats::{Ratio, Speed, Summary, THRESHOLD, Verdict};
use crate::model::device::unsupported::Unsupported;
use crate::model::outcome::timing::Stop;
use crate::model::outcome::{CaseError, Outcome};
use crate::model::program::Elapsed;

struct Fake {
    /// Each kernel's nanoseconds for one loop.
    loop_ns: Vec<f64>,
    fixed_ns: f64,
    /// The factor on a time, given the seconds so far and a random number from 0 to 1.
    disturb: fn(f64, f64) -> f64,
    /// What the device's clock shows for each true nanosecond.
    clock_rate: f64,
    rng: fastrand::Rng,
    now_ns: f64,
    longest_ns: f64,
    order: Vec<usize>,
}

fn fake(loop_ns: &[f64], disturb: fn(f64, f64) -> f64, seed: u64) -> Fake {
    let rng = fastrand::Rng::with_seed(seed);
    Fake {
        loop_ns: loop_ns.to_vec(),
        fixed_ns: 40e3,
        disturb,
        clock_rate: 1.0,
        rng,
        now_ns: 0.0,
        longest_ns: 0.0,
        order: Vec::new(),
    }
}

impl Fake {
    fn time(&mut self, kernel: usize, loops: u32) -> Elapsed {
        let ns = (self.fixed_ns + self.loop_ns[kernel] * f64::from(loops))
            * (self.disturb)(self.now_s(), self.rng.f64());
        (self.now_ns, self.longest_ns) = (self.now_ns + ns, self.longest_ns.max(ns));
        self.order.push(kernel);
        Elapsed {
            ns: (ns * self.clock_rate) as u64,
            host_ns: ns as u64,
            ago_ns: 0,
        }
    }
}

impl Stopwatch for Fake {
    type Error = std::convert::Infallible;

    fn time_each(&mut self, kernels: &[usize], loops: u32) -> Result<Vec<Elapsed>, Self::Error> {
        Ok(kernels
            .iter()
            .map(|&kernel| self.time(kernel, loops))
            .collect())
    }

    fn now_s(&self) -> f64 {
        self.now_ns / 1e9
    }
}

fn sample(watch: &mut Fake) -> Vec<Samples> {
    let (kernels, mut rng) = (
        (0..watch.loop_ns.len()).collect::<Vec<_>>(),
        watch.rng.fork(),
    );
    Sampler {
        watch,
        kernels: &kernels,
        loops: 1000,
        rng: &mut rng,
    }
    .sample(1.0)
    .unwrap()
}

fn verdict(samples: &[Samples]) -> Verdict {
    let speed = |index: usize| Speed::of(1.0, &Summary::of(&samples[index].ns).unwrap());
    Ratio::of(&speed(1), &speed(0), THRESHOLD).verdict
}

const QUIET: fn(f64, f64) -> f64 = |_, random| 1.0 + 0.004 * random;
const NOISY: fn(f64, f64) -> f64 = |_, random| 1.0 + 0.8 * random;
const DRIFTING: fn(f64, f64) -> f64 = |seconds, random| 1.0 + 0.2 * seconds + 0.004 * random;
const SPIKY: fn(f64, f64) -> f64 = |_, random| {
    if random < 0.3 {
        3.0
    } else {
        1.0 + 0.02 * random
    }
};

#[test]
fn a_tight_interval_across_the_threshold_is_a_near_tie() {
    let speed = |value: f64, margin: f64| Speed {
        value,
        low: value * (1.0 - margin),
        high: value * (1.0 + margin),
        samples: 15,
        ..Speed::default()
    };
    for (value, margin, expected) in [
        (1.01, 0.005, (Verdict::Same, false)),
        (1.02, 0.005, (Verdict::Same, true)),
        (0.98, 0.009, (Verdict::Same, true)),
        (1.02, 0.015, (Verdict::TooNoisy, false)),
        (1.03, 0.005, (Verdict::Faster, false)),
    ] {
        let ratio = Ratio::of(&speed(value, margin), &speed(1.0, 0.0), THRESHOLD);
        assert_eq!((ratio.verdict, ratio.near_tie), expected, "{value}");
    }
}

#[test]
fn equal_kernels_never_get_a_verdict_whatever_disturbs_them() {
    for (name, disturb) in [("quiet", QUIET), ("drifting", DRIFTING), ("spiky", SPIKY)] {
        for seed in 0..100 {
            let found = verdict(&sample(&mut fake(&[3e3, 3e3], disturb, seed)));
            assert!(
                matches!(found, Verdict::Same | Verdict::TooNoisy),
                "{name}, seed {seed}: {found}"
            );
        }
    }
    let wrong = |&seed: &u64| {
        matches!(
            verdict(&sample(&mut fake(&[3e3, 3e3], NOISY, seed))),
            Verdict::Faster | Verdict::Slower
        )
    };
    assert!(
        (0..200).filter(wrong).count() <= 6,
        "under 80% noise, well below the interval's 5%"
    );
}

#[test]
fn three_percent_is_found_and_one_is_the_same() {
    for seed in 0..50 {
        let found =
            [3.09e3, 2.9e3, 3.03e3].map(|ns| verdict(&sample(&mut fake(&[3e3, ns], QUIET, seed))));
        assert_eq!(found, [Verdict::Slower, Verdict::Faster, Verdict::Same]);
    }
}

#[test]
fn sampling_says_why_it_stopped() {
    assert_eq!(sample(&mut fake(&[3e3], QUIET, 1))[0].stop, Stop::Converged);
    let mut noisy = fake(&[3e3], NOISY, 1);
    assert_eq!(sample(&mut noisy)[0].stop, Stop::TimeLimit);
    assert!(noisy.now_s() < 1.4);
}

#[test]
fn kernels_are_interleaved_in_changing_orders() {
    let mut watch = fake(&[3e3; 3], QUIET, 1);
    sample(&mut watch);
    assert!(
        watch
            .order
            .chunks(3)
            .all(|round| (0..3).all(|kernel| round.contains(&kernel)))
    );
    assert!(
        watch
            .order
            .chunks(3)
            .collect::<std::collections::HashSet<_>>()
            .len()
            >= 4
    );
}

#[test]
fn warm_up_outlasts_a_clock_ramp() {
    let samples = sample(&mut fake(
        &[3e3],
        |seconds, _| 1.0 + (1.0 - seconds * 5.0).max(0.0),
        1,
    ));
    assert!(
        samples[0].ns.iter().all(|&ns| ns == 3_040_000),
        "{:?}",
        samples[0].ns
    );
}

#[test]
fn drift_and_outliers_are_flagged_with_a_remedy() {
    let warnings = |disturb| {
        Summary::of(&sample(&mut fake(&[3e3], disturb, 1))[0].ns)
            .unwrap()
            .warnings()
            .iter()
            .map(ToString::to_string)
            .collect::<String>()
    };
    assert_eq!(warnings(QUIET), "");
    assert!(
        warnings(DRIFTING).contains("drifted by +")
            && warnings(DRIFTING).contains("lock the clocks")
    );
    assert!(warnings(SPIKY).contains("outliers; close other programs"));
}

#[test]
fn timestamps_that_the_host_clock_contradicts_are_not_believed() {
    let [slow, far_slower, fast, stopped] = [0.9, 0.01, 2.0, 0.0].map(|clock_rate| {
        sample(&mut Fake {
            clock_rate,
            ..fake(&[3e3], QUIET, 1)
        })[0]
            .check_timestamps()
            .err()
    });
    assert_eq!(slow, None);
    for outcome in [far_slower, fast] {
        assert!(matches!(
            outcome,
            Some(Outcome::Error(CaseError::Timestamps { .. }))
        ));
    }
    assert_eq!(stopped, Some(Unsupported::TooShortToTime.into()));
}

#[test]
fn the_interval_holds_the_true_median_95_times_in_100() {
    let mut rng = fastrand::Rng::with_seed(1);
    for count in [6, 9, 15, 40, 200] {
        let mut holds = || {
            let times =
                Summary::of(&(0..count).map(|_| rng.u64(1000..3000)).collect::<Vec<_>>()).unwrap();
            (times.low..=times.high).contains(&2000.0)
        };
        let held = (0..2000).filter(|_| holds()).count();
        assert!(
            (1890..2000).contains(&held),
            "{count} samples: {held} of 2000"
        );
    }
}

#[test]
fn too_few_samples_give_no_verdict() {
    let speed = |ns| Speed::of(1.0, &Summary::of(&[ns; 5]).unwrap());
    assert_eq!(
        Ratio::of(&speed(200), &speed(100), THRESHOLD).verdict,
        Verdict::TooNoisy
    );
}

#[test]
fn calibration_gives_all_variants_one_count_of_a_few_milliseconds() {
    let mut watch = fake(&[2e3, 7e3, 1e6], QUIET, 1);
    let costs = [0, 1, 2].map(|kernel| Cost::measure(&mut watch, kernel, 1 << 16).unwrap());
    assert_eq!(common_loops(&costs[..2], 1 << 16), 1280);
    assert_eq!(
        common_loops(&costs, 1 << 16),
        96,
        "the slowest variant stays short"
    );
    assert_eq!(common_loops(&costs[..2], 256), 256);
}

#[test]
fn slow_memory_gets_more_loops_so_that_the_scan_is_what_is_timed() {
    let mut watch = Fake {
        fixed_ns: 2e6,
        ..fake(&[100e3], |_, _| 1.0, 1)
    };
    assert_eq!(
        common_loops(&[Cost::measure(&mut watch, 0, 1 << 16).unwrap()], 1 << 16),
        768
    );
}

#[test]
fn loops_that_would_trip_a_watchdog_are_refused_without_being_run() {
    let mut watch = fake(&[25e3], QUIET, 1);
    let cost = Cost::measure(&mut watch, 0, 1 << 30).unwrap();
    assert!(
        cost.check_watchdog(100_000)
            .unwrap_err()
            .to_string()
            .contains("about 2.5 s")
    );
    assert_eq!(cost.check_watchdog(50_000), Ok(()));
    assert!(watch.longest_ns < 10e6);
}

#[test]
fn the_search_takes_the_fastest_and_the_first_of_a_tie() {
    let fastest = |loop_ns: &[f64]| {
        let (watch, rng) = (
            &mut fake(loop_ns, |_, _| 1.0, 1),
            &mut fastrand::Rng::with_seed(1),
        );
        Sampler {
            watch,
            kernels: &[0, 1, 2],
            loops: 1000,
            rng,
        }
        .fastest()
        .unwrap()
    };
    assert_eq!(
        (
            fastest(&[3e3, 2.9e3, 3.1e3]),
            fastest(&[3e3, 2.995e3, 3.1e3])
        ),
        (vec![1], vec![0, 1])
    );
}
