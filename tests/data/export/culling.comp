#version 450
// Gives each object that is not culled the offset of its triangles, and its subgroup's total.
#extension GL_GOOGLE_include_directive : require
#include "offsets.glsl"

layout(push_constant) uniform Constants { uint count; uint one; } constants;
layout(std430, binding = 0) buffer Objects { uint objects[]; };
layout(std430, binding = 1) buffer Results { uint results[]; };

layout(local_size_x = 64) in;
void main() {
    const SgbLane lane = sgb_workgroup_lane(gl_SubgroupInvocationID, constants.one, gl_LocalInvocationIndex);
    const uint object = gl_WorkGroupID.x * 64 + lane.subgroup * lane.width + lane.index;
    if (object >= constants.count) return;
    const uint bounds = objects[object];
    if (bounds % 3 == 0) return;
    if ((bounds & 0x300) == 0) return;

    uint total;
    results[2 * object] = offsets_subgroup_scan_from(bounds >> 24, 0u, total, lane);
    results[2 * object + 1] = total;
}
