// The primitives that HLSL and Slang spell alike.
#ifndef SGB_HLSL_H
#define SGB_HLSL_H

#define SgbWords uint4
#define SGB_GROUPSHARED groupshared
#define SGB_PRIVATE static
#define SGB_ROLLED [loop]

// A choice without a branch. In Slang, and from HLSL 2021 on, `?:` short-circuits.
#if defined(__SLANG__)
#define SGB_SELECT(condition, a, b) select(condition, a, b)
#elif defined(__HLSL_VERSION) && __HLSL_VERSION >= 2021
#define SGB_SELECT(condition, a, b) select(condition, a, b)
#else
#define SGB_SELECT(condition, a, b) ((condition) ? (a) : (b))
#endif

#define sgb_float_bits(value) asuint(value)
#define sgb_bits_float(bits) asfloat(bits)
#define sgb_highest_bit(word) int(firstbithigh(word)) // -1 for none
#define sgb_barrier() GroupMemoryBarrierWithGroupSync()
#define sgb_is_first_lane() WaveIsFirstLane()
#define sgb_ballot(bit) WaveActiveBallot(bit)
#define sgb_count_reduce(bit) WaveActiveCountBits(bit)
#define sgb_word_at(word, source) WaveReadLaneAt(word, source)
#define sgb_word_of_first(word) WaveReadLaneFirst(word)
#define SGB_ATOMIC_ADD(place, word, found) InterlockedAdd(place, word, found)

#endif
