// The primitives for glslang's HLSL front end, as in shaderc, from HLSL intrinsics alone. It has
// native scans for plus and mul only, and no native arithmetic on 64-bit values.
#ifndef SGB_FOR_SHADERC_H
#define SGB_FOR_SHADERC_H

#include "sgb_hlsl.h"

// What the prefix intrinsics come out as. HLSL defines both as exclusive, but glslang makes
// WavePrefixSum and WavePrefixProduct inclusive, and before 11.10 WavePrefixCountBits too. If your
// version differs, `subgroup-bench --validate --compiler shaderc` built with it says so.
#ifndef SGB_WAVE_PREFIX_IS
#define SGB_WAVE_PREFIX_IS SGB_INCLUSIVE
#endif
#ifndef SGB_WAVE_COUNT_IS
#define SGB_WAVE_COUNT_IS SGB_EXCLUSIVE
#endif

#if SGB_WAVE_COUNT_IS == SGB_INCLUSIVE
#define sgb_count_inclusive(bit) WavePrefixCountBits(bit)
#define sgb_count_exclusive(bit) (WavePrefixCountBits(bit) - uint(bit))
#else
#define sgb_count_inclusive(bit) (WavePrefixCountBits(bit) + uint(bit))
#define sgb_count_exclusive(bit) WavePrefixCountBits(bit)
#endif
#define sgb_word_xor(word, mask, index) WaveReadLaneAt(word, (index) ^ (mask))
#define sgb_subgroup_barrier() sgb_barrier() // HLSL has none for a subgroup alone

// HLSL has no atomic load or store, so these modify the word too.
#define SGB_ATOMIC_LOAD(place, found) InterlockedOr(place, 0u, found)
#define SGB_ATOMIC_STORE(place, word) { uint sgb_old; InterlockedExchange(place, word, sgb_old); }

#define SGB_COMPILER_REDUCES (SGB_TYPE != SGB_U64)
#define SGB_COMPILER_SCANS (SGB_TYPE != SGB_U64 && SGB_OP <= SGB_MUL)
#define SGB_COMPILER_EXCLUDES (SGB_WAVE_PREFIX_IS == SGB_EXCLUSIVE)
#define SGB_DECLARE_ARITHMETIC
#define SGB_ARITHMETIC_REDUCE(value) SGB_WAVE_REDUCE(value)
#if SGB_COMPILER_EXCLUDES
#define SGB_ARITHMETIC_INCLUSIVE(value) sgb_combine(SGB_WAVE_PREFIX(value), value)
#else
#define SGB_ARITHMETIC_INCLUSIVE(value) SGB_WAVE_PREFIX(value)
#endif
#define SGB_ARITHMETIC_EXCLUSIVE(value) SGB_WAVE_PREFIX(value)

#endif
