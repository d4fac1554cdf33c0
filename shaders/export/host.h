// Runs {{example}} on Vulkan 1.1 or later. It is C99 and C++, and holds the shader's SPIR-V.
// {{name}}_test.c is a whole program around it.
//
//   1. Make storage buffers of the sizes that the {{name}}_*_bytes functions give.
//   2. {{name}}_create, and once {{name}}_record_reset.
//   3. {{name}}_record or {{name}}_record_counted, as often as you like. The commands may be submitted again and again.
//   4. {{name}}_destroy, when the device has finished with them.
//
// The scan runs in the compute shader stage. Put a barrier between it and whatever writes its input or its count, or
// reads its results. One {{name}}_scan is for one queue, and puts its own barrier between its scans. It binds its own
// pipeline, descriptor set and push constants.
{% if int64 %}
//
// The device must have shaderInt64 enabled{% if extended_types %}, and shaderSubgroupExtendedTypes{% endif %}.
{% endif %}
//
{{credit}}#ifndef SGB_HOST_{{name}}
#define SGB_HOST_{{name}}

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define {{name}}_TILE_SIZE {{tile_size}}
#define {{name}}_WORKGROUP_SIZE {{workgroup}}
#define {{name}}_SUBGROUP_SIZE {{subgroup}}
{% if algorithm == "direct" %}
// A dispatch holds 65,535 workgroups. Past a few thousand tiles, a pipelined scan is far faster.
#define {{name}}_MAX_CAPACITY {{ [65535 * tile_size, 2147483647] | min }}u
{% else %}
#define {{name}}_GROUPS {{groups}}
#define {{name}}_MAX_CAPACITY 2147483647u
{% endif %}

typedef struct {{name}}_create_info {
    VkPhysicalDevice physical_device;
    VkDevice device;
    // Whether the device has subgroupSizeControl and computeFullSubgroups enabled. The scan is right without them, and
    // with them it gets the width that it is fastest at.
    VkBool32 has_size_control;
    // The most elements in a scan.
    uint32_t capacity;
    // Each range starts on a multiple of 16 bytes, and of minStorageBufferOffsetAlignment.
{% if in_place %}
    VkDescriptorBufferInfo output;  // the input too
{% else %}
    VkDescriptorBufferInfo input;
    VkDescriptorBufferInfo output;  // apart from the input
{% endif %}
    VkDescriptorBufferInfo state;   // for this scan alone, and with TRANSFER_DST usage
{% if op == "compact" %}
    VkDescriptorBufferInfo kept;    // one uint32_t: how many elements were kept
{% endif %}
    VkDescriptorBufferInfo counts;  // for {{name}}_record_counted; otherwise leave it zero
    // Optional: SPIR-V of your own edit of {{example}}, compiled with {{name}}_COUNT_FROM_BUFFER defined.
    const uint32_t* code;
    size_t code_bytes;
} {{name}}_create_info;

typedef struct {{name}}_scan {
    VkDevice device;
    uint32_t capacity;
    VkDescriptorBufferInfo state;
    VkDescriptorBufferInfo counts;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipelines[2];  // for a pushed count, and for one from a buffer
} {{name}}_scan;

static inline const uint32_t* {{name}}_spirv(size_t* bytes);

static inline uint32_t {{name}}_tiles(uint32_t count) {
    return (uint32_t)(((uint64_t)count + {{name}}_TILE_SIZE - 1) / {{name}}_TILE_SIZE);
}

// No buffer can be empty.
static inline VkDeviceSize {{name}}_input_bytes(uint32_t capacity) {
    return (VkDeviceSize){{element_bytes}} * (capacity ? capacity : 1);
}
static inline VkDeviceSize {{name}}_output_bytes(uint32_t capacity) {
    return (VkDeviceSize){{output_bytes}} * (capacity ? capacity : 1);
}
static inline VkDeviceSize {{name}}_state_bytes(uint32_t capacity) {
{% if state.each == 0 %}
    (void)capacity;
    return {{state.fixed}};
{% elif state.tiles == 1 %}
    return {{state.fixed}} + (VkDeviceSize){{state.each}} * {{name}}_tiles(capacity);
{% else %}
    return {{state.fixed}} + (VkDeviceSize){{state.each}} * (({{name}}_tiles(capacity) + {{state.tiles - 1}}) / {{state.tiles}});
{% endif %}
}

// Also for a scan that is all zeros, as a failed {{name}}_create leaves it.
static inline void {{name}}_destroy({{name}}_scan* scan) {
    if (!scan->device) return;
    for (int i = 0; i < 2; ++i) vkDestroyPipeline(scan->device, scan->pipelines[i], NULL);
    vkDestroyPipelineLayout(scan->device, scan->layout, NULL);
    vkDestroyDescriptorPool(scan->device, scan->pool, NULL);
    vkDestroyDescriptorSetLayout(scan->device, scan->set_layout, NULL);
    memset(scan, 0, sizeof *scan);
}

// Zeroes a Vulkan structure, and sets its type.
#define SGB_CLEAR_{{name}}(structure, type) \
    (memset(&(structure), 0, sizeof(structure)), (structure).sType = VK_STRUCTURE_TYPE_##type)

static inline VkResult sgb_{{name}}_create_set(const {{name}}_create_info* info, {{name}}_scan* scan) {
    enum { count = 5 };
    // A binding that is never read gets the state.
    const VkDescriptorBufferInfo buffers[count] = {
        info->{{ "output" if in_place else "input" }}, info->output, info->state, info->{{ "kept" if op == "compact" else "state" }},
        info->counts.buffer ? info->counts : info->state};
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
    VkResult result = vkCreateDescriptorSetLayout(scan->device, &layout, NULL, &scan->set_layout);
    if (result != VK_SUCCESS) return result;

    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count};
    VkDescriptorPoolCreateInfo pool;
    SGB_CLEAR_{{name}}(pool, DESCRIPTOR_POOL_CREATE_INFO);
    pool.maxSets = 1;
    pool.poolSizeCount = 1;
    pool.pPoolSizes = &size;
    result = vkCreateDescriptorPool(scan->device, &pool, NULL, &scan->pool);
    if (result != VK_SUCCESS) return result;

    VkDescriptorSetAllocateInfo set;
    SGB_CLEAR_{{name}}(set, DESCRIPTOR_SET_ALLOCATE_INFO);
    set.descriptorPool = scan->pool;
    set.descriptorSetCount = 1;
    set.pSetLayouts = &scan->set_layout;
    result = vkAllocateDescriptorSets(scan->device, &set, &scan->set);
    if (result != VK_SUCCESS) return result;

    for (uint32_t i = 0; i < count; ++i) {
        VkWriteDescriptorSet write;
        SGB_CLEAR_{{name}}(write, WRITE_DESCRIPTOR_SET);
        write.dstSet = scan->set;
        write.dstBinding = i;
        write.descriptorCount = 1;
        write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        write.pBufferInfo = &buffers[i];
        vkUpdateDescriptorSets(scan->device, 1, &write, 0, NULL);
    }
    return VK_SUCCESS;
}

static inline VkResult sgb_{{name}}_create_pipelines(const {{name}}_create_info* info, {{name}}_scan* scan) {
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
        limits->maxStorageBufferRange < {{name}}_input_bytes(info->capacity)) {
        return VK_ERROR_FEATURE_NOT_PRESENT;
    }

    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 5 * sizeof(uint32_t)};
    VkPipelineLayoutCreateInfo layout;
    SGB_CLEAR_{{name}}(layout, PIPELINE_LAYOUT_CREATE_INFO);
    layout.setLayoutCount = 1;
    layout.pSetLayouts = &scan->set_layout;
    layout.pushConstantRangeCount = 1;
    layout.pPushConstantRanges = &constants;
    VkResult result = vkCreatePipelineLayout(scan->device, &layout, NULL, &scan->layout);
    if (result != VK_SUCCESS) return result;

    VkComputePipelineCreateInfo pipeline;
    SGB_CLEAR_{{name}}(pipeline, COMPUTE_PIPELINE_CREATE_INFO);
    SGB_CLEAR_{{name}}(pipeline.stage, PIPELINE_SHADER_STAGE_CREATE_INFO);
    pipeline.layout = scan->layout;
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
    result = vkCreateShaderModule(scan->device, &shader, NULL, &pipeline.stage.module);
    if (result != VK_SUCCESS) return result;
    for (VkBool32 reads_count = 0; reads_count < 2 && result == VK_SUCCESS; ++reads_count) {
        const VkSpecializationMapEntry entry = {0, 0, sizeof reads_count};
        const VkSpecializationInfo specialization = {1, &entry, sizeof reads_count, &reads_count};
        pipeline.stage.pSpecializationInfo = &specialization;
        result = vkCreateComputePipelines(scan->device, VK_NULL_HANDLE, 1, &pipeline, NULL,
                                          &scan->pipelines[reads_count]);
    }
    vkDestroyShaderModule(scan->device, pipeline.stage.module, NULL);
    return result;
}

static inline int sgb_{{name}}_holds(VkDescriptorBufferInfo range, VkDeviceSize bytes) {
    return range.buffer && range.range >= bytes;
}

// Whether each range is long enough, and what the scan uses of it overlaps no other.
static inline int sgb_{{name}}_has_room(const {{name}}_create_info* info) {
    const struct { VkDescriptorBufferInfo given; VkDeviceSize bytes; } used[] = {
{% if not in_place %}
        {info->input, {{name}}_input_bytes(info->capacity)},
{% endif %}
{% if op == "compact" %}
        {info->kept, sizeof(uint32_t)},
{% endif %}
        {info->output, {{name}}_output_bytes(info->capacity)},
        {info->state, {{name}}_state_bytes(info->capacity)},
    };
    for (size_t i = 0; i < sizeof used / sizeof *used; ++i) {
        if (!sgb_{{name}}_holds(used[i].given, used[i].bytes)) return 0;
        for (size_t j = 0; j < i; ++j) {
            const VkDescriptorBufferInfo a = used[i].given, b = used[j].given;
            if (a.buffer == b.buffer && a.offset < b.offset + used[j].bytes && b.offset < a.offset + used[i].bytes) return 0;
        }
    }
    return 1;
}

// Gives VK_ERROR_INITIALIZATION_FAILED for a capacity past {{name}}_MAX_CAPACITY, or a range that is missing, is too
// short or overlaps another. Gives VK_ERROR_FEATURE_NOT_PRESENT for a device that lacks what the top of {{header}}
// says that it needs, or whose storage buffers can't hold the capacity.
static inline VkResult {{name}}_create(const {{name}}_create_info* info, {{name}}_scan* scan) {
    memset(scan, 0, sizeof *scan);
    if (info->capacity > {{name}}_MAX_CAPACITY || !sgb_{{name}}_has_room(info)) return VK_ERROR_INITIALIZATION_FAILED;
    scan->device = info->device;
    scan->capacity = info->capacity;
    scan->state = info->state;
    scan->counts = info->counts;
    VkResult result = sgb_{{name}}_create_set(info, scan);
    if (result == VK_SUCCESS) result = sgb_{{name}}_create_pipelines(info, scan);
    if (result != VK_SUCCESS) {{name}}_destroy(scan);
    return result;
}

static inline void sgb_{{name}}_barrier(VkCommandBuffer commands, VkPipelineStageFlags stage, VkAccessFlags writes) {
    VkMemoryBarrier barrier;
    SGB_CLEAR_{{name}}(barrier, MEMORY_BARRIER);
    barrier.srcAccessMask = writes;
    barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
    vkCmdPipelineBarrier(commands, stage, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

// Zeroes the state. Submit it once, before the first scan: each scan leaves the state ready for the next.
static inline void {{name}}_record_reset(const {{name}}_scan* scan, VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, scan->state.buffer, scan->state.offset, {{name}}_state_bytes(scan->capacity), 0);
    sgb_{{name}}_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
}

static inline void sgb_{{name}}_record(const {{name}}_scan* scan, VkCommandBuffer commands, uint32_t count, uint32_t word) {
    uint32_t groups = count ? {{name}}_tiles(count) : 1;
{% if algorithm != "direct" %}
    if (groups > {{name}}_GROUPS) groups = {{name}}_GROUPS;
{% endif %}
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, scan->pipelines[word != UINT32_MAX]);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, scan->layout, 0, 1, &scan->set, 0, NULL);
{% if algorithm != "two_pass" %}
    const uint32_t first_phase = 1;
{% elif scan == "reduce" %}
    const uint32_t first_phase = 0;
{% else %}
    const uint32_t first_phase = groups > 1 ? 0 : 1;
{% endif %}
    for (uint32_t phase = first_phase; phase <= 1; ++phase) {
        const uint32_t constants[5] = {count, groups, phase, 1, word};
        sgb_{{name}}_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT);
        vkCmdPushConstants(commands, scan->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants, constants);
        vkCmdDispatch(commands, groups, 1, 1);
    }
}

// Scans the first `count` elements, up to the capacity.
static inline void {{name}}_record(const {{name}}_scan* scan, VkCommandBuffer commands, uint32_t count) {
    sgb_{{name}}_record(scan, commands, count < scan->capacity ? count : scan->capacity, UINT32_MAX);
}

// The same for the count that this uint32_t of `counts` holds when the commands run. If `counts` has no such word, it
// records nothing, and gives VK_ERROR_INITIALIZATION_FAILED.
static inline VkResult {{name}}_record_counted(const {{name}}_scan* scan, VkCommandBuffer commands, uint32_t word) {
    const VkDeviceSize bytes = sizeof(uint32_t) * ((VkDeviceSize)word + 1);
    if (!sgb_{{name}}_holds(scan->counts, bytes)) return VK_ERROR_INITIALIZATION_FAILED;
    sgb_{{name}}_record(scan, commands, scan->capacity, word);
    return VK_SUCCESS;
}

#undef SGB_CLEAR_{{name}}

static inline const uint32_t* {{name}}_spirv(size_t* bytes) {
    static const uint32_t words[] = {
{% for row in spirv %}
        {{row}}
{% endfor %}
    };
    *bytes = sizeof words;
    return words;
}

#endif
