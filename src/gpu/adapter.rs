//! Physical devices: what each says about itself.

use std::ffi::CStr;
use std::num::NonZeroU32;

use anyhow::Result;
use ash::{ext, khr, vk};

use super::choice;
use super::error::Doing;
use super::extensions::{self, Offered};
use super::instance::Instance;
use super::names::text;
use super::properties::Properties;
use super::ticks::Ticks;
use crate::model::device::dialect::Vulkan;
use crate::model::device::info::{DeviceId, DeviceInfo, Unusable, WantedDevice};
use crate::model::device::limits::{Limits, UserLimits};
use crate::model::device::{Feature, Kind, Quirk, Width};

pub struct Adapter {
    /// With the widths as the driver reports them; none has been counted yet.
    pub info: DeviceInfo,
    pub(super) raw: vk::PhysicalDevice,
    pub(super) queue_family: u32,
    pub(super) ticks: Option<Ticks>,
    pub(super) extensions: Vec<&'static CStr>,
    /// Enabled with those above.
    pub(super) extras: Vec<Offered>,
    frame_boundary: Option<Offered>,
    pub(super) size_control: bool,
    pub(super) statistics: bool,
    pub(super) max_storage_images: u32,
    pub(super) max_texture_side: u32,
}

impl Adapter {
    /// Only for frames with no window: a tool that sees it enabled may stop counting presents.
    pub fn with_frame_boundaries(mut self) -> Self {
        self.extras.extend(self.frame_boundary.take());
        self
    }
}

const OPTIONAL_EXTENSIONS: [&CStr; 6] = [
    ext::subgroup_size_control::NAME,
    ext::calibrated_timestamps::NAME,
    khr::shader_subgroup_extended_types::NAME,
    khr::shader_float16_int8::NAME,
    khr::pipeline_executable_properties::NAME,
    // A device that offers this one requires it.
    khr::portability_subset::NAME,
];

fn dotted(version: u32) -> String {
    format!(
        "{}.{}.{}",
        vk::api_version_major(version),
        vk::api_version_minor(version),
        vk::api_version_patch(version)
    )
}

/// A window's surface, as far as the choice of a device goes.
pub trait Presents {
    fn supports(&self, device: vk::PhysicalDevice, family: u32) -> bool;
}

/// Every device. With a surface, one that can't present to it has that as its problem.
pub fn list(instance: &Instance, surface: Option<&dyn Presents>) -> Result<Vec<Adapter>> {
    // SAFETY: the instance is alive.
    let devices = match unsafe { instance.raw.enumerate_physical_devices() } {
        // What the loader answers when no installed driver has a device.
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        other => other.doing("list the devices")?,
    };
    devices
        .into_iter()
        .map(|raw| describe(instance, surface, raw))
        .collect()
}

pub fn find(
    instance: &Instance,
    surface: Option<&dyn Presents>,
    wanted: &WantedDevice,
) -> Result<Adapter> {
    let mut adapters = list(instance, surface)?;
    let index = choice::choose(adapters.iter().map(|adapter| &adapter.info), wanted)?;
    Ok(adapters.swap_remove(index))
}

fn describe(
    instance: &Instance,
    surface: Option<&dyn Presents>,
    raw: vk::PhysicalDevice,
) -> Result<Adapter> {
    let device = Properties::of(instance, raw)?;
    let family = queue_family(&device, surface, raw);
    let ticks = family.and_then(|family| ticks(&device, family));
    let (for_shaders, mut extras) = extensions::for_shaders(instance, &device);
    let robust = extensions::for_robust_pipelines(instance, &device);
    extras.extend(robust);
    let info = DeviceInfo {
        id: DeviceId {
            name: text(device.core.device_name_as_c_str()),
            driver: driver_name(&device),
            uuid: device.ids.device_uuid,
        },
        vendor_id: device.core.vendor_id,
        device_id: device.core.device_id,
        driver_version: device.core.driver_version,
        api_version: dotted(device.core.api_version),
        limits: limits(&device, ticks.is_some(), robust.is_some(), for_shaders),
        problem: problem(&device, family.is_some(), surface.is_some()),
        full_subgroups: device.size_control.compute_full_subgroups == vk::TRUE,
    };
    let mut extensions = OPTIONAL_EXTENSIONS.to_vec();
    extensions.retain(|name| device.offers(name));
    extensions.extend(surface.map(|_| khr::swapchain::NAME));
    Ok(Adapter {
        info,
        raw,
        queue_family: family.unwrap_or(0),
        ticks,
        extensions,
        extras,
        frame_boundary: Offered::find(
            instance,
            &device,
            ext::frame_boundary::NAME,
            Some(vk::StructureType::PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT),
        ),
        size_control: has_size_control(&device),
        statistics: device.statistics.pipeline_executable_info == vk::TRUE,
        max_storage_images: device.core.limits.max_per_stage_descriptor_storage_images,
        max_texture_side: device.core.limits.max_image_dimension2_d,
    })
}

/// The first family that can do all that is needed, preferring one with timestamps.
fn queue_family(
    device: &Properties,
    surface: Option<&dyn Presents>,
    raw: vk::PhysicalDevice,
) -> Option<u32> {
    let needed = match surface {
        Some(_) => vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS,
        None => vk::QueueFlags::COMPUTE,
    };
    let (index, _) = (0..)
        .zip(&device.families)
        .filter(|(_, family)| family.queue_flags.contains(needed))
        .filter(|&(index, _)| surface.is_none_or(|surface| surface.supports(raw, index)))
        .min_by_key(|(_, family)| family.timestamp_valid_bits == 0)?;
    Some(index)
}

fn ticks(device: &Properties, family: u32) -> Option<Ticks> {
    let ticks = Ticks {
        period_ns: device.core.limits.timestamp_period.into(),
        valid_bits: device.families[family as usize].timestamp_valid_bits,
    };
    (ticks.valid_bits > 0 && ticks.period_ns > 0.0).then_some(ticks)
}

fn problem(device: &Properties, has_queue: bool, must_present: bool) -> Option<Unusable> {
    let stages = device.subgroup.supported_stages;
    if device.version < vk::API_VERSION_1_1 {
        Some(Unusable::TooOld)
    } else if !stages.contains(vk::ShaderStageFlags::COMPUTE) {
        Some(Unusable::NoSubgroups)
    } else if must_present && !(has_queue && device.offers(khr::swapchain::NAME)) {
        Some(Unusable::CannotPresent)
    } else if !has_queue {
        Some(Unusable::NoComputeQueue)
    } else {
        None
    }
}

fn driver_name(device: &Properties) -> String {
    let name = text(device.driver.driver_name_as_c_str());
    let info = text(device.driver.driver_info_as_c_str());
    match format!("{name} {info}").trim() {
        "" => format!("version {:#x}", device.core.driver_version),
        both => both.to_owned(),
    }
}

fn has_size_control(device: &Properties) -> bool {
    let stages = device.sizes.required_subgroup_size_stages;
    device.size_control.subgroup_size_control == vk::TRUE
        && stages.contains(vk::ShaderStageFlags::COMPUTE)
}

fn limits(
    device: &Properties,
    timestamps: bool,
    has_robust_pipelines: bool,
    extensions: Vec<String>,
) -> Limits {
    let limits = &device.core.limits;
    let [groups_x, groups_y, _] = limits.max_compute_work_group_count;
    let heap = largest_local_heap(device);
    Limits {
        vulkan: match vk::api_version_minor(device.version) {
            ..=1 => Vulkan::V1_1,
            2 => Vulkan::V1_2,
            _ => Vulkan::V1_3,
        },
        widths: widths(device),
        features: subgroup_features(device),
        extensions: Some(extensions),
        max_workgroup: limits
            .max_compute_work_group_invocations
            .min(limits.max_compute_work_group_size[0]),
        max_held_subgroups: device.sizes.max_compute_workgroup_subgroups,
        max_groups: [groups_x, groups_y],
        max_buffers: limits.max_per_stage_descriptor_storage_buffers,
        max_buffer_bytes: u64::from(limits.max_storage_buffer_range)
            .min(device.memory.max_memory_allocation_size),
        max_shared_bytes: limits.max_compute_shared_memory_size.into(),
        for_users: UserLimits {
            workgroup: limits.max_compute_work_group_size,
            groups: limits.max_compute_work_group_count,
            uniform_buffers: limits.max_per_stage_descriptor_uniform_buffers,
            uniform_bytes: limits.max_uniform_buffer_range,
            push_constant_bytes: limits.max_push_constants_size,
        },
        multiprocessors: NonZeroU32::new(device.nvidia_cores.shader_sm_count)
            .or(NonZeroU32::new(device.amd_cores.active_compute_unit_count)),
        memory_bytes: heap.size,
        memory_budget: heap.spare,
        timestamps,
        has_robust_pipelines,
        kind: kind(device.core.device_type),
        quirks: quirks(&device.driver, device.subgroup.subgroup_size),
    }
}

#[derive(Default)]
struct Heap {
    size: u64,
    spare: u64,
}

/// Past its budget a driver may move buffers to the host's memory, and say nothing.
fn largest_local_heap(device: &Properties) -> Heap {
    let mut heaps = Vec::new();
    for (index, heap) in device.heaps.memory_heaps_as_slice().iter().enumerate() {
        if heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL) {
            // The rest is for the driver's own needs, and without a budget for the desktop's.
            let spare = match device.budgets.heap_budget[index].min(heap.size) {
                0 => heap.size / 5 * 4,
                budget => budget.saturating_sub(device.budgets.heap_usage[index]) / 10 * 9,
            };
            let size = heap.size;
            heaps.push(Heap { size, spare });
        }
    }
    let largest = heaps.into_iter().max_by_key(|heap| heap.size);
    largest.unwrap_or_default()
}

fn kind(device_type: vk::PhysicalDeviceType) -> Kind {
    match device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => Kind::Discrete,
        vk::PhysicalDeviceType::INTEGRATED_GPU => Kind::Integrated,
        vk::PhysicalDeviceType::VIRTUAL_GPU => Kind::Virtual,
        vk::PhysicalDeviceType::CPU => Kind::Cpu,
        _ => Kind::Other,
    }
}

/// See "Faults found" in docs/results.md.
fn quirks(driver: &vk::PhysicalDeviceDriverProperties, subgroup_size: u32) -> Vec<Quirk> {
    if driver.driver_id != vk::DriverId::MESA_LLVMPIPE {
        return Vec::new();
    }
    let mut quirks = vec![Quirk::LoopsAreCutShort, Quirk::TimestampsWaitForBarrier];
    if subgroup_size >= 16 && text(driver.driver_info_as_c_str()).contains("(LLVM 15.") {
        quirks.push(Quirk::ShuffleUpCrashes);
    }
    quirks
}

fn widths(device: &Properties) -> Vec<Width> {
    let holdable = device.sizes.min_subgroup_size..=device.sizes.max_subgroup_size;
    let mut widths = Vec::new();
    for size in [1, 2, 4, 8, 16, 32, 64, 128] {
        widths.push(Width {
            runs: size,
            reported: size,
            holdable: has_size_control(device) && holdable.contains(&size),
            default: size == device.subgroup.subgroup_size,
        });
    }
    widths.retain(|width| width.holdable || width.default);
    widths
}

fn subgroup_features(device: &Properties) -> Vec<Feature> {
    use vk::SubgroupFeatureFlags as Flags;
    let operations = device.subgroup.supported_operations;
    let int64 = device.features.shader_int64 == vk::TRUE;
    let extended_types = device.extended_types.shader_subgroup_extended_types == vk::TRUE;
    let infinities = device
        .float_controls
        .shader_signed_zero_inf_nan_preserve_float32;
    let offered = [
        (Feature::Vote, operations.contains(Flags::VOTE)),
        (Feature::Arithmetic, operations.contains(Flags::ARITHMETIC)),
        (Feature::Ballot, operations.contains(Flags::BALLOT)),
        (Feature::Shuffle, operations.contains(Flags::SHUFFLE)),
        (
            Feature::ShuffleRelative,
            operations.contains(Flags::SHUFFLE_RELATIVE),
        ),
        (Feature::Clustered, operations.contains(Flags::CLUSTERED)),
        (Feature::Quad, operations.contains(Flags::QUAD)),
        (Feature::Int64, int64),
        (Feature::ExtendedTypes, extended_types),
        (Feature::Int16, device.features.shader_int16 == vk::TRUE),
        (
            Feature::Float16,
            device.small_types.shader_float16 == vk::TRUE,
        ),
        (Feature::Float64, device.features.shader_float64 == vk::TRUE),
        (Feature::Int8, device.small_types.shader_int8 == vk::TRUE),
        (Feature::Infinities, infinities == vk::TRUE),
    ];
    offered
        .into_iter()
        .filter_map(|(feature, has)| has.then_some(feature))
        .collect()
}
