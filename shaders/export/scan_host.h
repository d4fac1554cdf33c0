{% set layout = "segments" if heads == "offsets" else "row_length" if heads == "rows" else none %}
{% set marks = "heads" if heads == "bits" else heads if heads != "rows" else none %}
{% set count_range = "kept" if op == "compact" else "segment_count" if counts_output else none %}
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
{% if device_features %}
//
// The device must have these enabled: {{ device_features | join(", ") }}.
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
{% elif counts_output %}
    VkDescriptorBufferInfo segment_count;  // one uint32_t: how many totals were written
{% endif %}
{% if heads == "bits" %}
    VkDescriptorBufferInfo heads;   // element i starts a segment if bit i % 32 of uint32_t i / 32 is set
{% elif heads == "keys" %}
    VkDescriptorBufferInfo keys;    // a uint32_t for each element: a segment starts where it changes
{% elif heads == "offsets" %}
    VkDescriptorBufferInfo offsets; // a uint32_t for each segment: where it starts. They never fall.
    uint32_t segments;              // at least 1
{% elif heads == "rows" %}
    uint32_t row_length;            // of every segment; at least 1
{% endif %}
    VkDescriptorBufferInfo counts;  // for {{name}}_record_counted; otherwise leave it zero
    // Optional: SPIR-V of your own edit of {{example}}, compiled with {{name}}_COUNT_FROM_BUFFER defined,
    // and a storage buffer that it has at binding 6. Put any values of yours there: only the example's are pushed.
    const uint32_t* code;
    size_t code_bytes;
    VkDescriptorBufferInfo own;
{% if type == "struct" %}
    // Needed with `code`: the bytes from one element to the next in each of your buffers. The {{name}}_*_bytes functions
    // are for the example's {{element_bytes}}, and a struct with a float3 in it has gaps.
    uint32_t input_stride, output_stride;
{% endif %}
} {{name}}_create_info;

typedef struct {{name}}_scan {
    VkDevice device;
    uint32_t capacity;
{% if layout %}
    uint32_t {{layout}};
{% endif %}
    VkDescriptorBufferInfo state;
    VkDescriptorBufferInfo counts;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet sets[1];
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
{% if scan == "total" and heads %}
{% if heads == "offsets" %}
// There is a total for each of the segments.
{% elif heads == "rows" %}
// There is a total for each row, or part of one, in the capacity.
{% else %}
// Any element may start a segment, so there has to be room for as many totals as the capacity.
{% endif %}
static inline VkDeviceSize {{name}}_output_bytes(uint32_t totals) {
    return (VkDeviceSize){{output_bytes}} * (totals ? totals : 1);
}
{% else %}
static inline VkDeviceSize {{name}}_output_bytes(uint32_t capacity) {
{% if scan == "total" %}
    (void)capacity;
    return {{output_bytes}};
{% else %}
    return (VkDeviceSize){{output_bytes}} * (capacity ? capacity : 1);
{% endif %}
}
{% endif %}
{% if heads == "bits" %}
static inline VkDeviceSize {{name}}_heads_bytes(uint32_t capacity) {
    return sizeof(uint32_t) * (capacity ? ((VkDeviceSize)capacity + 31) / 32 : 1);
}
{% endif %}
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

enum { sgb_{{name}}_bindings = 7, sgb_{{name}}_constants = {{ 6 if layout else 5 }} };
enum { sgb_{{name}}_example_bindings = {{ "1 << 0 | " if not in_place }}1 << 1 | 1 << 2 | {{ "1 << 3 | " if count_range }}1 << 4{{ " | 1 << 5" if marks }} };

{% include "host_vulkan.h" %}

static inline int sgb_{{name}}_has_room(const {{name}}_create_info* info) {
{% if layout %}
    if (!info->{{layout}}) return 0;
{% endif %}
{% if type == "struct" %}
    if (info->code && ({{ "!info->input_stride || " if not in_place }}!info->output_stride)) return 0;
{% endif %}
{% set in_input = " / " ~ element_bytes ~ " * (info->code ? info->input_stride : " ~ element_bytes ~ ")" if type == "struct" else "" %}
{% set in_output = in_input | replace("input", "output") %}
    const sgb_{{name}}_use used[] = {
{% if not in_place %}
        {info->input, {{name}}_input_bytes(info->capacity){{in_input}}},
{% endif %}
{% if count_range %}
        {info->{{count_range}}, sizeof(uint32_t)},
{% endif %}
{% if heads == "bits" %}
        {info->heads, {{name}}_heads_bytes(info->capacity)},
{% elif heads == "keys" %}
        {info->keys, sizeof(uint32_t) * (VkDeviceSize)(info->capacity ? info->capacity : 1)},
{% elif heads == "offsets" %}
        {info->offsets, sizeof(uint32_t) * (VkDeviceSize)info->segments},
{% endif %}
{% if scan == "total" and heads == "offsets" %}
        {info->output, {{name}}_output_bytes(info->segments){{in_output}}},
{% elif scan == "total" and heads == "rows" %}
        {info->output, {{name}}_output_bytes(info->capacity / info->row_length + (info->capacity % info->row_length != 0)){{in_output}}},
{% else %}
        {info->output, {{name}}_output_bytes(info->capacity){{in_output}}},
{% endif %}
        {info->state, {{name}}_state_bytes(info->capacity)},
    };
    return sgb_{{name}}_are_apart(used, sizeof used / sizeof *used);
}

// Gives VK_ERROR_INITIALIZATION_FAILED for a capacity past {{name}}_MAX_CAPACITY, or a range that is missing, is too
// short or overlaps another, or `code` that can't read `counts` or has a binding with no buffer.
// Gives VK_ERROR_FEATURE_NOT_PRESENT for a device that lacks what the top of {{header}} says that it needs,
// or whose storage buffers can't hold the capacity.
static inline VkResult {{name}}_create(const {{name}}_create_info* info, {{name}}_scan* scan) {
    memset(scan, 0, sizeof *scan);
    if (info->capacity > {{name}}_MAX_CAPACITY || !sgb_{{name}}_has_room(info)) return VK_ERROR_INITIALIZATION_FAILED;
    if (info->code && !sgb_{{name}}_code_fits(info, 4)) return VK_ERROR_INITIALIZATION_FAILED;
    scan->device = info->device;
    scan->capacity = info->capacity;
{% if layout %}
    scan->{{layout}} = info->{{layout}};
{% endif %}
    scan->state = info->state;
    scan->counts = info->counts;
    // A binding that is never read gets the state.
    const VkDescriptorBufferInfo buffers[sgb_{{name}}_bindings] = {
        info->{{ "output" if in_place else "input" }}, info->output, info->state, info->{{ count_range or "state" }},
        info->counts.buffer ? info->counts : info->state, info->{{ marks or "state" }},
        info->own.buffer ? info->own : info->state};
    VkResult result = sgb_{{name}}_create_sets(scan, buffers);
    if (result == VK_SUCCESS) result = sgb_{{name}}_create_pipelines(info, scan);
    if (result != VK_SUCCESS) {{name}}_destroy(scan);
    return result;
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
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, scan->layout, 0, 1, scan->sets, 0, NULL);
{% if algorithm != "two_pass" %}
    const uint32_t first_phase = 1;
{% elif scan == "reduce" and not heads %}
    const uint32_t first_phase = 0;
{% else %}
    const uint32_t first_phase = groups > 1 ? 0 : 1;
{% endif %}
    for (uint32_t phase = first_phase; phase <= 1; ++phase) {
        const uint32_t constants[sgb_{{name}}_constants] = {count, groups, phase, 1, {{ "scan->" ~ layout ~ ", " if layout }}word};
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

{% include "host_spirv.h" %}
