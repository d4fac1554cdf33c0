// The buffers, and where each item of a lane lies in them.
#ifndef BENCH_MEMORY_HLSLI
#define BENCH_MEMORY_HLSLI

#include "bench_element.hlsli"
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
#define BENCH_BYTES (BENCH_COMPONENTS * BENCH_SCALAR_BYTES)
#if BENCH_LAYOUT != BENCH_VECTOR || ITEMS % 2 != 0 || BENCH_BYTES > 8
#define BENCH_WIDTH 1
#elif ITEMS % 4 != 0 || BENCH_BYTES == 8
#define BENCH_WIDTH 2
#elif ITEMS % 8 != 0 || BENCH_BYTES == 4
#define BENCH_WIDTH 4
#else
#define BENCH_WIDTH 8
#endif

// The buffers hold words, since shaderc has no 64-bit vectors, and an array of three floats would have gaps.
#define BENCH_ACCESS_BYTES (BENCH_WIDTH * BENCH_BYTES)
#if BENCH_ACCESS_BYTES == 12
struct BenchAccess { uint words[3]; };
#elif BENCH_ACCESS_BYTES == 16
#define BenchAccess uint4
#elif BENCH_ACCESS_BYTES == 8
#define BenchAccess uint2
#elif BENCH_ACCESS_BYTES == 4
#define BenchAccess uint
#elif defined(SGB_WGSL)
#define BenchAccess half
#else
#define BenchAccess uint16_t
#endif

#if BENCH_ACCESS_BYTES == 12
#define BENCH_WORD(chunk, at) chunk.words[at]
#elif BENCH_ACCESS_BYTES > 4
#define BENCH_WORD(chunk, at) chunk[at]
#else
#define BENCH_WORD(chunk, at) chunk
#endif

BenchAccess bench_chunk_of(uint word) {
#if BENCH_ACCESS_BYTES == 12
    BenchAccess chunk;
    BENCH_EACH_COMPONENT(chunk.words[c] = word)
    return chunk;
#elif BENCH_ACCESS_BYTES == 2 && defined(SGB_WGSL)
    return BENCH_FROM_BITS(word);
#else
    return BENCH_CAST(BenchAccess, word);
#endif
}

#if BENCH_SCALAR_BYTES == 8
#define BENCH_GET(value, chunk, at) value = bench_from_words(chunk[2 * (at)], chunk[2 * (at) + 1])
#define BENCH_PUT(chunk, at, value) chunk[2 * (at)] = BENCH_LOW(value); chunk[2 * (at) + 1] = BENCH_HIGH(value)
#elif BENCH_ACCESS_BYTES == 2 && defined(SGB_WGSL)
#define BENCH_GET(value, chunk, at) value = chunk
#define BENCH_PUT(chunk, at, value) chunk = value
#elif BENCH_ACCESS_BYTES == 2
#define BENCH_GET(value, chunk, at) value = BENCH_FROM_BITS(chunk)
#define BENCH_PUT(chunk, at, value) chunk = uint16_t(BENCH_BITS(value))
#elif BENCH_IS_16_BIT
#define BENCH_GET(value, chunk, at) value = BENCH_FROM_BITS(BENCH_WORD(chunk, (at) / 2) >> ((at) % 2 * 16))
#define BENCH_PUT(chunk, at, value) \
    BENCH_WORD(chunk, (at) / 2) = BENCH_WORD(chunk, (at) / 2) * ((at) % 2) | BENCH_BITS(value) << ((at) % 2 * 16)
#else
#define BENCH_GET(value, chunk, at) \
    BENCH_EACH_COMPONENT(BENCH_PART(value, c) = BENCH_FROM_BITS(BENCH_WORD(chunk, (at) * BENCH_COMPONENTS + c)))
#define BENCH_PUT(chunk, at, value) \
    BENCH_EACH_COMPONENT(BENCH_WORD(chunk, (at) * BENCH_COMPONENTS + c) = BENCH_BITS(BENCH_PART(value, c)))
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
    BenchAccess chunk = bench_chunk_of(0u);
    BENCH_EACH_ITEM(
        BENCH_WHEN(i % BENCH_WIDTH == 0) chunk = BENCH_AT(bench_input, BENCH_ADDRESS(first, i));
        BENCH_GET(items[i], chunk, i % BENCH_WIDTH))
}

void bench_store(BenchElement items[ITEMS], uint first) {
    BenchAccess chunk = bench_chunk_of(0u);
    BENCH_EACH_ITEM(
        BENCH_PUT(chunk, i % BENCH_WIDTH, items[i]);
        BENCH_WHEN((i + 1) % BENCH_WIDTH == 0) BENCH_AT(bench_output, BENCH_ADDRESS(first, i)) = chunk)
}

#if BENCH_SEGMENTS
#ifdef SGB_GLSL
layout(std430, binding = 2) readonly buffer BenchHeads { uint at[]; } bench_heads;
#else
[[vk::binding(2)]] StructuredBuffer<uint> bench_heads;
#endif

// A bit for each of a lane's items.
uint2 bench_load_heads(uint first) {
    uint2 bits = uint2(0u, 0u);
    BENCH_EACH_ITEM(
        const uint at = first + i * BENCH_STRIDE;
        bits[i / 32] |= (BENCH_AT(bench_heads, at / 32) >> (at % 32) & 1u) << (i % 32))
    return bits;
}
#endif

#if BENCH_LAYOUT == BENCH_ORDERED
BenchElement bench_read(uint index) {
    const BenchAccess chunk = BENCH_AT(bench_input, index);
    BenchElement value;
    BENCH_GET(value, chunk, 0);
    return value;
}

void bench_write(uint index, BenchElement value) {
    BenchAccess chunk = bench_chunk_of(0u);
    BENCH_PUT(chunk, 0, value);
    BENCH_AT(bench_output, index) = chunk;
}
#endif

#endif
