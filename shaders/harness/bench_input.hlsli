// The input. src/workload/scan/input.rs mirrors it, and gives the reason for each shape.
#ifndef BENCH_INPUT_HLSLI
#define BENCH_INPUT_HLSLI

#include "bench_hash.hlsli"
#include "bench_type.hlsli"

// Whether a component is its key, bit for bit.
#define BENCH_UNSHAPED ((BENCH_OP <= SGB_BALLOT || BENCH_OP == SGB_XOR) && BENCH_SCALAR_BYTES == 4 && !BENCH_IS_FLOAT)

// An invocation's place: lane `lane` of tile `tile`, which has `lanes` lanes of `items` items.
struct BenchPlace {
    uint tile;
    uint lane;
    uint lanes;
    uint items;
};

// Whether a key is one of about so many in its tile that differ from the identity.
bool bench_is_rare(uint key, BenchPlace place, uint many) {
    uint size = place.lanes * place.items;
    return key < 0xffffffffu / size * min(many, size / 2);
}

// The higher the rank, the likelier the element is to be the min or max.
BenchScalar bench_from_rank(uint rank) {
#if BENCH_OP == SGB_MIN
    rank = ~rank;
#endif
#if BENCH_IS_FLOAT
    return float(asint(rank ^ 0x80000000u) >> (BENCH_SCALAR_BYTES == 2 ? 21 : 8));
#elif BENCH_IS_16_BIT
    return rank >> 16;
#else
    return bench_from_words(rank ^ (BENCH_TYPE == SGB_I32 ? 0x80000000u : 0u), rank & 0xff000000u);
#endif
}

BenchScalar bench_shape(uint key, BenchPlace place, uint item) {
#if BENCH_OP == SGB_MIN || BENCH_OP == SGB_MAX
    uint odd = place.tile & 1;
    uint slope = odd * (0x80000000u / (place.lanes * place.items));
    uint rank = (key >> (odd * firstbithigh(place.lanes))) + (place.lane * place.items + item) * slope;
    return bench_from_rank(rank);
#elif BENCH_OP == SGB_AND || BENCH_OP == SGB_OR
    BenchScalar bit = bench_scalar(uint(bench_is_rare(key, place, 16u))) << (key & (8u * BENCH_SCALAR_BYTES - 1u));
#if BENCH_OP == SGB_AND
    bit = ~bit;
#endif
    return bit;
#elif BENCH_OP == SGB_MUL && BENCH_IS_FLOAT
    uint exponent = SGB_SELECT(bench_is_rare(key, place, BENCH_SCALAR_BYTES == 2 ? 1u : 16u), 126u + (key & 2u), 127u);
    return asfloat((key << 31) | (exponent << 23));
#elif BENCH_TYPE == SGB_F16
    return float(SGB_SELECT(bench_is_rare(key, place, 512u), int(key % 7u) - 3, 0)) * 0.25;
#elif BENCH_IS_FLOAT
    return float(asint(key) >> 24) * 0.25;
#else
    return bench_from_words(key | uint(BENCH_OP == SGB_MUL || BENCH_OP == SGB_AFFINE), key * 0x9e3779b9u);
#endif
}

// The item that an edge input marks in this lane; past the last item in the other lanes.
uint bench_marked_item(BenchPlace place) {
    uint mark = bench.first_mark + place.tile;
    return SGB_SELECT(place.lane == mark % place.lanes, mark % place.items, place.items);
}

#define BENCH_MARKED bench_from_words(bench.marked.x, bench.marked.y)
#define BENCH_BACKGROUND bench_from_words(bench.background.x, bench.background.y)

#endif
