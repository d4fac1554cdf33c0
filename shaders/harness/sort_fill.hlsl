// Fills the keys of a sort, or its values. src/workload/sort/keys.rs mirrors it, and says what each kind is.
#include "bench_hash.hlsli"

// BENCH_FILL
#define BENCH_UNIFORM 1
#define BENCH_SKEWED 2
#define BENCH_SORTED 3
#define BENCH_EQUAL 4
#define BENCH_DEPTHS 5
#define BENCH_INDICES 6

[[vk::binding(0)]] RWStructuredBuffer<uint> bench_words;

uint bench_skewed(uint first) { return first & bench_hash(first) & bench_hash(bench_hash(first)); }

// The low word, and the high word of a 64-bit key.
uint2 bench_sort_key(uint index, uint count) {
    const uint low = bench_hash(BENCH_FILL == BENCH_EQUAL ? 0u : index);
    const uint high = bench_hash(~low);
    const uint rank = index * (0xffffffffu / count);
#if BENCH_FILL == BENCH_INDICES
    return uint2(index, 0u);
#elif BENCH_FILL == BENCH_SKEWED
    return uint2(bench_skewed(low), bench_skewed(high));
#elif BENCH_FILL == BENCH_DEPTHS
    return uint2(0x3f800000u + (low >> 6), high % 8160u);
#elif BENCH_FILL != BENCH_SORTED
    return uint2(low, high);
#elif BENCH_KEY_TYPE == SGB_U64
    return uint2(low, rank);
#elif BENCH_KEY_TYPE == SGB_U32
    return uint2(rank, 0u);
#else
    return uint2(BENCH_KEY_TYPE == SGB_F32 && rank < 0x80000000u ? ~rank : rank ^ 0x80000000u, 0u);
#endif
}

[numthreads(128, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    const uint index = bench_group(group_id) * 128 + group_index;
    const uint count = bench.loops; // `loops` carries the element count
    if (index >= count) return;

    const uint2 key = bench_sort_key(index, count);
#if BENCH_KEY_TYPE == SGB_U64
    bench_words[2u * index] = key.x;
    bench_words[2u * index + 1u] = key.y;
#else
    bench_words[index] = key.x;
#endif
}
