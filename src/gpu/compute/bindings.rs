//! A program's buffers, and the descriptor sets that bind them.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;

use super::buffer::Buffer;
use crate::gpu::device::{Gpu, Owned};
use crate::gpu::error::{Doing, VkResult};
use crate::model::program::buffers::{BufferName, Buffers};
use crate::model::program::{Program, Step};

/// The most that is read back in one copy.
const READBACK_BYTES: u64 = 16 << 20;

type Set = (Owned<vk::DescriptorPool>, vk::DescriptorSet);

pub struct Bindings {
    pub specs: Buffers,
    pub readback: Buffer,
    /// One for each list of buffers that a dispatch has bound.
    sets: HashMap<Vec<BufferName>, Set>,
    buffers: Vec<Buffer>,
    offsets: Vec<(BufferName, u64)>,
    gpu: Arc<Gpu>,
}

impl Bindings {
    pub fn new(gpu: &Arc<Gpu>, specs: &Buffers) -> VkResult<Self> {
        let all = specs.specs().iter();
        let largest = all.clone().map(|spec| spec.bytes).max().unwrap_or(4);
        let buffers = all.map(|spec| Buffer::storage(gpu, &spec.name, spec.bytes));
        Ok(Self {
            buffers: buffers.collect::<VkResult<_>>()?,
            readback: Buffer::readback(gpu, largest.min(READBACK_BYTES))?,
            specs: specs.clone(),
            sets: HashMap::new(),
            offsets: Vec::new(),
            gpu: Arc::clone(gpu),
        })
    }

    /// Gives each dispatch a set, with the program's offsets. No submission may be using a set.
    pub fn prepare(&mut self, program: &Program) -> VkResult<()> {
        if self.offsets != program.offsets {
            self.offsets.clone_from(&program.offsets);
            for (names, (_, set)) in &self.sets {
                self.write(*set, names)?;
            }
        }
        for step in program.steps() {
            if let Step::Dispatch { bindings, .. } = step
                && !self.sets.contains_key(bindings)
            {
                let set = allocate_set(&self.gpu).doing("make a descriptor set")?;
                self.write(set.1, bindings)?;
                self.sets.insert(bindings.clone(), set);
            }
        }
        Ok(())
    }

    /// Spare slots get the same buffers again, since some tools read every descriptor.
    fn write(&self, set: vk::DescriptorSet, names: &[BufferName]) -> VkResult<()> {
        if names.len() > self.gpu.buffer_slots as usize {
            return Err(vk::Result::ERROR_TOO_MANY_OBJECTS).doing("bind so many buffers");
        }
        for (slot, name) in (0..self.gpu.buffer_slots).zip(names.iter().cycle()) {
            let (buffer, offset) = self.moved(name, 1)?;
            let rest = [vk::DescriptorBufferInfo::default()
                .buffer(buffer)
                .offset(offset)
                .range(self.specs.bytes_of(name) - offset)];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(slot)
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .buffer_info(&rest);
            // SAFETY: the layout has this binding, and the buffer lives as long as the set.
            unsafe { self.gpu.raw.update_descriptor_sets(&[write], &[]) };
        }
        Ok(())
    }

    pub fn set(&self, names: &[BufferName]) -> VkResult<vk::DescriptorSet> {
        let set = self.sets.get(names).map(|&(_, set)| set);
        set.ok_or(vk::Result::ERROR_UNKNOWN).doing("bind buffers")
    }

    pub fn sets(&self) -> impl Iterator<Item = vk::DescriptorSet> {
        self.sets.values().map(|&(_, set)| set)
    }

    /// A buffer and its offset, provided that it has this many bytes from there.
    pub fn moved(&self, name: &str, bytes: u64) -> VkResult<(vk::Buffer, u64)> {
        let moved = self.offsets.iter().find(|(moved, _)| moved == name);
        let offset = moved.map_or(0, |&(_, offset)| offset);
        Ok((self.buffer(name, offset + bytes)?, offset))
    }

    /// The buffer of this name, provided that it has this many bytes.
    pub fn buffer(&self, name: &str, bytes: u64) -> VkResult<vk::Buffer> {
        let buffer = self.specs.place_of(name).map(|place| &self.buffers[place]);
        let buffer = buffer.filter(|buffer| bytes <= buffer.size);
        buffer
            .map(|buffer| *buffer.raw)
            .ok_or(vk::Result::ERROR_UNKNOWN)
            .doing("reach outside a buffer")
    }
}

fn allocate_set(gpu: &Arc<Gpu>) -> Result<Set, vk::Result> {
    let sizes = [
        vk::DescriptorPoolSize {
            ty: vk::DescriptorType::STORAGE_BUFFER,
            descriptor_count: gpu.buffer_slots,
        },
        vk::DescriptorPoolSize {
            ty: vk::DescriptorType::STORAGE_IMAGE,
            descriptor_count: gpu.image_slots,
        },
    ];
    let layouts = [gpu.set_layout];
    // SAFETY: the device is alive, and the set is freed with its pool.
    unsafe {
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(1)
            .pool_sizes(&sizes);
        let pool = gpu.raw.create_descriptor_pool(&info, None)?;
        let pool = gpu.own(pool, ash::Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(*pool)
            .set_layouts(&layouts);
        let set = gpu.raw.allocate_descriptor_sets(&info)?[0];
        Ok((pool, set))
    }
}
