//! Calibration, sampling order and statistics. The device sits behind [`Stopwatch`].

pub mod calibrate;
pub mod ceiling;
pub mod sampler;
pub mod stats;
#[cfg(test)]
mod tests;
pub mod ticks;

pub trait Stopwatch {
    /// Runs a kernel once, by itself, and returns the nanoseconds that it took.
    fn time(&mut self, kernel: usize, loops: u32) -> anyhow::Result<u64>;
    /// Seconds on the host's clock, from any origin.
    fn now_s(&self) -> f64;
    /// Says whether the runs that follow are samples. The others are warm-ups.
    fn set_sampling(&mut self, _sampling: bool) {}
}
