// Gives each object that is not culled the offset of its triangles, and its subgroup's total.
#include "offsets.hlsli"

struct Constants { uint count; uint one; };
[[vk::push_constant]] ConstantBuffer<Constants> constants;
[[vk::binding(0)]] StructuredBuffer<uint> objects;
[[vk::binding(1)]] RWStructuredBuffer<uint> results;

[numthreads(64, 1, 1)]
void main(uint3 group : SV_GroupID, uint invocation : SV_GroupIndex) {
    const SgbLane lane = sgb_workgroup_lane(WaveGetLaneIndex(), constants.one, invocation);
    const uint object = group.x * 64 + lane.subgroup * lane.width + lane.index;
    if (object >= constants.count) return;
    const uint bounds = objects[object];
    if (bounds % 3 == 0) return;
    if ((bounds & 0x300) == 0) return;

    uint total;
    results[2 * object] = offsets_subgroup_scan_from(bounds >> 24, 0u, total, lane);
    results[2 * object + 1] = total;
}
