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

#include "bench_device_buffers.hlsli"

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
#else
#define SGB_WRITE(index, value) BENCH_WRITE(index, value)
#endif

#if BENCH_WRITES_WORDS && BENCH_STARTS_FINITE
#define SGB_WRITE_WORDS(index, words) BENCH_AT(bench_output_words, index) = bench_with_infinities(words, index)
#elif BENCH_WRITES_WORDS
#define SGB_WRITE_WORDS(index, words) BENCH_AT(bench_output_words, index) = words
#endif

#define SGB_NAME bench_library
#define SGB_READ_HEADS(word) BENCH_AT(bench_heads, word)
#define SGB_WRITE_COUNT(kept) BENCH_AT(bench_kept, 0) = kept
#if defined(SGB_WGSL)
#define SGB_STATE bench_state
#define SGB_STATE_SIZE arrayLength(bench_state)
#elif SGB_DEVICE == SGB_DEVICE_TWO_PASS
// Two passes have a buffer of their own at that binding, and fill it from its end.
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
#elif defined(SGB_WGSL)
[[compute]] [[workgroup_size(BENCH_INVOCATIONS)]]
void bench_main([[builtin(workgroup_id)]] uint3 group_id, SgbInvocation invocation, SgbWorkgroup workgroup) {
    const uint group_index = invocation.index;
#else
[numthreads(BENCH_INVOCATIONS, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
#endif
    const uint index = WaveGetLaneIndex();
    if (bench_has_hooks && bench.phase == BENCH_PHASE_LANES) {
        BENCH_TELL_LANE(group_index, index);
        return;
    }
#if BENCH_IN_PLACE
    if (bench.phase == BENCH_PHASE_COPY) {
        const uint count = bench.count * (BENCH_COMPONENTS == 3 ? 3u : 1u);
        for (uint at = group_id.x * BENCH_INVOCATIONS + group_index; at < count; at += bench.groups * BENCH_INVOCATIONS) {
            BENCH_COPY(at);
        }
        return;
    }
#endif
    const SgbLane lane = sgb_workgroup_lane(index, bench.one, group_index);
    bench_library_device_scan(bench.count, group_id.x, bench.groups, bench.phase % 4u, lane);
}
