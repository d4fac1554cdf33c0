//! The logical device, its one queue, and ownership of its objects.

use std::ffi::{CStr, CString};
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use ash::{ext, khr, vk};
use parking_lot::Mutex;

use super::adapter::Adapter;
use super::error::{Doing, VkResult};
use super::extensions::Offered;
use super::instance::Instance;
use super::layouts::{Handles, Layouts};
use crate::model::device::{Feature, Kind};
use crate::model::program::Layout;
use crate::stop::StopFlag;

/// How often a long wait looks at its stop flag.
const WAIT_SLICE: Duration = Duration::from_millis(500);

/// When to give up on a submission.
pub enum Patience {
    /// Never: another process is watching this one.
    Endless,
    /// When the flag is raised, or after this long.
    Until(StopFlag, Duration),
}

impl Patience {
    pub fn for_frames(adapter: &Adapter, interrupt: &StopFlag) -> Self {
        let longest_frame = match adapter.info.limits.kind {
            Kind::Cpu => 3600,
            _ => 60,
        };
        Self::Until(interrupt.clone(), Duration::from_secs(longest_frame))
    }
}

pub struct Gpu {
    pub adapter: Adapter,
    pub(super) raw: ash::Device,
    pub(super) queue: Mutex<vk::Queue>,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
    layouts: Mutex<Layouts>,
    /// None where buffers have no addresses.
    pub(super) addresses: Option<khr::buffer_device_address::Device>,
    pub(super) image_slots: u32,
    /// Work is still running that never finished. Nothing may be destroyed.
    hung: AtomicBool,
    patience: Patience,
    pub(super) instance: Arc<Instance>,
}

impl Gpu {
    pub fn open(
        instance: &Arc<Instance>,
        adapter: Adapter,
        patience: Patience,
    ) -> Result<Arc<Self>> {
        let limits = &adapter.info.limits;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        let extras = adapter.extras.iter();
        let mut extra_features: Vec<_> = extras.clone().filter_map(Offered::features).collect();
        let names = extras.map(|extra| &extra.name).chain(&adapter.extensions);
        let extensions: Vec<_> = names.map(|name| name.as_ptr()).collect();
        let features = vk::PhysicalDeviceFeatures::default()
            .shader_int64(limits.has(Feature::Int64))
            .shader_float64(limits.has(Feature::Float64))
            .shader_int16(limits.has(Feature::Int16));
        let mut small = vk::PhysicalDeviceShaderFloat16Int8Features::default()
            .shader_float16(limits.has(Feature::Float16))
            .shader_int8(limits.has(Feature::Int8));
        let mut control = vk::PhysicalDeviceSubgroupSizeControlFeatures::default()
            .subgroup_size_control(adapter.size_control)
            .compute_full_subgroups(adapter.info.full_subgroups);
        let mut wide = vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures::default()
            .shader_subgroup_extended_types(true);
        let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features);
        if adapter.size_control || adapter.info.full_subgroups {
            info = info.push_next(&mut control);
        }
        if limits.has(Feature::ExtendedTypes) {
            info = info.push_next(&mut wide);
        }
        if limits.has(Feature::Float16) || limits.has(Feature::Int8) {
            info = info.push_next(&mut small);
        }
        if adapter.statistics {
            info = info.push_next(&mut statistics);
        }
        for features in &mut extra_features {
            info = info.push_next(features);
        }
        // SAFETY: only what the adapter offers is enabled, and `info`'s targets outlive the call.
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None) }
            .doing(format!("open {}", adapter.info.id.name))?;
        let image_slots = adapter.max_storage_images.clamp(1, 8);
        let has_addresses =
            (adapter.extras.iter()).any(|it| it.name == khr::buffer_device_address::NAME);
        Ok(Arc::new(Self {
            // SAFETY: one queue of this family was asked for.
            queue: Mutex::new(unsafe { raw.get_device_queue(adapter.queue_family, 0) }),
            debug_utils: instance
                .has_debug_utils
                .then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            layouts: Mutex::new(Layouts::new(limits.max_buffers, image_slots)),
            addresses: has_addresses
                .then(|| khr::buffer_device_address::Device::new(&instance.raw, &raw)),
            image_slots,
            hung: false.into(),
            patience,
            instance: Arc::clone(instance),
            adapter,
            raw,
        }))
    }

    pub(super) fn layout(&self, layout: &Option<Layout>) -> VkResult<Handles> {
        self.layouts.lock().get(&self.raw, layout)
    }

    pub(super) fn has_extension(&self, name: &CStr) -> bool {
        let mut extras = self.adapter.extras.iter();
        self.adapter.extensions.contains(&name) || extras.any(|extra| extra.name == name)
    }

    /// Waits for a submission. If it is given up on, the device counts as hung from then on.
    pub(super) fn wait_for(&self, fence: vk::Fence) -> Result<(), vk::Result> {
        let mut waited = Duration::ZERO;
        loop {
            // SAFETY: the fence is of this device, and has been submitted.
            let result = unsafe {
                self.raw
                    .wait_for_fences(&[fence], true, WAIT_SLICE.as_nanos() as u64)
            };
            waited += WAIT_SLICE;
            let is_patient = match &self.patience {
                Patience::Endless => true,
                Patience::Until(stop, limit) => !stop.is_raised() && waited < *limit,
            };
            match result {
                Err(vk::Result::TIMEOUT) if is_patient => {}
                Ok(()) | Err(vk::Result::ERROR_DEVICE_LOST) => return result,
                Err(_) => {
                    self.hung.store(true, Ordering::Relaxed);
                    return result;
                }
            }
        }
    }

    pub(super) fn wait_until_idle(&self) -> VkResult<()> {
        // SAFETY: the queue is locked.
        unsafe { self.raw.queue_wait_idle(*self.queue.lock()) }.doing("finish a frame")
    }

    pub(super) fn is_hung(&self) -> bool {
        self.hung.load(Ordering::Relaxed)
    }

    /// Takes ownership of a new object of this device, with the function that destroys it.
    pub(super) fn own<T: Copy>(self: &Arc<Self>, handle: T, destroy: Destroy<T>) -> Owned<T> {
        Owned {
            handle,
            destroy,
            gpu: Arc::clone(self),
        }
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        if self.is_hung() {
            std::mem::forget(Arc::clone(&self.instance));
            return;
        }
        self.layouts.get_mut().destroy(&self.raw);
        // SAFETY: every other object holds an `Arc` of the device, so none is left.
        unsafe { self.raw.destroy_device(None) };
    }
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

pub(super) struct Owned<T: Copy> {
    handle: T,
    destroy: Destroy<T>,
    gpu: Arc<Gpu>,
}

impl<T: Copy + vk::Handle> Owned<T> {
    /// Names the object for profilers.
    pub fn named(self, name: &str) -> Self {
        if let Some(debug_utils) = &self.gpu.debug_utils {
            let name = CString::new(name).unwrap_or_default();
            let info = vk::DebugUtilsObjectNameInfoEXT::default()
                .object_handle(self.handle)
                .object_name(&name);
            // SAFETY: the object is alive, and no other thread has it yet. A name is only a nicety.
            let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
        }
        self
    }
}

impl<T: Copy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        if !self.gpu.is_hung() {
            // SAFETY: this is the handle's only owner, and every submission has been waited for.
            unsafe { (self.destroy)(&self.gpu.raw, self.handle, None) }
        }
    }
}
