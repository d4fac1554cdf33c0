#version 450
// Takes `count` elements as one whole, in memory order. The top of @HEADER says how to
// compile it, and what the host has to do.
#extension GL_GOOGLE_include_directive : require
@if u64 #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(push_constant) uniform Constants {
    uint count;
    uint groups;
    uint phase;
    uint one; // always 1: a compiler that can see that makes slower code
} constants;

// The input and the output each have a second view, for accesses of 16 bytes.
layout(std430, binding = 0) readonly buffer Inputs { @TYPE inputs[]; };
layout(std430, binding = 0) readonly buffer InputWords { uvec4 input_words[]; };
layout(std430, binding = 1) writeonly buffer Outputs { @TYPE outputs[]; };
layout(std430, binding = 1) writeonly buffer OutputWords { uvec4 output_words[]; };
layout(std430, binding = 2) coherent buffer State { uint state[]; };
@if compact layout(std430, binding = 3) writeonly buffer KeptCount { uint kept_count; };

#define SGB_READ(index) inputs[index]
#define SGB_READ_WORDS(index) input_words[index]
#define SGB_WRITE(index, value) outputs[index] = value
#define SGB_WRITE_WORDS(index, words) output_words[index] = words
#define SGB_STATE(word) state[word]
@if compact #define SGB_WRITE_COUNT(kept) kept_count = kept
@if compact // It keeps the elements whose lowest bit is set. For others, define SGB_KEEP(value) here.
#include "@HEADER"

layout(local_size_x = @NAME_WORKGROUP_SIZE) in;

void main() {
    const SgbLane lane = sgb_workgroup_lane(gl_SubgroupInvocationID, constants.one, gl_LocalInvocationIndex);
    @NAME_device_scan(constants.count, gl_WorkGroupID.x, constants.groups, constants.phase, lane);
}
