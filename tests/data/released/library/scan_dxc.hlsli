// The subgroup primitives for DXC, which reaches what HLSL lacks through inline SPIR-V.
#ifndef SCAN_DXC_HLSLI
#define SCAN_DXC_HLSLI

#include "scan_operators.hlsli"

static const uint SCAN_SPIRV_SUBGROUP = 3; // Scope
static const uint SCAN_SPIRV_REDUCE = 0;   // GroupOperation
static const uint SCAN_SPIRV_INCLUSIVE = 1;
static const uint SCAN_SPIRV_EXCLUSIVE = 2;

[[vk::ext_capability(63)]] [[vk::ext_instruction(SCAN_OPCODE)]]
Element scan_spirv_arithmetic(uint scope, [[vk::ext_literal]] uint operation, Element value);
[[vk::ext_capability(64)]] [[vk::ext_instruction(342)]]
uint scan_spirv_bit_count(uint scope, [[vk::ext_literal]] uint operation, uint4 ballot);
[[vk::ext_capability(65)]] [[vk::ext_instruction(346)]]
uint scan_spirv_shuffle_xor(uint scope, uint value, uint mask);
[[vk::ext_capability(66)]] [[vk::ext_instruction(347)]]
uint scan_spirv_shuffle_up(uint scope, uint value, uint distance);
[[vk::ext_instruction(224)]]
void scan_spirv_barrier(uint execution_scope, uint memory_scope, uint semantics);

#define scan_native_reduce(value) scan_spirv_arithmetic(SCAN_SPIRV_SUBGROUP, SCAN_SPIRV_REDUCE, value)
#define scan_native_inclusive(value) scan_spirv_arithmetic(SCAN_SPIRV_SUBGROUP, SCAN_SPIRV_INCLUSIVE, value)
#define scan_native_exclusive(value) scan_spirv_arithmetic(SCAN_SPIRV_SUBGROUP, SCAN_SPIRV_EXCLUSIVE, value)

#define scan_count_inclusive(bit) scan_spirv_bit_count(SCAN_SPIRV_SUBGROUP, SCAN_SPIRV_INCLUSIVE, WaveActiveBallot(bit))
#define scan_count_exclusive(bit) WavePrefixCountBits(bit)

#define scan_word_xor(word, mask, index) scan_spirv_shuffle_xor(SCAN_SPIRV_SUBGROUP, word, mask)
#if SCAN_SHUFFLE_UP
#define scan_word_up(word, distance, index) scan_spirv_shuffle_up(SCAN_SPIRV_SUBGROUP, word, distance)
#endif

// SCAN_CONVERGE: set to 1 for a subgroup barrier before each shuffle. No shuffle here follows
// a branch by lane, but a driver may be slow to reconverge after a caller's.
#if defined(SCAN_CONVERGE) && SCAN_CONVERGE
#define scan_converge() scan_spirv_barrier(SCAN_SPIRV_SUBGROUP, SCAN_SPIRV_SUBGROUP, 0)
#endif

// The built-in needs 1.8.2403. A build between releases has release 0, and a count of commits.
#if __DXC_VERSION_MAJOR * 1000000 + __DXC_VERSION_MINOR * 10000 + __DXC_VERSION_RELEASE >= 1082403 || \
    (__DXC_VERSION_MINOR == 8 && __DXC_VERSION_COMMITS >= 4597)
[[vk::ext_builtin_input(40)]] static const uint scan_spirv_subgroup_id;
#define SCAN_SUBGROUP_ID scan_spirv_subgroup_id
#endif

#endif
