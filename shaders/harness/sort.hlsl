// The kernel that sorts a whole buffer. Its bindings and its push constants are an export's.
#include "bench_language.hlsli"

// `Constants` in src/workload/sort/steps.rs mirrors them.
#ifdef SGB_GLSL
layout(push_constant) uniform BenchConstants {
#else
struct BenchConstants {
#endif
    uint count;
    uint groups;
    uint phase;
    uint one;
    uint pass_index;
    uint first_bit;
    uint bits;
    uint flags;
#ifdef SGB_GLSL
} bench;
#else
};
[[vk::push_constant]] ConstantBuffer<BenchConstants> bench;
#endif

#include "bench_hooks.hlsli"

#if SGB_SORT == SGB_U64
#define BenchKey uint2
#define BENCH_KEY_OF(word) uint2(word, word)
#else
#define BenchKey uint
#define BENCH_KEY_OF(word) word
#endif

#ifdef SGB_GLSL
layout(std430, binding = 0) readonly buffer BenchSource { BenchKey at[]; } bench_source;
layout(std430, binding = 1) writeonly buffer BenchTarget { BenchKey at[]; } bench_target;
layout(std430, binding = 2) coherent buffer BenchState { uint at[]; } bench_state;
#if SGB_VALUES
layout(std430, binding = 3) readonly buffer BenchSourceValues { uint at[]; } bench_source_values;
layout(std430, binding = 4) writeonly buffer BenchTargetValues { uint at[]; } bench_target_values;
#endif
#define BENCH_AT(buffer, index) buffer.at[index]
#else
[[vk::binding(0)]] StructuredBuffer<BenchKey> bench_source;
[[vk::binding(1)]] RWStructuredBuffer<BenchKey> bench_target;
[[vk::binding(2)]] globallycoherent RWStructuredBuffer<uint> bench_state;
#if SGB_VALUES
[[vk::binding(3)]] StructuredBuffer<uint> bench_source_values;
[[vk::binding(4)]] RWStructuredBuffer<uint> bench_target_values;
#endif
#define BENCH_AT(buffer, index) buffer[index]
#endif

#define SGB_NAME bench_library
#define SGB_READ(index) BENCH_AT(bench_source, index)
#define SGB_WRITE(index, key) BENCH_AT(bench_target, index) = key
#define SGB_READ_VALUE(index) BENCH_AT(bench_source_values, index)
#define SGB_WRITE_VALUE(index, value) BENCH_AT(bench_target_values, index) = value
#ifdef SGB_WGSL
#define SGB_STATE bench_state
#else
#define SGB_STATE(word) BENCH_AT(bench_state, word)
#endif
// The tile before each that withholds its counts is ranked out of order.
#define SGB_MISRANKS(tile) bench_withholds(tile + 1u)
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
        BENCH_AT(bench_target, group_index) = BENCH_KEY_OF(index);
        return;
    }
    const SgbLane lane = sgb_workgroup_lane(index, bench.one, group_index);
    bench_library_dispatch sort;
    sort.count = bench.count;
    sort.groups = bench.groups;
    sort.phase = bench.phase % 4u;
    sort.pass_index = bench.pass_index;
    sort.first_bit = bench.first_bit;
    sort.bits = bench.bits;
    sort.is_descending = (bench.flags & 1u) != 0u;
    sort.takes_indices = (bench.flags & 2u) != 0u;
    bench_library_device_sort(sort, group_id.x, lane);
}
