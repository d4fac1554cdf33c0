//! Moves a short scan's buffers and code between rounds, so that its figure is one that the next
//! run gets too.
//!
//! On an H200, the pages of a buffer that nearly fills the caches change its time by up to 6%. The
//! address of a kernel's code changes a cold scan of 7 us by up to 2%.

use std::time::Instant;

use anyhow::Result;
use fastrand::Rng;

use crate::context::device::Context;
use crate::model::device::Kind;
use crate::model::device::limits::Limits;
use crate::model::program::PipelineId;

/// The most places for a buffer. Each is aligned for any device.
const PLACES: u64 = 16;
const ALIGNMENT: u64 = 256;
/// So many other pipelines are created among the kernels', and push their code along.
const SPACERS: usize = 3;
/// Moving code may take this share of the time that sampling does, however slow the driver is at it.
const MOVING_SHARE: f64 = 0.5;

pub struct Places {
    offsets: Vec<u64>,
    rounds: usize,
    kernels: Vec<PipelineId>,
    /// The comparison's other pipelines.
    others: Vec<PipelineId>,
    moving_s: f64,
}

impl Places {
    /// For buffers of so many bytes, and these among all a comparison's pipelines.
    pub fn new(bytes: u64, limits: &Limits, kernels: Vec<PipelineId>, all: &[PipelineId]) -> Self {
        let room = limits.uncached_bytes();
        let step = bytes.max(room / PLACES).next_multiple_of(ALIGNMENT);
        Self {
            offsets: (0..(room / step).max(1))
                .map(|place| place * step)
                .collect(),
            rounds: 0,
            others: (all.iter().copied().filter(|id| !kernels.contains(id))).collect(),
            kernels,
            moving_s: 0.0,
        }
    }

    /// `sampling_s` is how long the rounds so far have taken.
    pub fn go_to_next(
        &mut self,
        context: &mut Context,
        rng: &mut Rng,
        sampling_s: f64,
    ) -> Result<()> {
        context.move_to(self.offsets[self.rounds % self.offsets.len()]);
        self.rounds += 1;
        // A CPU's driver compiles a pipeline in its first dispatch, and so within a sample.
        if context.limits.kind != Kind::Cpu && self.moving_s < MOVING_SHARE * sampling_s {
            let start = Instant::now();
            self.move_code(context, rng)?;
            self.moving_s += start.elapsed().as_secs_f64();
        }
        Ok(())
    }

    fn move_code(&self, context: &mut Context, rng: &mut Rng) -> Result<()> {
        let mut moved = rng.choose_multiple(self.others.iter().copied(), SPACERS);
        moved.extend(&self.kernels);
        rng.shuffle(&mut moved);
        context.dispatcher.create_again(&moved)
    }
}
