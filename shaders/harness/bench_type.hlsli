// The components of a case's type. src/workload/scan/component.rs has the same ones, each with an input of its own.
//
// BenchScalar holds a component. For 16-bit types it has 32 bits, so that any compiler can make their input.
#ifndef BENCH_TYPE_HLSLI
#define BENCH_TYPE_HLSLI

#include "bench_language.hlsli"

#define BENCH_IS_16_BIT (BENCH_TYPE == SGB_U16 || BENCH_TYPE == SGB_F16)
#define BENCH_IS_FLOAT (BENCH_TYPE == SGB_F32 || BENCH_TYPE == SGB_F16 || BENCH_TYPE >= SGB_F32X2)

#if BENCH_OP == SGB_AFFINE
#define BenchScalar uint2
#elif BENCH_IS_FLOAT
#define BenchScalar float
#elif BENCH_TYPE == SGB_I32
#define BenchScalar int
#elif BENCH_TYPE == SGB_U64
#define BenchScalar uint64_t
#else
#define BenchScalar uint
#endif

#if BENCH_IS_16_BIT
#define BENCH_SCALAR_BYTES 2
#elif BENCH_TYPE == SGB_U64 || BENCH_OP == SGB_AFFINE
#define BENCH_SCALAR_BYTES 8
#else
#define BENCH_SCALAR_BYTES 4
#endif

// BENCH_EACH_COMPONENT(body): `body` for each component `c`.
#define BENCH_COMPONENT(number, body) { const uint c = number; body; }
#if BENCH_TYPE < SGB_U32X2 || BENCH_OP == SGB_AFFINE
#define BENCH_COMPONENTS 1
#define BENCH_EACH_COMPONENT(body) BENCH_COMPONENT(0u, body)
#elif BENCH_TYPE <= SGB_F32X2
#define BENCH_COMPONENTS 2
#define BENCH_EACH_COMPONENT(body) BENCH_COMPONENT(0u, body) BENCH_COMPONENT(1u, body)
#elif BENCH_TYPE == SGB_F32X3
#define BENCH_COMPONENTS 3
#define BENCH_EACH_COMPONENT(body) BENCH_COMPONENT(0u, body) BENCH_COMPONENT(1u, body) BENCH_COMPONENT(2u, body)
#else
#define BENCH_COMPONENTS 4
#define BENCH_EACH_COMPONENT(body) \
    BENCH_COMPONENT(0u, body) BENCH_COMPONENT(1u, body) BENCH_COMPONENT(2u, body) BENCH_COMPONENT(3u, body)
#endif

// shaderc converts to 64 bits only by assignment.
#if BENCH_TYPE == SGB_U64
BenchScalar bench_scalar(uint value) {
    BenchScalar wide = value;
    return wide;
}
#else
#define bench_scalar(value) BenchScalar(value)
#endif

BenchScalar bench_from_words(uint low, uint high) {
#if BENCH_OP == SGB_AFFINE
    return uint2(low, high);
#elif BENCH_TYPE == SGB_U64
    return (bench_scalar(high) << 32) | bench_scalar(low);
#elif BENCH_TYPE == SGB_F16 && defined(SGB_GLSL)
    return unpackHalf2x16(low).x;
#elif BENCH_TYPE == SGB_F16
    return f16tof32(low);
#elif BENCH_IS_FLOAT
    return asfloat(low);
#else
    return BenchScalar(low);
#endif
}

// The words of a component that has two.
#if BENCH_OP == SGB_AFFINE
#define BENCH_LOW(value) (value).x
#define BENCH_HIGH(value) (value).y
#else
#define BENCH_LOW(value) uint(value)
#define BENCH_HIGH(value) uint(value >> 32)
#endif

#endif
