// A case's element, as a scan holds it.
//
//   BENCH_PART(element, c)         a component, which can be assigned to
//   BENCH_NARROW(scalar)           a BenchScalar as such a component
//   BENCH_BITS, BENCH_FROM_BITS    the bits of a component of up to 32, and the component again
#ifndef BENCH_ELEMENT_HLSLI
#define BENCH_ELEMENT_HLSLI

#include "bench_type.hlsli"

#if BENCH_TYPE == SGB_U16
#define BenchElement uint16_t
#elif BENCH_TYPE == SGB_F16
#define BenchElement float16_t
#elif BENCH_COMPONENTS == 1
#define BenchElement BenchScalar
#elif BENCH_TYPE == SGB_U32X2
#define BenchElement uint2
#elif defined(SGB_GLSL)
#define BenchElement SGB_JOIN(vec, BENCH_COMPONENTS)
#elif defined(SGB_WGSL)
#define BenchElement SGB_JOIN(float, BENCH_COMPONENTS)
#else
#define BenchElement vector<float, BENCH_COMPONENTS>
#endif

#if BENCH_COMPONENTS == 1
#define BENCH_PART(element, c) element
#else
#define BENCH_PART(element, c) element[c]
#endif

#if BENCH_IS_16_BIT
#define BENCH_NARROW(scalar) BenchElement(scalar)
#else
#define BENCH_NARROW(scalar) (scalar)
#endif

#if BENCH_TYPE == SGB_U16
#define BENCH_BITS(part) uint(part)
#define BENCH_FROM_BITS(bits) uint16_t(bits)
#elif BENCH_TYPE == SGB_F16 && defined(SGB_GLSL)
#define BENCH_BITS(part) uint(float16BitsToUint16(part))
#define BENCH_FROM_BITS(bits) uint16BitsToFloat16(uint16_t(bits))
#elif BENCH_TYPE == SGB_F16 && defined(SGB_WGSL)
#define BENCH_BITS(part) pack2x16float(float2(part, 0.0f))
#define BENCH_FROM_BITS(bits) half(unpack2x16float(bits).x)
#elif BENCH_TYPE == SGB_F16
#define BENCH_BITS(part) uint(asuint16(part))
#define BENCH_FROM_BITS(bits) asfloat16(uint16_t(bits))
#else
#define BENCH_BITS(part) asuint(part)
#define BENCH_FROM_BITS(bits) bench_from_words(bits, 0u)
#endif

// An exclusive min or max of floats may start from the largest finite value, as the library's does. The output always
// has an infinity there, whose bits are one more.
#define BENCH_STARTS_FINITE (BENCH_IS_FLOAT && BENCH_KIND == SGB_EXCLUSIVE && (BENCH_OP == SGB_MIN || BENCH_OP == SGB_MAX))
#if BENCH_STARTS_FINITE
uint bench_to_infinity(uint bits, bool is_first) {
#if BENCH_IS_16_BIT
    const uint largest = BENCH_OP == SGB_MIN ? 0x7bffu : 0xfbffu;
#else
    const uint largest = BENCH_OP == SGB_MIN ? 0x7f7fffffu : 0xff7fffffu;
#endif
    return bits + SGB_SELECT(bits == largest, uint(is_first), 0u);
}

BenchElement bench_with_infinity(BenchElement value, bool is_first) {
    BENCH_EACH_COMPONENT(BENCH_PART(value, c) = BENCH_FROM_BITS(bench_to_infinity(BENCH_BITS(BENCH_PART(value, c)), is_first)))
    return value;
}
#endif

#endif
