// Scans `count` elements in memory order, each @SCOPE's tile by itself. The last tile may be
// partly filled. The top of @HEADER says what the pipeline needs, and how to compile it.

struct Constants {
    uint count;
    uint one; // always 1: a compiler that can see that makes slower code
};
[[vk::push_constant]] ConstantBuffer<Constants> constants;
[[vk::binding(0)]] StructuredBuffer<@TYPE> inputs;
[[vk::binding(1)]] RWStructuredBuffer<@TYPE> outputs;

#define SGB_READ(index) inputs[index]
#define SGB_WRITE(index, value) outputs[index] = value
#include "@HEADER"

@if hlsl #if defined(__hlsl_dx_compiler) && !defined(__spirv__)
@if hlsl [WaveSize(@NAME_SUBGROUP_SIZE)]
@if hlsl #endif
@if slang [shader("compute")]
[numthreads(@NAME_WORKGROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint invocation : SV_GroupIndex) {
    const SgbLane lane = sgb_workgroup_lane(WaveGetLaneIndex(), constants.one, invocation);
    const uint first = group.x * @NAME_WORKGROUP_SIZE * @NAME_ITEMS;

    @TYPE items[@NAME_ITEMS];
    @NAME_load(items, first, constants.count, lane);
@if some     // Any lanes may leave. The scan covers the items of those that stay.
@if some     if (items[0] == @NAME_identity()) return;
    @NAME_@SCOPE_scan(items, lane);
    @NAME_store(items, first, constants.count, lane);
}
