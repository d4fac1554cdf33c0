//! What a driver says about the code that it made of a pipeline.

use std::collections::BTreeMap;
use std::sync::Arc;

use ash::{khr, vk};

use crate::gpu::device::{Gpu, Owned};
use crate::gpu::names::text;

/// Drivers give their intermediate forms too. These are their words for the last one.
const ISA_NAMES: [&str; 3] = ["assembly", "disassembly", "isa"];

pub struct Executable<'a> {
    loader: khr::pipeline_executable_properties::Device,
    info: vk::PipelineExecutableInfoKHR<'a>,
}

impl<'a> Executable<'a> {
    /// None if the driver tells nothing.
    pub fn of(gpu: &Gpu, pipeline: &'a Owned<vk::Pipeline>) -> Option<Self> {
        if !gpu.adapter.statistics {
            return None;
        }
        let loader = khr::pipeline_executable_properties::Device::new(&gpu.instance.raw, &gpu.raw);
        let whole = vk::PipelineInfoKHR::default().pipeline(**pipeline);
        // SAFETY: the feature is enabled, and the pipeline is alive.
        let all = unsafe { loader.get_pipeline_executable_properties(&whole) }.ok()?;
        let info = vk::PipelineExecutableInfoKHR::default().pipeline(**pipeline);
        (!all.is_empty()).then_some(Self { loader, info })
    }

    pub fn statistics(&self) -> BTreeMap<String, u64> {
        use vk::PipelineExecutableStatisticFormatKHR as Format;
        let read = |statistic: &vk::PipelineExecutableStatisticKHR| {
            // SAFETY: the union is read as the format beside it says.
            let value = unsafe {
                match statistic.format {
                    Format::UINT64 => statistic.value.u64,
                    Format::INT64 => statistic.value.i64.try_into().ok()?,
                    _ => return None,
                }
            };
            Some((text(statistic.name_as_c_str()), value))
        };
        // SAFETY: with the feature enabled, every pipeline captures its statistics.
        let all = unsafe { self.loader.get_pipeline_executable_statistics(&self.info) };
        all.unwrap_or_default().iter().filter_map(read).collect()
    }

    /// The pipeline must have captured its internal representations.
    pub fn isa(&self) -> Option<Arc<str>> {
        // SAFETY: the pipeline has captured them. This call gives their names and sizes.
        let mut forms =
            unsafe { (self.loader).get_pipeline_executable_internal_representations(&self.info) }
                .ok()?;
        let isa = forms.iter().rposition(|form| {
            let name = text(form.name_as_c_str()).to_lowercase();
            form.is_text == vk::TRUE && name.split(' ').any(|word| ISA_NAMES.contains(&word))
        })?;
        let mut bytes = vec![0u8; forms[isa].data_size];
        forms[isa].p_data = bytes.as_mut_ptr().cast();
        let fill = (self.loader.fp()).get_pipeline_executable_internal_representations_khr;
        let (device, mut count) = (self.loader.device(), forms.len() as u32);
        // SAFETY: there are `count` forms, and the one with a pointer has room for its size.
        let filled = unsafe { fill(device, &self.info, &mut count, forms.as_mut_ptr()) };
        filled.result().ok()?;
        let isa = String::from_utf8_lossy(&bytes);
        let isa = isa.trim_end_matches('\0');
        (!isa.trim().is_empty()).then(|| isa.into())
    }
}
