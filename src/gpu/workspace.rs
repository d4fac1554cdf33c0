//! The buffers that kernels run on, and the operations that a run needs of them.

use std::sync::Arc;
use std::time::Instant;

use ash::vk;

use super::buffer::Buffer;
use super::commands::{Commands, Recorder};
use super::device::{Gpu, Owned};
use super::pipeline::Pipeline;
use super::timer::Timer;
use super::{Doing, VkResult};

/// The most that is read back in one copy.
const READBACK_BYTES: u64 = 16 << 20;

/// The push constants of every kernel; shaders/harness/bench_constants.hlsli explains them.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Constants {
    pub background: u64,
    pub marked: u64,
    pub first_mark: u32,
    pub mode: u32,
    pub seed: u32,
    pub loops: u32,
    pub one: u32,
    pub groups: u32,
    pub groups_x: u32,
    pub workgroup: u32,
    pub subgroup: u32,
    pub lanes: u32,
    pub items: u32,
    pub strided: u32,
}

impl Constants {
    pub const MODE_EDGE: u32 = 1;
    pub const MODE_LANES: u32 = 2;
}

pub struct Workspace {
    pub(super) gpu: Arc<Gpu>,
    pub(super) set: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
    commands: Commands,
    timer: Option<Timer>,
    input: Buffer,
    output: Buffer,
    readback: Buffer,
}

impl Workspace {
    pub fn new(gpu: &Arc<Gpu>, input_bytes: u64, output_bytes: u64) -> VkResult<Self> {
        // Room for the widest workgroup's lane indices, whatever the run's size.
        let storage = |name, bytes: u64| Buffer::storage(gpu, name, bytes.max(1 << 16));
        let (input, output) = (
            storage("input", input_bytes)?,
            storage("output", output_bytes)?,
        );
        let sizes = [
            vk::DescriptorPoolSize {
                ty: vk::DescriptorType::STORAGE_BUFFER,
                descriptor_count: 2,
            },
            vk::DescriptorPoolSize {
                ty: vk::DescriptorType::STORAGE_IMAGE,
                descriptor_count: gpu.image_slots,
            },
        ];
        let (layouts, doing) = ([gpu.set_layout], "make the descriptor set");
        // SAFETY: the device is alive, the set is freed with its pool, and the buffers outlive it.
        let (pool, set) = unsafe {
            let info = vk::DescriptorPoolCreateInfo::default()
                .max_sets(1)
                .pool_sizes(&sizes);
            let pool = gpu.own(
                gpu.raw.create_descriptor_pool(&info, None).doing(doing)?,
                ash::Device::destroy_descriptor_pool,
            );
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(*pool)
                .set_layouts(&layouts);
            let set = gpu.raw.allocate_descriptor_sets(&info).doing(doing)?[0];
            for (binding, buffer) in [(0, &input), (1, &output)] {
                let whole = [vk::DescriptorBufferInfo::default()
                    .buffer(*buffer.raw)
                    .range(buffer.size)];
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(binding)
                    .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                    .buffer_info(&whole);
                gpu.raw.update_descriptor_sets(&[write], &[]);
            }
            (pool, set)
        };
        Ok(Self {
            gpu: Arc::clone(gpu),
            set,
            _pool: pool,
            commands: Commands::new(gpu)?,
            timer: Timer::new(gpu)?,
            readback: Buffer::readback(gpu, output.size.min(READBACK_BYTES))?,
            input,
            output,
        })
    }

    /// Runs one dispatch by itself, and returns its nanoseconds. `kind` is for the trace.
    /// Without timestamps the time is the host's: good for the watchdog, never for a result.
    pub fn dispatch(
        &mut self,
        pipeline: &Pipeline,
        constants: &Constants,
        kind: &str,
    ) -> VkResult<u64> {
        let (start, set, timer) = (Instant::now(), self.set, self.timer.as_ref());
        self.commands.run(|recorder| {
            recorder.bind_set(set);
            timed(timer, recorder, recorder.prepare(pipeline, constants));
        })?;
        timer.map_or(Ok(start.elapsed().as_nanos() as u64), |timer| {
            timer.read(&pipeline.name, kind)
        })
    }

    /// Copies the input to the output with the driver's own copy, and returns its nanoseconds.
    pub fn copy(&mut self, bytes: u64) -> VkResult<u64> {
        let region =
            [vk::BufferCopy::default().size(bytes.min(self.input.size).min(self.output.size))];
        let (from, to, timer) = (*self.input.raw, *self.output.raw, self.timer.as_ref());
        self.commands.run(|recorder| {
            // SAFETY: the buffer is recording, and the region is inside both buffers.
            timed(timer, recorder, || unsafe {
                recorder
                    .gpu
                    .raw
                    .cmd_copy_buffer(recorder.raw, from, to, &region)
            });
        })?;
        timer.map_or(Ok(0), |timer| timer.read("copy", "ceiling"))
    }

    /// Sets every word at the start of the output.
    pub fn fill_output(&mut self, bytes: u64, word: u32) -> VkResult<()> {
        let (output, bytes) = (*self.output.raw, bytes.min(self.output.size));
        // SAFETY: the buffer is recording, and the range is inside the output.
        self.commands.run(|recorder| unsafe {
            recorder
                .gpu
                .raw
                .cmd_fill_buffer(recorder.raw, output, 0, bytes, word)
        })
    }

    pub fn read_output(&mut self, offset: u64, length: u64) -> VkResult<Vec<u8>> {
        let end = (offset + length).min(self.output.size);
        let mut bytes = Vec::with_capacity(length as usize);
        for start in (offset..end).step_by(self.readback.size as usize) {
            let region = vk::BufferCopy::default()
                .src_offset(start)
                .size((end - start).min(self.readback.size));
            let (from, to) = (*self.output.raw, *self.readback.raw);
            self.commands.run(|recorder| {
                // SAFETY: the buffer is recording, and the region is inside both buffers.
                unsafe {
                    recorder
                        .gpu
                        .raw
                        .cmd_copy_buffer(recorder.raw, from, to, &[region])
                };
                recorder.barrier();
            })?;
            self.readback.read(region.size, &mut bytes)?;
        }
        Ok(bytes)
    }
}

fn timed(timer: Option<&Timer>, recorder: &Recorder, work: impl FnOnce()) {
    match timer {
        Some(timer) => timer.bracket(recorder, work),
        None => work(),
    }
}
