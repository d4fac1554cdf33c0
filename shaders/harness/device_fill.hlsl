// Fills the input of a scan over a whole buffer. src/workload/device/input.rs mirrors it, and gives
// the reason for each shape.
#include "bench_input.hlsli"

[[vk::binding(0)]] RWStructuredBuffer<BenchElement> bench_input;

BenchElement bench_device_shape(uint key, uint index, uint count) {
#if BENCH_COMPACTS && BENCH_TYPE == SGB_F32
    return asfloat((key & 0x807fffffu) | 0x3f800000u);
#elif BENCH_OP == SGB_MIN || BENCH_OP == SGB_MAX
    const uint slope = 0x80000000u / count;
    const uint gap = bench_hash(~(index >> 14)) % 18;
    const bool rises = (key & ((1u << gap) - 1)) == 0;
    const uint trend = index * slope + (key >> 29) * (slope / 8) * min(count, 8u);
    return bench_from_rank(rises ? trend : key % (index * slope / 2 + 1));
#elif BENCH_OP == SGB_PLUS && BENCH_TYPE == SGB_F32
    return float(int(key % 127) - 63) * 0.25;
#else
    BenchPlace place;
    place.tile = 0;
    place.lane = 0;
    place.lanes = count;
    place.items = 1;
    return bench_shape(key, place, 0);
#endif
}

[numthreads(128, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    const uint index = bench_group(group_id) * 128 + group_index;
    const uint count = bench.loops; // `loops` carries the element count
    if (index >= count) return;

    BenchElement value = bench_device_shape(bench_hash(index), index, count);
    if (bench.mode == BENCH_MODE_EDGE) {
#if BENCH_COMPACTS
        const uint bit = index == bench.first_mark ? bench.marked.x : bench.background.x;
        const uint key = (bench_hash(index) & ~1u) | bit;
        value = bench_device_shape(key, index, count);
#else
        value = index == bench.first_mark ? BENCH_MARKED : BENCH_BACKGROUND;
#endif
    }
    bench_input[index] = value;
}
