// The buffers of device.hlsl, and how it reaches their elements.

// An array of three floats would have gaps.
#if BENCH_COMPONENTS == 3
#define BenchValue float
#else
#define BenchValue BenchElement
#endif
#if SGB_INDICES
#define BenchOutput uint
#else
#define BenchOutput BenchValue
#endif

#if BENCH_IN_PLACE
#define bench_source bench_output
#define bench_source_words bench_output_words
#else
#define bench_source bench_input
#define bench_source_words bench_input_words
#endif

#ifndef SGB_WGSL

// Each buffer has two views, which never reach the same element.
#ifdef SGB_GLSL
#if BENCH_IN_PLACE
#define BENCH_WRITTEN
#else
#define BENCH_WRITTEN writeonly
#endif
layout(std430, binding = 0) readonly buffer BenchInput { BenchValue at[]; } bench_input;
layout(std430, binding = 0) readonly buffer BenchInputWords { uint4 at[]; } bench_input_words;
layout(std430, binding = 1) BENCH_WRITTEN buffer BenchOutputs { BenchOutput at[]; } bench_output;
layout(std430, binding = 1) BENCH_WRITTEN buffer BenchOutputWords { uint4 at[]; } bench_output_words;
layout(std430, binding = 2) coherent buffer BenchState { uint at[]; } bench_state;
layout(std430, binding = 3) writeonly buffer BenchKept { uint at[]; } bench_kept;
layout(std430, binding = 4) readonly buffer BenchHeads { uint at[]; } bench_heads;
#define BENCH_AT(buffer, index) buffer.at[index]
uint bench_state_size() { return uint(bench_state.at.length()); }
#else
[[vk::binding(0)]] StructuredBuffer<BenchValue> bench_input;
[[vk::binding(0)]] StructuredBuffer<uint4> bench_input_words;
[[vk::binding(1)]] RWStructuredBuffer<BenchOutput> bench_output;
[[vk::binding(1)]] RWStructuredBuffer<uint4> bench_output_words;
[[vk::binding(2)]] globallycoherent RWStructuredBuffer<uint> bench_state;
[[vk::binding(3)]] RWStructuredBuffer<uint> bench_kept;
[[vk::binding(4)]] StructuredBuffer<uint> bench_heads;
#define BENCH_AT(buffer, index) buffer[index]
uint bench_state_size() {
    uint2 found;
    bench_state.GetDimensions(found.x, found.y);
    return found.x;
}
#endif

#define BENCH_READS_WORDS 1
#define BENCH_WRITES_WORDS 1
#define BENCH_READ(index) BENCH_AT(bench_source, index)
#define BENCH_STORE(index, value) BENCH_AT(bench_output, index) = value
#define BENCH_COPY(index) BENCH_AT(bench_output, index) = BENCH_AT(bench_input, index)

#else

// A buffer has one view. That is of words where whole parts can go so, and an element is then picked from them.
#define BENCH_READS_WORDS (SGB_ITEMS * BENCH_COMPONENTS * BENCH_SCALAR_BYTES % 16 == 0)
#if defined(SGB_COMPACT) || SGB_KIND == SGB_TOTAL
#define BENCH_WRITES_WORDS 0
#else
#define BENCH_WRITES_WORDS BENCH_READS_WORDS
#endif
[[vk::binding(0)]] StructuredBuffer<BenchValue> bench_input;
[[vk::binding(0)]] StructuredBuffer<uint4> bench_input_words;
[[vk::binding(1)]] RWStructuredBuffer<BenchOutput> bench_output;
[[vk::binding(1)]] RWStructuredBuffer<uint4> bench_output_words;
[[vk::binding(2)]] RWStructuredBuffer<uint> bench_state;
[[vk::binding(3)]] RWStructuredBuffer<uint> bench_kept;
[[vk::binding(4)]] StructuredBuffer<uint> bench_heads;
#define BENCH_AT(buffer, index) buffer[index]
#define BENCH_WORD(words, at) words[(at) / 4u][(at) % 4u]
#if BENCH_IS_FLOAT
#define BENCH_AS_VALUE asfloat
#else
#define BENCH_AS_VALUE BenchValue
#endif

#if BENCH_IS_16_BIT
#define BENCH_PICK(words, index) BENCH_FROM_BITS(BENCH_WORD(words, (index) / 2u) >> ((index) % 2u * 16u))
void bench_put(uint index, BenchValue value) {
    const uint other = BENCH_WORD(bench_output_words, index / 2u) & (0xffff0000u >> (index % 2u * 16u));
    BENCH_WORD(bench_output_words, index / 2u) = other | BENCH_BITS(value) << (index % 2u * 16u);
}
#elif BENCH_TYPE == SGB_U32X2 || BENCH_TYPE == SGB_F32X2
#define BENCH_PICK(words, index) bench_from_four(words[(index) / 2u], index)
BenchValue bench_from_four(uint4 four, uint index) {
    const uint2 bits = uint2(four[index % 2u * 2u], four[index % 2u * 2u + 1u]);
    return BENCH_AS_VALUE(bits);
}
void bench_put(uint index, BenchValue value) {
    BENCH_TIMES_2(0, BENCH_WORD(bench_output_words, 2u * index + i) = asuint(value[i]))
}
#elif BENCH_TYPE == SGB_F32X4
#define BENCH_PICK(words, index) asfloat(words[index])
void bench_put(uint index, BenchValue value) { bench_output_words[index] = asuint(value); }
#else
#define BENCH_PICK(words, index) BENCH_AS_VALUE(BENCH_WORD(words, index))
void bench_put(uint index, BenchValue value) { BENCH_WORD(bench_output_words, index) = asuint(value); }
#endif

#if BENCH_READS_WORDS
#define BENCH_READ(index) BENCH_PICK(bench_source_words, index)
#else
#define BENCH_READ(index) bench_source[index]
#endif

#if BENCH_WRITES_WORDS
#define BENCH_STORE(index, value) bench_put(index, value)
// Invocations share words here, so the one with the first element copies them.
#define BENCH_IN_VECTOR (BENCH_COMPONENTS == 3 ? 4u : 16u / (BENCH_COMPONENTS * BENCH_SCALAR_BYTES))
#define BENCH_COPY(index) \
    if (index % BENCH_IN_VECTOR == 0u) { \
        for (uint i = index; i < min(index + BENCH_IN_VECTOR, count); ++i) bench_put(i, BENCH_PICK(bench_input_words, i)); \
    }
#else
#define BENCH_STORE(index, value) bench_output[index] = value
#define BENCH_COPY(index) bench_output[index] = bench_input[index]
#endif

#endif

#if BENCH_READS_WORDS
#define SGB_READ_WORDS(index) BENCH_AT(bench_source_words, index)
#endif

// Each invocation has 16 bytes for its lane.
#if BENCH_WRITES_WORDS
#define BENCH_TELL_LANE(at, lane) BENCH_AT(bench_output_words, at) = uint4(lane, lane, lane, lane)
#elif SGB_INDICES
#define BENCH_TELL_LANE(at, lane) bench_output[4u * at] = lane
#elif BENCH_IS_16_BIT
#define BENCH_TELL_LANE(at, lane) BENCH_TIMES_2(0, bench_output[8u * at + i] = BENCH_FROM_BITS(lane >> (16u * i)))
#elif BENCH_COMPONENTS == 3
#define BENCH_TELL_LANE(at, lane) bench_output[4u * at] = asfloat(lane)
#else
#define BENCH_TELL_LANE(at, lane) bench_output[16u / (BENCH_COMPONENTS * BENCH_SCALAR_BYTES) * at] = BENCH_AS_VALUE(lane)
#endif

#if BENCH_COMPONENTS == 3
#define SGB_READ(index) BenchElement(BENCH_READ(3u * index), BENCH_READ(3u * index + 1u), BENCH_READ(3u * index + 2u))
#define BENCH_WRITE(index, value) BENCH_EACH_COMPONENT(BENCH_STORE(3u * index + c, value[c]))
#else
#define SGB_READ(index) BENCH_READ(index)
#define BENCH_WRITE(index, value) BENCH_STORE(index, value)
#endif
