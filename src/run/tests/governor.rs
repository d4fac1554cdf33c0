//! The fake GPU's clock, which falls when it is idle and comes back in slow steps.

const FLOOR: f64 = 0.2;
/// It gains this much after this long under load. In between, times are steady.
const STEP: f64 = 0.2;
const STEP_NS: f64 = 0.2e9;
const NOISE: f64 = 0.001;

pub struct Governor {
    /// The chance that the host stalls before a request.
    pub stall_chance: f64,
    /// The work after which stalls begin.
    pub stalls_from_ns: f64,
    /// Whether a stall also stops the filler, as suspending every process would.
    pub stalls_stop_filler: bool,
    /// The highest clock, given the seconds of work so far.
    pub limit: fn(f64) -> f64,
    /// The work that was done below that.
    pub slow_ns: f64,
    pub busy_ns: f64,
    clock: f64,
    next_step_ns: f64,
    rng: Option<fastrand::Rng>,
}

/// At full speed for ever, with no noise.
impl Default for Governor {
    fn default() -> Self {
        Self {
            stall_chance: 0.0,
            stalls_from_ns: 0.0,
            stalls_stop_filler: true,
            limit: |_| 1.0,
            slow_ns: 0.0,
            busy_ns: 0.0,
            clock: 1.0,
            next_step_ns: 0.0,
            rng: None,
        }
    }
}

impl Governor {
    /// One that has been idle.
    pub fn cold(seed: u64) -> Self {
        let mut governor = Self {
            rng: Some(fastrand::Rng::with_seed(seed)),
            ..Self::default()
        };
        governor.fall();
        governor
    }

    fn fall(&mut self) {
        (self.clock, self.next_step_ns) = (FLOOR, self.busy_ns + STEP_NS);
    }

    fn random(&mut self) -> f64 {
        self.rng.as_mut().map_or(0.0, fastrand::Rng::f64)
    }

    pub fn wait_for_host(&mut self, has_filler: bool) {
        let is_idle = self.stalls_stop_filler || !has_filler;
        if self.random() < self.stall_chance && self.busy_ns >= self.stalls_from_ns && is_idle {
            self.fall();
        }
    }

    /// The time that work takes now, given its time at full speed.
    pub fn run(&mut self, full_speed_ns: u64) -> u64 {
        let limit = (self.limit)(self.busy_ns / 1e9);
        let ns = full_speed_ns as f64 / self.clock.min(limit) * (1.0 + NOISE * self.random());
        self.busy_ns += ns;
        if self.clock < limit {
            self.slow_ns += ns;
        }
        if self.busy_ns >= self.next_step_ns {
            self.clock = (self.clock + STEP).min(1.0);
            self.next_step_ns = self.busy_ns + STEP_NS;
        }
        ns as u64
    }
}
