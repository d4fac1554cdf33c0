//! A device's timestamp counter.

#[derive(Clone, Copy, Debug)]
pub struct Ticks {
    pub period_ns: f64,
    pub valid_bits: u32,
}

impl Ticks {
    /// The time from `start` to `end`, across a wrap of the counter if there was one.
    pub fn elapsed_ns(&self, start: u64, end: u64) -> u64 {
        let mask = u64::MAX >> (64 - self.valid_bits.clamp(1, 64));
        ((end.wrapping_sub(start) & mask) as f64 * self.period_ns).round() as u64
    }
}
