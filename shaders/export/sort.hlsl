// One dispatch of a sort. The top of {{header}} says how to compile it, and what the host has to do.

struct Constants {
    uint count;
    uint groups;
    uint phase;
    uint one; // always 1
    uint pass_index;
    uint first_bit;
    uint bits;
    uint flags; // 1: descending. 2: indices as values.
#ifdef {{name}}_COUNT_FROM_BUFFER
    uint count_word; // where `counts` has the count, which `count` then limits; all ones for nowhere
#endif
};
[[vk::push_constant]] ConstantBuffer<Constants> constants;

// A key is its bits, whatever its type.
{% set key = "uint2" if type == "u64" else "uint" %}
[[vk::binding(0)]] StructuredBuffer<{{key}}> source_keys;
[[vk::binding(1)]] RWStructuredBuffer<{{key}}> target_keys;
[[vk::binding(2)]] globallycoherent RWStructuredBuffer<uint> state;
{% if values %}
[[vk::binding(3)]] StructuredBuffer<uint> source_values;
[[vk::binding(4)]] RWStructuredBuffer<uint> target_values;
{% endif %}
#ifdef {{name}}_COUNT_FROM_BUFFER
[[vk::binding(5)]] StructuredBuffer<uint> counts;
// A pipeline for pushed counts alone sets this to false, which leaves the read out.
[[vk::constant_id(0)]] const bool reads_count = true;
#endif

#define SGB_READ(index) source_keys[index]
#define SGB_WRITE(index, key) target_keys[index] = key
{% if values %}
#define SGB_READ_VALUE(index) source_values[index]
#define SGB_WRITE_VALUE(index, value) target_values[index] = value
{% endif %}
#define SGB_STATE(word) state[word]
// To make the keys from a buffer of yours at binding 6, define SGB_KEY(index) here.
#include "{{header}}"

{% if language == "slang" %}
[shader("compute")]
{% endif %}
[numthreads({{name}}_WORKGROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint invocation : SV_GroupIndex) {
    const SgbLane lane = sgb_workgroup_lane(WaveGetLaneIndex(), constants.one, invocation);
{% include "sort_call.h" %}
    {{name}}_device_sort(dispatch, group.x, lane);
}

#ifdef SGB_KEY
#error SGB_KEY would be ignored, so define it above the include
#endif
