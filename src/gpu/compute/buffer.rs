//! Buffers, each with memory of its own.  A program needs only a few.

use std::sync::Arc;

use ash::vk::{self, MemoryPropertyFlags as Memory};

use crate::gpu::device::{Gpu, Owned};
use crate::gpu::error::{Doing, VkResult};
use crate::model::program::buffers::BufferSpec;

pub struct Buffer {
    pub raw: Owned<vk::Buffer>,
    memory: Owned<vk::DeviceMemory>,
    gpu: Arc<Gpu>,
    pub size: u64,
    pub address: Option<u64>,
}

impl Buffer {
    pub fn storage(gpu: &Arc<Gpu>, spec: &BufferSpec) -> VkResult<Self> {
        use vk::BufferUsageFlags as Usage;
        let mut usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        if spec.is_users {
            usage |= Usage::UNIFORM_BUFFER;
        }
        if spec.is_users && gpu.addresses.is_some() {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        Self::new(
            gpu,
            &spec.name,
            spec.bytes,
            usage,
            [Memory::DEVICE_LOCAL, Memory::empty()],
        )
    }

    pub fn readback(gpu: &Arc<Gpu>, size: u64) -> VkResult<Self> {
        let visible = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        Self::new(
            gpu,
            "readback",
            size,
            vk::BufferUsageFlags::TRANSFER_DST,
            [visible | Memory::HOST_CACHED, visible],
        )
    }

    /// `kinds` is the memory that is best, then the memory that will do.
    fn new(
        gpu: &Arc<Gpu>,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        kinds: [Memory; 2],
    ) -> VkResult<Self> {
        let doing = format!(
            "allocate {} MiB for the {name} buffer",
            size.div_ceil(1 << 20)
        );
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the device is alive, and each new handle gets its owner at once.
        unsafe {
            let raw = gpu
                .own(
                    gpu.raw.create_buffer(&info, None).doing(&doing)?,
                    ash::Device::destroy_buffer,
                )
                .named(name);
            let needs = gpu.raw.get_buffer_memory_requirements(*raw);
            let offered = gpu
                .instance
                .raw
                .get_physical_device_memory_properties(gpu.adapter.raw);
            let find = |kind| {
                let mut types = (0..).zip(offered.memory_types_as_slice());
                types.find(|(index, ty)| {
                    needs.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(kind)
                })
            };
            let (index, _) = kinds
                .into_iter()
                .find_map(find)
                .ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)
                .doing(&doing)?;
            let mut info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(index);
            let addresses = (gpu.addresses.as_ref())
                .filter(|_| usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS));
            let mut flags = vk::MemoryAllocateFlagsInfo::default()
                .flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            if addresses.is_some() {
                info = info.push_next(&mut flags);
            }
            let memory = gpu.own(
                gpu.raw.allocate_memory(&info, None).doing(&doing)?,
                ash::Device::free_memory,
            );
            gpu.raw.bind_buffer_memory(*raw, *memory, 0).doing(&doing)?;
            let info = vk::BufferDeviceAddressInfo::default().buffer(*raw);
            Ok(Self {
                address: addresses.map(|it| it.get_buffer_device_address(&info)),
                raw,
                memory,
                gpu: Arc::clone(gpu),
                size,
            })
        }
    }

    /// Hands `sink` the start of a readback buffer.
    pub fn read(&mut self, length: u64, sink: impl FnOnce(&[u8])) -> VkResult<()> {
        let length = length.min(self.size);
        // SAFETY: the memory is host-visible and coherent, the range is inside it, and the
        // copy that wrote it has been waited for.
        unsafe {
            let start = self
                .gpu
                .raw
                .map_memory(*self.memory, 0, length, vk::MemoryMapFlags::empty())
                .doing("map the readback buffer")?;
            sink(std::slice::from_raw_parts(start.cast(), length as usize));
            self.gpu.raw.unmap_memory(*self.memory);
        }
        Ok(())
    }
}
