//! The SPIR-V extensions that a kernel may use, and what each takes of a Vulkan device.

use std::ffi::CStr;

use rspirv::spirv::Capability;

/// In the structure of any of them.
pub const MAX_FEATURES: usize = 12;

pub struct Extension {
    /// Or words for what is in core SPIR-V, and yet has to be enabled.
    pub spirv: &'static str,
    pub vulkan: &'static CStr,
    /// The minor version of Vulkan from which it needs no enabling.
    pub in_core_since: Option<u32>,
    /// The `sType` of its features, if it has any.
    pub features: Option<i32>,
    /// How many of those a device must have, from the first.
    pub needed_features: usize,
    /// How many are enabled, as far as the device has them.
    pub wanted_features: usize,
    /// Those that come with it.
    pub capabilities: &'static [Capability],
}

impl Extension {
    const fn new(spirv: &'static str, vulkan: &'static CStr) -> Self {
        Self {
            spirv,
            vulkan,
            in_core_since: None,
            features: None,
            needed_features: 1,
            wanted_features: MAX_FEATURES,
            capabilities: &[],
        }
    }

    const fn core(mut self, minor: u32) -> Self {
        self.in_core_since = Some(minor);
        self
    }

    const fn features(mut self, structure_type: i32) -> Self {
        self.features = Some(structure_type);
        self
    }

    const fn needing(mut self, features: usize) -> Self {
        self.needed_features = features;
        self
    }

    const fn wanting(mut self, features: usize) -> Self {
        self.wanted_features = features;
        self
    }

    const fn gives(mut self, capabilities: &'static [Capability]) -> Self {
        self.capabilities = capabilities;
        self
    }

    pub fn named(spirv: &str) -> Option<&'static Self> {
        EXTENSIONS.iter().find(|known| known.spirv == spirv)
    }
}

pub const ZEROED_SHARED_MEMORY: &str = "shared memory that starts as zeros";
pub const STORAGE_OF_16_BITS: &str = "16-bit numbers in buffers";
pub const SCALAR_LAYOUT: &str = "the scalar layout of blocks";
pub const PARTITION: &str = "SPV_NV_shader_subgroup_partitioned";

/// From "Vulkan Environment for SPIR-V", in the Vulkan specification.
pub const EXTENSIONS: &[Extension] = &[
    Extension::new("64-bit atomics", c"VK_KHR_shader_atomic_int64")
        .features(1000180000)
        .needing(2)
        .gives(&[Capability::Int64Atomics]),
    Extension::new(
        ZEROED_SHARED_MEMORY,
        c"VK_KHR_zero_initialize_workgroup_memory",
    )
    .features(1000325000),
    Extension::new("variable pointers", c"VK_KHR_variable_pointers")
        .features(1000120000)
        .needing(2)
        .gives(&[
            Capability::VariablePointers,
            Capability::VariablePointersStorageBuffer,
        ]),
    Extension::new(STORAGE_OF_16_BITS, c"VK_KHR_16bit_storage")
        .features(1000083000)
        .needing(2)
        .gives(&[
            Capability::StorageBuffer16BitAccess,
            Capability::UniformAndStorageBuffer16BitAccess,
        ]),
    Extension::new(SCALAR_LAYOUT, c"VK_EXT_scalar_block_layout").features(1000221000),
    Extension::new("SPV_AMD_gcn_shader", c"VK_AMD_gcn_shader"),
    Extension::new(
        "SPV_AMD_gpu_shader_half_float",
        c"VK_AMD_gpu_shader_half_float",
    ),
    Extension::new("SPV_AMD_gpu_shader_int16", c"VK_AMD_gpu_shader_int16"),
    Extension::new("SPV_AMD_shader_ballot", c"VK_AMD_shader_ballot").gives(&[Capability::Groups]),
    Extension::new(
        "SPV_AMD_shader_trinary_minmax",
        c"VK_AMD_shader_trinary_minmax",
    ),
    Extension::new(
        "SPV_EXT_physical_storage_buffer",
        c"VK_KHR_buffer_device_address",
    )
    .features(1000257000)
    .wanting(1),
    Extension::new(
        "SPV_EXT_shader_atomic_float_add",
        c"VK_EXT_shader_atomic_float",
    )
    .features(1000260000)
    .needing(2)
    .gives(&[Capability::AtomicFloat32AddEXT]),
    Extension::new("SPV_GOOGLE_decorate_string", c"VK_GOOGLE_decorate_string"),
    Extension::new(
        "SPV_GOOGLE_hlsl_functionality1",
        c"VK_GOOGLE_hlsl_functionality1",
    ),
    Extension::new("SPV_GOOGLE_user_type", c"VK_GOOGLE_user_type"),
    Extension::new("SPV_KHR_16bit_storage", c"VK_KHR_16bit_storage").core(1),
    Extension::new("SPV_KHR_8bit_storage", c"VK_KHR_8bit_storage")
        .features(1000177000)
        .needing(2)
        .gives(&[
            Capability::StorageBuffer8BitAccess,
            Capability::UniformAndStorageBuffer8BitAccess,
        ]),
    Extension::new("SPV_KHR_expect_assume", c"VK_KHR_shader_expect_assume")
        .features(1000544000)
        .gives(&[Capability::ExpectAssumeKHR]),
    Extension::new("SPV_KHR_float_controls", c"VK_KHR_shader_float_controls").core(2),
    Extension::new(
        "SPV_KHR_integer_dot_product",
        c"VK_KHR_shader_integer_dot_product",
    )
    .features(1000280000)
    .gives(&[
        Capability::DotProduct,
        Capability::DotProductInputAll,
        Capability::DotProductInput4x8Bit,
        Capability::DotProductInput4x8BitPacked,
    ]),
    Extension::new(
        "SPV_KHR_maximal_reconvergence",
        c"VK_KHR_shader_maximal_reconvergence",
    )
    .features(1000434000),
    Extension::new(
        "SPV_KHR_non_semantic_info",
        c"VK_KHR_shader_non_semantic_info",
    )
    .core(3),
    // Its other features are for capture tools and groups of devices.
    Extension::new(
        "SPV_KHR_physical_storage_buffer",
        c"VK_KHR_buffer_device_address",
    )
    .features(1000257000)
    .wanting(1)
    .gives(&[Capability::PhysicalStorageBufferAddresses]),
    Extension::new(
        "SPV_KHR_relaxed_extended_instruction",
        c"VK_KHR_shader_relaxed_extended_instruction",
    )
    .features(1000558000),
    Extension::new("SPV_KHR_shader_ballot", c"VK_EXT_shader_subgroup_ballot")
        .gives(&[Capability::SubgroupBallotKHR]),
    Extension::new(
        "SPV_KHR_storage_buffer_storage_class",
        c"VK_KHR_storage_buffer_storage_class",
    )
    .core(1),
    Extension::new("SPV_KHR_subgroup_rotate", c"VK_KHR_shader_subgroup_rotate")
        .features(1000416000)
        .gives(&[Capability::GroupNonUniformRotateKHR]),
    Extension::new(
        "SPV_KHR_subgroup_uniform_control_flow",
        c"VK_KHR_shader_subgroup_uniform_control_flow",
    )
    .features(1000323000),
    Extension::new("SPV_KHR_subgroup_vote", c"VK_EXT_shader_subgroup_vote")
        .gives(&[Capability::SubgroupVoteKHR]),
    Extension::new("SPV_KHR_variable_pointers", c"VK_KHR_variable_pointers").core(1),
    // With the first feature alone, no shader at all could have an atomic at device scope.
    Extension::new("SPV_KHR_vulkan_memory_model", c"VK_KHR_vulkan_memory_model")
        .features(1000211000)
        .needing(2)
        .gives(&[
            Capability::VulkanMemoryModel,
            Capability::VulkanMemoryModelDeviceScope,
        ]),
    Extension::new(PARTITION, c"VK_NV_shader_subgroup_partitioned")
        .gives(&[Capability::GroupNonUniformPartitionedEXT]),
];
