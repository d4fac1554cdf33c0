#version 450
// Scans `count` elements in memory order, each @SCOPE's tile by itself. The last tile may be
// partly filled. The top of @HEADER says what the pipeline needs, and how to compile it.
#extension GL_GOOGLE_include_directive : require
@if u64 #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(push_constant) uniform Constants {
    uint count;
    uint one; // always 1: a compiler that can see that makes slower code
} constants;
layout(std430, binding = 0) readonly buffer Inputs { @TYPE inputs[]; };
layout(std430, binding = 1) writeonly buffer Outputs { @TYPE outputs[]; };

#define SGB_READ(index) inputs[index]
#define SGB_WRITE(index, value) outputs[index] = value
#include "@HEADER"

layout(local_size_x = @NAME_WORKGROUP_SIZE) in;

void main() {
    const SgbLane lane = sgb_workgroup_lane(gl_SubgroupInvocationID, constants.one, gl_LocalInvocationIndex);
    const uint first = gl_WorkGroupID.x * @NAME_WORKGROUP_SIZE * @NAME_ITEMS;

    @TYPE items[@NAME_ITEMS];
    @NAME_load(items, first, constants.count, lane);
@if some     // Any lanes may leave. The scan covers the items of those that stay.
@if some     if (items[0] == @NAME_identity()) return;
    @NAME_@SCOPE_scan(items, lane);
    @NAME_store(items, first, constants.count, lane);
}
