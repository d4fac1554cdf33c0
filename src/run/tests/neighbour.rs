//! Another program on the fake GPU, which the driver switches to in the middle of a dispatch.

/// What a submission may run for before a switch, and then the neighbour.
const OUR_SLICE_NS: f64 = 1e6;
const ITS_SLICE_NS: f64 = 2e6;
const SWITCH_NS: f64 = 0.3e6;
/// The host takes up to this long between submissions, and varies by a tenth of it.
const HOST_NS: f64 = 0.5e6;

pub struct Neighbour {
    busy_ns: f64,
    period_ns: f64,
    /// When it next has work, and how much of that is left.
    wakes_ns: f64,
    left_ns: f64,
    /// When it leaves for good.
    ends_ns: f64,
    now_ns: f64,
    host_ns: f64,
    rng: fastrand::Rng,
    pub interruptions: usize,
}

impl Neighbour {
    /// It works for so many microseconds in every so many.
    pub fn new([busy_us, period_us]: [f64; 2], seed: u64) -> Self {
        Self {
            busy_ns: busy_us * 1e3,
            period_ns: period_us * 1e3,
            wakes_ns: 0.0,
            left_ns: busy_us * 1e3,
            ends_ns: f64::INFINITY,
            now_ns: 0.0,
            host_ns: HOST_NS * fastrand::Rng::with_seed(seed).f64(),
            rng: fastrand::Rng::with_seed(seed),
            interruptions: 0,
        }
    }

    pub fn only_during(self, seconds: std::ops::Range<f64>) -> Self {
        Self {
            wakes_ns: seconds.start * 1e9,
            ends_ns: seconds.end * 1e9,
            ..self
        }
    }

    fn take_turn(&mut self) {
        let slice_ns = self.left_ns.min(ITS_SLICE_NS);
        self.now_ns += slice_ns + SWITCH_NS;
        self.left_ns -= slice_ns;
        if self.left_ns <= 0.0 {
            self.left_ns = self.busy_ns;
            self.wakes_ns += self.period_ns;
        }
        if self.wakes_ns > self.ends_ns {
            self.wakes_ns = f64::INFINITY;
        }
    }

    /// What the timestamps show for this much work. They don't show a wait for its start.
    pub fn run(&mut self, work_ns: u64) -> u64 {
        self.now_ns += self.host_ns * (1.0 - 0.1 * self.rng.f64());
        if self.wakes_ns <= self.now_ns {
            self.take_turn();
        }
        let start_ns = self.now_ns;
        let mut left_ns = work_ns as f64;
        loop {
            let slice_ns = OUR_SLICE_NS.max(self.wakes_ns - self.now_ns).min(left_ns);
            self.now_ns += slice_ns;
            left_ns -= slice_ns;
            if left_ns <= 0.0 {
                return (self.now_ns - start_ns).round() as u64;
            }
            self.take_turn();
            self.interruptions += 1;
        }
    }
}
