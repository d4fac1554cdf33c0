// Scans `count` elements in memory order, each {{scope}}'s tile by itself. The last tile may be
// partly filled. The top of {{header}} says what the pipeline needs, and how to compile it.

struct Constants {
    uint count;
    uint one; // always 1: a compiler that can see that makes slower code
};
[[vk::push_constant]] ConstantBuffer<Constants> constants;
[[vk::binding(0)]] StructuredBuffer<{{element}}> inputs;
[[vk::binding(1)]] RWStructuredBuffer<{{element}}> outputs;

#define SGB_READ(index) inputs[index]
#define SGB_WRITE(index, value) outputs[index] = value
#include "{{header}}"

{% if language == "slang" %}
[shader("compute")]
{% endif %}
[numthreads({{name}}_WORKGROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint invocation : SV_GroupIndex) {
    const SgbLane lane = sgb_workgroup_lane(WaveGetLaneIndex(), constants.one, invocation);
    const uint first = group.x * {{name}}_WORKGROUP_SIZE * {{name}}_ITEMS;

    {{element}} items[{{name}}_ITEMS];
    {{name}}_load(items, first, constants.count, lane);
{% if any_lanes %}
    // Any lanes may leave. The scan covers the items of those that stay.
    if (items[0] == {{name}}_identity()) return;
{% endif %}
    {{name}}_{{scope}}_scan(items, lane);
    {{name}}_store(items, first, constants.count, lane);
}
