// The primitives for DXC without -spirv, for Direct3D 12. It has native scans for plus and mul only.
#ifndef SGB_FOR_DXC_DXIL_H
#define SGB_FOR_DXC_DXIL_H

#include "sgb_hlsl.h"

#define sgb_count_inclusive(bit) (WavePrefixCountBits(bit) + uint(bit))
#define sgb_count_exclusive(bit) WavePrefixCountBits(bit)
#define sgb_word_xor(word, mask, index) WaveReadLaneAt(word, (index) ^ (mask))
#define sgb_subgroup_barrier() sgb_barrier() // HLSL has none for a subgroup alone

// HLSL has no atomic load or store, so these modify the word too.
#define SGB_ATOMIC_LOAD(place, found) InterlockedOr(place, 0u, found)
#define SGB_ATOMIC_STORE(place, word) { uint sgb_old; InterlockedExchange(place, word, sgb_old); }

#define SGB_COMPILER_REDUCES 1
#define SGB_COMPILER_SCANS (SGB_OP <= SGB_MUL)
#define SGB_COMPILER_EXCLUDES 1
#define SGB_DECLARE_ARITHMETIC
#define SGB_ARITHMETIC_REDUCE(value) SGB_WAVE_REDUCE(value)
#define SGB_ARITHMETIC_INCLUSIVE(value) sgb_combine(SGB_WAVE_PREFIX(value), value)
#define SGB_ARITHMETIC_EXCLUSIVE(value) SGB_WAVE_PREFIX(value)

#endif
