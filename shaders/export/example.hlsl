// Scans `count` elements in memory order, each {{scope}}'s tile by itself. The last tile may be
// partly filled. The top of {{header}} says what the pipeline needs, and how to compile it.

{% include "struct.h" %}
struct Constants {
    uint count;
    uint one; // always 1: a compiler that can see that makes slower code
};
[[vk::push_constant]] ConstantBuffer<Constants> constants;
[[vk::binding(0)]] StructuredBuffer<{{stored}}> inputs;
[[vk::binding(1)]] RWStructuredBuffer<{{stored}}> outputs;
{% if heads %}
[[vk::binding(2)]] StructuredBuffer<uint> head_bits;
{% endif %}

{% include "access.h" %}
#include "{{header}}"

{% if language == "slang" %}
[shader("compute")]
{% endif %}
[numthreads({{name}}_WORKGROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint invocation : SV_GroupIndex) {
    const SgbLane lane = sgb_workgroup_lane(WaveGetLaneIndex(), constants.one, invocation);
    const uint first = group.x * {{name}}_WORKGROUP_SIZE * {{name}}_ITEMS;

{% include "scan_items.h" %}
}
