// Fills the input of a scan over a whole buffer. src/workload/device/input.rs mirrors it, and gives
// the reason for each shape.
#include "bench_input.hlsli"

BenchScalar bench_device_shape(uint key, uint index, uint component) {
    const uint count = bench.loops;
#if BENCH_COMPACTS && BENCH_TYPE == SGB_F32
    return asfloat((key & 0x807fffffu) | 0x3f800000u);
#elif BENCH_OP == SGB_MIN || BENCH_OP == SGB_MAX
    const uint slope = 0x80000000u / count;
    const uint gap = bench_key(~(index >> 14), component) % 18;
    const bool rises = (key & ((1u << gap) - 1)) == 0;
    const uint trend = index * slope + (key >> 29) * (slope / 8) * min(count, 8u);
    return bench_from_rank(rises ? trend : key % (index * slope / 2 + 1));
#elif BENCH_OP == SGB_PLUS && BENCH_IS_FLOAT && !BENCH_IS_16_BIT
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

BenchScalar bench_make(uint index, uint component) {
    const uint key = bench_key(index, component);
    if (bench.mode != BENCH_MODE_EDGE) return bench_device_shape(key, index, component);
#if BENCH_COMPACTS
    return bench_device_shape((key & ~1u) | (index == bench.first_mark ? bench.marked.x : bench.background.x), index, component);
#else
    return index == bench.first_mark ? BENCH_MARKED : BENCH_BACKGROUND;
#endif
}

#include "bench_fill.hlsli"
