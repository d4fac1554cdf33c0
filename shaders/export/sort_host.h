// Runs {{example}} on Vulkan 1.1 or later. It is C99 and C++, and holds the shader's SPIR-V.
// {{name}}_test.c is a whole program around it.
//
//   1. Make storage buffers of the sizes that the {{name}}_*_bytes functions give.
//   2. {{name}}_create.
//   3. {{name}}_record or {{name}}_record_counted, as often as you like. The commands may be submitted again and again.
//   4. {{name}}_destroy, when the device has finished with them.
//
// The sort runs in the compute shader stage. Put a barrier between it and whatever writes its input or its count, or
// reads its results. One {{name}}_sort is for one queue, and puts its own barrier between its sorts. It binds its own
// pipeline, descriptor sets and push constants.
{% if partition %}
//
// The device must have VK_NV_shader_subgroup_partitioned enabled.
{% endif %}
//
{{credit}}#ifndef SGB_HOST_{{name}}
#define SGB_HOST_{{name}}

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define {{name}}_KEY_BITS {{8 * element_bytes}}
#define {{name}}_BITS {{bits}}u  // those that the case sorted by
#define {{name}}_TILE_SIZE {{tile_size}}
#define {{name}}_WORKGROUP_SIZE {{workgroup}}
#define {{name}}_SUBGROUP_SIZE {{subgroup}}
{% if algorithm == "direct" %}
// A dispatch holds 65,535 workgroups.
#define {{name}}_MAX_CAPACITY {{ [65535 * tile_size, 1073741824] | min }}u
{% else %}
#define {{name}}_GROUPS {{groups}}
#define {{name}}_MAX_CAPACITY 1073741824u
{% endif %}

typedef struct {{name}}_create_info {
    VkPhysicalDevice physical_device;
    VkDevice device;
    // Whether the device has subgroupSizeControl and computeFullSubgroups enabled. The sort is right without them, and
    // with them it gets the width that it is fastest at.
    VkBool32 has_size_control;
    // The most keys in a sort.
    uint32_t capacity;
    // An output may start where its input does, to sort in place. Otherwise no two ranges overlap, and the input is left
    // as it was.
    VkDescriptorBufferInfo input;
    VkDescriptorBufferInfo output;
    VkDescriptorBufferInfo spare;   // holds the keys between passes
{% if values %}
    VkDescriptorBufferInfo input_values;  // leave it zero, and each key's value is its index
    VkDescriptorBufferInfo output_values;
    VkDescriptorBufferInfo spare_values;
{% endif %}
    VkDescriptorBufferInfo state;   // for this sort alone, and with TRANSFER_DST usage
    VkDescriptorBufferInfo counts;  // for {{name}}_record_counted; otherwise leave it zero
    // Optional: SPIR-V of your own edit of {{example}}, compiled with {{name}}_COUNT_FROM_BUFFER defined,
    // and a buffer that it has at binding 6. If it defines SGB_KEY, the sort first fills `input` with those keys.
    const uint32_t* code;
    size_t code_bytes;
    VkDescriptorBufferInfo own;
} {{name}}_create_info;

// All zeros stand for an ascending sort by the low {{name}}_BITS bits. Each 8 bits take a pass.
typedef struct {{name}}_order {
    VkBool32 is_descending;
    uint32_t first_bit;  // the lowest bit that is sorted by
    uint32_t bits;       // how many are; 0 for {{name}}_BITS, or as many as are left
} {{name}}_order;

typedef struct {{name}}_sort {
    VkDevice device;
    uint32_t capacity;
    VkBool32 is_in_place, takes_indices;
    VkDescriptorBufferInfo state;
    VkDescriptorBufferInfo counts;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet sets[5];  // one for each of the ways below
    VkPipelineLayout layout;
    VkPipeline pipelines[2];  // for a pushed count, and for one from a buffer
} {{name}}_sort;

// The ways that keys go between the buffers. The first is for making them.
enum {
    sgb_{{name}}_input_to_input,
    sgb_{{name}}_input_to_output,
    sgb_{{name}}_input_to_spare,
    sgb_{{name}}_spare_to_output,
    sgb_{{name}}_output_to_spare
};

static inline const uint32_t* {{name}}_spirv(size_t* bytes);

static inline uint32_t {{name}}_tiles(uint32_t count) {
    return count ? (uint32_t)(((uint64_t)count + {{name}}_TILE_SIZE - 1) / {{name}}_TILE_SIZE) : 1;
}

// Of the input, and of the output and the spare too. No buffer can be empty.
static inline VkDeviceSize {{name}}_input_bytes(uint32_t capacity) {
    return (VkDeviceSize){{element_bytes}} * (capacity ? capacity : 1);
}
{% if values %}
static inline VkDeviceSize {{name}}_values_bytes(uint32_t capacity) { return (VkDeviceSize)4 * (capacity ? capacity : 1); }
{% endif %}
static inline VkDeviceSize {{name}}_state_bytes(uint32_t capacity) {
{% if state.each == 0 %}
    (void)capacity;
    return {{state.fixed}};
{% else %}
    return {{state.fixed}} + (VkDeviceSize){{state.each}} * {{name}}_tiles(capacity);
{% endif %}
}

enum { sgb_{{name}}_bindings = 7, sgb_{{name}}_constants = 9 };
enum { sgb_{{name}}_example_bindings = 1 << 0 | 1 << 1 | 1 << 2 | {{ "1 << 3 | 1 << 4 | " if values }}1 << 5 };

{% include "host_vulkan.h" %}

static inline int sgb_{{name}}_is_same(VkDescriptorBufferInfo a, VkDescriptorBufferInfo b) {
    return a.buffer == b.buffer && a.offset == b.offset;
}

static inline int sgb_{{name}}_has_room(const {{name}}_create_info* info) {
    const VkDeviceSize keys = {{name}}_input_bytes(info->capacity);
{% if values %}
    const VkDeviceSize values = {{name}}_values_bytes(info->capacity);
    const int has_own_values = info->input_values.buffer && !sgb_{{name}}_is_same(info->input_values, info->output_values);
{% endif %}
    const sgb_{{name}}_use used[] = {
        {info->input, sgb_{{name}}_is_same(info->input, info->output) ? 0 : keys},
        {info->output, keys},
        {info->spare, keys},
{% if values %}
        {info->input_values, has_own_values ? values : 0},
        {info->output_values, values},
        {info->spare_values, values},
{% endif %}
        {info->state, {{name}}_state_bytes(info->capacity)},
    };
    if (!sgb_{{name}}_holds(info->input, keys)) return 0;
{% if values %}
    if (info->input_values.buffer && !sgb_{{name}}_holds(info->input_values, values)) return 0;
{% endif %}
    return sgb_{{name}}_are_apart(used, sizeof used / sizeof *used);
}

static inline VkResult sgb_{{name}}_create_ways(const {{name}}_create_info* info, {{name}}_sort* sort) {
    // A binding that is never read gets the state.
    const VkDescriptorBufferInfo keys[3] = {info->input, info->output, info->spare};
{% if values %}
    const VkDescriptorBufferInfo values[3] = {
        sort->takes_indices ? info->state : info->input_values, info->output_values, info->spare_values};
{% else %}
    const VkDescriptorBufferInfo values[3] = {info->state, info->state, info->state};
{% endif %}
    const int from[5] = {0, 0, 0, 2, 1}, to[5] = {0, 1, 2, 1, 2};
    VkDescriptorBufferInfo buffers[5 * sgb_{{name}}_bindings];
    for (int way = 0; way < 5; ++way) {
        const VkDescriptorBufferInfo set[sgb_{{name}}_bindings] = {
            keys[from[way]], keys[to[way]], info->state, values[from[way]], values[to[way]],
            info->counts.buffer ? info->counts : info->state, info->own.buffer ? info->own : info->state};
        memcpy(&buffers[way * sgb_{{name}}_bindings], set, sizeof set);
    }
    return sgb_{{name}}_create_sets(sort, buffers);
}

// Gives VK_ERROR_INITIALIZATION_FAILED for a capacity past {{name}}_MAX_CAPACITY, or a range that is missing, is too
// short or overlaps another, or `code` that can't read `counts` or has a binding with no buffer.
// Gives VK_ERROR_FEATURE_NOT_PRESENT for a device that lacks what the top of {{header}} says that it needs,
// or whose storage buffers can't hold the capacity.
static inline VkResult {{name}}_create(const {{name}}_create_info* info, {{name}}_sort* sort) {
    memset(sort, 0, sizeof *sort);
    if (info->capacity > {{name}}_MAX_CAPACITY || !sgb_{{name}}_has_room(info)) return VK_ERROR_INITIALIZATION_FAILED;
    if (info->code && !sgb_{{name}}_code_fits(info, 5)) return VK_ERROR_INITIALIZATION_FAILED;
    sort->device = info->device;
    sort->capacity = info->capacity;
    sort->is_in_place = sgb_{{name}}_is_same(info->input, info->output) ? VK_TRUE : VK_FALSE;
{% if values %}
    if (sgb_{{name}}_is_same(info->input_values, info->output_values)) sort->is_in_place = VK_TRUE;
    sort->takes_indices = info->input_values.buffer ? VK_FALSE : VK_TRUE;
{% endif %}
    sort->state = info->state;
    sort->counts = info->counts;
    VkResult result = sgb_{{name}}_create_ways(info, sort);
    if (result == VK_SUCCESS) result = sgb_{{name}}_create_pipelines(info, sort);
    if (result != VK_SUCCESS) {{name}}_destroy(sort);
    return result;
}

typedef struct sgb_{{name}}_push {
    uint32_t count, groups, phase, one, pass_index, first_bit, bits, flags, count_word;
} sgb_{{name}}_push;

static inline void sgb_{{name}}_dispatch(const {{name}}_sort* sort, VkCommandBuffer commands, sgb_{{name}}_push push, int way) {
    sgb_{{name}}_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                     VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, sort->layout, 0, 1, &sort->sets[way], 0, NULL);
    vkCmdPushConstants(commands, sort->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
    vkCmdDispatch(commands, push.groups, 1, 1);
}
{% if algorithm != "two_pass" %}

// Zeroes the tickets and the counts of digits, once the last sort has finished with them.
static inline void sgb_{{name}}_clear(const {{name}}_sort* sort, VkCommandBuffer commands) {
    VkMemoryBarrier barrier;
    SGB_CLEAR_{{name}}(barrier, MEMORY_BARRIER);
    barrier.srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &barrier, 0,
                         NULL, 0, NULL);
    vkCmdFillBuffer(commands, sort->state.buffer, sort->state.offset, {{state.fixed}}, 0);
}
{% endif %}

static inline VkResult sgb_{{name}}_record(const {{name}}_sort* sort, VkCommandBuffer commands, uint32_t count, uint32_t word,
                                       {{name}}_order order) {
    if (order.first_bit >= {{name}}_KEY_BITS || order.bits > {{name}}_KEY_BITS - order.first_bit) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    const uint32_t left = {{name}}_KEY_BITS - order.first_bit;
    const uint32_t bits = order.bits ? order.bits : left < {{name}}_BITS ? left : {{name}}_BITS;
    const uint32_t flags = (order.is_descending ? 1u : 0u) | (sort->takes_indices ? 2u : 0u);
    const uint32_t tiles = {{name}}_tiles(count);
{% if algorithm == "direct" %}
    const uint32_t groups = tiles, counting_groups = tiles < {{counting_groups}} ? tiles : {{counting_groups}};
{% else %}
    const uint32_t groups = tiles < {{name}}_GROUPS ? tiles : {{name}}_GROUPS, counting_groups = groups;
{% endif %}
    // In place, the first pass must go to the spare. So an odd count of passes gets one more, which only copies.
    uint32_t passes = (bits + 7) / 8;
    if (sort->is_in_place) passes += passes % 2;

{% if algorithm != "two_pass" %}
    sgb_{{name}}_clear(sort, commands);
{% endif %}
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, sort->pipelines[word != UINT32_MAX]);
    for (uint32_t pass = 0; pass < passes; ++pass) {
        const sgb_{{name}}_push counting = {count, counting_groups, 0, 1, pass, order.first_bit, bits, flags, word};
        const sgb_{{name}}_push moving = {count, groups, 1, 1, pass, order.first_bit, bits, flags, word};
        const int to_spare = (passes - pass) % 2 == 0;
        const int way = (pass == 0 ? sgb_{{name}}_input_to_output : sgb_{{name}}_spare_to_output) + to_spare;
{% if algorithm == "two_pass" %}
        sgb_{{name}}_dispatch(sort, commands, counting, pass == 0 ? (int)sgb_{{name}}_input_to_input : way);
{% else %}
        if (pass == 0) sgb_{{name}}_dispatch(sort, commands, counting, sgb_{{name}}_input_to_input);
{% endif %}
        sgb_{{name}}_dispatch(sort, commands, moving, way);
    }
    return VK_SUCCESS;
}

// Sorts the first `count` keys. For more than the capacity, or for bits that a key lacks, it records nothing, and gives
// VK_ERROR_INITIALIZATION_FAILED.
static inline VkResult {{name}}_record(const {{name}}_sort* sort, VkCommandBuffer commands, uint32_t count, {{name}}_order order) {
    if (count > sort->capacity) return VK_ERROR_INITIALIZATION_FAILED;
    return sgb_{{name}}_record(sort, commands, count, UINT32_MAX, order);
}

// The same for the count that this uint32_t of `counts` holds when the commands run, up to the capacity. It also
// refuses a word that `counts` lacks.
static inline VkResult {{name}}_record_counted(const {{name}}_sort* sort, VkCommandBuffer commands, uint32_t word,
                                           {{name}}_order order) {
    if (!sgb_{{name}}_holds(sort->counts, sizeof(uint32_t) * ((VkDeviceSize)word + 1))) return VK_ERROR_INITIALIZATION_FAILED;
    return sgb_{{name}}_record(sort, commands, sort->capacity, word, order);
}

{% include "host_spirv.h" %}
