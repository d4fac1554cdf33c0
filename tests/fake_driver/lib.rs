//! Stands in for the Vulkan loader, and makes lavapipe act like devices that aren't here.
//!
//! `FAKE_LOADER` is the real loader. `FAKE` lists the behaviours, separated by commas, each
//! `name` or `name=count`. `FAKE_LOG` is a file that gets a line for each watched call.

#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    clippy::undocumented_unsafe_blocks,
    clippy::unwrap_used
)]
#![allow(
    clippy::missing_safety_doc,
    reason = "every function is a Vulkan entry point, with its contract"
)]

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::io::Write;
use std::mem::transmute;
use std::sync::{LazyLock, Mutex};

use ash::vk;

static LOADER: LazyLock<ash::Entry> = LazyLock::new(|| unsafe {
    ash::Entry::load_from(std::env::var("FAKE_LOADER").unwrap()).unwrap()
});
/// The real function behind each hook, and how often it has been called.
static REAL: Mutex<BTreeMap<&str, (usize, u32)>> = Mutex::new(BTreeMap::new());

fn setting(name: &str) -> Option<u32> {
    let fake = std::env::var("FAKE").unwrap_or_default();
    let mut settings = fake
        .split(',')
        .map(|entry| entry.split_once('=').unwrap_or((entry, "0")));
    settings
        .find(|&(key, _)| key == name)
        .map(|(_, count)| count.parse().unwrap())
}

fn on(name: &str) -> bool {
    setting(name).is_some()
}

fn log(line: &str) {
    if let Ok(path) = std::env::var("FAKE_LOG") {
        let mut file = std::fs::File::options()
            .create(true)
            .append(true)
            .open(path)
            .unwrap();
        file.write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}

/// Defines hooks. In each body, `real` is the function hooked and `calls` counts from 1.
macro_rules! hooks {
    ($real:ident, $calls:ident; $(fn $name:ident($($arg:ident: $ty:ty),*) $(-> $result:ty)? $body:block)*) => {
        $(
            #[allow(non_snake_case, unused_variables)]
            unsafe extern "system" fn $name($($arg: $ty),*) $(-> $result)? {
                let (address, $calls) = {
                    let mut all = REAL.lock().unwrap();
                    let entry = all.get_mut(stringify!($name)).unwrap();
                    entry.1 += 1;
                    *entry
                };
                let $real = move || transmute::<usize, unsafe extern "system" fn($($ty),*) $(-> $result)?>(address)($($arg),*);
                $body
            }
        )*

        unsafe fn hook(name: *const c_char, real: vk::PFN_vkVoidFunction) -> vk::PFN_vkVoidFunction {
            let (name, hook) = match CStr::from_ptr(name).to_str().unwrap() {
                $(stringify!($name) => (stringify!($name), $name as *const ()),)*
                _ => return real,
            };
            REAL.lock().unwrap().entry(name).or_default().0 = real? as usize;
            transmute::<*const (), vk::PFN_vkVoidFunction>(hook)
        }
    };
}

#[unsafe(export_name = "vkGetInstanceProcAddr")]
pub unsafe extern "system" fn entry_point(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    hook(name, LOADER.get_instance_proc_addr(instance, name))
}

const PORTABILITY: &CStr = ash::khr::portability_subset::NAME;

hooks! {
    real, calls;

    fn vkGetDeviceProcAddr(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
        hook(name, real())
    }

    fn vkGetPhysicalDeviceProperties(device: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceProperties) {
        real();
        let out = &mut *out;
        if let Some(minor) = setting("vulkan") {
            out.api_version = vk::make_api_version(0, 1, minor, 0);
        }
        if on("minimum-limits") {
            out.limits.max_compute_work_group_invocations = 128;
        }
        if let Some(groups) = setting("groups") {
            out.limits.max_compute_work_group_count[0] = groups;
        }
        if on("wrong-period") {
            out.limits.timestamp_period *= 40.0;
        }
    }

    fn vkGetPhysicalDeviceProperties2(device: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceProperties2<'static>) {
        real();
        let mut next = (*out).p_next.cast::<vk::BaseOutStructure>();
        while !next.is_null() {
            if (*next).s_type == vk::StructureType::PHYSICAL_DEVICE_SUBGROUP_PROPERTIES {
                let subgroup = &mut *next.cast::<vk::PhysicalDeviceSubgroupProperties>();
                subgroup.subgroup_size = setting("reported-width").unwrap_or(subgroup.subgroup_size);
                if on("plain-shuffles") {
                    subgroup.supported_operations = vk::SubgroupFeatureFlags::BASIC | vk::SubgroupFeatureFlags::SHUFFLE;
                }
            }
            next = (*next).p_next;
        }
    }

    fn vkEnumerateDeviceExtensionProperties(device: vk::PhysicalDevice, layer: *const c_char, count: *mut u32, out: *mut vk::ExtensionProperties) -> vk::Result {
        let result = real();
        let listed = if out.is_null() { &mut [] } else { std::slice::from_raw_parts_mut(out, *count as usize) };
        for extension in listed {
            if on("portability") && extension.extension_name_as_c_str() == Ok(ash::ext::subgroup_size_control::NAME) {
                *extension = vk::ExtensionProperties::default().extension_name(PORTABILITY).unwrap();
            }
        }
        result
    }

    fn vkCreateDevice(device: vk::PhysicalDevice, info: *mut vk::DeviceCreateInfo<'static>, allocator: *const vk::AllocationCallbacks<'static>, out: *mut vk::Device) -> vk::Result {
        if on("portability") {
            (*info).enabled_extension_count -= 1;
            // It must be enabled, and lavapipe must not see it. It comes last without a window.
            if CStr::from_ptr(*(*info).pp_enabled_extension_names.add((*info).enabled_extension_count as usize)) != PORTABILITY {
                return vk::Result::ERROR_VALIDATION_FAILED_EXT;
            }
        }
        real()
    }

    fn vkGetPhysicalDeviceQueueFamilyProperties(device: vk::PhysicalDevice, count: *mut u32, out: *mut vk::QueueFamilyProperties) {
        real();
        if let Some(family) = out.as_mut() {
            family.timestamp_valid_bits = setting("timestamp-bits").unwrap_or(family.timestamp_valid_bits);
            if on("compute-only") {
                family.queue_flags = vk::QueueFlags::COMPUTE;
            }
        }
    }

    fn vkAllocateMemory(device: vk::Device, info: *const vk::MemoryAllocateInfo<'static>, allocator: *const vk::AllocationCallbacks<'static>, out: *mut vk::DeviceMemory) -> vk::Result {
        let too_large = setting("memory-mib").is_some_and(|most| (*info).allocation_size > u64::from(most) << 20);
        if too_large { vk::Result::ERROR_OUT_OF_DEVICE_MEMORY } else { real() }
    }

    fn vkQueueSubmit(queue: vk::Queue, count: u32, submits: *const vk::SubmitInfo<'static>, fence: vk::Fence) -> vk::Result {
        log("submit");
        if setting("lost-after").is_some_and(|last| calls > last) { vk::Result::ERROR_DEVICE_LOST } else { real() }
    }

    fn vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device: vk::PhysicalDevice, surface: vk::SurfaceKHR, out: *mut vk::SurfaceCapabilitiesKHR) -> vk::Result {
        let (result, out) = (real(), &mut *out);
        if on("no-storage") {
            out.supported_usage_flags = vk::ImageUsageFlags::COLOR_ATTACHMENT;
        }
        if on("undefined-extent") {
            out.current_extent = vk::Extent2D { width: u32::MAX, height: u32::MAX };
        }
        if on("minimized") && calls % 3 == 2 {
            out.current_extent = vk::Extent2D::default();
        }
        result
    }

    fn vkAcquireNextImageKHR(device: vk::Device, chain: vk::SwapchainKHR, timeout: u64, semaphore: vk::Semaphore, fence: vk::Fence, index: *mut u32) -> vk::Result {
        if on("stale") && calls % 7 == 0 {
            return vk::Result::ERROR_OUT_OF_DATE_KHR;
        }
        let result = real();
        if on("stale") && calls % 11 == 0 && result == vk::Result::SUCCESS { vk::Result::SUBOPTIMAL_KHR } else { result }
    }

    fn vkQueuePresentKHR(queue: vk::Queue, info: *const vk::PresentInfoKHR<'static>) -> vk::Result {
        log("present");
        let result = real();
        if on("stale") && calls % 13 == 0 { vk::Result::ERROR_OUT_OF_DATE_KHR } else { result }
    }

    fn vkCreateSwapchainKHR(device: vk::Device, info: *const vk::SwapchainCreateInfoKHR<'static>, allocator: *const vk::AllocationCallbacks<'static>, out: *mut vk::SwapchainKHR) -> vk::Result {
        log("swapchain");
        real()
    }

    fn vkUpdateDescriptorSets(device: vk::Device, count: u32, writes: *const vk::WriteDescriptorSet<'static>, copies: u32, copy: *const vk::CopyDescriptorSet<'static>) {
        log(if (*writes).descriptor_type == vk::DescriptorType::STORAGE_IMAGE { "write views" } else { "write other" });
        real()
    }

    fn vkCreateComputePipelines(device: vk::Device, cache: vk::PipelineCache, count: u32, infos: *const vk::ComputePipelineCreateInfo<'static>, allocator: *const vk::AllocationCallbacks<'static>, out: *mut vk::Pipeline) -> vk::Result {
        log("pipeline");
        real()
    }
}
