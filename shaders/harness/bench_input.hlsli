// The input, and the rule that feeds one round to the next. src/workload/input.rs mirrors
// both, and gives the reason for each shape.
#ifndef BENCH_INPUT_HLSLI
#define BENCH_INPUT_HLSLI

#include "bench_constants.hlsli"
#include "scan_operators.hlsli"

// Whether an element is its key, bit for bit.
#define BENCH_UNSHAPED (SCAN_ADDS_WORDS || (SCAN_OP == SCAN_XOR && SCAN_TYPE <= SCAN_I32))

// An invocation's place: lane `lane` of tile `tile`, which has `lanes` lanes of `items` items.
struct BenchPlace {
    uint tile;
    uint lane;
    uint lanes;
    uint items;
};

uint bench_hash(uint index) {
    uint key = index * 0x9e3779b9u + bench.seed;
    key = (key ^ (key >> 16)) * 0x85ebca6bu;
    key = (key ^ (key >> 13)) * 0xc2b2ae35u;
    return key ^ (key >> 16);
}

Element bench_from_words(uint low, uint high) {
#if SCAN_TYPE == SCAN_U64
    return (scan_element(high) << 32) | scan_element(low);
#else
    return SCAN_BY_TYPE(low, asint(low), asfloat(low));
#endif
}

#if SCAN_TYPE == SCAN_U64
#define BENCH_FOLD(value) (uint(value) ^ uint(value >> 32))
#elif SCAN_TYPE == SCAN_F32 && SCAN_OP != SCAN_MUL
// Vulkan doesn't promise the sign of a zero. No product here is one.
#define BENCH_FOLD(value) SCAN_SELECT(asuint(value) == 0x80000000u, 0u, asuint(value))
#else
#define BENCH_FOLD(value) asuint(value)
#endif
#define BENCH_NEXT_KEY(key, result) (((key >> 1) | (key << 31)) + BENCH_FOLD(result))

// Whether a key is one of the 16 or so in its tile that differ from the identity.
bool bench_is_rare(uint key, BenchPlace place) {
    uint size = place.lanes * place.items;
    return key < 0xffffffffu / size * min(16u, size / 2);
}

// The higher the rank, the likelier the element is to be the min or max.
Element bench_from_rank(uint rank) {
#if SCAN_OP == SCAN_MIN
    rank = ~rank;
#endif
#if SCAN_TYPE == SCAN_F32
    return float(asint(rank ^ 0x80000000u) >> 8);
#else
    return bench_from_words(rank ^ SCAN_BY_TYPE(0u, 0x80000000u, 0u), rank & 0xff000000u);
#endif
}

Element bench_shape(uint key, BenchPlace place, uint item) {
#if SCAN_OP == SCAN_MIN || SCAN_OP == SCAN_MAX
    uint odd = place.tile & 1;
    uint slope = odd * (0x80000000u / (place.lanes * place.items));
    uint rank = (key >> (odd * firstbithigh(place.lanes))) + (place.lane * place.items + item) * slope;
    return bench_from_rank(rank);
#elif SCAN_OP == SCAN_AND || SCAN_OP == SCAN_OR
    Element bit = scan_element(uint(bench_is_rare(key, place))) << (key & (SCAN_TYPE == SCAN_U64 ? 63u : 31u));
    return bit ^ SCAN_IDENTITY;
#elif SCAN_OP == SCAN_MUL && SCAN_TYPE == SCAN_F32
    uint exponent = SCAN_SELECT(bench_is_rare(key, place), 126u + (key & 2u), 127u);
    return asfloat((key << 31) | (exponent << 23));
#elif SCAN_TYPE == SCAN_F32
    return float(asint(key) >> 24) * 0.25;
#else
    return bench_from_words(key | uint(SCAN_OP == SCAN_MUL), key * 0x9e3779b9u);
#endif
}

// The item that an edge input marks in this lane; past the last item in the other lanes.
uint bench_marked_item(BenchPlace place) {
    uint mark = bench.first_mark + place.tile;
    return place.lane == mark % place.lanes ? mark % place.items : place.items;
}

#define BENCH_MARKED bench_from_words(bench.marked.x, bench.marked.y)
#define BENCH_BACKGROUND bench_from_words(bench.background.x, bench.background.y)

#endif
