//! Turns a program's steps into commands.

use std::collections::HashMap;

use ash::vk;

use super::bindings::Bindings;
use crate::gpu::commands::Recorder;
use crate::gpu::device::{Owned, PUSH_CONSTANT_BYTES};
use crate::gpu::error::{Doing, VkResult};
use crate::model::program::{PipelineId, Step};

/// What one `vkCmdUpdateBuffer` takes.
const MAX_UPDATE_BYTES: usize = 1 << 16;

pub type Pipelines = HashMap<PipelineId, Owned<vk::Pipeline>>;

pub struct StepRecorder<'a> {
    recorder: &'a Recorder<'a>,
    bindings: &'a Bindings,
    pipelines: &'a Pipelines,
    /// The dispatch whose pipeline and constants are bound.
    bound: Option<&'a Step>,
}

impl<'a> StepRecorder<'a> {
    /// Binds the buffers, for the rest of the command buffer.
    pub fn new(
        recorder: &'a Recorder<'a>,
        bindings: &'a Bindings,
        pipelines: &'a Pipelines,
    ) -> Self {
        let (gpu, point) = (recorder.gpu, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the buffer is recording, and every set has the device's one layout.
        unsafe {
            gpu.raw.cmd_bind_descriptor_sets(
                recorder.raw,
                point,
                gpu.pipeline_layout,
                0,
                &[bindings.set],
                &[],
            )
        };
        Self {
            recorder,
            bindings,
            pipelines,
            bound: None,
        }
    }

    /// Binds what a dispatch needs. Done ahead of a timestamp, that stays out of the time.
    pub fn prepare(&mut self, step: &'a Step) -> VkResult<()> {
        let Step::Dispatch {
            pipeline,
            constants,
            ..
        } = step
        else {
            return Ok(());
        };
        if self.bound.replace(step) == Some(step) {
            return Ok(());
        }
        let constants: &[u8] = bytemuck::cast_slice(constants);
        let pipeline = self
            .pipelines
            .get(pipeline)
            .filter(|_| constants.len() <= PUSH_CONSTANT_BYTES as usize);
        let pipeline = pipeline
            .ok_or(vk::Result::ERROR_UNKNOWN)
            .doing("bind the pipeline")?;
        let (gpu, commands) = (self.recorder.gpu, self.recorder.raw);
        let stage = vk::ShaderStageFlags::COMPUTE;
        // SAFETY: the buffer is recording, and the layout's range holds the constants.
        unsafe {
            gpu.raw
                .cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, **pipeline);
            gpu.raw
                .cmd_push_constants(commands, gpu.pipeline_layout, stage, 0, constants);
        }
        Ok(())
    }

    pub fn record(&mut self, steps: &'a [Step]) -> VkResult<()> {
        let recorder = self.recorder;
        let (device, commands) = (&recorder.gpu.raw, recorder.raw);
        for step in steps {
            match step {
                &Step::Fill {
                    buffer,
                    bytes,
                    word,
                } => {
                    let buffer = self.bindings.buffer(buffer, bytes)?;
                    // SAFETY: the command buffer is recording, and the range is in the buffer.
                    unsafe { device.cmd_fill_buffer(commands, buffer, 0, bytes, word) }
                }
                Step::Write { buffer, bytes } => {
                    let buffer = self.bindings.buffer(*buffer, bytes.len() as u64)?;
                    let offsets = (0..).step_by(MAX_UPDATE_BYTES);
                    for (offset, part) in offsets.zip(bytes.chunks(MAX_UPDATE_BYTES)) {
                        // SAFETY: the command buffer is recording, and the range is in the buffer.
                        unsafe { device.cmd_update_buffer(commands, buffer, offset, part) }
                    }
                }
                &Step::Copy { from, to, bytes } => {
                    let from = self.bindings.buffer(from, bytes)?;
                    let to = self.bindings.buffer(to, bytes)?;
                    let region = vk::BufferCopy::default().size(bytes);
                    // SAFETY: the command buffer is recording, and the range is in both buffers.
                    unsafe { device.cmd_copy_buffer(commands, from, to, &[region]) }
                }
                &Step::Dispatch { groups: [x, y], .. } => {
                    self.prepare(step)?;
                    // SAFETY: a pipeline is bound, and the planner keeps grids within the limits.
                    unsafe { device.cmd_dispatch(commands, x, y, 1) }
                }
                Step::Barrier => recorder.barrier(),
                Step::Labelled { name, steps } => recorder.labelled(name, || self.record(steps))?,
            }
        }
        Ok(())
    }
}
