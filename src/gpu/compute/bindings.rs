//! A program's buffers, and the descriptor sets that bind them.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;

use super::buffer::Buffer;
use super::pipeline::Pipelines;
use crate::gpu::device::{Gpu, Owned};
use crate::gpu::error::{Doing, VkResult};
use crate::gpu::layouts::Handles;
use crate::model::program::buffers::{BufferName, Buffers};
use crate::model::program::{Program, Step};

/// The most that is read back in one copy.
const READBACK_BYTES: u64 = 16 << 20;

struct Set {
    _pool: Owned<vk::DescriptorPool>,
    raw: vk::DescriptorSet,
    layout: Handles,
}

pub struct Bindings {
    pub specs: Buffers,
    pub readback: Buffer,
    /// One for each list of buffers that a dispatch has bound, and each layout.
    sets: HashMap<Vec<BufferName>, Vec<Set>>,
    buffers: Vec<Buffer>,
    offsets: Vec<(BufferName, u64)>,
    gpu: Arc<Gpu>,
}

impl Bindings {
    pub fn new(gpu: &Arc<Gpu>, specs: &Buffers) -> VkResult<Self> {
        let all = specs.specs().iter();
        let largest = all.clone().map(|spec| spec.bytes).max().unwrap_or(4);
        let buffers = all.map(|spec| Buffer::storage(gpu, spec));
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
    pub fn prepare(&mut self, program: &Program, pipelines: &Pipelines) -> VkResult<()> {
        if self.offsets != program.offsets {
            self.offsets.clone_from(&program.offsets);
            for (names, sets) in &self.sets {
                sets.iter().try_for_each(|set| self.write(set, names))?;
            }
        }
        for step in program.steps() {
            if let Step::Dispatch {
                pipeline, bindings, ..
            } = step
                && let Some(layout) = pipelines.get(pipeline).map(|it| &it.layout)
                && self.find(layout.set, bindings).is_none()
            {
                let set = allocate_set(&self.gpu, layout).doing("make a descriptor set")?;
                self.write(&set, bindings)?;
                self.sets.entry(bindings.clone()).or_default().push(set);
            }
        }
        Ok(())
    }

    /// Spare slots get the same buffers again, since some tools read every descriptor.
    fn write(&self, set: &Set, names: &[BufferName]) -> VkResult<()> {
        if names.len() > set.layout.buffers.len() {
            return Err(vk::Result::ERROR_TOO_MANY_OBJECTS).doing("bind so many buffers");
        }
        for ((slot, &ty), name) in (0..).zip(&set.layout.buffers).zip(names.iter().cycle()) {
            let (buffer, offset) = self.moved(name, 1)?;
            let rest = [vk::DescriptorBufferInfo::default()
                .buffer(buffer)
                .offset(offset)
                .range(self.specs.bytes_of(name) - offset)];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set.raw)
                .dst_binding(slot)
                .descriptor_type(ty)
                .buffer_info(&rest);
            // SAFETY: the layout has this binding, and the buffer lives as long as the set.
            unsafe { self.gpu.raw.update_descriptor_sets(&[write], &[]) };
        }
        Ok(())
    }

    fn find(&self, layout: vk::DescriptorSetLayout, names: &[BufferName]) -> Option<&Set> {
        self.sets
            .get(names)?
            .iter()
            .find(|set| set.layout.set == layout)
    }

    pub fn set(
        &self,
        layout: vk::DescriptorSetLayout,
        names: &[BufferName],
    ) -> VkResult<vk::DescriptorSet> {
        let set = self.find(layout, names).map(|set| set.raw);
        set.ok_or(vk::Result::ERROR_UNKNOWN).doing("bind buffers")
    }

    /// Those that have room for images.
    pub fn sets(&self) -> impl Iterator<Item = vk::DescriptorSet> {
        let all = self.sets.values().flatten();
        all.filter(|set| set.layout.images > 0).map(|set| set.raw)
    }

    pub fn address(&self, name: &str) -> VkResult<u64> {
        let address = self
            .specs
            .place_of(name)
            .and_then(|place| self.buffers[place].address);
        address
            .ok_or(vk::Result::ERROR_FEATURE_NOT_PRESENT)
            .doing("get a buffer's address")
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

fn allocate_set(gpu: &Arc<Gpu>, layout: &Handles) -> Result<Set, vk::Result> {
    let size = |ty, descriptor_count| vk::DescriptorPoolSize {
        ty,
        descriptor_count,
    };
    let mut sizes = Vec::from_iter(layout.buffers.iter().map(|&ty| size(ty, 1)));
    // A pool can't be empty.
    sizes.push(size(
        vk::DescriptorType::STORAGE_IMAGE,
        layout.images.max(1),
    ));
    let layouts = [layout.set];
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
        Ok(Set {
            raw: gpu.raw.allocate_descriptor_sets(&info)?[0],
            _pool: pool,
            layout: layout.clone(),
        })
    }
}
