// Fills the heads of segments, one word an invocation. src/workload/scan/heads.rs mirrors it.
#include "bench_hash.hlsli"

[[vk::binding(0)]] RWStructuredBuffer<uint> bench_heads;

[numthreads(128, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    const uint word = bench_group(group_id) * 128 + group_index;
    if (word >= bench.loops) return; // `loops` carries the count of words

    // `marked` carries the greatest key that makes a head, and whether element 0 is one in any case.
    uint bits = word == 0 ? bench.marked.y : 0u;
    for (uint bit = 0; bit < 32; ++bit) bits |= uint(bench_hash(32 * word + bit) <= bench.marked.x) << bit;
    bench_heads[word] = bits;
}
