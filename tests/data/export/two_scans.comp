#version 450
// Two scans beside an Element and an ITEMS of the engine's own, and in its shared memory.
#extension GL_GOOGLE_include_directive : require

struct Element { uint count; float depth; };
const uint ITEMS = 7;
shared uint scratch[64];

#define SGB_SHARED(word) scratch[word]
#include "first.glsl"
#include "deepest.glsl"

layout(push_constant) uniform Constants { uint count; uint one; } constants;
layout(std430, binding = 0) buffer Elements { Element elements[]; };
layout(std430, binding = 1) buffer Results { Element results[]; };

layout(local_size_x = 64) in;
void main() {
    const SgbLane lane = sgb_workgroup_lane(gl_SubgroupInvocationID, constants.one, gl_LocalInvocationIndex);
    const uint at = gl_WorkGroupID.x * 64 + lane.subgroup * lane.width + lane.index;
    Element element = elements[at];
    scratch[at % 64] = element.count;
    element.count = first_workgroup_scan(element.count * ITEMS, lane);
    scratch[at % 64] = element.count;
    element.depth = deepest_subgroup_scan(element.depth, lane);
    results[at].count = scratch[at % 64];
    results[at].depth = element.depth;
}
