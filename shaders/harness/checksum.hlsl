// Partial sums of the output's checksum, which src/model/program/checksum.rs defines. It uses neither
// 64-bit integers nor subgroup operations, so it runs anywhere and shares no fault with a scan.
#include "bench_constants.hlsli"

[[vk::binding(1)]] StructuredBuffer<uint4> bench_output;
[[vk::binding(3)]] RWStructuredBuffer<uint2> bench_sums;

// A 64-bit number is its low word, and then its high one.
uint2 add_wide(uint2 a, uint2 b) {
    const uint low = a.x + b.x;
    return uint2(low, a.y + b.y + uint(low < a.x));
}

uint2 multiply_wide(uint a, uint b) {
    const uint first = (a >> 16) * (b & 0xffffu);
    const uint second = (a & 0xffffu) * (b >> 16);
    uint2 product = uint2((a & 0xffffu) * (b & 0xffffu), (a >> 16) * (b >> 16));
    product = add_wide(product, uint2(first << 16, first >> 16));
    return add_wide(product, uint2(second << 16, second >> 16));
}

[numthreads(128, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    const uint group = bench_group(group_id);
    if (group >= bench.groups) return;
    const uint invocation = group * 128 + group_index;
    uint2 sum = uint2(0, 0);
    // `loops` carries the count of four-word vectors.
    [loop] for (uint index = invocation; index < bench.loops; index += bench.groups * 128) {
        const uint4 words = bench_output[index];
        sum = add_wide(sum, multiply_wide(words.x, 8 * index + 1));
        sum = add_wide(sum, multiply_wide(words.y, 8 * index + 3));
        sum = add_wide(sum, multiply_wide(words.z, 8 * index + 5));
        sum = add_wide(sum, multiply_wide(words.w, 8 * index + 7));
    }
    bench_sums[invocation] = sum;
}
