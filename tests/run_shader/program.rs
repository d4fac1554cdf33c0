//! Runs one compute shader once, as an engine would, with nothing of the program's.
//!
//!     run_shader MODULE.spv INPUT.bin OUTPUT.bin GROUPS COUNT [PHASE MORE.bin...]
//!
//! The files are the bindings in order, and all but the first are written back. The push constants
//! are `COUNT` and a 1; with a phase, `COUNT`, `GROUPS`, `PHASE` and a 1. `GROUPS` may be two
//! counts, such as `3/5`: the one to dispatch, and the one to push.

#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "it is all Vulkan calls, on objects that live until the process ends"
)]

use std::error::Error;
use std::{env, fs, slice};

use ash::{Device, Entry, vk};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [module, input, output, groups, count, rest @ ..] = arguments.as_slice() else {
        return Err(
            "usage: run_shader MODULE.spv INPUT.bin OUTPUT.bin GROUPS COUNT [PHASE MORE.bin...]"
                .into(),
        );
    };
    let entry = unsafe { Entry::load()? };
    let device = open(&entry)?;
    let files: Vec<_> = [input, output]
        .into_iter()
        .chain(rest.iter().skip(1))
        .collect();
    let made = files.iter().map(|file| buffer(&device, &fs::read(file)?));
    let (bound, contents): (Vec<_>, Vec<_>) = made.collect::<Result<_>>()?;
    let (set_layout, set) = bind(&device, &bound)?;
    let words = bytemuck::pod_collect_to_vec(&fs::read(module)?);
    let (layout, pipeline) = pipeline(&device, &words, set_layout)?;

    let (dispatched, groups) = groups.split_once('/').unwrap_or((groups, groups));
    let constants: [u32; 4] = match rest.first() {
        Some(phase) => [count.parse()?, groups.parse()?, phase.parse()?, 1],
        None => [count.parse()?, 1, 0, 0],
    };
    let (compute, stage) = (
        vk::PipelineBindPoint::COMPUTE,
        vk::ShaderStageFlags::COMPUTE,
    );
    unsafe {
        let pool = device.create_command_pool(&Default::default(), None)?;
        let one = vk::CommandBufferAllocateInfo::default().command_pool(pool);
        let buffers = device.allocate_command_buffers(&one.command_buffer_count(1))?;
        let commands = buffers[0];
        device.begin_command_buffer(commands, &Default::default())?;
        device.cmd_bind_pipeline(commands, compute, pipeline);
        device.cmd_bind_descriptor_sets(commands, compute, layout, 0, &[set], &[]);
        device.cmd_push_constants(commands, layout, stage, 0, bytemuck::bytes_of(&constants));
        device.cmd_dispatch(commands, dispatched.parse()?, 1, 1);
        device.end_command_buffer(commands)?;
        let submit = vk::SubmitInfo::default().command_buffers(&buffers);
        device.queue_submit(device.get_device_queue(0, 0), &[submit], vk::Fence::null())?;
        device.device_wait_idle()?;
        for (file, contents) in files.iter().zip(contents).skip(1) {
            fs::write(file, &*contents)?;
        }
    }
    // The driver's threads would outlive the library.
    std::process::exit(0)
}

/// The first device. The tests offer only lavapipe, which has one queue and one memory type.
fn open(entry: &Entry) -> Result<Device> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let features = vk::PhysicalDeviceFeatures::default().shader_int64(true);
    let device = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_features(&features);
    unsafe {
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = entry.create_instance(&info, None)?;
        let physical = instance.enumerate_physical_devices()?[0];
        Ok(instance.create_device(physical, &device, None)?)
    }
}

/// A buffer that holds these bytes, and its mapped memory.
fn buffer(device: &Device, bytes: &[u8]) -> Result<(vk::Buffer, *const [u8])> {
    let info = vk::BufferCreateInfo::default()
        .size(bytes.len() as u64)
        .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
    unsafe {
        let buffer = device.create_buffer(&info, None)?;
        let size = device.get_buffer_memory_requirements(buffer).size;
        let allocation = vk::MemoryAllocateInfo::default().allocation_size(size);
        let memory = device.allocate_memory(&allocation, None)?;
        device.bind_buffer_memory(buffer, memory, 0)?;
        let start = device.map_memory(memory, 0, size, Default::default())?;
        let mapped = slice::from_raw_parts_mut(start.cast(), bytes.len());
        mapped.copy_from_slice(bytes);
        Ok((buffer, mapped))
    }
}

fn bind(
    device: &Device,
    buffers: &[vk::Buffer],
) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
    let kind = vk::DescriptorType::STORAGE_BUFFER;
    let bindings = [0, 1, 2, 3].map(|binding| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(binding)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
    });
    let layout = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    let sizes = [vk::DescriptorPoolSize::default()
        .ty(kind)
        .descriptor_count(4)];
    let pool = vk::DescriptorPoolCreateInfo::default().pool_sizes(&sizes);
    unsafe {
        let layouts = [device.create_descriptor_set_layout(&layout, None)?];
        let sets = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(device.create_descriptor_pool(&pool.max_sets(1), None)?)
            .set_layouts(&layouts);
        let set = device.allocate_descriptor_sets(&sets)?[0];
        for (binding, &buffer) in (0..).zip(buffers) {
            let whole = vk::DescriptorBufferInfo::default().buffer(buffer);
            let whole = [whole.range(vk::WHOLE_SIZE)];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding)
                .descriptor_type(kind)
                .buffer_info(&whole);
            device.update_descriptor_sets(&[write], &[]);
        }
        Ok((layouts[0], set))
    }
}

fn pipeline(
    device: &Device,
    words: &[u32],
    set_layout: vk::DescriptorSetLayout,
) -> Result<(vk::PipelineLayout, vk::Pipeline)> {
    let constants = [vk::PushConstantRange::default()
        .stage_flags(vk::ShaderStageFlags::COMPUTE)
        .size(16)];
    let set_layouts = [set_layout];
    let layout = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&set_layouts)
        .push_constant_ranges(&constants);
    unsafe {
        let layout = device.create_pipeline_layout(&layout, None)?;
        let module = vk::ShaderModuleCreateInfo::default().code(words);
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(device.create_shader_module(&module, None)?)
            .name(c"main");
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(stage)
            .layout(layout);
        let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        Ok((layout, pipelines.map_err(|(_, error)| error)?[0]))
    }
}
