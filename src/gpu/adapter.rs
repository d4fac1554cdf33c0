//! Physical devices: what each says about itself.

use std::ffi::CStr;

use anyhow::Result;
use ash::{ext, khr, vk};

use super::choice;
use super::error::Doing;
use super::instance::Instance;
use super::names::{offers, text};
use super::surface::Surface;
use super::ticks::Ticks;
use crate::model::device::{Feature, Kind, Quirk, Width};
use crate::model::device_info::{DeviceId, DeviceInfo, Unusable, WantedDevice};
use crate::model::limits::Limits;

pub struct Adapter {
    /// With the widths as the driver reports them; none has been counted yet.
    pub info: DeviceInfo,
    pub(super) raw: vk::PhysicalDevice,
    pub(super) queue_family: u32,
    pub(super) ticks: Option<Ticks>,
    pub(super) extensions: Vec<&'static CStr>,
    pub(super) size_control: bool,
    pub(super) statistics: bool,
    pub(super) max_storage_images: u32,
    pub(super) max_texture_side: u32,
}

const OPTIONAL_EXTENSIONS: [&CStr; 5] = [
    ext::subgroup_size_control::NAME,
    ext::calibrated_timestamps::NAME,
    khr::shader_subgroup_extended_types::NAME,
    khr::pipeline_executable_properties::NAME,
    khr::shader_non_semantic_info::NAME,
];

fn dotted(version: u32) -> String {
    format!(
        "{}.{}.{}",
        vk::api_version_major(version),
        vk::api_version_minor(version),
        vk::api_version_patch(version)
    )
}

/// Every device. With a surface, one that can't present to it has that as its problem.
pub fn list(instance: &Instance, surface: Option<&Surface>) -> Result<Vec<Adapter>> {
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
    surface: Option<&Surface>,
    wanted: &WantedDevice,
) -> Result<Adapter> {
    let mut adapters = list(instance, surface)?;
    let index = choice::choose(adapters.iter().map(|adapter| &adapter.info), wanted)?;
    Ok(adapters.swap_remove(index))
}

fn describe(
    instance: &Instance,
    surface: Option<&Surface>,
    raw: vk::PhysicalDevice,
) -> Result<Adapter> {
    // SAFETY: `raw` came from this instance.
    let (properties, offered, families) = unsafe {
        (
            instance.raw.get_physical_device_properties(raw),
            instance
                .raw
                .enumerate_device_extension_properties(raw)
                .doing("list device extensions")?,
            instance
                .raw
                .get_physical_device_queue_family_properties(raw),
        )
    };
    let version = properties.api_version.min(instance.api_version);
    let has = |name, core_since| offers(&offered, name) || version >= core_since;

    let mut subgroup = vk::PhysicalDeviceSubgroupProperties::default();
    let mut ids = vk::PhysicalDeviceIDProperties::default();
    let mut memory = vk::PhysicalDeviceMaintenance3Properties::default();
    let mut sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut control = vk::PhysicalDeviceSubgroupSizeControlFeatures::default();
    let mut wide = vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures::default();
    let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default();
    let mut more = vk::PhysicalDeviceProperties2::default()
        .push_next(&mut subgroup)
        .push_next(&mut memory)
        .push_next(&mut ids);
    let mut features = vk::PhysicalDeviceFeatures2::default();
    if has(ext::subgroup_size_control::NAME, vk::API_VERSION_1_3) {
        (more, features) = (more.push_next(&mut sizes), features.push_next(&mut control));
    }
    if has(khr::driver_properties::NAME, vk::API_VERSION_1_2) {
        more = more.push_next(&mut driver);
    }
    if has(
        khr::shader_subgroup_extended_types::NAME,
        vk::API_VERSION_1_2,
    ) {
        features = features.push_next(&mut wide);
    }
    if offers(&offered, khr::pipeline_executable_properties::NAME) {
        features = features.push_next(&mut statistics);
    }
    if version >= vk::API_VERSION_1_1 {
        // SAFETY: Vulkan 1.1 has both calls, and each chained structure is one that the device knows.
        unsafe {
            instance.raw.get_physical_device_properties2(raw, &mut more);
            instance
                .raw
                .get_physical_device_features2(raw, &mut features);
        }
    }
    let int64 = features.features.shader_int64 == vk::TRUE;

    let usable = |&(family, properties): &(u32, &vk::QueueFamilyProperties)| {
        let draws = |surface: &Surface| {
            properties.queue_flags.contains(vk::QueueFlags::GRAPHICS)
                && surface.supports(raw, family)
        };
        properties.queue_flags.contains(vk::QueueFlags::COMPUTE) && surface.is_none_or(draws)
    };
    let family = (0..)
        .zip(&families)
        .filter(usable)
        .min_by_key(|(_, family)| family.timestamp_valid_bits == 0);
    let ticks = family
        .map(|(_, family)| Ticks {
            period_ns: properties.limits.timestamp_period.into(),
            valid_bits: family.timestamp_valid_bits,
        })
        .filter(|ticks| ticks.valid_bits > 0 && ticks.period_ns > 0.0);
    let problem = if version < vk::API_VERSION_1_1 {
        Some(Unusable::TooOld)
    } else if !subgroup
        .supported_stages
        .contains(vk::ShaderStageFlags::COMPUTE)
    {
        Some(Unusable::NoSubgroups)
    } else if surface.is_some() && (family.is_none() || !offers(&offered, khr::swapchain::NAME)) {
        Some(Unusable::CannotPresent)
    } else {
        family.is_none().then_some(Unusable::NoComputeQueue)
    };

    let mut extensions: Vec<_> = OPTIONAL_EXTENSIONS
        .into_iter()
        .filter(|name| offers(&offered, name))
        .collect();
    // A device that offers this one requires it.
    extensions.extend(
        offers(&offered, khr::portability_subset::NAME).then_some(khr::portability_subset::NAME),
    );
    extensions.extend(surface.map(|_| khr::swapchain::NAME));

    let size_control = control.subgroup_size_control == vk::TRUE
        && sizes
            .required_subgroup_size_stages
            .contains(vk::ShaderStageFlags::COMPUTE);
    let quirks = quirks(&driver, subgroup.subgroup_size);
    let limits = &properties.limits;
    let mut driver = format!(
        "{} {}",
        text(driver.driver_name_as_c_str()),
        text(driver.driver_info_as_c_str())
    );
    if driver.trim().is_empty() {
        driver = format!("version {:#x}", properties.driver_version);
    }
    let info = DeviceInfo {
        id: DeviceId {
            name: text(properties.device_name_as_c_str()),
            driver: driver.trim().to_owned(),
            uuid: ids.device_uuid,
        },
        api_version: dotted(properties.api_version),
        limits: Limits {
            widths: widths(
                subgroup.subgroup_size,
                size_control.then_some(sizes.min_subgroup_size..=sizes.max_subgroup_size),
            ),
            features: subgroup_features(
                subgroup.supported_operations,
                int64,
                wide.shader_subgroup_extended_types == vk::TRUE,
            ),
            max_workgroup: limits
                .max_compute_work_group_invocations
                .min(limits.max_compute_work_group_size[0]),
            max_held_subgroups: sizes.max_compute_workgroup_subgroups,
            max_groups: [
                limits.max_compute_work_group_count[0],
                limits.max_compute_work_group_count[1],
            ],
            max_buffer_bytes: u64::from(limits.max_storage_buffer_range)
                .min(memory.max_memory_allocation_size),
            max_shared_bytes: limits.max_compute_shared_memory_size.into(),
            timestamps: ticks.is_some(),
            kind: kind(properties.device_type),
            quirks,
        },
        problem,
        full_subgroups: control.compute_full_subgroups == vk::TRUE,
    };
    Ok(Adapter {
        info,
        raw,
        queue_family: family.map_or(0, |(index, _)| index),
        ticks,
        extensions,
        size_control,
        statistics: statistics.pipeline_executable_info == vk::TRUE,
        max_storage_images: limits.max_per_stage_descriptor_storage_images,
        max_texture_side: limits.max_image_dimension2_d,
    })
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

fn widths(default: u32, held: Option<std::ops::RangeInclusive<u32>>) -> Vec<Width> {
    let width = |size| Width {
        runs: size,
        reported: size,
        holdable: held.as_ref().is_some_and(|held| held.contains(&size)),
        default: size == default,
    };
    (0..8)
        .map(|power| width(1 << power))
        .filter(|width| width.holdable || width.default)
        .collect()
}

fn subgroup_features(
    operations: vk::SubgroupFeatureFlags,
    int64: bool,
    extended_types: bool,
) -> Vec<Feature> {
    use vk::SubgroupFeatureFlags as Flags;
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
    ];
    offered
        .into_iter()
        .filter_map(|(feature, has)| has.then_some(feature))
        .collect()
}
