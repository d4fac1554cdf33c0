#version 450
// Scans `count` elements in memory order, each {{scope}}'s tile by itself. The last tile may be
// partly filled. The top of {{header}} says what the pipeline needs, and how to compile it.
#extension GL_GOOGLE_include_directive : require
{% include "extensions.comp" %}

{% include "struct.h" %}
layout(push_constant) uniform Constants {
    uint count;
    uint one; // always 1: a compiler that can see that makes slower code
} constants;
layout(std430, binding = 0) readonly buffer Inputs { {{stored}} inputs[]; };
layout(std430, binding = 1) writeonly buffer Outputs { {{stored}} outputs[]; };
{% if heads %}
layout(std430, binding = 2) readonly buffer HeadBits { uint head_bits[]; };
{% endif %}

{% include "access.h" %}
#include "{{header}}"

layout(local_size_x = {{name}}_WORKGROUP_SIZE) in;

void main() {
    const SgbLane lane = sgb_workgroup_lane(gl_SubgroupInvocationID, constants.one, gl_LocalInvocationIndex);
    const uint first = gl_WorkGroupID.x * {{name}}_WORKGROUP_SIZE * {{name}}_ITEMS;

{% include "scan_items.h" %}
}
