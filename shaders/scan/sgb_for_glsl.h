// The primitives for GLSL 4.50 or later. A module gets the capabilities of only those that it uses.
#ifndef SGB_FOR_GLSL_H
#define SGB_FOR_GLSL_H

#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_control_flow_attributes : require

#define SGB_GLSL
#define SgbWords uvec4
#define SGB_GROUPSHARED shared
#define SGB_PRIVATE
#define SGB_ROLLED [[dont_unroll]]
#define SGB_SELECT(condition, a, b) mix(b, a, condition)

#define sgb_float_bits(value) floatBitsToUint(value)
#define sgb_bits_float(bits) uintBitsToFloat(bits)
#define sgb_highest_bit(word) findMSB(word) // -1 for none
#define sgb_barrier() barrier()
#define sgb_is_first_lane() subgroupElect()
#define sgb_ballot(bit) subgroupBallot(bit)
#define sgb_count_reduce(bit) subgroupBallotBitCount(subgroupBallot(bit))
#define sgb_count_inclusive(bit) subgroupBallotInclusiveBitCount(subgroupBallot(bit))
#define sgb_count_exclusive(bit) subgroupBallotExclusiveBitCount(subgroupBallot(bit))
#define sgb_word_at(word, source) subgroupShuffle(word, source)
#define sgb_word_xor(word, mask, index) subgroupShuffleXor(word, mask)
#define sgb_word_up(word, distance) subgroupShuffleUp(word, distance)
#define sgb_converge() subgroupBarrier()
#define sgb_word_of_first(word) subgroupBroadcastFirst(word)
#define sgb_subgroup_barrier() controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease)
#define SGB_ATOMIC_ADD(place, word, found) found = atomicAdd(place, word)
#define SGB_ATOMIC_LOAD(place, found) found = atomicLoad(place, gl_ScopeDevice, 0, 0)
#define SGB_ATOMIC_STORE(place, word) atomicStore(place, word, gl_ScopeDevice, 0, 0)

#define SGB_COMPILER_REDUCES 1
#define SGB_COMPILER_SCANS 1
#define SGB_COMPILER_EXCLUDES 1
#define SGB_DECLARE_ARITHMETIC
#define SGB_ARITHMETIC_REDUCE(value) SGB_GLSL_NAME(subgroup)(value)
#define SGB_ARITHMETIC_INCLUSIVE(value) SGB_GLSL_NAME(subgroupInclusive)(value)
#define SGB_ARITHMETIC_EXCLUSIVE(value) SGB_GLSL_NAME(subgroupExclusive)(value)

#define SGB_SUBGROUP_ID gl_SubgroupID

#endif
