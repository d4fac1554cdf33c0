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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_36_bit_counter_wraps_and_its_other_bits_are_ignored() {
        let ticks = Ticks {
            period_ns: 52.083,
            valid_bits: 36,
        };
        assert_eq!(ticks.elapsed_ns((1 << 36) - 400, 600), 52_083);
        assert_eq!(ticks.elapsed_ns(0xabc << 36 | 100, 1100), 52_083);
        assert_eq!(
            Ticks {
                period_ns: 1.0,
                valid_bits: 64
            }
            .elapsed_ns(u64::MAX, 9),
            10
        );
    }
}
