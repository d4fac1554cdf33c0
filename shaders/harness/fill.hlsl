// Fills the input buffer with what the inline input would give, one element an invocation.
#include "bench_input.hlsli"

[[vk::binding(0)]] RWStructuredBuffer<BenchElement> bench_input;

[numthreads(128, 1, 1)]
void main(uint3 group_id : SV_GroupID, uint group_index : SV_GroupIndex) {
    const uint index = bench_group(group_id) * 128 + group_index;
    if (index >= bench.loops) return; // `loops` carries the element count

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

    BenchElement value = bench_shape(bench_hash(index), place, item);
    if (bench.mode == BENCH_MODE_EDGE) value = item == bench_marked_item(place) ? BENCH_MARKED : BENCH_BACKGROUND;
    bench_input[index] = value;
}
