//! The device extensions that are enabled only for what they let a shader or a tool do.

use std::ffi::{CStr, c_void};

use ash::{ext, vk};

use super::instance::Instance;
use super::properties::Properties;
use crate::model::device::extension::{EXTENSIONS, MAX_FEATURES};

/// An extension that a device offers.
#[derive(Clone, Copy)]
pub struct Offered {
    pub name: &'static CStr,
    features: Option<(vk::StructureType, [vk::Bool32; MAX_FEATURES])>,
}

/// The layout of every structure of up to so many features.
#[repr(C)]
pub struct Features {
    s_type: vk::StructureType,
    p_next: *mut c_void,
    values: [vk::Bool32; MAX_FEATURES],
}

// SAFETY: it starts as every structure in a chain does, and is as long as any that it stands for.
unsafe impl vk::ExtendsPhysicalDeviceFeatures2 for Features {}
// SAFETY: the same.
unsafe impl vk::ExtendsDeviceCreateInfo for Features {}

impl Offered {
    /// None unless the device has the extension, and the first of its features.
    pub fn find(
        instance: &Instance,
        device: &Properties,
        name: &'static CStr,
        features: Option<vk::StructureType>,
    ) -> Option<Self> {
        if !device.offers(name) || device.version < vk::API_VERSION_1_1 {
            return None;
        }
        let mut offered = Self {
            name,
            features: features.map(|s_type| (s_type, [vk::FALSE; MAX_FEATURES])),
        };
        let Some(mut asked) = offered.features() else {
            return Some(offered);
        };
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut asked);
        // SAFETY: the device has Vulkan 1.1, and the extension that this structure belongs to.
        unsafe { (instance.raw).get_physical_device_features2(device.raw, &mut all) };
        offered.features = Some((asked.s_type, asked.values));
        (asked.values[0] == vk::TRUE).then_some(offered)
    }

    fn has_first(&self, count: usize) -> bool {
        let values = self.features.map(|(_, values)| values);
        values.is_none_or(|values| !values[..count].contains(&vk::FALSE))
    }

    fn without_features_from(mut self, first: usize) -> Self {
        if let Some((_, values)) = &mut self.features {
            values[first..].fill(vk::FALSE);
        }
        self
    }

    /// What enables those of its features that the device has.
    pub fn features(&self) -> Option<Features> {
        self.features.map(|(s_type, values)| Features {
            s_type,
            p_next: std::ptr::null_mut(),
            values,
        })
    }
}

/// The SPIR-V extensions that a device can take, and what has to be enabled for them.
pub fn for_shaders(instance: &Instance, device: &Properties) -> (Vec<String>, Vec<Offered>) {
    let (mut usable, mut enabled) = (Vec::new(), Vec::new());
    for extension in EXTENSIONS {
        let features = extension.features.map(vk::StructureType::from_raw);
        let offered = Offered::find(instance, device, extension.vulkan, features);
        let offered = offered.filter(|it| it.has_first(extension.needed_features));
        let offered = offered.map(|it| it.without_features_from(extension.wanted_features));
        let is_core = (extension.in_core_since)
            .is_some_and(|minor| vk::api_version_minor(device.version) >= minor);
        if is_core || offered.is_some() {
            usable.push(extension.spirv.to_owned());
            let is_new = |it: &Offered| enabled.iter().all(|other: &Offered| other.name != it.name);
            enabled.extend(offered.filter(|it| !is_core && is_new(it)));
        }
    }
    (usable, enabled)
}

/// What lets a pipeline have `robustBufferAccess2`, as wgpu's whole device does, and leaves the others without.
pub fn for_robust_pipelines(instance: &Instance, device: &Properties) -> Option<Offered> {
    let find = |name, features| Offered::find(instance, device, name, Some(features));
    find(
        ext::robustness2::NAME,
        vk::StructureType::PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT,
    )?;
    find(
        ext::pipeline_robustness::NAME,
        vk::StructureType::PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_structure_type_is_that_of_its_extensions_features() {
        for extension in EXTENSIONS {
            let Some(number) = extension.features else {
                continue;
            };
            let known = format!("{:?}", vk::StructureType::from_raw(number));
            let name = extension.vulkan.to_string_lossy().to_uppercase();
            let wanted = format!("PHYSICAL_DEVICE_{}_FEATURES", &name["VK_KHR_".len()..]);
            // It is newer than ash, and the 559th extension.
            let is_new = name.contains("RELAXED") && number == 1_000_000_000 + 558 * 1000;
            assert!(known.starts_with(&wanted) || is_new, "{name}: {known}");
        }
    }
}
