// The primitives for DXC with -spirv, which reaches what HLSL lacks through inline SPIR-V.
#ifndef SGB_FOR_DXC_SPIRV_H
#define SGB_FOR_DXC_SPIRV_H

#include "sgb_hlsl.h"

#define SGB_SPIRV_DEVICE 1u   // Scope
#define SGB_SPIRV_SUBGROUP 3u
#define SGB_SPIRV_REDUCE 0u   // GroupOperation
#define SGB_SPIRV_INCLUSIVE 1u
#define SGB_SPIRV_EXCLUSIVE 2u
#define SGB_SPIRV_SHARED 0x108u // MemorySemantics: AcquireRelease and WorkgroupMemory

[[vk::ext_capability(64)]] [[vk::ext_instruction(342)]]
uint sgb_spirv_bit_count(uint scope, [[vk::ext_literal]] uint operation, uint4 ballot);
[[vk::ext_capability(65)]] [[vk::ext_instruction(346)]]
uint sgb_spirv_shuffle_xor(uint scope, uint value, uint mask);
[[vk::ext_capability(66)]] [[vk::ext_instruction(347)]]
uint sgb_spirv_shuffle_up(uint scope, uint value, uint distance);
[[vk::ext_instruction(224)]]
void sgb_spirv_barrier(uint execution_scope, uint memory_scope, uint semantics);
[[vk::ext_instruction(227)]]
uint sgb_spirv_atomic_load([[vk::ext_reference]] uint place, uint scope, uint semantics);
[[vk::ext_instruction(228)]]
void sgb_spirv_atomic_store([[vk::ext_reference]] uint place, uint scope, uint semantics, uint word);

#define sgb_count_inclusive(bit) sgb_spirv_bit_count(SGB_SPIRV_SUBGROUP, SGB_SPIRV_INCLUSIVE, WaveActiveBallot(bit))
#define sgb_count_exclusive(bit) WavePrefixCountBits(bit)
#define sgb_word_xor(word, mask, index) sgb_spirv_shuffle_xor(SGB_SPIRV_SUBGROUP, word, mask)
#define sgb_word_up(word, distance) sgb_spirv_shuffle_up(SGB_SPIRV_SUBGROUP, word, distance)
#define sgb_converge() sgb_spirv_barrier(SGB_SPIRV_SUBGROUP, SGB_SPIRV_SUBGROUP, 0)
#define sgb_subgroup_barrier() sgb_spirv_barrier(SGB_SPIRV_SUBGROUP, SGB_SPIRV_SUBGROUP, SGB_SPIRV_SHARED)
#define SGB_ATOMIC_LOAD(place, found) found = sgb_spirv_atomic_load(place, SGB_SPIRV_DEVICE, 0u)
#define SGB_ATOMIC_STORE(place, word) sgb_spirv_atomic_store(place, SGB_SPIRV_DEVICE, 0u, word)

#define SGB_COMPILER_REDUCES 1
#define SGB_COMPILER_SCANS 1
#define SGB_COMPILER_EXCLUDES 1
#define SGB_SPIRV(name, number) number
#define SGB_DECLARE_ARITHMETIC \
    [[vk::ext_capability(63)]] [[vk::ext_instruction(SGB_OPCODE)]] \
    SgbElement sgb_arithmetic(uint scope, [[vk::ext_literal]] uint operation, SgbElement value);
#define SGB_ARITHMETIC_REDUCE(value) sgb_arithmetic(SGB_SPIRV_SUBGROUP, SGB_SPIRV_REDUCE, value)
#define SGB_ARITHMETIC_INCLUSIVE(value) sgb_arithmetic(SGB_SPIRV_SUBGROUP, SGB_SPIRV_INCLUSIVE, value)
#define SGB_ARITHMETIC_EXCLUSIVE(value) sgb_arithmetic(SGB_SPIRV_SUBGROUP, SGB_SPIRV_EXCLUSIVE, value)

// The built-in needs 1.8.2403. A build between releases has release 0, and a count of commits.
#if __DXC_VERSION_MAJOR * 1000000 + __DXC_VERSION_MINOR * 10000 + __DXC_VERSION_RELEASE >= 1082403 || \
    (__DXC_VERSION_MINOR == 8 && __DXC_VERSION_COMMITS >= 4597)
[[vk::ext_builtin_input(40)]] static const uint sgb_spirv_subgroup_id;
#define SGB_SUBGROUP_ID sgb_spirv_subgroup_id
#endif

#endif
