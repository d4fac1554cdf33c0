// Kernels that do one thing as fast as the device can. src/timing/ceilings.rs counts their work.
#include "bench_constants.hlsli"

#define CEILING_SHUFFLE 1
#define CEILING_ADD 2
#define CEILING_COPY 3
#define CEILING_STORE 4

[[vk::binding(0)]] StructuredBuffer<uint4> bench_input;
[[vk::binding(1)]] RWStructuredBuffer<uint4> bench_output;

[numthreads(128, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    const uint group = bench_group(group_id);
    if (group >= bench.groups) return;
    const uint index = group * 128 + group_index;
    // Four independent chains, different in every lane.
    uint4 a = index * uint4(3, 5, 7, 11) + bench.seed;

#if CEILING == CEILING_SHUFFLE
    // 64 shuffles a loop. The source lane is opaque, so no two can be merged.
    const uint source = (WaveGetLaneIndex() + bench.one) % SUBGROUP_SIZE;
    [loop] for (uint left = bench.loops; left > 0; --left) {
        BENCH_TIMES_16(0, a = uint4(WaveReadLaneAt(a.x, source), WaveReadLaneAt(a.y, source),
                                  WaveReadLaneAt(a.z, source), WaveReadLaneAt(a.w, source)))
    }
#elif CEILING == CEILING_ADD
    // 256 adds a loop. Each sum is used twice, so none can be folded into the next.
    uint4 b = a * a;
    [loop] for (uint left = bench.loops; left > 0; --left) {
        BENCH_TIMES_32(0, b += a; a += b)
    }
#elif CEILING == CEILING_COPY
    a = bench_input[index];
#endif

#if CEILING == CEILING_SHUFFLE || CEILING == CEILING_ADD
    // A store that all but never happens keeps the work alive, and needs no large buffer.
    if ((a.x ^ a.y ^ a.z ^ a.w) == bench.seed) bench_output[0] = a;
#else
    bench_output[index] = a;
#endif
}
