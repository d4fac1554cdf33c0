//! Calibration, sampling order and statistics. The device sits behind [`Stopwatch`].

pub mod calibrate;
pub mod clock;
pub mod sampler;
pub mod stats;
#[cfg(test)]
mod tests;

use crate::model::program::Elapsed;

pub trait Stopwatch {
    type Error;

    /// Runs these kernels in turn, each by itself, and returns a time for each.
    fn time_each(&mut self, kernels: &[usize], loops: u32) -> Result<Vec<Elapsed>, Self::Error>;
    /// Seconds that the runs so far have taken, by the host's clock.
    fn now_s(&self) -> f64;
    /// Says whether the runs that follow are samples. The others are warm-ups.
    fn set_sampling(&mut self, _sampling: bool) {}
}
