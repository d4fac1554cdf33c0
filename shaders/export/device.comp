#version 450
// Takes `count` elements as one whole, in memory order. The top of {{header}} says how to
// compile it, and what the host has to do.
#extension GL_GOOGLE_include_directive : require
{% include "extensions.comp" %}

{% include "struct.h" %}
layout(push_constant) uniform Constants {
    uint count;
    uint groups;
    uint phase;
    uint one; // always 1: a compiler that can see that makes slower code
{% if heads == "offsets" %}
    uint segments;
{% elif heads == "rows" %}
    uint row_length;
{% endif %}
#ifdef {{name}}_COUNT_FROM_BUFFER
    uint count_word; // where `counts` has the count, which `count` then limits; all ones for nowhere
#endif
} constants;

{% if reads_words %}
// A second view of a buffer is for accesses of 16 bytes.
{% endif %}
{% if not in_place %}
layout(std430, binding = 0) readonly buffer Inputs { {{stored}} inputs[]; };
{% if reads_words %}
layout(std430, binding = 0) readonly buffer InputWords { uvec4 input_words[]; };
{% endif %}
{% endif %}
layout(std430, binding = 1) {{ "writeonly " if not in_place }}buffer Outputs { {{output}} outputs[]; };
{% if writes_words %}
layout(std430, binding = 1) {{ "writeonly " if not in_place }}buffer OutputWords { uvec4 output_words[]; };
{% endif %}
layout(std430, binding = 2) coherent buffer State { uint state[]; };
{% if op == "compact" %}
layout(std430, binding = 3) writeonly buffer KeptCount { uint kept_count; };
{% elif counts_output %}
layout(std430, binding = 3) writeonly buffer SegmentCount { uint segment_count; };
{% endif %}
{% if heads and heads != "rows" %}
layout(std430, binding = 5) readonly buffer Segments { uint {{ "head_bits" if heads == "bits" else heads }}[]; };
{% endif %}
#ifdef {{name}}_COUNT_FROM_BUFFER
layout(std430, binding = 4) readonly buffer Counts { uint counts[]; };
// A pipeline for pushed counts alone sets this to false, which leaves the read out.
layout(constant_id = 0) const bool reads_count = true;
#endif

{% include "access.h" %}
#define SGB_STATE(word) state[word]
{% if op == "compact" %}
{% if algorithm == "two_pass" %}
#define SGB_STATE_SIZE uint(state.length())
{% endif %}
#define SGB_WRITE_COUNT(kept) kept_count = kept
// It keeps the elements whose lowest bit is set. For others, define SGB_KEEP(value) here, above the include, in a copy of
// this file. An exported host and its test don't see that edit: give the copy's SPIR-V to the host as `code`.
{% elif counts_output %}
#define SGB_WRITE_COUNT(segments) segment_count = segments
{% endif %}
#include "{{header}}"

layout(local_size_x = {{name}}_WORKGROUP_SIZE) in;

void main() {
    const SgbLane lane = sgb_workgroup_lane(gl_SubgroupInvocationID, constants.one, gl_LocalInvocationIndex);
    uint count = constants.count;
#ifdef {{name}}_COUNT_FROM_BUFFER
    if (reads_count && constants.count_word != 0xffffffffu) count = min(count, counts[constants.count_word]);
#endif
    {{name}}_device_scan(count, gl_WorkGroupID.x, constants.groups, constants.phase, lane);
}
{% if op == "compact" %}

#ifdef SGB_KEEP
#error SGB_KEEP would be ignored, so define it above the include
#endif
{% endif %}
