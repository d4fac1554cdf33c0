// What an engine might write: each emitter's first particle, from the emitters' counts.
#define SUBGROUP_SIZE 32
#define WORKGROUP_SIZE 256
#define ITEMS 4
#define SCAN_KIND SCAN_EXCLUSIVE
#include "subgroup_scan.hlsli"
#include "workgroup_scan.hlsli"

struct Constants { uint one; };
[[vk::push_constant]] ConstantBuffer<Constants> constants;
[[vk::binding(0)]] RWStructuredBuffer<uint> counts;

[numthreads(WORKGROUP_SIZE, 1, 1)]
void main(uint group_index : SV_GroupIndex) {
    const uint index = WaveGetLaneIndex();
    ScanLane lane = scan_lane(index, constants.one, scan_subgroup_index(group_index, index));
    const uint first = (lane.subgroup * SUBGROUP_SIZE + index) * ITEMS;
    Element items[ITEMS];
    SCAN_EACH_ITEM(items[i] = counts[first + i])
    workgroup_scan(items, lane);
    SCAN_EACH_ITEM(counts[first + i] = items[i])
}
