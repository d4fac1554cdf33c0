// The input, and the rule that feeds one round to the next. src/workload/scan/input.rs mirrors
// both, and gives the reason for each shape.
#ifndef BENCH_INPUT_HLSLI
#define BENCH_INPUT_HLSLI

#include "bench_constants.hlsli"

#if BENCH_TYPE == SGB_I32
#define BenchElement int
#elif BENCH_TYPE == SGB_F32
#define BenchElement float
#elif BENCH_TYPE == SGB_U64
#define BenchElement uint64_t
#else
#define BenchElement uint
#endif

#if BENCH_TYPE == SGB_U64
#define BENCH_ELEMENT_WORDS 2
#else
#define BENCH_ELEMENT_WORDS 1
#endif

// shaderc converts to 64 bits only by assignment.
#if BENCH_ELEMENT_WORDS == 2
BenchElement bench_element(uint value) {
    BenchElement wide = value;
    return wide;
}
#else
#define bench_element(value) BenchElement(value)
#endif

// Whether an element is its key, bit for bit.
#define BENCH_UNSHAPED ((BENCH_OP <= SGB_BALLOT || BENCH_OP == SGB_XOR) && BENCH_TYPE <= SGB_I32)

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

BenchElement bench_from_words(uint low, uint high) {
#if BENCH_ELEMENT_WORDS == 2
    return (bench_element(high) << 32) | bench_element(low);
#elif BENCH_TYPE == SGB_F32
    return asfloat(low);
#else
    return BenchElement(low);
#endif
}

#if BENCH_ELEMENT_WORDS == 2
#define BENCH_FOLD(value) (uint(value) ^ uint(value >> 32))
#elif BENCH_TYPE == SGB_F32 && BENCH_OP != SGB_MUL
// Vulkan doesn't promise the sign of a zero. No product here is one.
#define BENCH_FOLD(value) SGB_SELECT(asuint(value) == 0x80000000u, 0u, asuint(value))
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
BenchElement bench_from_rank(uint rank) {
#if BENCH_OP == SGB_MIN
    rank = ~rank;
#endif
#if BENCH_TYPE == SGB_F32
    return float(asint(rank ^ 0x80000000u) >> 8);
#else
    return bench_from_words(rank ^ (BENCH_TYPE == SGB_I32 ? 0x80000000u : 0u), rank & 0xff000000u);
#endif
}

BenchElement bench_shape(uint key, BenchPlace place, uint item) {
#if BENCH_OP == SGB_MIN || BENCH_OP == SGB_MAX
    uint odd = place.tile & 1;
    uint slope = odd * (0x80000000u / (place.lanes * place.items));
    uint rank = (key >> (odd * firstbithigh(place.lanes))) + (place.lane * place.items + item) * slope;
    return bench_from_rank(rank);
#elif BENCH_OP == SGB_AND || BENCH_OP == SGB_OR
    BenchElement bit = bench_element(uint(bench_is_rare(key, place))) << (key & (BENCH_ELEMENT_WORDS == 2 ? 63u : 31u));
#if BENCH_OP == SGB_AND
    bit = ~bit;
#endif
    return bit;
#elif BENCH_OP == SGB_MUL && BENCH_TYPE == SGB_F32
    uint exponent = SGB_SELECT(bench_is_rare(key, place), 126u + (key & 2u), 127u);
    return asfloat((key << 31) | (exponent << 23));
#elif BENCH_TYPE == SGB_F32
    return float(asint(key) >> 24) * 0.25;
#else
    return bench_from_words(key | uint(BENCH_OP == SGB_MUL), key * 0x9e3779b9u);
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
