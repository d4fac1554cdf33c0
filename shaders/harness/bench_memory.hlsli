// The buffers, and where each item of a lane lies in them.
#ifndef BENCH_MEMORY_HLSLI
#define BENCH_MEMORY_HLSLI

#include "bench_input.hlsli"
#include "bench_items.hlsli"

#define BENCH_STRIDED 1
#define BENCH_VECTOR 2
#define BENCH_BLOCKED 3
#define BENCH_ORDERED 4 // as blocked, but through the library's loads and stores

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
#elif ITEMS % 4 != 0 || BENCH_ELEMENT_WORDS == 2
#define BENCH_WIDTH 2
#else
#define BENCH_WIDTH 4
#endif

// The buffers hold words, since shaderc has no 64-bit vectors.
#if BENCH_WIDTH == 4 || (BENCH_WIDTH == 2 && BENCH_ELEMENT_WORDS == 2)
#define BenchAccess uint4
#elif BENCH_WIDTH == 2 || BENCH_ELEMENT_WORDS == 2
#define BenchAccess uint2
#else
#define BenchAccess uint
#endif

#if BENCH_ELEMENT_WORDS == 2
#define BENCH_GET(chunk, at) bench_from_words(chunk[2 * (at)], chunk[2 * (at) + 1])
#define BENCH_PUT(chunk, at, value) chunk[2 * (at)] = uint(value); chunk[2 * (at) + 1] = uint(value >> 32)
#elif BENCH_WIDTH > 1
#define BENCH_GET(chunk, at) bench_from_words(chunk[at], 0u)
#define BENCH_PUT(chunk, at, value) chunk[at] = asuint(value)
#else
#define BENCH_GET(chunk, at) bench_from_words(chunk, 0u)
#define BENCH_PUT(chunk, at, value) chunk = asuint(value)
#endif

#ifdef SGB_GLSL
layout(std430, binding = 0) readonly buffer BenchInput { BenchAccess at[]; } bench_input;
layout(std430, binding = 1) buffer BenchOutput { BenchAccess at[]; } bench_output;
#define BENCH_AT(buffer, index) buffer.at[index]
#else
[[vk::binding(0)]] StructuredBuffer<BenchAccess> bench_input;
[[vk::binding(1)]] RWStructuredBuffer<BenchAccess> bench_output;
#define BENCH_AT(buffer, index) buffer[index]
#endif

#define BENCH_ADDRESS(first, item) ((first) / BENCH_WIDTH + (item) / BENCH_WIDTH * BENCH_STRIDE)

// A branch for each item, even a constant one, makes the compile time quadratic.
#if BENCH_WIDTH > 1
#define BENCH_WHEN(condition) if (condition)
#else
#define BENCH_WHEN(condition)
#endif

void bench_load(out BenchElement items[ITEMS], uint first) {
    BenchAccess chunk = BENCH_CAST(BenchAccess, 0u);
    BENCH_EACH_ITEM(
        BENCH_WHEN(i % BENCH_WIDTH == 0) chunk = BENCH_AT(bench_input, BENCH_ADDRESS(first, i));
        items[i] = BENCH_GET(chunk, i % BENCH_WIDTH))
}

void bench_store(BenchElement items[ITEMS], uint first) {
    BenchAccess chunk = BENCH_CAST(BenchAccess, 0u);
    BENCH_EACH_ITEM(
        BENCH_PUT(chunk, i % BENCH_WIDTH, items[i]);
        BENCH_WHEN((i + 1) % BENCH_WIDTH == 0) BENCH_AT(bench_output, BENCH_ADDRESS(first, i)) = chunk)
}

#if BENCH_LAYOUT == BENCH_ORDERED
BenchElement bench_read(uint index) {
    const BenchAccess chunk = BENCH_AT(bench_input, index);
    return BENCH_GET(chunk, 0);
}

void bench_write(uint index, BenchElement value) {
    BenchAccess chunk = BENCH_CAST(BenchAccess, 0u);
    BENCH_PUT(chunk, 0, value);
    BENCH_AT(bench_output, index) = chunk;
}
#endif

#endif
