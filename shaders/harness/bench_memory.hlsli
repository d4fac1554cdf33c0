// The buffers, and where each item of a lane lies in them.
#ifndef BENCH_MEMORY_HLSLI
#define BENCH_MEMORY_HLSLI

#include "bench_input.hlsli"
#include "scan_repeat.hlsli"

#define BENCH_STRIDED 1
#define BENCH_VECTOR 2
#define BENCH_BLOCKED 3

// Item i of a lane is BENCH_STRIDE * i elements after the lane's first.
#if BENCH_LAYOUT == BENCH_STRIDED
#define BENCH_STRIDE SUBGROUP_SIZE
#define BENCH_LANE_STRIDE 1
#else
#define BENCH_STRIDE 1
#define BENCH_LANE_STRIDE ITEMS
#endif

// Elements for each access: the widest vector, up to 16 bytes, that stays aligned in every lane.
#if BENCH_LAYOUT != BENCH_VECTOR || ITEMS % 2 != 0
#define BENCH_WIDTH 1
#elif ITEMS % 4 != 0 || SCAN_TYPE == SCAN_U64
#define BENCH_WIDTH 2
#else
#define BENCH_WIDTH 4
#endif

// The buffers hold words, since shaderc has no 64-bit vectors.
#if SCAN_TYPE == SCAN_U64
#if BENCH_WIDTH == 2
typedef uint4 BenchAccess;
#else
typedef uint2 BenchAccess;
#endif
#define BENCH_GET(chunk, at) bench_from_words(chunk[2 * (at)], chunk[2 * (at) + 1])
#define BENCH_PUT(chunk, at, value) chunk[2 * (at)] = uint(value); chunk[2 * (at) + 1] = uint(value >> 32)
#elif BENCH_WIDTH > 1
typedef vector<uint, BENCH_WIDTH> BenchAccess;
#define BENCH_GET(chunk, at) bench_from_words(chunk[at], 0)
#define BENCH_PUT(chunk, at, value) chunk[at] = asuint(value)
#else
typedef uint BenchAccess;
#define BENCH_GET(chunk, at) bench_from_words(chunk, 0)
#define BENCH_PUT(chunk, at, value) chunk = asuint(value)
#endif

[[vk::binding(0)]] StructuredBuffer<BenchAccess> bench_input;
[[vk::binding(1)]] RWStructuredBuffer<BenchAccess> bench_output;

#define BENCH_ADDRESS(first, item) ((first) / BENCH_WIDTH + (item) / BENCH_WIDTH * BENCH_STRIDE)

// A branch for each item, even a constant one, makes the compile time quadratic.
#if BENCH_WIDTH > 1
#define BENCH_WHEN(condition) if (condition)
#else
#define BENCH_WHEN(condition)
#endif

void bench_load(out Element items[ITEMS], uint first) {
    BenchAccess chunk = (BenchAccess)0;
    SCAN_EACH_ITEM(
        BENCH_WHEN(i % BENCH_WIDTH == 0) chunk = bench_input[BENCH_ADDRESS(first, i)];
        items[i] = BENCH_GET(chunk, i % BENCH_WIDTH))
}

void bench_store(Element items[ITEMS], uint first) {
    BenchAccess chunk = (BenchAccess)0;
    SCAN_EACH_ITEM(
        BENCH_PUT(chunk, i % BENCH_WIDTH, items[i]);
        BENCH_WHEN((i + 1) % BENCH_WIDTH == 0) bench_output[BENCH_ADDRESS(first, i)] = chunk)
}

#endif
