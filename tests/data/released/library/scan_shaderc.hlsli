// The subgroup primitives for shaderc's HLSL front end (glslang), from HLSL intrinsics alone.
// It has native scans for plus and mul only, and no native arithmetic on 64-bit values.
#ifndef SCAN_SHADERC_HLSLI
#define SCAN_SHADERC_HLSLI

#include "scan_operators.hlsli"

// What the prefix intrinsics come out as. HLSL defines both as exclusive, but glslang makes
// WavePrefixSum and WavePrefixProduct inclusive. Check the disassembly of your version.
#ifndef SCAN_WAVE_PREFIX_IS
#define SCAN_WAVE_PREFIX_IS SCAN_INCLUSIVE
#endif
#ifndef SCAN_WAVE_COUNT_IS
#define SCAN_WAVE_COUNT_IS SCAN_EXCLUSIVE
#endif

#if SCAN_TYPE != SCAN_U64
#define scan_native_reduce(value) SCAN_WAVE_REDUCE(value)
#if defined(SCAN_WAVE_PREFIX) && SCAN_WAVE_PREFIX_IS == SCAN_INCLUSIVE
#define scan_native_inclusive(value) SCAN_WAVE_PREFIX(value)
#elif defined(SCAN_WAVE_PREFIX)
#define scan_native_inclusive(value) SCAN_COMBINE(SCAN_WAVE_PREFIX(value), value)
#define scan_native_exclusive(value) SCAN_WAVE_PREFIX(value)
#endif
#endif

#if SCAN_WAVE_COUNT_IS == SCAN_INCLUSIVE
#define scan_count_inclusive(bit) WavePrefixCountBits(bit)
#define scan_count_exclusive(bit) (WavePrefixCountBits(bit) - uint(bit))
#else
#define scan_count_inclusive(bit) (WavePrefixCountBits(bit) + uint(bit))
#define scan_count_exclusive(bit) WavePrefixCountBits(bit)
#endif

#define scan_word_xor(word, mask, index) WaveReadLaneAt(word, (index) ^ (mask))

#endif
