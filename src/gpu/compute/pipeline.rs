//! Compute pipelines, and what the driver says about the code that it made.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use ash::{khr, vk};

use crate::gpu::device::{Gpu, Owned};
use crate::gpu::error::{Doing, VkResult};
use crate::gpu::names::text;
use crate::model::program::{PipelineReport, PipelineSpec};

pub fn create(
    gpu: &Arc<Gpu>,
    spec: &PipelineSpec,
) -> VkResult<(Owned<vk::Pipeline>, PipelineReport)> {
    let (start, doing) = (Instant::now(), "create the pipeline");
    let info = vk::ShaderModuleCreateInfo::default().code(&spec.words);
    // SAFETY: the module has passed spirv-val.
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
    let mut info = vk::ComputePipelineCreateInfo::default()
        .stage(stage)
        .layout(gpu.pipeline_layout);
    if gpu.adapter.statistics {
        info = info.flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR);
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
    if gpu.adapter.statistics {
        report.statistics = statistics(gpu, *pipeline);
    }
    Ok((pipeline, report))
}

fn statistics(gpu: &Gpu, pipeline: vk::Pipeline) -> BTreeMap<String, u64> {
    let loader = khr::pipeline_executable_properties::Device::new(&gpu.instance.raw, &gpu.raw);
    let whole = vk::PipelineInfoKHR::default().pipeline(pipeline);
    let first = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
    // SAFETY: the feature is enabled, the pipeline captured its statistics and has an
    // executable, and each union is read as the format beside it says.
    unsafe {
        if loader
            .get_pipeline_executable_properties(&whole)
            .unwrap_or_default()
            .is_empty()
        {
            return BTreeMap::new();
        }
        let read = |statistic: &vk::PipelineExecutableStatisticKHR| {
            let value = match statistic.format {
                vk::PipelineExecutableStatisticFormatKHR::UINT64 => statistic.value.u64,
                vk::PipelineExecutableStatisticFormatKHR::INT64 => {
                    statistic.value.i64.try_into().ok()?
                }
                _ => return None,
            };
            Some((text(statistic.name_as_c_str()), value))
        };
        loader
            .get_pipeline_executable_statistics(&first)
            .unwrap_or_default()
            .iter()
            .filter_map(read)
            .collect()
    }
}
