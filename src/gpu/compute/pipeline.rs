//! Compute pipelines.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use ash::vk;

use super::executable::Executable;
use crate::gpu::device::{Gpu, Owned};
use crate::gpu::error::{Doing, VkResult};
use crate::gpu::layouts::Handles;
use crate::model::program::{PipelineId, PipelineReport, PipelineSpec};

pub struct Pipeline {
    pub raw: Owned<vk::Pipeline>,
    pub layout: Handles,
}

pub type Pipelines = HashMap<PipelineId, Pipeline>;

pub fn create(
    gpu: &Arc<Gpu>,
    spec: &PipelineSpec,
    with_isa: bool,
) -> VkResult<(Pipeline, PipelineReport)> {
    let (start, doing) = (Instant::now(), "create the pipeline");
    let info = vk::ShaderModuleCreateInfo::default().code(&spec.words);
    // SAFETY: the module has passed spirv-val, or is from naga, which validates its own.
    let shader = unsafe { gpu.raw.create_shader_module(&info, None) }.doing(doing)?;
    let shader = gpu
        .own(shader, ash::Device::destroy_shader_module)
        .named(&spec.name);

    let mut stage = vk::PipelineShaderStageCreateInfo::default()
        .stage(vk::ShaderStageFlags::COMPUTE)
        .module(*shader)
        .name(c"main");
    let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
    if let Some(size) = spec.subgroup_size {
        required.required_subgroup_size = size;
        stage = stage.push_next(&mut required);
    }
    if gpu.adapter.info.can_require_full_subgroups(spec) {
        stage = stage.flags(vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS);
    }
    let layout = gpu.layout(&spec.layout)?;
    let mut info = vk::ComputePipelineCreateInfo::default()
        .stage(stage)
        .layout(layout.pipeline);
    let mut robustness = vk::PipelineRobustnessCreateInfoEXT::default()
        .storage_buffers(vk::PipelineRobustnessBufferBehaviorEXT::ROBUST_BUFFER_ACCESS_2);
    if spec.is_robust && gpu.adapter.info.limits.has_robust_pipelines {
        info = info.push_next(&mut robustness);
    }
    if gpu.adapter.statistics {
        // Vulkan promises that neither flag changes the code.
        info.flags = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR;
        if with_isa {
            info.flags |= vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
        }
    }
    // SAFETY: the planner keeps the workgroup and the required size within the device's limits.
    let made = unsafe {
        gpu.raw
            .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
    };
    let pipeline = made.map_err(|(_, code)| code).doing(doing)?[0];
    let pipeline = gpu
        .own(pipeline, ash::Device::destroy_pipeline)
        .named(&spec.name);

    let mut report = PipelineReport {
        creation_ns: start.elapsed().as_nanos() as u64,
        thread: rayon::current_thread_index().unwrap_or(0),
        ..PipelineReport::default()
    };
    if let Some(executable) = Executable::of(gpu, &pipeline) {
        report.statistics = executable.statistics();
        report.isa = with_isa.then(|| executable.isa()).flatten();
    }
    Ok((
        Pipeline {
            raw: pipeline,
            layout,
        },
        report,
    ))
}
