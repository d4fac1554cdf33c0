//! Runs programs on a device, in this process.

mod bindings;
mod buffer;
mod executable;
mod pipeline;
mod steps;
mod timer;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use ash::vk;
use rayon::prelude::*;

use super::commands::{Commands, Recorder};
use super::device::Gpu;
use super::error::{Doing, VkResult};
use crate::model::program::buffers::Buffers;
use crate::model::program::{
    Elapsed, Extras, PipelineId, PipelineReport, PipelineSpec, Program, Ran, Step,
};
use bindings::Bindings;
use pipeline::Pipelines;
use steps::StepRecorder;
use timer::Timer;

/// Submissions take turns with so many. Where one lies in memory moves a dispatch's time by 0.2 us
/// on an H200, and a single one would put that into every sample of a run.
const COMMAND_BUFFERS: usize = 31;

pub struct Compute {
    pub(super) gpu: Arc<Gpu>,
    extras: Extras,
    pipelines: Pipelines,
    /// Made with the first buffers: a driver with no GPU behind it has only pipelines.
    commands: VecDeque<Commands>,
    timer: Option<Timer>,
    bindings: Option<Bindings>,
}

impl Compute {
    pub fn new(gpu: &Arc<Gpu>, extras: Extras) -> Self {
        Self {
            gpu: Arc::clone(gpu),
            extras,
            pipelines: Pipelines::new(),
            commands: VecDeque::new(),
            timer: None,
            bindings: None,
        }
    }

    /// Creates pipelines on all cores.
    pub fn create_pipelines(&mut self, specs: &[PipelineSpec]) -> Vec<VkResult<PipelineReport>> {
        let (gpu, with_isa) = (&self.gpu, self.extras.isa);
        let created: Vec<_> = specs
            .par_iter()
            .map(|spec| (Instant::now(), pipeline::create(gpu, spec, with_isa)))
            .collect();
        let mut reports = Vec::new();
        for (spec, (start, created)) in specs.iter().zip(created) {
            reports.push(created.map(|(pipeline, report)| {
                self.pipelines.insert(spec.id, pipeline);
                let ago_ns = start.elapsed().as_nanos() as u64;
                PipelineReport { ago_ns, ..report }
            }));
        }
        reports
    }

    pub fn destroy_pipelines(&mut self, ids: &[PipelineId]) {
        self.pipelines.retain(|id, _| !ids.contains(id));
    }

    pub fn read_timestamp_period(&mut self) {
        if let Some(timer) = &mut self.timer {
            timer.read_period();
        }
    }

    /// Makes these the buffers, unless they are already.
    pub fn allocate(&mut self, specs: &Buffers) -> VkResult<()> {
        if self.commands.is_empty() {
            self.timer = Timer::new(&self.gpu, self.extras.clock)?;
            let all = (0..COMMAND_BUFFERS).map(|_| Commands::new(&self.gpu));
            self.commands = all.collect::<VkResult<_>>()?;
        }
        // The old ones go first, to make room.
        self.bindings.take_if(|bindings| bindings.specs != *specs);
        if self.bindings.is_none() {
            self.bindings = Some(Bindings::new(&self.gpu, specs)?);
        }
        Ok(())
    }

    pub fn run(&mut self, program: &Program) -> VkResult<Ran> {
        self.allocate(&program.buffers)?;
        let mut ran = Ran::default();
        if !program.setup.is_empty() || !program.timed.is_empty() {
            ran.elapsed = self.submit(program)?;
        }
        let start = Instant::now();
        if let Some(readback) = &program.readback {
            let range = readback.range.clone();
            ran.contents = readback.gather(|sink| self.read(&readback.buffer, range, sink))?;
        }
        ran.readback_ns = start.elapsed().as_nanos() as u64;
        Ok(ran)
    }

    fn submit(&mut self, program: &Program) -> VkResult<Elapsed> {
        let bindings = allocated(self.bindings.as_mut())?;
        bindings.prepare(program, &self.pipelines)?;
        self.commands.rotate_left(1);
        let start = Instant::now();
        allocated(self.commands.front_mut())?.run(|recorder| {
            let mut steps = StepRecorder::new(recorder, bindings, &self.pipelines);
            steps.record(&program.setup)?;
            if let Some((buffer, bytes)) = &program.evicts {
                if !program.setup.is_empty() {
                    recorder.barrier();
                }
                steps.evict(buffer, *bytes)?;
            }
            if let Some(first) = program.timed.first() {
                steps.prepare(first)?;
            }
            let work = || steps.record(&program.timed);
            match &self.timer {
                Some(timer) => timer.bracket(recorder, &program.label, work),
                None => {
                    recorder.barrier();
                    recorder.labelled(&program.label, work)
                }
            }
        })?;
        let host_ns = start.elapsed().as_nanos() as u64;
        match &self.timer {
            Some(timer) => timer.read(host_ns),
            None => Ok(Elapsed {
                ns: host_ns,
                host_ns,
                ago_ns: host_ns,
            }),
        }
    }

    /// Hands `sink` a range of a buffer, piece by piece.
    fn read(
        &mut self,
        buffer: &str,
        range: Range<u64>,
        mut sink: impl FnMut(&[u8]),
    ) -> VkResult<()> {
        let bindings = allocated(self.bindings.as_mut())?;
        let from = bindings.buffer(buffer, range.end)?;
        let readback = &mut bindings.readback;
        for start in range.clone().step_by(readback.size as usize) {
            let region = vk::BufferCopy::default()
                .src_offset(start)
                .size((range.end - start).min(readback.size));
            allocated(self.commands.front_mut())?.run(|recorder| {
                // SAFETY: the buffer is recording, and the region is inside both buffers.
                unsafe {
                    recorder
                        .gpu
                        .raw
                        .cmd_copy_buffer(recorder.raw, from, *readback.raw, &[region])
                };
                recorder.barrier();
                Ok(())
            })?;
            readback.read(region.size, &mut sink)?;
        }
        Ok(())
    }

    /// Records steps into someone else's command buffer.
    pub(super) fn record(&self, recorder: &Recorder, steps: &[Step]) -> VkResult<()> {
        let bindings = allocated(self.bindings.as_ref())?;
        StepRecorder::new(recorder, bindings, &self.pipelines).record(steps)
    }

    pub(super) fn descriptor_sets(&self) -> impl Iterator<Item = vk::DescriptorSet> {
        self.bindings.iter().flat_map(Bindings::sets)
    }
}

fn allocated<T>(made: Option<T>) -> VkResult<T> {
    made.ok_or(vk::Result::ERROR_UNKNOWN)
        .doing("use buffers before a program has made them")
}
