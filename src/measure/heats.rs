//! Picks one of many kernels that have no loops, from as few runs as will do.

use std::ops::RangeInclusive;

use super::sampler::within;
use super::{Stopwatch, stats};

/// In a heat, each kernel is timed so often at least and at most, until the device has spent these seconds.
const RUNS: RangeInclusive<usize> = 3..=25;
const COARSE_S: f64 = 0.005;
const FINE_S: f64 = 0.02;
/// One short heat can't tell apart times within this factor.
const NEAR: f64 = 1.06;

/// A kernel of a stopwatch, and its times so far.
pub struct Timed {
    pub kernel: usize,
    ns: Vec<u64>,
}

impl Timed {
    fn first(kernels: usize) -> Vec<Self> {
        let untimed = |kernel| Self {
            kernel,
            ns: Vec::new(),
        };
        (0..kernels).map(untimed).collect()
    }

    /// A figure is a median too, and a kernel whose best runs are the fastest may often be slow.
    pub fn median(&self) -> f64 {
        stats::median(&self.ns)
    }
}

/// The first of so many kernels that is about as fast as any.
pub fn first_near_the_best<S: Stopwatch>(watch: &mut S, kernels: usize) -> Result<Timed, S::Error> {
    let mut field = Timed::first(kernels);
    heat(watch, &mut field, COARSE_S)?;
    let near = within(NEAR, (0..kernels).collect(), |it| field[it].median());
    Ok(field.swap_remove(near[0]))
}

/// The fastest of so many kernels. They differ by less than their runs do, so the better half goes on
/// from each heat, unless all take longer than `hopeless_ns`.
pub fn fastest<S: Stopwatch>(
    watch: &mut S,
    kernels: usize,
    hopeless_ns: f64,
) -> Result<Timed, S::Error> {
    let mut field = Timed::first(kernels);
    loop {
        heat(watch, &mut field, FINE_S)?;
        field.sort_by(|a, b| a.median().total_cmp(&b.median()));
        field.truncate(field.len().div_ceil(2));
        if field.len() == 1 || field[0].median() > hopeless_ns {
            return Ok(field.swap_remove(0));
        }
    }
}

fn heat<S: Stopwatch>(watch: &mut S, field: &mut [Timed], seconds: f64) -> Result<(), S::Error> {
    let kernels: Vec<_> = field.iter().map(|it| it.kernel).collect();
    let mut spent_s = 0.0;
    for run in 0..*RUNS.end() {
        if run >= *RUNS.start() && spent_s >= seconds {
            break;
        }
        for (timed, elapsed) in field.iter_mut().zip(watch.time_each(&kernels, 1)?) {
            timed.ns.push(elapsed.ns);
            spent_s += elapsed.ns as f64 / 1e9;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::program::Elapsed;

    struct Spread {
        /// For each kernel: its shortest microseconds, and how many more a run may take.
        kernels: Vec<[f64; 2]>,
        rng: fastrand::Rng,
        runs: usize,
    }

    impl Stopwatch for Spread {
        type Error = std::convert::Infallible;

        fn time_each(&mut self, kernels: &[usize], _: u32) -> Result<Vec<Elapsed>, Self::Error> {
            self.runs += kernels.len();
            let times = kernels.iter().map(|&kernel| {
                let [least, more] = self.kernels[kernel];
                let ns = ((least + more * self.rng.f64()) * 1e3) as u64;
                Elapsed {
                    ns,
                    host_ns: ns,
                    ago_ns: 0,
                }
            });
            Ok(times.collect())
        }

        fn now_s(&self) -> f64 {
            0.0
        }
    }

    fn spread(kernels: &[[f64; 2]], seed: u64) -> Spread {
        Spread {
            kernels: kernels.into(),
            rng: fastrand::Rng::with_seed(seed),
            runs: 0,
        }
    }

    /// These are an H100's times for a compaction of 2^28, from 64 workgroups to 4,096.
    #[test]
    fn a_rough_plateau_is_met_at_its_start() {
        let mut kernels = [[562.0, 32.0]; 7];
        kernels[..2].copy_from_slice(&[[1097.0, 4.0], [639.0, 3.0]]);
        for seed in 0..200 {
            let first = first_near_the_best(&mut spread(&kernels, seed), 7).unwrap();
            assert_eq!(first.kernel, 2, "{seed}");
        }
    }

    #[test]
    fn the_best_median_wins_though_another_has_faster_runs() {
        let mut kernels = [[190.0, 4.0]; 8];
        kernels[2] = [186.0, 2.0];
        kernels[5] = [176.0, 36.0];
        for seed in 0..50 {
            let best = fastest(&mut spread(&kernels, seed), 8, f64::MAX).unwrap();
            assert_eq!(best.kernel, 2, "{seed}");
        }
    }

    #[test]
    fn a_hopeless_field_gets_one_heat() {
        let runs = |hopeless_ns| {
            let mut watch = spread(&[[10.0, 1.0]; 8], 1);
            fastest(&mut watch, 8, hopeless_ns).unwrap();
            watch.runs
        };
        assert_eq!([runs(9e3), runs(12e3)], [8 * 25, (8 + 4 + 2) * 25]);
    }
}
