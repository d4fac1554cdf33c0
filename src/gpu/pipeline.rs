//! Compute pipelines, and what the driver says about the code that it made.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use ash::{khr, vk};

use super::device::{Gpu, Owned};
use super::{Doing, VulkanError, text};

pub struct Pipeline {
    pub(super) raw: Owned<vk::Pipeline>,
    pub name: String,
    pub creation_ms: f64,
    /// Such as the register count, under the driver's own names.
    pub statistics: BTreeMap<String, u64>,
}

/// What a pipeline asks of its subgroups.
#[derive(Clone, Copy, Default)]
pub struct Subgroups {
    pub size: Option<u32>,
    pub workgroup: u32,
}

impl Pipeline {
    /// `module` must be valid SPIR-V for the device's features and its one pipeline layout.
    pub fn new(
        gpu: &Arc<Gpu>,
        name: &str,
        module: &[u32],
        subgroups: Subgroups,
    ) -> Result<Self, VulkanError> {
        let _span = tracing::info_span!("pipeline creation", case = name).entered();
        let (start, doing) = (Instant::now(), "create the pipeline");
        // SAFETY: the module has passed spirv-val.
        let shader = unsafe {
            gpu.raw
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(module), None)
        };
        let shader = gpu
            .own(shader.doing(doing)?, ash::Device::destroy_shader_module)
            .named(name);

        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(*shader)
            .name(c"main");
        let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        if let Some(size) = subgroups.size {
            required.required_subgroup_size = size;
            stage = stage.push_next(&mut required);
        }
        let default = gpu
            .adapter
            .limits
            .widths
            .iter()
            .find(|width| width.default)
            .map(|width| width.reported);
        let whole = subgroups
            .size
            .or(default)
            .is_some_and(|size| subgroups.workgroup.is_multiple_of(size));
        if gpu.adapter.full_subgroups && whole {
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
        let raw = gpu
            .own(
                made.map_err(|(_, code)| code).doing(doing)?[0],
                ash::Device::destroy_pipeline,
            )
            .named(name);
        let creation_ms = start.elapsed().as_secs_f64() * 1e3;
        let statistics = if gpu.adapter.statistics {
            statistics(gpu, *raw)
        } else {
            BTreeMap::new()
        };
        Ok(Self {
            raw,
            name: name.to_owned(),
            creation_ms,
            statistics,
        })
    }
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
