// The kernel that scans or compacts a whole buffer. The host sets the library's other settings, to
// those that an export of the case has.
#include "bench_language.hlsli"

// `Constants` in src/workload/device/steps.rs mirrors them.
#ifdef SGB_GLSL
layout(push_constant) uniform BenchConstants {
#else
struct BenchConstants {
#endif
    uint count;
    uint groups;
    uint phase;
    uint one;
    uint patience;
    uint withhold; // if not 0, one tile in this many never publishes its total
#ifdef SGB_GLSL
} bench;
#else
};
[[vk::push_constant]] ConstantBuffer<BenchConstants> bench;
#endif

#define BENCH_PHASE_LANES 2 // no scan: each invocation stores its lane index

// The host sets BenchValue. Each buffer has two views, which never reach the same element.
#ifdef SGB_GLSL
layout(std430, binding = 0) readonly buffer BenchInput { BenchValue at[]; } bench_input;
layout(std430, binding = 0) readonly buffer BenchInputWords { uint4 at[]; } bench_input_words;
layout(std430, binding = 1) writeonly buffer BenchOutput { BenchValue at[]; } bench_output;
layout(std430, binding = 1) writeonly buffer BenchOutputWords { uint4 at[]; } bench_output_words;
layout(std430, binding = 2) coherent buffer BenchSums { uint at[]; } bench_sums;
#define BENCH_AT(buffer, index) buffer.at[index]
#else
[[vk::binding(0)]] StructuredBuffer<BenchValue> bench_input;
[[vk::binding(0)]] StructuredBuffer<uint4> bench_input_words;
[[vk::binding(1)]] RWStructuredBuffer<BenchValue> bench_output;
[[vk::binding(1)]] RWStructuredBuffer<uint4> bench_output_words;
[[vk::binding(2)]] globallycoherent RWStructuredBuffer<uint> bench_sums;
#define BENCH_AT(buffer, index) buffer[index]
#endif

// An exclusive min or max of floats starts from the largest finite value. The output has an
// infinity there, as at the other scopes, whose bits are one more.
#if SGB_TYPE == SGB_F32 && SGB_KIND == SGB_EXCLUSIVE && (SGB_OP == SGB_MIN || SGB_OP == SGB_MAX)
uint bench_to_infinity(uint bits, uint index) {
    const uint largest = SGB_OP == SGB_MIN ? 0x7f7fffffu : 0xff7fffffu;
    return bits + SGB_SELECT(bits == largest, uint(index == 0u), 0u);
}
#define SGB_WRITE(index, value) BENCH_AT(bench_output, index) = asfloat(bench_to_infinity(asuint(value), index))
#define SGB_WRITE_WORDS(index, words) BENCH_AT(bench_output_words, index) = uint4(bench_to_infinity(words.x, index), words.yzw)
#else
#define SGB_WRITE(index, value) BENCH_AT(bench_output, index) = value
#define SGB_WRITE_WORDS(index, words) BENCH_AT(bench_output_words, index) = words
#endif

#define SGB_NAME bench_library
#define SGB_READ(index) BENCH_AT(bench_input, index)
#define SGB_READ_WORDS(index) BENCH_AT(bench_input_words, index)
#define SGB_WRITE_COUNT(kept) BENCH_AT(bench_sums, 0) = kept
#define SGB_STATE(word) BENCH_AT(bench_sums, BENCH_STATE_START + word)
#define SGB_PATIENCE bench.patience
#define SGB_WITHHOLDS(tile) (bench.withhold != 0u && tile % max(bench.withhold, 1u) == 0u)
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
    if (bench.phase == BENCH_PHASE_LANES) {
        BENCH_AT(bench_output_words, group_index) = uint4(index, index, index, index);
        return;
    }
    const SgbLane lane = sgb_workgroup_lane(index, bench.one, group_index);
    bench_library_device_scan(bench.count, group_id.x, bench.groups, bench.phase, lane);
}
