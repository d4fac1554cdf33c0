//! Calibration, sampling order and statistics. The device sits behind [`Stopwatch`].

pub mod calibrate;
pub mod clock;
pub mod heats;
pub mod neighbour;
pub mod sampler;
pub mod stats;
#[cfg(test)]
mod tests;

use crate::model::program::Elapsed;

/// One of a stopwatch's kernels, at a loop count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub kernel: usize,
    pub loops: u32,
}

impl Run {
    pub fn each(kernels: &[usize], loops: u32) -> Vec<Self> {
        Vec::from_iter(kernels.iter().map(|&kernel| Self { kernel, loops }))
    }
}

pub trait Stopwatch {
    type Error;

    /// Runs these kernels in turn, each by itself, and returns a time for each.
    fn time_each(&mut self, kernels: &[usize], loops: u32) -> Result<Vec<Elapsed>, Self::Error>;
    /// Seconds that the runs so far have taken, by the host's clock.
    fn now_s(&self) -> f64;
    /// Says whether the runs that follow are samples. The others are warm-ups.
    fn set_sampling(&mut self, _sampling: bool) {}
}
