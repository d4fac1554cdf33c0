//! A pair of timestamp queries, and the link from the device's clock to the host's.

use std::sync::Arc;

use ash::{ext, vk};

use crate::gpu::commands::Recorder;
use crate::gpu::device::{Gpu, Owned};
use crate::gpu::error::{Doing, VkResult};
use crate::gpu::ticks::Ticks;
use crate::model::device::Quirk;
use crate::model::program::Elapsed;

pub struct Timer {
    gpu: Arc<Gpu>,
    pool: Owned<vk::QueryPool>,
    ticks: Ticks,
    clock: Option<ext::calibrated_timestamps::Device>,
}

impl Timer {
    /// None on a queue without timestamps.
    pub fn new(gpu: &Arc<Gpu>, with_clock: bool) -> VkResult<Option<Self>> {
        let Some(ticks) = gpu.adapter.ticks else {
            return Ok(None);
        };
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(2);
        // SAFETY: the device is alive.
        let pool = unsafe { gpu.raw.create_query_pool(&info, None) }.doing("make a query pool")?;
        let instance = &gpu.instance;
        let calibrated = with_clock && gpu.has_extension(ext::calibrated_timestamps::NAME) && {
            let loader = ext::calibrated_timestamps::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the device offers the extension.
            let domains =
                unsafe { loader.get_physical_device_calibrateable_time_domains(gpu.adapter.raw) };
            domains.is_ok_and(|domains| domains.contains(&vk::TimeDomainEXT::DEVICE))
        };
        let clock =
            calibrated.then(|| ext::calibrated_timestamps::Device::new(&instance.raw, &gpu.raw));
        Ok(Some(Self {
            gpu: Arc::clone(gpu),
            pool: gpu.own(pool, ash::Device::destroy_query_pool),
            ticks,
            clock,
        }))
    }

    /// MoltenVK works the period out as it goes, on GPUs that aren't Apple's.
    pub fn read_period(&mut self) {
        let (vulkan, device) = (&self.gpu.instance.raw, self.gpu.adapter.raw);
        // SAFETY: the device came from this instance.
        let limits = unsafe { vulkan.get_physical_device_properties(device) }.limits;
        if limits.timestamp_period > 0.0 {
            self.ticks.period_ns = limits.timestamp_period.into();
        }
    }

    /// Both timestamps are at the end of the pipe. A timestamp holds nothing back, so the
    /// barrier before it is what keeps earlier work out of the interval. The label goes around
    /// both, so that what a profiler adds for it stays out too.
    pub fn bracket(
        &self,
        recorder: &Recorder,
        label: &str,
        work: impl FnOnce() -> VkResult<()>,
    ) -> VkResult<()> {
        let (device, limits) = (&self.gpu.raw, &self.gpu.adapter.info.limits);
        // SAFETY: the buffer is recording, and the pool has these two queries.
        unsafe { device.cmd_reset_query_pool(recorder.raw, *self.pool, 0, 2) };
        recorder.barrier();
        recorder.labelled(label, || {
            self.stamp(recorder, 0);
            if limits.has_quirk(Quirk::TimestampsWaitForBarrier) {
                recorder.barrier();
            }
            work()?;
            self.stamp(recorder, 1);
            Ok(())
        })
    }

    fn stamp(&self, recorder: &Recorder, query: u32) {
        let (device, stage) = (&self.gpu.raw, vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        // SAFETY: the buffer is recording, and the query has been reset.
        unsafe { device.cmd_write_timestamp(recorder.raw, stage, *self.pool, query) };
    }

    /// The time of the bracket that has just run.
    pub fn read(&self, host_ns: u64) -> VkResult<Elapsed> {
        let mut stamps = [0u64; 2];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: both queries were written by a submission that has finished.
        unsafe {
            self.gpu
                .raw
                .get_query_pool_results(*self.pool, 0, &mut stamps, flags)
        }
        .doing("read timestamps")?;
        // Without a calibrated clock, the best guess is that the work has only just ended.
        let now = self.now().unwrap_or(stamps[1]);
        Ok(Elapsed {
            ns: self.ticks.elapsed_ns(stamps[0], stamps[1]),
            host_ns,
            ago_ns: self.ticks.elapsed_ns(stamps[0], now),
        })
    }

    fn now(&self) -> Option<u64> {
        let domain =
            [vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE)];
        // SAFETY: the extension is enabled, and offers this domain.
        let (stamps, _) =
            unsafe { self.clock.as_ref()?.get_calibrated_timestamps(&domain) }.ok()?;
        stamps.first().copied()
    }
}
