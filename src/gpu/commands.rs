//! Recording one command buffer, submitting it, and waiting for it.

use std::ffi::CString;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};

use super::device::{Gpu, Owned};
use super::pipeline::Pipeline;
use super::workspace::Constants;
use super::{Doing, VkResult};
use crate::model::device::Kind;

pub struct Commands {
    gpu: Arc<Gpu>,
    pub pool: Owned<vk::CommandPool>,
    buffer: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
}

impl Commands {
    pub fn new(gpu: &Arc<Gpu>) -> VkResult<Self> {
        let doing = "make a command buffer";
        // SAFETY: the device is alive, and the buffer is freed with its pool.
        unsafe {
            let info =
                vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
            let pool = gpu.own(
                gpu.raw.create_command_pool(&info, None).doing(doing)?,
                ash::Device::destroy_command_pool,
            );
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(*pool)
                .command_buffer_count(1);
            let buffer = gpu.raw.allocate_command_buffers(&info).doing(doing)?[0];
            let fence = gpu.own(
                gpu.raw
                    .create_fence(&Default::default(), None)
                    .doing(doing)?,
                ash::Device::destroy_fence,
            );
            Ok(Self {
                gpu: Arc::clone(gpu),
                pool,
                buffer,
                fence,
            })
        }
    }

    /// Runs commands with the queue to themselves, after all earlier work.
    pub fn run(&mut self, record: impl FnOnce(&Recorder)) -> VkResult<()> {
        let gpu = Arc::clone(&self.gpu);
        self.run_on(*gpu.queue.lock(), &[], &[], |recorder| {
            recorder.barrier();
            record(recorder);
            Ok(())
        })
    }

    /// Runs commands on a queue that the caller has locked, and waits for them.
    pub fn run_on<E: From<super::VulkanError>>(
        &mut self,
        queue: vk::Queue,
        wait: &[vk::Semaphore],
        signal: &[vk::Semaphore],
        record: impl FnOnce(&Recorder) -> Result<(), E>,
    ) -> Result<(), E> {
        let (device, doing) = (&self.gpu.raw, "run commands");
        if self.gpu.is_hung() {
            Err(vk::Result::TIMEOUT).doing(doing)?;
        }
        let begin = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the last submission was waited for, so the pool and the fence are idle.
        unsafe {
            device
                .reset_command_pool(*self.pool, vk::CommandPoolResetFlags::empty())
                .doing(doing)?;
            device.reset_fences(&[*self.fence]).doing(doing)?;
            device
                .begin_command_buffer(self.buffer, &begin)
                .doing(doing)?;
        }
        record(&Recorder {
            gpu: &self.gpu,
            raw: self.buffer,
        })?;

        let (buffers, stages) = ([self.buffer], vec![Stage::ALL_COMMANDS; wait.len()]);
        let submit = vk::SubmitInfo::default()
            .command_buffers(&buffers)
            .wait_semaphores(wait)
            .wait_dst_stage_mask(&stages)
            .signal_semaphores(signal);
        let patience_s = if self.gpu.adapter.limits.kind == Kind::Cpu {
            3600
        } else {
            60
        };
        // SAFETY: the caller holds the queue, and what was recorded is borrowed until this returns.
        let finished = unsafe {
            device.end_command_buffer(self.buffer).doing(doing)?;
            device
                .queue_submit(queue, &[submit], *self.fence)
                .doing(doing)?;
            device.wait_for_fences(&[*self.fence], true, patience_s * 1_000_000_000)
        };
        if finished.is_err_and(|code| code != vk::Result::ERROR_DEVICE_LOST) {
            self.gpu.hung.store(true, Ordering::Relaxed);
        }
        Ok(finished.doing(doing)?)
    }
}

/// A command buffer in the recording state.
pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub raw: vk::CommandBuffer,
}

impl Recorder<'_> {
    /// Everything before finishes, and its writes are visible, before anything after starts.
    pub fn barrier(&self) {
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        let (before, after) = (Stage::ALL_COMMANDS, Stage::ALL_COMMANDS | Stage::HOST);
        // SAFETY: the buffer is recording.
        unsafe {
            self.gpu.raw.cmd_pipeline_barrier(
                self.raw,
                before,
                after,
                Default::default(),
                &[memory],
                &[],
                &[],
            )
        }
    }

    pub fn bind_set(&self, set: vk::DescriptorSet) {
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the buffer is recording, and every set has the device's one layout.
        unsafe {
            self.gpu.raw.cmd_bind_descriptor_sets(
                self.raw,
                point,
                self.gpu.pipeline_layout,
                0,
                &[set],
                &[],
            )
        }
    }

    /// Sets a dispatch up, and returns the function that records it.
    pub fn prepare(&self, pipeline: &Pipeline, constants: &Constants) -> impl FnOnce() {
        let [x, y] = self.gpu.adapter.limits.grid(constants.groups);
        let constants = Constants {
            groups_x: x,
            ..*constants
        };
        let (device, stage) = (&self.gpu.raw, vk::ShaderStageFlags::COMPUTE);
        // SAFETY: the buffer is recording, and the layout has a range of just this size.
        unsafe {
            device.cmd_bind_pipeline(self.raw, vk::PipelineBindPoint::COMPUTE, *pipeline.raw);
            device.cmd_push_constants(
                self.raw,
                self.gpu.pipeline_layout,
                stage,
                0,
                bytemuck::bytes_of(&constants),
            );
        }
        // SAFETY: a pipeline is bound, and the grid is within the device's limits.
        move || unsafe { device.cmd_dispatch(self.raw, x, y, 1) }
    }

    /// Records commands under a label that profilers show.
    pub fn labelled(&self, name: &str, record: impl FnOnce()) {
        let Some(debug_utils) = &self.gpu.debug_utils else {
            return record();
        };
        let name = CString::new(name).unwrap_or_default();
        // SAFETY: the buffer is recording, and the label is closed below.
        unsafe {
            debug_utils.cmd_begin_debug_utils_label(
                self.raw,
                &vk::DebugUtilsLabelEXT::default().label_name(&name),
            )
        };
        record();
        // SAFETY: closes the label above.
        unsafe { debug_utils.cmd_end_debug_utils_label(self.raw) }
    }
}
