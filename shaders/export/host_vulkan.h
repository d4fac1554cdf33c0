{# What the host of a scan and that of a sort share. #}
// Also for a {{noun}} that is all zeros, as a failed {{name}}_create leaves it.
static inline void {{name}}_destroy({{name}}_{{noun}}* {{noun}}) {
    if (!{{noun}}->device) return;
    for (int i = 0; i < 2; ++i) vkDestroyPipeline({{noun}}->device, {{noun}}->pipelines[i], NULL);
    vkDestroyPipelineLayout({{noun}}->device, {{noun}}->layout, NULL);
    vkDestroyDescriptorPool({{noun}}->device, {{noun}}->pool, NULL);
    vkDestroyDescriptorSetLayout({{noun}}->device, {{noun}}->set_layout, NULL);
    memset({{noun}}, 0, sizeof *{{noun}});
}

// Zeroes a Vulkan structure, and sets its type.
#define SGB_CLEAR_{{name}}(structure, type) \
    (memset(&(structure), 0, sizeof(structure)), (structure).sType = VK_STRUCTURE_TYPE_##type)

// `buffers` has those of each set in turn.
static inline VkResult sgb_{{name}}_create_sets({{name}}_{{noun}}* {{noun}}, const VkDescriptorBufferInfo* buffers) {
    enum { count = sgb_{{name}}_bindings, sets = sizeof {{noun}}->sets / sizeof *{{noun}}->sets };
    VkDescriptorSetLayoutBinding bindings[count];
    memset(bindings, 0, sizeof bindings);
    for (uint32_t i = 0; i < count; ++i) {
        bindings[i].binding = i;
        bindings[i].descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        bindings[i].descriptorCount = 1;
        bindings[i].stageFlags = VK_SHADER_STAGE_COMPUTE_BIT;
    }
    VkDescriptorSetLayoutCreateInfo layout;
    SGB_CLEAR_{{name}}(layout, DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
    layout.bindingCount = count;
    layout.pBindings = bindings;
    VkResult result = vkCreateDescriptorSetLayout({{noun}}->device, &layout, NULL, &{{noun}}->set_layout);
    if (result != VK_SUCCESS) return result;

    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count * sets};
    VkDescriptorPoolCreateInfo pool;
    SGB_CLEAR_{{name}}(pool, DESCRIPTOR_POOL_CREATE_INFO);
    pool.maxSets = sets;
    pool.poolSizeCount = 1;
    pool.pPoolSizes = &size;
    result = vkCreateDescriptorPool({{noun}}->device, &pool, NULL, &{{noun}}->pool);
    if (result != VK_SUCCESS) return result;

    VkDescriptorSetAllocateInfo set;
    SGB_CLEAR_{{name}}(set, DESCRIPTOR_SET_ALLOCATE_INFO);
    set.descriptorPool = {{noun}}->pool;
    set.descriptorSetCount = 1;
    set.pSetLayouts = &{{noun}}->set_layout;
    for (uint32_t i = 0; i < sets; ++i) {
        result = vkAllocateDescriptorSets({{noun}}->device, &set, &{{noun}}->sets[i]);
        if (result != VK_SUCCESS) return result;
    }

    for (uint32_t i = 0; i < count * sets; ++i) {
        VkWriteDescriptorSet write;
        SGB_CLEAR_{{name}}(write, WRITE_DESCRIPTOR_SET);
        write.dstSet = {{noun}}->sets[i / count];
        write.dstBinding = i % count;
        write.descriptorCount = 1;
        write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        write.pBufferInfo = &buffers[i];
        vkUpdateDescriptorSets({{noun}}->device, 1, &write, 0, NULL);
    }
    return VK_SUCCESS;
}

static inline VkResult sgb_{{name}}_create_pipelines(const {{name}}_create_info* info, {{name}}_{{noun}}* {{noun}}) {
    VkPhysicalDeviceSubgroupSizeControlPropertiesEXT sizes;
    VkPhysicalDeviceSubgroupProperties subgroups;
    VkPhysicalDeviceProperties2 properties;
    SGB_CLEAR_{{name}}(sizes, PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT);
    SGB_CLEAR_{{name}}(subgroups, PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    SGB_CLEAR_{{name}}(properties, PHYSICAL_DEVICE_PROPERTIES_2);
    subgroups.pNext = info->has_size_control ? &sizes : NULL;
    properties.pNext = &subgroups;
    vkGetPhysicalDeviceProperties2(info->physical_device, &properties);
    const VkPhysicalDeviceLimits* limits = &properties.properties.limits;
    const VkSubgroupFeatureFlags operations =
{% for operation in operations %}
        VK_SUBGROUP_FEATURE_{{operation}}_BIT{{ ";" if loop.last else " |" }}
{% endfor %}
    if ((subgroups.supportedOperations & operations) != operations || subgroups.subgroupSize < 4 ||
        limits->maxComputeSharedMemorySize < {{shared_bytes}} || limits->maxComputeWorkGroupSize[0] < {{name}}_WORKGROUP_SIZE ||
        limits->maxComputeWorkGroupInvocations < {{name}}_WORKGROUP_SIZE ||
        limits->maxPerStageDescriptorStorageBuffers < sgb_{{name}}_bindings ||
        limits->maxStorageBufferRange < {{name}}_input_bytes(info->capacity) ||
        limits->maxStorageBufferRange < {{name}}_state_bytes(info->capacity)) {
        return VK_ERROR_FEATURE_NOT_PRESENT;
    }

    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sgb_{{name}}_constants * sizeof(uint32_t)};
    VkPipelineLayoutCreateInfo layout;
    SGB_CLEAR_{{name}}(layout, PIPELINE_LAYOUT_CREATE_INFO);
    layout.setLayoutCount = 1;
    layout.pSetLayouts = &{{noun}}->set_layout;
    layout.pushConstantRangeCount = 1;
    layout.pPushConstantRanges = &constants;
    VkResult result = vkCreatePipelineLayout({{noun}}->device, &layout, NULL, &{{noun}}->layout);
    if (result != VK_SUCCESS) return result;

    VkComputePipelineCreateInfo pipeline;
    SGB_CLEAR_{{name}}(pipeline, COMPUTE_PIPELINE_CREATE_INFO);
    SGB_CLEAR_{{name}}(pipeline.stage, PIPELINE_SHADER_STAGE_CREATE_INFO);
    pipeline.layout = {{noun}}->layout;
    pipeline.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    pipeline.stage.pName = "main";
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT required;
    SGB_CLEAR_{{name}}(required, PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT);
    required.requiredSubgroupSize = {{name}}_SUBGROUP_SIZE;
    if ((sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) &&
        sizes.minSubgroupSize <= {{name}}_SUBGROUP_SIZE && sizes.maxSubgroupSize >= {{name}}_SUBGROUP_SIZE &&
        sizes.maxComputeWorkgroupSubgroups >= {{name}}_WORKGROUP_SIZE / {{name}}_SUBGROUP_SIZE) {
        pipeline.stage.pNext = &required;
    }
    if (pipeline.stage.pNext || (info->has_size_control && {{name}}_WORKGROUP_SIZE % subgroups.subgroupSize == 0)) {
        pipeline.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
    }

    VkShaderModuleCreateInfo shader;
    SGB_CLEAR_{{name}}(shader, SHADER_MODULE_CREATE_INFO);
    shader.codeSize = info->code_bytes;
    shader.pCode = info->code ? info->code : {{name}}_spirv(&shader.codeSize);
    result = vkCreateShaderModule({{noun}}->device, &shader, NULL, &pipeline.stage.module);
    if (result != VK_SUCCESS) return result;
    for (VkBool32 reads_count = 0; reads_count < 2 && result == VK_SUCCESS; ++reads_count) {
        const VkSpecializationMapEntry entry = {0, 0, sizeof reads_count};
        const VkSpecializationInfo specialization = {1, &entry, sizeof reads_count, &reads_count};
        pipeline.stage.pSpecializationInfo = &specialization;
        result = vkCreateComputePipelines({{noun}}->device, VK_NULL_HANDLE, 1, &pipeline, NULL,
                                          &{{noun}}->pipelines[reads_count]);
    }
    vkDestroyShaderModule({{noun}}->device, pipeline.stage.module, NULL);
    return result;
}

static inline int sgb_{{name}}_holds(VkDescriptorBufferInfo range, VkDeviceSize bytes) {
    return range.buffer && range.range >= bytes;
}

// Whether the SPIR-V that was given reads any counts, and has no binding that gets no buffer. After five words, each
// instruction starts with its length and its opcode; 71 is OpDecorate, 33 is Binding and 34 is DescriptorSet.
static inline int sgb_{{name}}_code_fits(const {{name}}_create_info* info, uint32_t counts_binding) {
    const size_t words = info->code_bytes / sizeof(uint32_t);
    const uint32_t bound = sgb_{{name}}_example_bindings | (info->own.buffer ? 1u << 6 : 0u);
    int reads_counts = 0;
    for (size_t at = 5; at + 3 < words && info->code[at] >> 16; at += info->code[at] >> 16) {
        if (info->code[at] != (4u << 16 | 71u)) continue;
        const uint32_t decoration = info->code[at + 2], number = info->code[at + 3];
        if (decoration == 34u && number != 0) return 0;
        if (decoration == 33u && (number > 6 || !(bound >> number & 1u))) return 0;
        if (decoration == 33u && number == counts_binding) reads_counts = 1;
    }
    return reads_counts || !info->counts.buffer;
}

// A range, and how much of it is used.
typedef struct sgb_{{name}}_use {
    VkDescriptorBufferInfo given;
    VkDeviceSize bytes;
} sgb_{{name}}_use;

// Whether each range is long enough, and what is used of it overlaps no other. One with no bytes used needn't be there.
static inline int sgb_{{name}}_are_apart(const sgb_{{name}}_use* used, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        if (used[i].bytes && !sgb_{{name}}_holds(used[i].given, used[i].bytes)) return 0;
        for (size_t j = 0; j < i; ++j) {
            const VkDescriptorBufferInfo a = used[i].given, b = used[j].given;
            if (!used[i].bytes || !used[j].bytes || a.buffer != b.buffer) continue;
            if (a.offset < b.offset + used[j].bytes && b.offset < a.offset + used[i].bytes) return 0;
        }
    }
    return 1;
}

static inline void sgb_{{name}}_barrier(VkCommandBuffer commands, VkPipelineStageFlags stage, VkAccessFlags writes) {
    VkMemoryBarrier barrier;
    SGB_CLEAR_{{name}}(barrier, MEMORY_BARRIER);
    barrier.srcAccessMask = writes;
    barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
    vkCmdPipelineBarrier(commands, stage, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}
