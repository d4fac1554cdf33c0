//! Turns a program's steps into commands.

use ash::vk;

use super::bindings::Bindings;
use super::pipeline::Pipelines;
use crate::gpu::commands::Recorder;
use crate::gpu::error::{Doing, VkResult};
use crate::model::program::Step;
use crate::model::program::buffers::POISON;

/// What one `vkCmdUpdateBuffer` takes.
const MAX_UPDATE_BYTES: usize = 1 << 16;

pub struct StepRecorder<'a> {
    recorder: &'a Recorder<'a>,
    bindings: &'a Bindings,
    pipelines: &'a Pipelines,
    /// The dispatch whose pipeline and constants are bound.
    bound: Option<&'a Step>,
    bound_set: vk::DescriptorSet,
}

impl<'a> StepRecorder<'a> {
    pub fn new(
        recorder: &'a Recorder<'a>,
        bindings: &'a Bindings,
        pipelines: &'a Pipelines,
    ) -> Self {
        Self {
            recorder,
            bindings,
            pipelines,
            bound: None,
            bound_set: vk::DescriptorSet::null(),
        }
    }

    /// Binds what a dispatch needs. Done ahead of a timestamp, that stays out of the time.
    pub fn prepare(&mut self, step: &'a Step) -> VkResult<()> {
        let Step::Dispatch {
            pipeline,
            bindings,
            constants,
            addresses,
            ..
        } = step
        else {
            return Ok(());
        };
        if self.bound.replace(step) == Some(step) {
            return Ok(());
        }
        let mut constants = constants.clone();
        for address in addresses {
            address.put(self.bindings.address(&address.of)?, &mut constants);
        }
        let constants: &[u8] = bytemuck::cast_slice(&constants);
        let pipeline = self
            .pipelines
            .get(pipeline)
            .filter(|it| constants.len() <= it.layout.constant_bytes as usize);
        let pipeline = pipeline
            .ok_or(vk::Result::ERROR_UNKNOWN)
            .doing("bind the pipeline")?;
        let layout = pipeline.layout.pipeline;
        self.bind_set(self.bindings.set(pipeline.layout.set, bindings)?, layout);
        let (gpu, commands) = (self.recorder.gpu, self.recorder.raw);
        let stage = vk::ShaderStageFlags::COMPUTE;
        // SAFETY: the buffer is recording, and the layout's range holds the constants.
        unsafe {
            gpu.raw
                .cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, *pipeline.raw);
            if !constants.is_empty() {
                gpu.raw
                    .cmd_push_constants(commands, layout, stage, 0, constants);
            }
        }
        Ok(())
    }

    fn bind_set(&mut self, set: vk::DescriptorSet, layout: vk::PipelineLayout) {
        if std::mem::replace(&mut self.bound_set, set) == set {
            return;
        }
        let Recorder { gpu, raw, .. } = *self.recorder;
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the buffer is recording, and the set was made for this layout.
        unsafe {
            gpu.raw
                .cmd_bind_descriptor_sets(raw, point, layout, 0, &[set], &[])
        };
    }

    pub fn evict(&self, buffer: &str, bytes: u64) -> VkResult<()> {
        self.fill(self.bindings.buffer(buffer, bytes)?, 0, bytes, POISON);
        Ok(())
    }

    fn fill(&self, buffer: vk::Buffer, offset: u64, bytes: u64, word: u32) {
        let Recorder { gpu, raw, .. } = *self.recorder;
        // SAFETY: the command buffer is recording, and the range is in the buffer.
        unsafe { gpu.raw.cmd_fill_buffer(raw, buffer, offset, bytes, word) }
    }

    pub fn record(&mut self, steps: &'a [Step]) -> VkResult<()> {
        let recorder = self.recorder;
        let (device, commands) = (&recorder.gpu.raw, recorder.raw);
        for step in steps {
            match step {
                &Step::Fill {
                    ref buffer,
                    bytes,
                    word,
                } => {
                    let (buffer, offset) = self.bindings.moved(buffer, bytes)?;
                    self.fill(buffer, offset, bytes, word);
                }
                Step::Write { buffer, bytes } => {
                    let (buffer, start) = self.bindings.moved(buffer, bytes.len() as u64)?;
                    let offsets = (start..).step_by(MAX_UPDATE_BYTES);
                    for (offset, part) in offsets.zip(bytes.chunks(MAX_UPDATE_BYTES)) {
                        // SAFETY: the command buffer is recording, and the range is in the buffer.
                        unsafe { device.cmd_update_buffer(commands, buffer, offset, part) }
                    }
                }
                Step::WriteAddress { buffer, address } => {
                    let offset = u64::from(address.word) * 4;
                    let (buffer, start) = self.bindings.moved(buffer, offset + 8)?;
                    let bytes = self.bindings.address(&address.of)?.to_le_bytes();
                    // SAFETY: the command buffer is recording, and the range is in the buffer.
                    unsafe { device.cmd_update_buffer(commands, buffer, start + offset, &bytes) }
                }
                &Step::Copy {
                    ref from,
                    ref to,
                    bytes,
                } => {
                    let (from, src_offset) = self.bindings.moved(from, bytes)?;
                    let (to, dst_offset) = self.bindings.moved(to, bytes)?;
                    let region = vk::BufferCopy {
                        src_offset,
                        dst_offset,
                        size: bytes,
                    };
                    // SAFETY: the command buffer is recording, and the range is in both buffers.
                    unsafe { device.cmd_copy_buffer(commands, from, to, &[region]) }
                }
                &Step::Dispatch {
                    groups: [x, y, z], ..
                } => {
                    self.prepare(step)?;
                    // SAFETY: a pipeline is bound, and the planner keeps grids within the limits.
                    unsafe { device.cmd_dispatch(commands, x, y, z) }
                }
                Step::Barrier => recorder.barrier(),
                Step::ShaderBarrier => recorder.shader_barrier(),
                Step::Labelled { name, steps } => recorder.labelled(name, || self.record(steps))?,
            }
        }
        Ok(())
    }
}
