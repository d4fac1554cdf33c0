//! Brings the device up to speed, and looks out for other programs on it.

use anyhow::Result;

use super::timer::{CLOCK_GROUPS, Timer};
use super::watch::Watch;
use crate::context::device::Context;
use crate::measure::clock::Clock;
use crate::measure::neighbour::{self, Gaps};
use crate::measure::sampler::Samples;
use crate::measure::stats;
use crate::model::device::Kind;
use crate::model::outcome::notice::Notice;
use crate::model::program::Program;
use crate::workload::harness::Helper;

/// The most workgroups in one dispatch of the clock's kernel.
const MAX_CLOCK_GROUPS: u64 = 1 << 24;
/// A CPU's speed goes with its other work, and is hardly worth waiting for.
const CPU_PATIENCE: f64 = 0.1;
/// What the device does between requests is this many readings long. A request waits for it.
const FILLER_READINGS: u32 = 4;

pub struct Lookout<'l, 'a> {
    pub context: &'l mut Context<'a>,
    pub timer: &'l mut Timer,
}

impl<'a> Lookout<'_, 'a> {
    /// One that runs the clock's kernel alone.
    fn clock_watch(&mut self) -> Watch<'_, 'a> {
        Watch::new(self.context, self.timer, None, |_, _| Program::default())
    }

    /// Brings the device up to speed, unless that has been done.
    pub fn start_clock(&mut self) -> Result<()> {
        let limits = self.context.limits;
        if self.timer.clock_kernel.is_some() || !limits.timestamps {
            return Ok(());
        }
        self.timer.clock_kernel = Some(self.context.helper(&Helper("clock", Vec::new()))?);
        let is_cpu = limits.kind == Kind::Cpu;
        let patience = if is_cpu { CPU_PATIENCE } else { 1.0 };
        let [columns, rows] = limits.max_groups.map(u64::from);
        let max_loops = ((columns * rows).min(MAX_CLOCK_GROUPS) as u32 / CLOCK_GROUPS).max(1);
        let started = Clock::start(&mut self.clock_watch(), max_loops, patience);
        match started {
            Ok(clock) => {
                // On a CPU, it would only take cores from the host's work.
                if !is_cpu {
                    let loops = clock.loops_of(FILLER_READINGS);
                    let mut filler = self.timer.clock_program(self.context, loops);
                    filler.label = "clock (filler)".into();
                    self.context.dispatcher.keep_busy(Some(filler));
                }
                self.timer.clock = Some(clock);
            }
            Err(error) => self.timer.give_up_clock(self.context, error.outcome()?),
        }
        Ok(())
    }

    /// A CPU's other work shows in its clock, and no dispatch on it is short.
    fn can_see_neighbour(&self) -> bool {
        self.context.limits.kind != Kind::Cpu && self.timer.clock.is_some()
    }

    /// Before a comparison. On a calm device, the look after the last one serves.
    pub fn look_for_neighbour(&mut self) -> Result<()> {
        if !self.timer.sharing.has_looked || self.timer.sharing.gaps.is_some() {
            self.look()?;
        }
        Ok(())
    }

    /// After some timing: whether that was done as if alone, and wasn't.
    pub fn has_neighbour_arrived(&mut self) -> Result<bool> {
        Ok(self.timer.sharing.gaps.is_none() && self.look()?)
    }

    fn look(&mut self) -> Result<bool> {
        if !self.can_see_neighbour() {
            return Ok(false);
        }
        let longest_ns = std::mem::take(&mut self.timer.sharing.longest_ns);
        let found = neighbour::is_present(&mut self.clock_watch(), longest_ns);
        let is_present = found.or_else(|error| error.outcome().map(|_| false))?;
        let sharing = &mut self.timer.sharing;
        sharing.gaps = is_present.then(Gaps::default);
        sharing.has_looked = true;
        if is_present && !std::mem::replace(&mut sharing.has_told, true) {
            self.context.notify(Notice::Neighbour);
        }
        Ok(is_present)
    }

    fn seems_alone(&self) -> bool {
        self.can_see_neighbour() && self.timer.sharing.gaps.is_none()
    }

    /// A program that comes and goes between two looks for it shows only in late samples.
    pub fn look_interrupted(&self, all: &[Samples]) -> bool {
        self.seems_alone() && all.iter().any(|it| neighbour::look_interrupted(&it.ns))
    }

    /// Marks the samples that such a program is in, and has the next look last as long as they do.
    pub fn mark_spoiled(&mut self, all: &[Samples], spoiled: &mut [bool]) {
        if !self.seems_alone() {
            return;
        }
        for (samples, is_spoiled) in all.iter().zip(spoiled) {
            *is_spoiled = neighbour::look_spoiled(&samples.ns);
            let longest_ns = &mut self.timer.sharing.longest_ns;
            *longest_ns = longest_ns.max(stats::median(&samples.ns));
        }
    }
}
