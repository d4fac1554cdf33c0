#version 450
// Scans `count` elements in memory order, each {{scope}}'s tile by itself. The last tile may be
// partly filled. The top of {{header}} says what the pipeline needs, and how to compile it.
#extension GL_GOOGLE_include_directive : require
{% if type == "u64" %}
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
{% endif %}

layout(push_constant) uniform Constants {
    uint count;
    uint one; // always 1: a compiler that can see that makes slower code
} constants;
layout(std430, binding = 0) readonly buffer Inputs { {{element}} inputs[]; };
layout(std430, binding = 1) writeonly buffer Outputs { {{element}} outputs[]; };

#define SGB_READ(index) inputs[index]
#define SGB_WRITE(index, value) outputs[index] = value
#include "{{header}}"

layout(local_size_x = {{name}}_WORKGROUP_SIZE) in;

void main() {
    const SgbLane lane = sgb_workgroup_lane(gl_SubgroupInvocationID, constants.one, gl_LocalInvocationIndex);
    const uint first = gl_WorkGroupID.x * {{name}}_WORKGROUP_SIZE * {{name}}_ITEMS;

    {{element}} items[{{name}}_ITEMS];
    {{name}}_load(items, first, constants.count, lane);
{% if any_lanes %}
    // Any lanes may leave. The scan covers the items of those that stay.
    if (items[0] == {{name}}_identity()) return;
{% endif %}
    {{name}}_{{scope}}_scan(items, lane);
    {{name}}_store(items, first, constants.count, lane);
}
