// Two scans beside an Element and an ITEMS of the engine's own, and in its shared memory.
struct Element { uint count; float depth; };
static const uint ITEMS = 7;
groupshared uint scratch[64];

#define SGB_SHARED(word) scratch[word]
#include "first.hlsli"
#include "deepest.hlsli"

struct Constants { uint count; uint one; };
[[vk::push_constant]] ConstantBuffer<Constants> constants;
[[vk::binding(0)]] StructuredBuffer<Element> elements;
[[vk::binding(1)]] RWStructuredBuffer<Element> results;

[numthreads(64, 1, 1)]
void main(uint3 group : SV_GroupID, uint invocation : SV_GroupIndex) {
    const SgbLane lane = sgb_workgroup_lane(WaveGetLaneIndex(), constants.one, invocation);
    const uint at = group.x * 64 + lane.subgroup * lane.width + lane.index;
    Element element = elements[at];
    scratch[at % 64] = element.count;
    element.count = first_workgroup_scan(element.count * ITEMS, lane);
    scratch[at % 64] = element.count;
    element.depth = deepest_subgroup_scan(element.depth, lane);
    results[at].count = scratch[at % 64];
    results[at].depth = element.depth;
}
