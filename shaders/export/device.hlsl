// Takes `count` elements as one whole, in memory order. The top of {{header}} says how to
// compile it, and what the host has to do.

{% include "struct.h" %}
struct Constants {
    uint count;
    uint groups;
    uint phase;
    uint one; // always 1: a compiler that can see that makes slower code
{% if heads == "offsets" %}
    uint segments;
{% elif heads == "rows" %}
    uint row_length;
{% endif %}
#ifdef {{name}}_COUNT_FROM_BUFFER
    uint count_word; // where `counts` has the count, which `count` then limits; all ones for nowhere
#endif
};
[[vk::push_constant]] ConstantBuffer<Constants> constants;

{% if reads_words %}
// A second view of a buffer is for accesses of 16 bytes. Direct3D binds each view by itself.
{% if language == "slang" %}
#pragma warning(disable : 39001) // the views share a binding
{% endif %}
{% endif %}
{% if not in_place %}
[[vk::binding(0)]] StructuredBuffer<{{stored}}> inputs;
{% if reads_words %}
[[vk::binding(0)]] StructuredBuffer<uint4> input_words;
{% endif %}
{% endif %}
[[vk::binding(1)]] RWStructuredBuffer<{{output}}> outputs;
{% if writes_words %}
[[vk::binding(1)]] RWStructuredBuffer<uint4> output_words;
{% endif %}
[[vk::binding(2)]] globallycoherent RWStructuredBuffer<uint> state;
{% if op == "compact" %}
[[vk::binding(3)]] RWStructuredBuffer<uint> kept_count;
{% elif counts_output %}
[[vk::binding(3)]] RWStructuredBuffer<uint> segment_count;
{% endif %}
{% if heads and heads != "rows" %}
[[vk::binding(5)]] StructuredBuffer<uint> {{ "head_bits" if heads == "bits" else heads }};
{% endif %}
#ifdef {{name}}_COUNT_FROM_BUFFER
[[vk::binding(4)]] StructuredBuffer<uint> counts;
// A pipeline for pushed counts alone sets this to false, which leaves the read out.
[[vk::constant_id(0)]] const bool reads_count = true;
#endif

{% if op == "compact" and algorithm == "two_pass" %}
uint state_size() {
    uint words, stride;
    state.GetDimensions(words, stride);
    return words;
}

#define SGB_STATE_SIZE state_size()
{% endif %}
{% include "access.h" %}
#define SGB_STATE(word) state[word]
{% if op == "compact" %}
#define SGB_WRITE_COUNT(kept) kept_count[0] = kept
// It keeps the elements whose lowest bit is set. For others, define SGB_KEEP(value) here, above the include, in a copy of
// this file. An exported host and its test don't see that edit: give the copy's SPIR-V to the host as `code`.
{% elif counts_output %}
#define SGB_WRITE_COUNT(segments) segment_count[0] = segments
{% endif %}
#include "{{header}}"

{% if language == "slang" %}
[shader("compute")]
{% endif %}
[numthreads({{name}}_WORKGROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint invocation : SV_GroupIndex) {
    const SgbLane lane = sgb_workgroup_lane(WaveGetLaneIndex(), constants.one, invocation);
    uint count = constants.count;
#ifdef {{name}}_COUNT_FROM_BUFFER
    if (reads_count && constants.count_word != 0xffffffffu) count = min(count, counts[constants.count_word]);
#endif
    {{name}}_device_scan(count, group.x, constants.groups, constants.phase, lane);
}
{% if op == "compact" %}

#ifdef SGB_KEEP
#error SGB_KEEP would be ignored, so define it above the include
#endif
{% endif %}
