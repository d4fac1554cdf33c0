//! The layouts of pipelines and their descriptor sets, which last as long as their device.

use std::collections::HashMap;

use ash::vk;

use super::error::{Doing, VkResult};
use crate::model::program::{Descriptor, Layout};

/// The most buffers that one of the program's own kernels can bind. Every device can bind four.
const BUFFER_SLOTS: u32 = 8;
/// Holds the swapchain's views.
pub const IMAGE_BINDING: u32 = BUFFER_SLOTS;
/// What every device offers.
const PUSH_CONSTANT_BYTES: u32 = 128;

#[derive(Clone, Default)]
pub struct Handles {
    pub set: vk::DescriptorSetLayout,
    pub pipeline: vk::PipelineLayout,
    /// For each binding from 0.
    pub buffers: Vec<vk::DescriptorType>,
    pub images: u32,
    pub constant_bytes: u32,
}

/// None stands for the one that the program's own kernels share, so that a bound set outlasts a change of pipeline.
pub struct Layouts {
    made: HashMap<Option<Layout>, Handles>,
    max_buffers: u32,
    images: u32,
}

impl Layouts {
    pub fn new(max_buffers: u32, images: u32) -> Self {
        Self {
            made: HashMap::new(),
            max_buffers,
            images,
        }
    }

    pub fn get(&mut self, device: &ash::Device, layout: &Option<Layout>) -> VkResult<Handles> {
        if let Some(known) = self.made.get(layout) {
            return Ok(known.clone());
        }
        let kind = |descriptor: &Descriptor| match descriptor {
            Descriptor::Storage => vk::DescriptorType::STORAGE_BUFFER,
            Descriptor::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        };
        let mut handles = match layout {
            Some(layout) => Handles {
                buffers: layout.bindings.iter().map(kind).collect(),
                constant_bytes: layout.constant_bytes,
                ..Handles::default()
            },
            None => Handles {
                buffers: vec![
                    kind(&Descriptor::Storage);
                    self.max_buffers.clamp(4, BUFFER_SLOTS) as usize
                ],
                images: self.images,
                constant_bytes: PUSH_CONSTANT_BYTES,
                ..Handles::default()
            },
        };
        create(device, &mut handles).inspect_err(|_| destroy(device, &handles))?;
        self.made.insert(layout.clone(), handles.clone());
        Ok(handles)
    }

    /// No pipeline or set that has one may be used afterwards.
    pub fn destroy(&mut self, device: &ash::Device) {
        self.made.drain().for_each(|(_, it)| destroy(device, &it));
    }
}

fn create(device: &ash::Device, handles: &mut Handles) -> VkResult<()> {
    let stage = vk::ShaderStageFlags::COMPUTE;
    let binding = |index, ty, count| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(index)
            .descriptor_type(ty)
            .descriptor_count(count)
            .stage_flags(stage)
    };
    let slots = (0..).zip(&handles.buffers);
    let mut bindings: Vec<_> = slots.map(|(slot, &ty)| binding(slot, ty, 1)).collect();
    if handles.images > 0 {
        let ty = vk::DescriptorType::STORAGE_IMAGE;
        bindings.push(binding(IMAGE_BINDING, ty, handles.images));
    }
    let constants = vk::PushConstantRange::default()
        .stage_flags(stage)
        .size(handles.constant_bytes);
    let constants = Vec::from_iter((constants.size > 0).then_some(constants));
    // SAFETY: the device is alive, and the caller destroys whichever of the two was made.
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        handles.set = device
            .create_descriptor_set_layout(&info, None)
            .doing("make the set layout")?;
        let sets = [handles.set];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&constants);
        handles.pipeline = device
            .create_pipeline_layout(&info, None)
            .doing("make the pipeline layout")?;
    }
    Ok(())
}

fn destroy(device: &ash::Device, handles: &Handles) {
    // SAFETY: nothing uses them any more, and a null handle is ignored.
    unsafe {
        device.destroy_pipeline_layout(handles.pipeline, None);
        device.destroy_descriptor_set_layout(handles.set, None);
    }
}
