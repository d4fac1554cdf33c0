// Takes `count` elements as one whole, in memory order. The top of @HEADER says how to
// compile it, and what the host has to do.

struct Constants {
    uint count;
    uint groups;
    uint phase;
    uint one; // always 1: a compiler that can see that makes slower code
};
[[vk::push_constant]] ConstantBuffer<Constants> constants;

// The input and the output each have a second view, for accesses of 16 bytes. Direct3D binds each
// view by itself.
[[vk::binding(0)]] StructuredBuffer<@TYPE> inputs;
[[vk::binding(0)]] StructuredBuffer<uint4> input_words;
[[vk::binding(1)]] RWStructuredBuffer<@TYPE> outputs;
[[vk::binding(1)]] RWStructuredBuffer<uint4> output_words;
[[vk::binding(2)]] globallycoherent RWStructuredBuffer<uint> state;
@if compact [[vk::binding(3)]] RWStructuredBuffer<uint> kept_count;

#define SGB_READ(index) inputs[index]
#define SGB_READ_WORDS(index) input_words[index]
#define SGB_WRITE(index, value) outputs[index] = value
#define SGB_WRITE_WORDS(index, words) output_words[index] = words
#define SGB_STATE(word) state[word]
@if compact #define SGB_WRITE_COUNT(kept) kept_count[0] = kept
@if compact // It keeps the elements whose lowest bit is set. For others, define SGB_KEEP(value) here.
#include "@HEADER"

@if hlsl #if defined(__hlsl_dx_compiler) && !defined(__spirv__)
@if hlsl [WaveSize(@NAME_SUBGROUP_SIZE)]
@if hlsl #endif
@if slang [shader("compute")]
[numthreads(@NAME_WORKGROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint invocation : SV_GroupIndex) {
    const SgbLane lane = sgb_workgroup_lane(WaveGetLaneIndex(), constants.one, invocation);
    @NAME_device_scan(constants.count, group.x, constants.groups, constants.phase, lane);
}
