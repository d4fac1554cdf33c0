#version 450
// One dispatch of a sort. The top of {{header}} says how to compile it, and what the host has to do.
#extension GL_GOOGLE_include_directive : require

layout(push_constant) uniform Constants {
    uint count;
    uint groups;
    uint phase;
    uint one; // always 1
    uint pass_index;
    uint first_bit;
    uint bits;
    uint flags; // 1: descending. 2: indices as values.
#ifdef {{name}}_COUNT_FROM_BUFFER
    uint count_word; // where `counts` has the count, which `count` then limits; all ones for nowhere
#endif
} constants;

// A key is its bits, whatever its type.
{% set key = "uvec2" if type == "u64" else "uint" %}
layout(std430, binding = 0) readonly buffer SourceKeys { {{key}} source_keys[]; };
layout(std430, binding = 1) writeonly buffer TargetKeys { {{key}} target_keys[]; };
layout(std430, binding = 2) coherent buffer State { uint state[]; };
{% if values %}
layout(std430, binding = 3) readonly buffer SourceValues { uint source_values[]; };
layout(std430, binding = 4) writeonly buffer TargetValues { uint target_values[]; };
{% endif %}
#ifdef {{name}}_COUNT_FROM_BUFFER
layout(std430, binding = 5) readonly buffer Counts { uint counts[]; };
// A pipeline for pushed counts alone sets this to false, which leaves the read out.
layout(constant_id = 0) const bool reads_count = true;
#endif

#define SGB_READ(index) source_keys[index]
#define SGB_WRITE(index, key) target_keys[index] = key
{% if values %}
#define SGB_READ_VALUE(index) source_values[index]
#define SGB_WRITE_VALUE(index, value) target_values[index] = value
{% endif %}
#define SGB_STATE(word) state[word]
// To make the keys from a buffer of yours at binding 6, define SGB_KEY(index) here.
#include "{{header}}"

layout(local_size_x = {{name}}_WORKGROUP_SIZE) in;

void main() {
    const SgbLane lane = sgb_workgroup_lane(gl_SubgroupInvocationID, constants.one, gl_LocalInvocationIndex);
{% include "sort_call.h" %}
    {{name}}_device_sort(dispatch, gl_WorkGroupID.x, lane);
}

#ifdef SGB_KEY
#error SGB_KEY would be ignored, so define it above the include
#endif
