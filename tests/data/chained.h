// Scans a whole buffer in one workgroup or subgroup, tile after tile: each starts from the total
// of those before it. The test puts the scan's settings in front, with the names in capitals that it lacks.
#include "sgb_base.h"

#ifdef SGB_GLSL
layout(push_constant) uniform Constants { uint count; uint one; } constants;
layout(std430, binding = 0) buffer Inputs { uint inputs[]; };
layout(std430, binding = 1) buffer Outputs { uint outputs[]; };
#else
struct Constants { uint count; uint one; };
[[vk::push_constant]] ConstantBuffer<Constants> constants;
[[vk::binding(0)]] StructuredBuffer<uint> inputs;
[[vk::binding(1)]] RWStructuredBuffer<uint> outputs;
#endif
SGB_GROUPSHARED uint scratch[2 * 16 + 2];

// A value is x -> high * x + low, in 16 bits. The order of two such maps matters.
uint compose(uint a, uint b) {
    const uint scale = ((a >> 16) | 1u) * ((b >> 16) | 1u);
    return (scale << 16) | ((((b >> 16) | 1u) * a + b) & 0xffffu);
}

#define SGB_NAME chain
#define SGB_TYPE SGB_U32
#define SGB_ITEMS EACH
#define SGB_READ(index) inputs[index]
#define SGB_WRITE(index, value) outputs[index] = value
#include "sgb_scan.h"

#ifdef SGB_GLSL
layout(local_size_x = INVOCATIONS) in;
void main() {
    const SgbLane lane = sgb_workgroup_lane(gl_SubgroupInvocationID, constants.one, gl_LocalInvocationIndex);
#else
[numthreads(INVOCATIONS, 1, 1)]
void main(uint invocation : SV_GroupIndex) {
    const SgbLane lane = sgb_workgroup_lane(WaveGetLaneIndex(), constants.one, invocation);
#endif
    uint prefix = chain_identity();
    for (uint first = 0; first < constants.count; first += INVOCATIONS * EACH) {
        uint items[EACH];
        uint total;
        chain_load(items, first, constants.count, lane);
        SCAN_FROM(items, prefix, total, lane);
        chain_store(items, first, constants.count, lane);
        prefix = JOIN(prefix, total);
    }
    if (lane.index == 0 && lane.subgroup == 0) outputs[constants.count] = prefix;
}
