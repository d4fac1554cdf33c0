//! A program's buffers, and the descriptor set that binds them.

use std::sync::Arc;

use ash::vk;

use super::buffer::Buffer;
use crate::gpu::device::{BUFFER_SLOTS, Gpu, Owned};
use crate::gpu::error::{Doing, VkResult};
use crate::model::program::{BufferSpec, Slot};

/// The most that is read back in one copy.
const READBACK_BYTES: u64 = 16 << 20;

pub struct Bindings {
    pub specs: Vec<BufferSpec>,
    pub set: vk::DescriptorSet,
    pub readback: Buffer,
    _pool: Owned<vk::DescriptorPool>,
    buffers: Vec<Buffer>,
    offsets: Option<Vec<u64>>,
    gpu: Arc<Gpu>,
}

impl Bindings {
    pub fn new(gpu: &Arc<Gpu>, specs: &[BufferSpec]) -> VkResult<Self> {
        if specs.len() > BUFFER_SLOTS as usize {
            return Err(vk::Result::ERROR_TOO_MANY_OBJECTS).doing("bind so many buffers");
        }
        let buffers = specs
            .iter()
            .map(|spec| Buffer::storage(gpu, &spec.name, spec.bytes))
            .collect::<VkResult<Vec<_>>>()?;
        let (pool, set) = allocate_set(gpu).doing("make the descriptor set")?;
        let largest = specs.iter().map(|spec| spec.bytes).max().unwrap_or(4);
        let mut bindings = Self {
            gpu: Arc::clone(gpu),
            offsets: None,
            specs: specs.to_vec(),
            set,
            readback: Buffer::readback(gpu, largest.min(READBACK_BYTES))?,
            _pool: pool,
            buffers,
        };
        bindings.start_at(&[])?;
        Ok(bindings)
    }

    /// Binds each buffer from its offset on. No submission may be using the set.
    pub fn start_at(&mut self, offsets: &[u64]) -> VkResult<()> {
        if self.offsets.as_deref() == Some(offsets) {
            return Ok(());
        }
        for (slot, buffer) in self.buffers.iter().enumerate() {
            let offset = offsets.get(slot).copied().unwrap_or(0);
            let rest = [vk::DescriptorBufferInfo::default()
                .buffer(self.buffer(slot, offset + 1)?)
                .offset(offset)
                .range(buffer.size - offset)];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(self.set)
                .dst_binding(slot as u32)
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .buffer_info(&rest);
            // SAFETY: the layout has this binding, and the buffer lives as long as the set.
            unsafe { self.gpu.raw.update_descriptor_sets(&[write], &[]) };
        }
        self.offsets = Some(offsets.to_vec());
        Ok(())
    }

    /// The buffer in a slot, provided that it has this many bytes.
    pub fn buffer(&self, slot: Slot, bytes: u64) -> VkResult<vk::Buffer> {
        let buffer = self.buffers.get(slot).filter(|buffer| bytes <= buffer.size);
        buffer
            .map(|buffer| *buffer.raw)
            .ok_or(vk::Result::ERROR_UNKNOWN)
            .doing("reach outside a buffer")
    }
}

fn allocate_set(
    gpu: &Arc<Gpu>,
) -> Result<(Owned<vk::DescriptorPool>, vk::DescriptorSet), vk::Result> {
    let sizes = [
        vk::DescriptorPoolSize {
            ty: vk::DescriptorType::STORAGE_BUFFER,
            descriptor_count: BUFFER_SLOTS,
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
