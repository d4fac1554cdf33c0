// Fills the input buffer with what the inline input would give.
#include "bench_input.hlsli"

BenchScalar bench_make(uint index, uint component) {
    const uint block_size = bench.subgroup * bench.items;
    const uint tile_size = bench.lanes * bench.items;
    const uint offset = index % block_size;
    const uint item = bench.strided != 0 ? offset / bench.subgroup : offset % bench.items;
    const uint lane = bench.strided != 0 ? offset % bench.subgroup : offset / bench.items;
    BenchPlace place;
    place.tile = index / tile_size;
    place.lane = index % tile_size / block_size * bench.subgroup + lane;
    place.lanes = bench.lanes;
    place.items = bench.items;

    BenchScalar value = bench_shape(bench_key(index, component), place, item);
    if (bench.mode == BENCH_MODE_EDGE) value = item == bench_marked_item(place) ? BENCH_MARKED : BENCH_BACKGROUND;
    return value;
}

#include "bench_fill.hlsli"
