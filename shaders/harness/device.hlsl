// The kernel that scans or compacts a whole buffer. The host sets the library's other settings, to
// those that an export of the case has. Its bindings are an export's too: any other instruction moves
// a short scan's time by a percent or two.
#include "bench_element.hlsli"

// `Constants` in src/workload/device/steps.rs mirrors them. They are as few as an export's, since each
// line of constants costs a short scan a cache miss.
#ifdef SGB_GLSL
layout(push_constant) uniform BenchConstants {
#else
struct BenchConstants {
#endif
    uint count;
    uint groups;
    uint phase;
    uint one;
#ifdef SGB_GLSL
} bench;
#else
};
[[vk::push_constant]] ConstantBuffer<BenchConstants> bench;
#endif

#include "bench_hooks.hlsli"

#define BENCH_PHASE_COPY 3 // no scan: the input goes to the output, for a scan in place

// An array of three floats would have gaps.
#if BENCH_COMPONENTS == 3
#define BenchValue float
#else
#define BenchValue BenchElement
#endif
#if SGB_INDICES
#define BenchOutput uint
#else
#define BenchOutput BenchValue
#endif

// Each buffer has two views, which never reach the same element.
#ifdef SGB_GLSL
#if BENCH_IN_PLACE
#define BENCH_WRITTEN
#else
#define BENCH_WRITTEN writeonly
#endif
layout(std430, binding = 0) readonly buffer BenchInput { BenchValue at[]; } bench_input;
layout(std430, binding = 0) readonly buffer BenchInputWords { uint4 at[]; } bench_input_words;
layout(std430, binding = 1) BENCH_WRITTEN buffer BenchOutputs { BenchOutput at[]; } bench_output;
layout(std430, binding = 1) BENCH_WRITTEN buffer BenchOutputWords { uint4 at[]; } bench_output_words;
layout(std430, binding = 2) coherent buffer BenchState { uint at[]; } bench_state;
layout(std430, binding = 3) writeonly buffer BenchKept { uint at[]; } bench_kept;
layout(std430, binding = 4) readonly buffer BenchHeads { uint at[]; } bench_heads;
#define BENCH_AT(buffer, index) buffer.at[index]
uint bench_state_size() { return uint(bench_state.at.length()); }
#else
[[vk::binding(0)]] StructuredBuffer<BenchValue> bench_input;
[[vk::binding(0)]] StructuredBuffer<uint4> bench_input_words;
[[vk::binding(1)]] RWStructuredBuffer<BenchOutput> bench_output;
[[vk::binding(1)]] RWStructuredBuffer<uint4> bench_output_words;
[[vk::binding(2)]] globallycoherent RWStructuredBuffer<uint> bench_state;
[[vk::binding(3)]] RWStructuredBuffer<uint> bench_kept;
[[vk::binding(4)]] StructuredBuffer<uint> bench_heads;
#define BENCH_AT(buffer, index) buffer[index]
uint bench_state_size() {
    uint2 found;
    bench_state.GetDimensions(found.x, found.y);
    return found.x;
}
#endif

#if BENCH_IN_PLACE
#define BENCH_READ(index) BENCH_AT(bench_output, index)
#define SGB_READ_WORDS(index) BENCH_AT(bench_output_words, index)
#else
#define BENCH_READ(index) BENCH_AT(bench_input, index)
#define SGB_READ_WORDS(index) BENCH_AT(bench_input_words, index)
#endif

#if BENCH_COMPONENTS == 3
#define SGB_READ(index) BenchElement(BENCH_READ(3u * index), BENCH_READ(3u * index + 1u), BENCH_READ(3u * index + 2u))
#define BENCH_WRITE(index, value) BENCH_EACH_COMPONENT(BENCH_AT(bench_output, 3u * index + c) = value[c])
#else
#define SGB_READ(index) BENCH_READ(index)
#define BENCH_WRITE(index, value) BENCH_AT(bench_output, index) = value
#endif

#if BENCH_STARTS_FINITE
bool bench_is_first(uint index) {
#if SGB_SEGMENTS
    return (BENCH_AT(bench_heads, index / 32u) >> (index % 32u) & 1u | uint(index == 0u)) != 0u;
#else
    return index == 0u;
#endif
}

uint4 bench_with_infinities(uint4 words, uint index) {
#if BENCH_IS_16_BIT
    BENCH_TIMES_4(0, words[i] = bench_to_infinity(words[i] & 0xffffu, bench_is_first(8u * index + 2u * i)) |
                                bench_to_infinity(words[i] >> 16, bench_is_first(8u * index + 2u * i + 1u)) << 16)
#else
    BENCH_TIMES_4(0, words[i] = bench_to_infinity(words[i], bench_is_first((4u * index + i) / BENCH_COMPONENTS)))
#endif
    return words;
}
#define SGB_WRITE(index, value) BENCH_WRITE(index, bench_with_infinity(value, bench_is_first(index)))
#define SGB_WRITE_WORDS(index, words) BENCH_AT(bench_output_words, index) = bench_with_infinities(words, index)
#else
#define SGB_WRITE(index, value) BENCH_WRITE(index, value)
#define SGB_WRITE_WORDS(index, words) BENCH_AT(bench_output_words, index) = words
#endif

#define SGB_NAME bench_library
#define SGB_READ_HEADS(word) BENCH_AT(bench_heads, word)
#define SGB_WRITE_COUNT(kept) BENCH_AT(bench_kept, 0) = kept
// Two passes have a buffer of their own at that binding, and fill it from its end.
#if SGB_DEVICE == SGB_DEVICE_TWO_PASS
#define SGB_STATE(word) BENCH_AT(bench_state, bench_state_size() - 1u - word)
#define SGB_STATE_SIZE bench_state_size()
#else
#define SGB_STATE(word) BENCH_AT(bench_state, word)
#endif
#include "sgb_scan.h"

#ifdef SGB_GLSL
layout(local_size_x = BENCH_INVOCATIONS) in;
void main() {
    const uint3 group_id = gl_WorkGroupID;
    const uint group_index = gl_LocalInvocationIndex;
#else
[numthreads(BENCH_INVOCATIONS, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
#endif
    const uint index = WaveGetLaneIndex();
    if (bench_has_hooks && bench.phase == BENCH_PHASE_LANES) {
        BENCH_AT(bench_output_words, group_index) = uint4(index, index, index, index);
        return;
    }
#if BENCH_IN_PLACE
    if (bench.phase == BENCH_PHASE_COPY) {
        const uint count = bench.count * (BENCH_COMPONENTS == 3 ? 3u : 1u);
        for (uint at = group_id.x * BENCH_INVOCATIONS + group_index; at < count; at += bench.groups * BENCH_INVOCATIONS) {
            BENCH_AT(bench_output, at) = BENCH_AT(bench_input, at);
        }
        return;
    }
#endif
    const SgbLane lane = sgb_workgroup_lane(index, bench.one, group_index);
    bench_library_device_scan(bench.count, group_id.x, bench.groups, bench.phase % 4u, lane);
}
