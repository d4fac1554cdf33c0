//! Holds a device at its best speed, by timing a reference kernel after everything else.
//!
//! A GPU that has been idle runs at a fraction of its clock, and runs steadily there, so a
//! kernel's own times can't show it. Speeds here are loops of the reference a second.

use std::collections::VecDeque;

use super::Run;
use super::stats::quantile;
use crate::model::outcome::timing::FULL_SPEED;
use crate::model::program::Elapsed;

/// A reading takes at least this long, and this many times as long as its launch.
const READING_NS: f64 = 250e3;
const OVER_LAUNCH: f64 = 8.0;
/// A dispatch that heats is this many readings long, so that it outweighs a slow host's gaps.
const HEAT_READINGS: u32 = 32;
/// The device has reached a speed once it is the median of this many readings in a row.
const WINDOW: usize = 15;
/// The readings that the noise is judged from.
const HISTORY: usize = 512;
/// A reading may fall this far short, or by this many times the noise, and still count.
const TOLERANCE: f64 = 0.005;
const TOLERANCE_IN_NOISE: f64 = 3.0;
/// Heating gives up after this long without a gain: at the start of a run, for a shortfall that
/// would mark a figure, and for a smaller one. An H100 changes its clock every 0.2 s. It also
/// drops 0.75% when it warms up, and waiting that out would more than double a default run.
const FIRST_PATIENCE_NS: f64 = 0.5e9;
const PATIENCE_NS: f64 = 1e9;
const SHORT_PATIENCE_NS: f64 = 0.1e9;
/// Below this share of what heating had reached, the host has stalled and the device is on its
/// way back, which tries no patience.
const FALLEN: f64 = 0.9;
const MAX_HEAT_NS: f64 = 5e9;
/// A kernel that itself pulls the clock down would otherwise be repeated for ever.
const MAX_TRIES: u32 = 4;
/// A long dispatch of the reference was interrupted if it is slower than its readings by the
/// tolerance, and then by this factor.
const INTERRUPTED: f64 = 1.01;

pub trait Device {
    type Error;

    /// Times these kernels, and then the reference at each of these loop counts.
    fn time(&mut self, runs: &[Run], references: &[u32]) -> Result<Vec<Elapsed>, Self::Error>;

    /// Says that the times of the last call are thrown away.
    fn discard(&mut self);
}

#[derive(Default)]
pub struct Clock {
    loops: u32,
    max_loops: u32,
    patience: f64,
    launch_ns: f64,
    best: f64,
    /// The speed that measurements must reach: the best, unless heating can't bring that back.
    /// It is infinite during the first heating, which so goes on while there is any gain.
    level: f64,
    /// The last readings since the level was lowered.
    window: VecDeque<f64>,
    /// The change from each reading to the next, as a share of the slower.
    steps: VecDeque<f64>,
}

impl Clock {
    /// Heats the device until it gets no faster. `patience` scales every wait for that.
    pub fn start<D: Device>(
        device: &mut D,
        max_loops: u32,
        patience: f64,
    ) -> Result<Self, D::Error> {
        let mut cold = Self::calibrated(device, max_loops, patience)?;
        (cold.level, cold.launch_ns) = (f64::INFINITY, 0.0);
        cold.heat(device)?;
        // A reading that was sized at a low clock is too short at a high one. Those so far
        // include their launch, so their level is on the low side.
        let mut clock = Self::calibrated(device, max_loops, patience)?;
        clock.level = cold.level;
        clock.heat(device)?;
        for elapsed in device.time(&[], &[clock.loops; 2 * WINDOW])? {
            clock.read(&elapsed);
        }
        Ok(clock)
    }

    fn calibrated<D: Device>(
        device: &mut D,
        max_loops: u32,
        patience: f64,
    ) -> Result<Self, D::Error> {
        let mut shortest = |loops| {
            let runs = device.time(&[], &[loops; 3])?;
            Ok(runs.iter().map(|run| run.ns).min().unwrap_or(0) as f64)
        };
        let single = shortest(1)?;
        let (mut loops, mut ns, mut launch_ns) = (1, single, 0.0);
        while loops < max_loops && (loops == 1 || ns < READING_NS.max(OVER_LAUNCH * launch_ns)) {
            loops = max_loops.min(2 * loops);
            ns = shortest(loops)?;
            launch_ns = (single - (ns - single) / f64::from(loops - 1)).clamp(0.0, single);
        }
        Ok(Self {
            loops,
            max_loops,
            patience,
            launch_ns,
            ..Self::default()
        })
    }

    /// The loops of a dispatch that is as long as this many readings.
    pub fn loops_of(&self, readings: u32) -> u32 {
        self.loops.saturating_mul(readings).min(self.max_loops)
    }

    pub fn best(&self) -> f64 {
        self.best
    }

    /// How much readings differ by chance. A clock that changes now and then adds nothing to it.
    pub fn noise(&self) -> f64 {
        quantile(self.steps.iter().copied(), 0.75)
    }

    /// Times kernels, again if the device was slow. Returns their times and its speed.
    pub fn time<D: Device>(
        &mut self,
        device: &mut D,
        runs: &[Run],
    ) -> Result<(Vec<Elapsed>, f64), D::Error> {
        let mut tries = 1;
        loop {
            let mut times = device.time(runs, &[self.loops])?;
            let speed = self.read(&times.pop().unwrap_or_default());
            if self.is_level(speed) {
                return Ok((times, speed));
            }
            if tries == MAX_TRIES {
                self.settle_for(speed);
                return Ok((times, speed));
            }
            device.discard();
            self.heat(device)?;
            tries += 1;
        }
    }

    /// Whether a dispatch of the reference that should take this long takes longer. The readings
    /// on either side of it slip between another program's turns.
    pub fn is_interrupted<D: Device>(&self, device: &mut D, ns: f64) -> Result<bool, D::Error> {
        let long = ((ns * self.level / 1e9).ceil() as u32).clamp(1, self.max_loops);
        let times = device.time(&[], &[self.loops, long, self.loops])?;
        let slower = self
            .speed(self.loops, &times[0])
            .min(self.speed(self.loops, &times[2]));
        Ok(self.speed(long, &times[1]) * self.tolerance() * INTERRUPTED < slower)
    }

    /// Runs the reference until the device is back at its level, or has stopped gaining.
    fn heat<D: Device>(&mut self, device: &mut D) -> Result<(), D::Error> {
        // One slow reading is often chance, so it looks again before it heats in earnest.
        let mut long = self.loops;
        let (mut record, mut waited_ns, mut total_ns) = (0.0, 0.0, 0.0);
        loop {
            let times = device.time(&[], &[long, self.loops, self.loops, self.loops])?;
            let speeds: Vec<_> = times[1..].iter().map(|time| self.read(time)).collect();
            let speed = quantile(speeds, 0.5);
            if self.is_level(speed) {
                return Ok(());
            }
            long = self.loops_of(HEAT_READINGS);
            let ns = times.iter().map(|time| time.host_ns as f64).sum::<f64>() / self.patience;
            total_ns += ns;
            if speed > record * self.tolerance() {
                (record, waited_ns) = (speed, 0.0);
            } else if speed * self.tolerance() > record * FALLEN {
                waited_ns += ns;
            }
            if waited_ns >= self.patience_ns(speed) || total_ns >= MAX_HEAT_NS {
                // The first heating may run out of time just after a stall.
                let is_first = self.level.is_infinite();
                self.settle_for(if is_first { record } else { speed });
                return Ok(());
            }
        }
    }

    fn patience_ns(&self, speed: f64) -> f64 {
        if self.level.is_infinite() {
            FIRST_PATIENCE_NS
        } else if speed < self.level * FULL_SPEED {
            PATIENCE_NS
        } else {
            SHORT_PATIENCE_NS
        }
    }

    /// As a factor.
    fn tolerance(&self) -> f64 {
        1.0 + TOLERANCE.max(TOLERANCE_IN_NOISE * self.noise())
    }

    fn is_level(&self, speed: f64) -> bool {
        speed * self.tolerance() >= self.level
    }

    /// Lowers the level. It rises again with the readings.
    fn settle_for(&mut self, speed: f64) {
        self.level = speed;
        self.window.clear();
    }

    fn speed(&self, loops: u32, elapsed: &Elapsed) -> f64 {
        let ns = elapsed.ns.max(1) as f64;
        f64::from(loops) * 1e9 / (ns - self.launch_ns).max(ns / 2.0)
    }

    fn read(&mut self, elapsed: &Elapsed) -> f64 {
        let speed = self.speed(self.loops, elapsed);
        if let Some(&last) = self.window.back() {
            let step = (speed - last).abs() / speed.min(last);
            push(&mut self.steps, step, HISTORY);
        }
        push(&mut self.window, speed, WINDOW);
        if self.window.len() == WINDOW {
            let reached = quantile(self.window.iter().copied(), 0.5);
            self.level = self.level.max(reached);
            self.best = self.best.max(reached);
        }
        speed
    }
}

fn push(last: &mut VecDeque<f64>, value: f64, most: usize) {
    if last.len() == most {
        last.pop_front();
    }
    last.push_back(value);
}
